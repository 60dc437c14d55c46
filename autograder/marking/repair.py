"""Rebuilding a submission against the master: each cell once, and added work kept."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from autograder.marking.lesson import Lesson, LessonCell, prose_key
from autograder.marking.matching import asks_for_team, match_cells
from autograder.marking.misplaced import find_answer_code, find_answer_text, is_blank, written_names
from autograder.marking.work_cells import WorkCell, restored
from autograder.notebook.cells import check_call
from autograder.notebook.guides import without_secrets
from autograder.notebook.reading import Document
from autograder.notebook.statements import Statement, code_key, statements
from ttt._support.errors import UserError

# Most often the instructor has changed them since the notebook was handed out.
OTHER_POINTS = "The points in this copy differ from the lesson's. The lesson's count."
SITE_KERNEL = "python"  # the browser edition writes this into every notebook that it opens


def repair(lesson: Lesson, document: Document) -> tuple[list[WorkCell], list[str]]:
    """The cells in the order in which the student had them, and a sentence for each repair."""
    cells = match_cells(lesson, document)
    repairs = [] if document.is_script else _metadata_repairs(lesson, document, cells)
    claims: dict[LessonCell, list[WorkCell]] = defaultdict(list)
    for cell in cells:
        if cell.original:
            claims[cell.original].append(cell)
    aliases = _renamed_answers(lesson, cells)
    becomes: dict[WorkCell, list[WorkCell]] = {}
    for original, copies in claims.items():
        resolve = _resolve_answer if original.kind in ("answer", "written") else _resolve_fixed
        becomes |= resolve(lesson, original, copies, repairs)
    cells = [part for p in cells for part in (*aliases.get(p, ()), *becomes.get(p, [p]))]
    if _is_reordered(cells):
        repairs.append("The cells were out of order.")
    cells = _with_missing(lesson, cells)
    find_answer_code(lesson, cells, repairs)
    if document.is_script and not claims:  # a plain module: that it has no cells goes unsaid
        return cells, []
    cells = find_answer_text(lesson, cells, repairs)
    missing = [
        p.original
        for p in cells
        if p.original and p.shown and not p.submitted and p.original.grade_id
    ]
    missing = [original for original in missing if original.is_code or not document.is_script]
    if len(missing) > 4:
        repairs.append(f"{len(missing)} of the lesson's cells were missing, and were put back.")
    else:
        repairs += [
            f"{sentence(original.title)} was missing, and was put back." for original in missing
        ]
    return cells, repairs


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _metadata_repairs(lesson: Lesson, document: Document, cells: list[WorkCell]) -> list[str]:
    """What is wrong with the metadata. The rebuilt notebook has the master's throughout."""
    found = []
    marked = [
        (p.original, p.submitted)
        for p in cells
        if p.original and p.submitted and p.original.grade_id
    ]
    if any(not cell.grading for _, cell in marked):
        found.append("Cells had lost their metadata, and were recognised by their content.")
    for original, cell in marked:
        wanted = original.stored["metadata"].get("nbgrader", {})
        keys = ("grade_id", "grade", "solution")
        if cell.grading and cell.grading.get("schema_version") != wanted.get("schema_version"):
            found.append("Cells had metadata from another version of nbgrader.")
        elif cell.grading and any((cell.grading.get(k) or 0) != (wanted.get(k) or 0) for k in keys):
            found.append(f"The metadata of {original.title} had been changed.")
        elif cell.grading and (cell.grading.get("points") or 0) != (wanted.get("points") or 0):
            found.append(OTHER_POINTS)
        if cell.skipped and original.is_code and original.kind != "try":
            found.append(
                f"{sentence(original.title)} was tagged skip-execution. It ran all the same."
            )
        saved_as = str(cell.stored.get("cell_type", "code"))
        if saved_as != original.stored["cell_type"]:
            found.append(f"{sentence(original.title)} had been changed to {saved_as[:20]!r}.")
    kernel = document.about("kernelspec", "name")
    ours = lesson.master.notebook.get("metadata", {}).get("kernelspec", {}).get("name")
    if kernel not in (ours, "python3", SITE_KERNEL, None):
        found.append(f"The notebook asks for the kernel {str(kernel)[:40]!r}. It ran in Python.")
    if document.about("ttt", "version") not in (None, lesson.about.get("version")):
        found.append("The notebook comes from another version of the lesson.")
    return found


def _renamed_answers(lesson: Lesson, cells: list[WorkCell]) -> dict[WorkCell, list[WorkCell]]:
    """`Minimax = Mine`, for each check that was pointed at `Mine` while `Minimax` is unwritten."""
    aliases: dict[WorkCell, list[WorkCell]] = defaultdict(list)
    for cell in cells:
        if (
            cell.original
            and (call := cell.original.call)
            and code_key(cell.source) != cell.original.key
        ):
            code = (other.source for other in cells if other.kind in ("answer", "own"))
            written = set().union(*(written_names(lesson, source) for source in code))
            with suppress(UserError):
                theirs = check_call(cell.source).subjects
                for ours, name in zip(call.subjects, theirs, strict=False):
                    if ours in lesson.answer_names - written and name in written:
                        aliases[cell].append(
                            WorkCell("own", f"{ours} = {name}", None, cell.submitted)
                        )
    return aliases


