"""Failed probes: code that gave something unusable, raised an exception or had to be stopped."""

import re
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any

from autograder.checks.report import Verdict
from ttt._support.common_mistakes import ENDLESS, NOT_WRITTEN, Cause, cause_of
from ttt._support.guard import Failure, is_students
from ttt.draw import Picture
from ttt.state import TTTState

Evidence = dict[str, Any]  # holds "data" (what the probe returned), "unusable" or "failure"


class Unusable(Exception):
    """Ends a probe with no points: the student's code gave something that cannot be judged."""

    def __init__(
        self,
        summary: str,
        *causes: Cause,
        details: Iterable[str] = (),
        pictures: Iterable[Picture] = (),
    ) -> None:
        super().__init__(summary)
        boards = [(picture.board, picture.caption) for picture in pictures]
        self.data = summary, list(details), list(map(asdict, causes)), boards


def attempt(work: Callable[..., object], *arguments: object) -> Evidence:
    """The evidence from a probe, or from a part of one that may fail without the other parts."""
    try:
        return {"data": work(*arguments)}
    except Unusable as error:
        return {"unusable": error.data}


def unusable(evidence: Evidence) -> Verdict | None:
    """The verdict on an attempt that raised or was stopped, or None if it has data to judge."""
    if "failure" in evidence:
        return failed(Failure(**evidence["failure"]), evidence.get("board"))
    if "unusable" not in evidence:
        return None
    summary, details, causes, boards = evidence["unusable"]
    pictures = tuple(Picture(TTTState(board).board, caption) for board, caption in boards)
    return Verdict(0, summary, tuple(details), tuple(Cause(**c) for c in causes), pictures)


def failed(failure: Failure, board: str | None = None) -> Verdict:
    """The verdict on code that raised, or had to be stopped."""
    if is_ours(failure):
        advice = "The fault is in the course's software, not in your code. Tell your instructor."
        return Verdict(0, "It could not be checked here.", (advice, str(failure)))
    causes = cause_of(failure)
    if causes == (NOT_WRITTEN,):
        where = f"`{failure.function}` is" if failure.function else "It is"
        return Verdict(0, f"{where} not written yet.", causes=causes)
    summary = "It had to be stopped." if causes == (ENDLESS,) else "It raised an exception."
    pictures = (given(TTTState(board)),) if board else ()
    return Verdict(0, summary, (str(failure),), causes, pictures)


def is_ours(failure: Failure) -> bool:
    """True if the check, and no code of the student's, asked for what this machine lacks."""
    if failure.function:
        return False
    if found := re.match(r"AttributeError: module '(\w+)", str(failure)):
        return found[1] in {*sys.stdlib_module_names, "numpy"}
    lacking = ("ImportError", "ModuleNotFoundError", "OSError", "SystemError")
    return failure.error in lacking or "start new thread" in failure.message


def given(state: TTTState) -> Picture:
    return Picture(state.board, "It was given this")


def position_of(error: BaseException) -> str | None:
    """The first state that was handed to the student's code on the way to an exception."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if is_students(frame.f_code.co_filename):
            for name in frame.f_code.co_varnames[: frame.f_code.co_argcount]:
                if isinstance(state := frame.f_locals.get(name), TTTState):
                    return state.board
    return None
