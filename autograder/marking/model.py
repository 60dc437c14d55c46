"""What goes into marking and what comes out: plain data that pickles."""

from dataclasses import dataclass, field
from typing import Any, Literal

from autograder.checks.report import Report

Notebook = dict[str, Any]
Status = Literal["graded", "repaired", "needs_review"]


@dataclass(frozen=True)
class Master:
    """A lesson without its solutions, and the instructor's files that go beside it."""

    name: str
    notebook: Notebook
    files: dict[str, bytes] = field(default_factory=dict)
    follow_through: bool = True


@dataclass(frozen=True)
class Result:
    """The automatic marks of one submission."""

    status: Status
    score: float | None  # None exactly when the work needs review
    max_score: float
    reports: dict[str, Report]  # by grade id, in the lesson's order; may lack some under review
    notes: tuple[str, ...]  # the reason for a review first, then each repair and stopped cell
    notebook: Notebook  # the master's cells with the student's work, and bounded outputs
    file: str = ""  # the submitted file that was graded
    answers: dict[str, str] = field(default_factory=dict)  # the student's code, by answer cell
    unconfined: str = ""  # what this machine could not stop the code from doing
    seconds: float = 0  # CPU time of what a kernel would run too: the cells, probes and judges
    # By grade id, a note on each blank answer that may be elsewhere, and so must not get 0 unread.
    maybe_elsewhere: dict[str, str] = field(default_factory=dict)


# Filed in place of an upload that could not be opened. It says why.
NOT_COLLECTED = "not_collected.txt"