def _resolve_answer(
    lesson: Lesson, original: LessonCell, copies: list[WorkCell], repairs: list[str]
) -> dict[WorkCell, list[WorkCell]]:
    """The last copy that holds an answer counts. Copies that differ stay as added cells."""

    def preference(cell: WorkCell) -> tuple[bool, ...]:
        assert cell.submitted
        is_code = cell.submitted.cell_type == "code"
        answers = not original.is_code or bool(
            original.defined & written_names(lesson, cell.source)
        )
        return not is_blank(original, cell.source), answers, is_code == original.is_code

    chosen = max(reversed(copies), key=preference)
    becomes: dict[WorkCell, list[WorkCell]] = {}
    for cell in copies:
        if cell is chosen:
            continue
        if is_blank(original, cell.source) or cell.source.strip() == chosen.source.strip():
            becomes[cell] = []
        else:
            runs = original.is_code and cell.submitted and cell.submitted.cell_type == "code"
            becomes[cell] = [WorkCell("own" if runs else "note", cell.source, None, cell.submitted)]
    if becomes:
        repairs.append(f"{sentence(original.title)} appears {len(copies)} times.")
        if any(becomes.values()):
            repairs[-1] += " Copies that differ were kept as the student's own."
    if chosen.source.strip() == original.source.strip() or not chosen.source.strip():
        chosen.source = original.source  # to the letter, so that nbgrader's checksum shows it blank
    return becomes


def _resolve_fixed(
    lesson: Lesson, original: LessonCell, copies: list[WorkCell], repairs: list[str]
) -> dict[WorkCell, list[WorkCell]]:
    """The lesson's text is restored. What the student wrote in the cell moves below it."""
    if original.kind == "try" or (len(copies) == 1 and asks_for_team(original)):
        return {}
    key = code_key if original.is_code else prose_key
    edited = [cell for cell in copies if key(without_secrets(cell.source)) != original.key]
    intact = [cell for cell in copies if cell not in edited] or copies
    # Supplied code is needed from its first copy on. A check's last copy is the one that counts.
    chosen = intact[-1] if original.is_scored else intact[0]
    becomes = {}
    for cell in copies:
        becomes[cell] = [replace(cell, source=original.source)] if cell is chosen else []
        if cell in edited:
            repair = f"{sentence(original.title)} had been edited, and was restored."
            if added := _additions(lesson, original, cell.source):
                kind = "own" if original.is_code else "note"
                becomes[cell].append(WorkCell(kind, added, None, cell.submitted))
                repair += " What was added to it was kept below it."
            repairs.append(OTHER_POINTS if _same_but_points(original, cell.source) else repair)
    if len(copies) > 1 and original.grade_id:
        repairs.append(f"{sentence(original.title)} appears {len(copies)} times.")
    return becomes


def _same_but_points(original: LessonCell, source: str) -> bool:
    with suppress(UserError):
        if ours := original.call:
            return replace(check_call(source), points=ours.points) == ours
    return False


def _additions(lesson: Lesson, original: LessonCell, source: str) -> str:
    """What a student wrote in a cell that is not theirs, less any change to the supplied names."""
    if not original.is_code:
        known = {prose_key(line) for line in original.released.splitlines()} - {""}
        return "\n".join(x for x in source.splitlines() if prose_key(x) not in known).strip()
    known = {statement.key for statement in statements(original.released)}

    def is_kept(statement: Statement) -> bool:
        if statement.key in known or "ttt.check(" in statement.key:
            return False
        if statement.text.startswith(("import ", "from ")):
            return True
        return not statement.binds & lesson.given_names and not statement.error

    return "\n\n".join(statement.text for statement in statements(source) if is_kept(statement))


def _is_reordered(cells: list[WorkCell]) -> bool:
    order = [cell.original.index for cell in cells if cell.original and cell.original.grade_id]
    return order != sorted(order)


def _with_missing(lesson: Lesson, cells: list[WorkCell]) -> list[WorkCell]:
    """Missing cells go after their neighbour: supplied code at once, checks after added cells."""
    present = {cell.original for cell in cells}
    following: dict[LessonCell | None, list[LessonCell]] = defaultdict(list)
    anchor = None
    for original in lesson.cells:
        if original in present:
            anchor = original
        else:
            following[anchor].append(original)
    groups: dict[LessonCell | None, list[WorkCell]] = {None: []}
    anchor = None
    for cell in cells:
        anchor = cell.original or anchor
        groups.setdefault(anchor, []).append(cell)
    result: list[WorkCell] = []
    for anchor, group in groups.items():
        missing = [restored(original) for original in following[anchor]]
        start = int(anchor is not None)
        late = [cell for cell in missing if cell.kind in ("check", "test", "figure")]
        result += [*group[:start], *(p for p in missing if p not in late), *group[start:], *late]
    return result
