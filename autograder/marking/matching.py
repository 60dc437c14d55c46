"""Which cell of the lesson each submitted cell is a copy of. Cell ids are never used."""

from collections import defaultdict

from autograder.marking.earlier_text import is_earlier_text
from autograder.marking.lesson import Lesson, LessonCell, prose_key
from autograder.marking.work_cells import WorkCell
from autograder.notebook.cells import Cell, read_header
from autograder.notebook.reading import Document
from autograder.notebook.statements import code_key
from autograder.notebook.team import is_team_cell


def match_cells(lesson: Lesson, document: Document) -> list[WorkCell]:
    """The cells that hold anything. Several may be copies of one original."""
    matcher = _Matcher(lesson)
    cells = []
    for submitted in document.cells:
        original = matcher.find(submitted)
        if original:
            is_reworded = _is_plain_prose(original) and is_earlier_text(submitted.source)
            source = original.source if is_reworded else submitted.source
            cells.append(WorkCell(original.kind, source, original, submitted))
        elif submitted.source.strip():
            code = "try" if _is_try_it(submitted) else "own"
            kind = code if submitted.cell_type == "code" else "note"
            cells.append(WorkCell(kind, submitted.source, None, submitted))
    return cells


def asks_for_team(original: LessonCell) -> bool:
    return original.kind == "prose" and is_team_cell(original.source)


def _is_plain_prose(original: LessonCell) -> bool:
    return original.kind == "prose" and not original.grade_id and not asks_for_team(original)


class _Matcher:
    def __init__(self, lesson: Lesson) -> None:
        self.cells = lesson.cells
        self.by_id = {original.grade_id: original for original in self.cells if original.grade_id}
        self.by_name = {
            (original.kind, original.name): original for original in self.cells if original.name
        }
        self.by_text: dict[tuple[bool, str], list[LessonCell]] = defaultdict(list)
        for original in self.cells:
            if original.key and original.kind != "written":  # all blank answers read alike
                self.by_text[original.is_code, original.key].append(original)
        self.taken: set[LessonCell] = set()
        self.last = -1

    def find(self, cell: Cell) -> LessonCell | None:
        original = self._by_marks(cell) or self._by_text(cell) or self._by_place(cell)
        if original:
            self.taken.add(original)
            self.last = original.index
        return original

    def _by_marks(self, cell: Cell) -> LessonCell | None:
        return (
            self.by_id.get(str(cell.grading.get("grade_id")))
            or self.by_name.get((str(cell.ours.get("kind")), str(cell.ours.get("name"))))
            or self.by_name.get(read_header(cell.source))
        )

    def _by_text(self, cell: Cell) -> LessonCell | None:
        is_code = cell.cell_type == "code"
        same = self.by_text.get((is_code, (code_key if is_code else prose_key)(cell.source)), [])
        free = [original for original in same if original not in self.taken]
        return next(iter(free or [original for original in same if original.kind != "try"]), None)

    def _by_place(self, cell: Cell) -> LessonCell | None:
        """Reworded prose, or an edited try-it, question or team cell, is known by its place."""
        ahead = [original for original in self.cells[self.last + 1 :] if original not in self.taken]
        if cell.cell_type == "code":
            code = next((original for original in ahead if original.is_code), None)
            return code if code and code.kind == "try" and _is_try_it(cell) else None
        if is_earlier_text(cell.source) and not is_team_cell(cell.source):
            return next(filter(_is_plain_prose, ahead), None)
        key = prose_key(cell.source)
        for original in ahead:
            if (
                original.kind == "prose"
                and original.grade_id
                and original.key
                and key.startswith(original.key)
            ):
                return original
        team = next((original for original in ahead[:3] if asks_for_team(original)), None)
        return team if team and is_team_cell(cell.source) else None


def _is_try_it(cell: Cell) -> bool:
    by_heading = read_header(cell.source)[0]
    return cell.skipped or "try" in (cell.ours.get("kind"), by_heading)
