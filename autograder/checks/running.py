"""Running a check: the probe beside the student's code, the judge wherever it is safe."""

import inspect
import json
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import asdict

import numpy as np

from autograder.checks import failures
from autograder.checks.failures import Evidence, attempt
from autograder.checks.kit.own_work import without_stand_ins
from autograder.checks.randomness import repeatable
from autograder.checks.registry import Check
from autograder.checks.report import Report
from ttt._support import guard
from ttt._support.guard import Failure, quiet, replaced, within
from ttt.agent import seeded

latest: dict[str, Report] = {}  # the last report of each check that ran in this process


def probe(
    check: Check, subjects: Iterable[object], seconds: float | None = None, *, packed: bool = False
) -> Evidence:
    """What the student's objects do, as JSON data: seeded, silent, and stopped if endless.

    With `packed`, the evidence of a probe that finished stays JSON text, under "packed". A grader
    that has judged the same text before need not read it.
    """

    def run() -> Evidence:
        ready = _with_empty_caches(subjects)
        stack.enter_context(repeatable(ready))  # undone outside `within`, which may interrupt
        return attempt(without_stand_ins, check.probe, *ready)

    seconds = seconds or check.seconds
    scale = max(1, seconds / check.seconds)  # a check that is given longer gives each move longer
    try:
        with quiet(), seeded(0), ExitStack() as stack:
            for limit in ("MOVE_SECONDS", "TABLE_SECONDS"):
                stack.enter_context(replaced(guard, limit, getattr(guard, limit) * scale))
            text = json.dumps(within(seconds, run), default=_plain)
            return {"packed": text} if packed else dict(json.loads(text))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return {"failure": asdict(Failure.of(error)), "board": failures.position_of(error)}


def judge(check: Check, evidence: Evidence, points: float) -> Report:
    """The report for some evidence. It runs none of the student's code."""
    verdict = failures.unusable(evidence) or check.judge(evidence["data"])
    return Report(check.name, float(points), verdict)


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"Plain numbers, text or lists were expected, not a {type(value).__name__}.")


def _with_empty_caches(subjects: Iterable[object]) -> Sequence[object]:
    """The subjects with their `@cache`s emptied, so that each run of a check sees the same."""
    subjects = list(subjects)
    for subject in subjects:
        classes = subject.__mro__ if isinstance(subject, type) else ()
        members = [subject, *(member for cls in classes for member in vars(cls).values())]
        for member in list(members):
            if inspect.isfunction(member) and member.__module__ == subject.__module__:
                members += member.__globals__.values()
        for member in members:
            if type(member).__name__ == "_lru_cache_wrapper" and not str(
                member.__module__
            ).startswith(("ttt.", "autograder.")):
                member.cache_clear()  # type: ignore[attr-defined]
    return subjects
