"""The cells of a submission under repair, and the notebook that they make."""

import copy
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from autograder.marking.lesson import Lesson, LessonCell
from autograder.marking.model import Notebook
from autograder.notebook.cells import Cell
from autograder.notebook.pictures import Attacher
from autograder.sandbox.outputs import Output, error_output


@dataclass(eq=False)
class WorkCell:
    """A copy of the lesson's cell `original`, or an added cell: "own" code or a "note"."""

    kind: str
    source: str
    original: LessonCell | None = None
    submitted: Cell | None = None  # None for a cell that was missing
    shown: bool = True
    outputs: list[Output] = field(default_factory=list)

    @property
    def title(self) -> str:
        if self.original and self.kind not in ("try", "own") and self.original.name:
            return self.original.title
        number = f"cell {self.submitted.number}" if self.submitted else "a restored cell"
        return f"{number} (a try-it cell)" if self.kind == "try" else number

    @property
    def is_scored(self) -> bool:
        return self.kind in ("check", "test")

    @property
    def is_students(self) -> bool:
        """May its text differ from the master's?"""
        return self.kind in ("own", "note", "answer", "written", "try")


def restored(original: LessonCell) -> WorkCell:
    return WorkCell(original.kind, original.source, original)


def assemble(lesson: Lesson, cells: list[WorkCell], files: Mapping[str, bytes]) -> Notebook:
    """The master's cells in the master's order, each followed by what the student put after it.

    The pictures that the student's text shows from `files` are attached to it.
    """
    pictures = Attacher(files)
    filled = {cell.original: cell for cell in cells if cell.original and cell.shown}
    added: dict[LessonCell | None, list[WorkCell]] = defaultdict(list)
    anchor = None
    for cell in cells:
        if not cell.original:
            added[anchor].append(cell)
        elif cell.submitted:
            anchor = cell.original
    ordered = added[None] + [
        cell
        for original in lesson.cells
        for cell in (filled.get(original, restored(original)), *added[original])
    ]
    return {
        "cells": [_cell(cell, number, pictures) for number, cell in enumerate(ordered, 1)],
        "metadata": copy.deepcopy(lesson.master.notebook.get("metadata", {})),
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _cell(cell: WorkCell, number: int, pictures: Attacher) -> dict[str, Any]:
    if cell.original:
        stored = {"id": f"master-{number}", **cell.original.stored}
        stored["metadata"] = copy.deepcopy(stored.get("metadata", {}))
    else:
        metadata: dict[str, Any] = {"ttt": {"student": True}}
        if cell.kind == "try":
            metadata["tags"] = ["skip-execution"]
        cell_type = "markdown" if cell.kind == "note" else "code"
        stored = {"id": f"added-{number}", "cell_type": cell_type, "metadata": metadata}
    stored["source"] = cell.source
    if stored["cell_type"] == "code":
        stored |= {"execution_count": None, "outputs": cell.outputs}
        if cell.original and cell.original.is_scored and not cell.outputs:
            # To nbgrader, a test stored without outputs has passed.
            stored["outputs"] = [error_output("NotRun", "this check did not run")]
    elif cell.submitted and cell.is_students:
        attached = _pasted(cell.submitted) | pictures.attachments(cell.source)
        if attached:
            stored["attachments"] = attached
    return stored


def _pasted(cell: Cell) -> dict[str, dict[str, str]]:
    """The pictures that were pasted into a text cell."""
    return {
        name.encode(errors="replace").decode(): {kind: text}
        for name, bundle in cell.attachments.items()
        if isinstance(bundle, dict)
        for kind, data in bundle.items()
        if kind in ("image/png", "image/jpeg", "image/gif") and isinstance(data, str | list)
        if (text := data if isinstance(data, str) else "".join(map(str, data))).isascii()
    }
