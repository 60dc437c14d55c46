"""Points added or taken off after marking, each with a reason and an author. None is erased."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from autograder.course import records
from autograder.course.teams import Teams

FILE = "collected/adjustments.json"


@dataclass(frozen=True)
class Adjustment:
    """The answer to a regrade request. It stands while the work and its marks stay the same."""

    number: int
    assignment: str
    student: str
    owner: str  # the folder of the team that shares it; empty if it is for the student alone
    points: float
    reason: str
    author: str
    time: str
    work: str  # the digest of the work
    marks: float  # the work's points without any adjustment
    undone: str = ""  # when, and by whom

    def __str__(self) -> str:
        whom = self.student if self.owner else f"{self.student} alone"
        undone = f" [undone {self.undone}]" if self.undone else ""
        made = f"{self.points:+g} by {self.author}, {self.time}"
        return f"{self.number}. {self.assignment}, {whom}: {made}: {self.reason}{undone}"

    def is_for(self, student: str, teams: Teams) -> bool:
        if not self.owner:
            return student == self.student
        return self.student in teams.members(student) or teams.owner.get(student) == self.owner


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")


def load(root: Path) -> list[Adjustment]:
    """Every adjustment of the course, oldest first."""
    return records.load(root / FILE, "adjustments", "adjustments", _adjustments) or []


def _adjustments(stored: list[dict[str, Any]]) -> list[Adjustment]:
    return [Adjustment(**one) for one in stored]


def in_force(root: Path, assignment: str) -> list[Adjustment]:
    return [one for one in load(root) if one.assignment == assignment and not one.undone]


@contextmanager
def editing(root: Path) -> Iterator[list[Adjustment]]:
    """The list, for one command at a time to change. It is saved whole or not at all."""
    (root / FILE).parent.mkdir(exist_ok=True)
    with FileLock((root / FILE).with_name(".adjustments.lock")):
        made = load(root)
        yield made
        records.save(root / FILE, "adjustments", "adjustments", list(map(asdict, made)))
