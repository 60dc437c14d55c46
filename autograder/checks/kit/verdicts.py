"""Putting a verdict together, and the causes that several lessons name."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from math import isnan
from numbers import Real
from typing import Any

from autograder.checks.failures import Evidence, Unusable, attempt
from autograder.checks.report import Verdict
from ttt._support.common_mistakes import NO_RETURN, Cause
from ttt._support.guard import Failure

IGNORES_RNG = Cause(
    "own_luck", "it does not use the generator it is given for every random choice."
)
PAIR_ERRORS = r"^KeyError: \(TTTState|'tuple' object has no attribute '(board|turn|moves|play)'"
PAIR_FOR_STATE = Cause(
    "pair_for_state", "it uses the whole pair from `canonical()` where a state is wanted."
)
SWAPPED = Cause("row_col_swapped", "it gives (col, row). A move is (row, col).")


def first_cause(suspects: Mapping[Cause, object]) -> tuple[Cause, ...]:
    """The first cause whose condition is true, in a tuple that is empty if there is none."""
    return tuple(cause for cause, fits in suspects.items() if fits)[:1]


def combined(parts: Sequence[Verdict | None], success: str) -> Verdict:
    """Equal shares for the parts that passed (None), and the feedback of the first that did not."""
    wrong = [part for part in parts if part]
    if not wrong:
        return Verdict(1, success)
    return replace(wrong[0], share=1 - len(wrong) / len(parts))


def attempt_part(work: Callable[..., object], *arguments: object) -> Evidence:
    """The evidence from a later part of a probe, whose exception must not cost the earlier ones."""
    try:
        return attempt(work, *arguments)
    except Exception as error:
        return {"failure": asdict(Failure.of(error))}


@contextmanager
def explaining(causes: Mapping[str, Cause]) -> Iterator[None]:
    """Name the cause of an exception that matches a pattern and has a meaning in this one check."""
    try:
        yield
    except Exception as error:
        told = str(Failure.of(error))
        found = first_cause({cause: re.search(pattern, told) for pattern, cause in causes.items()})
        if not found or isinstance(error, Unusable):
            raise
        raise Unusable("It raised an exception.", *found, details=[told]) from None


def if_repeatable(repeats: bool, success: str) -> Verdict:
    """Full points for right random choices, or half if the same seed did not repeat them."""
    if repeats:
        return Verdict(1, success)
    return Verdict(0.5, "The same seed gave different results.", causes=(IGNORES_RNG,))


def number(found: object, who: str, *causes: Cause) -> float:
    """What `who` returned as a float, which may be infinite, unless it is no number."""
    if not isinstance(found, Real) or isnan(found):
        raise wrong_type(who, "a number", found, *causes)
    return float(found)


def wrong_type(who: str, wanted: str, found: object, *causes: Cause, **more: Any) -> Unusable:
    """The failure for an answer of the wrong type. None has a cause of its own."""
    summary = f"{who} should return {wanted}, not {found!r:.80}."
    return Unusable(summary, *((NO_RETURN,) if found is None else causes), **more)
