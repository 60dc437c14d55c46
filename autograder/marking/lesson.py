"""A master's cells, each with its part in marking."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.marking.model import Master
from autograder.notebook.cells import CheckCall, check_call, classify
from autograder.notebook.guides import without_secrets
from autograder.notebook.statements import code_key, statements
from ttt._support.errors import UserError


@dataclass(frozen=True, eq=False)
class LessonCell:
    """One cell of the master. `kind` is a code cell's kind, "written" or "prose"."""

    index: int
    kind: str
    name: str
    grade_id: str
    source: str
    stored: dict[str, Any]  # its JSON
    points: float = 0
    call: CheckCall | None = None

    @property
    def is_code(self) -> bool:
        return self.kind not in ("prose", "written")

    @property
    def is_scored(self) -> bool:
        return self.kind in ("check", "test")

    @property
    def title(self) -> str:
        kind = {"written": "written answer", "try": "try-it"}.get(self.kind, self.kind)
        return f"the {kind} cell {self.name}".strip()

    @cached_property
    def released(self) -> str:
        """The text that students were given."""
        return without_secrets(self.source)

    @cached_property
    def key(self) -> str:
        return code_key(self.released) if self.is_code else prose_key(self.released)

    @cached_property
    def defined(self) -> frozenset[str]:
        """The functions and classes in it."""
        parts = [s for s in statements(self.source) if not s.text.startswith(("import", "from"))]
        return frozenset(name for part in parts for name in part.defines)


class Lesson:
    """What marking needs to know about a master."""

    def __init__(self, master: Master) -> None:
        self.master, self.name = master, master.name
        self.cells = [
            _lesson_cell(index, cell) for index, cell in enumerate(master.notebook["cells"])
        ]
        self.scored = [original for original in self.cells if original.is_scored]
        self.max_score = round(float(sum(original.points for original in self.scored)), 6)
        self.about: dict[str, Any] = master.notebook.get("metadata", {}).get("ttt", {})
        self.handed_in: list[str] = list(self.about.get("files", ()))
        self.given_names = {
            name
            for original in self.of("given")
            for s in statements(original.source)
            for name in s.binds
        }
        checked = {name for original in self.of("check") for name in subject_names(original)}
        self.answer_names = (checked - self.given_names).union(
            *(original.defined for original in self.of("answer"))
        )
        self.stubs, self.try_its = self._keys("answer"), self._keys("try")

    def of(self, kind: str) -> list[LessonCell]:
        return [original for original in self.cells if original.kind == kind]

    def _keys(self, kind: str) -> set[str]:
        return {
            statement.key for original in self.of(kind) for statement in statements(original.source)
        }


def subject_names(original: LessonCell) -> frozenset[str]:
    """The student's names that a check is given."""
    return frozenset().union(*(s.reads for s in statements(original.source))) - {"ttt"}


def prose_key(source: str) -> str:
    return "".join(source.split())


def _lesson_cell(index: int, cell: dict[str, Any]) -> LessonCell:
    known = classify(cell)
    metadata = cell.get("metadata", {})
    graded = metadata.get("nbgrader", {})
    kind, call, points = known.kind, None, 0.0
    if kind == "prose":
        kind = "written" if graded.get("solution") else "prose"
    elif graded.get("solution"):
        kind = "answer"
    elif graded.get("grade") or kind == "check":
        kind, points = "test", float(graded.get("points", 0))
        with suppress(UserError):
            call = check_call(known.source)
            kind, points = "check", call.points
    elif kind == "own":  # a cell that an instructor added in JupyterLab
        kind = "try" if "skip-execution" in metadata.get("tags", ()) else "given"
    grade_id = graded.get("grade_id") or known.grade_id
    name = call.name if call else known.name or grade_id
    return LessonCell(index, kind, name, grade_id, known.source, cell, points, call)
