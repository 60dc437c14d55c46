"""The grades of one assignment, or of the term, as a plain CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course import fingerprints, settings
from autograder.course.grades import Grade, Grades, final_grades
from autograder.course.roster import Person
from autograder.course.spreadsheet import as_text
from autograder.course.term import term_grades, with_zeros
from autograder.lms.history import History


@dataclass(frozen=True)
class Options:
    """The instructor's choices for one export."""

    missing_as_zero: bool = False
    only_changed: bool = False
    scale: bool = True


DEFAULTS = Options()


@dataclass
class Exported:
    """A sheet's content, and what a person should know before uploading it."""

    parts: Mapping[str, Grades]  # by assignment
    history: History
    system: str = "plain"
    content: bytes = b""
    rows: int = 0
    written: int = 0  # grades
    blank: dict[str, dict[str, Grade]] = field(default_factory=dict)  # by assignment and student
    notes: list[str] = field(default_factory=list)


def number(value: float | None) -> str:
    """Points to the hundredth, without needless zeros."""
    return "" if value is None else f"{value + 0.0:.2f}".rstrip("0").rstrip(".")


def plain_csv(root: Path, assignment: str, options: Options = DEFAULTS) -> Exported:
    """A row for each student, with the points of each check and question."""
    final, course = final_grades(root, assignment), settings.load(root)
    final = with_zeros(root, assignment, final) if options.missing_as_zero else final
    header = ["student", "name", "number", "email", "section", "team", "status"]
    header += map(as_text, final.max_points)
    header += ["raw_score", "handed_in", "days_late", "penalty", "score", "max_score", "note"]
    header += ["adjustment", "slip_days_used", "slip_days_left"]
    rows = {}
    for student, grade in final.grades.items():
        time = grade.handed_in and grade.handed_in.astimezone(course.timezone)
        adjustment = sum(one.points for one in grade.adjustments) if grade.adjustments else None
        slip_days = (grade.cost.used, grade.cost.left) if grade.cost.budget else (None, None)
        rows[student] = [
            as_text(student),
            *_about(final.teams.roster.people[student]),
            as_text(" ".join(final.teams.members(student))),
            grade.status,
            *(number(grade.points.get(name)) for name in final.max_points),
            number(grade.raw),
            time.isoformat(" ", "seconds") if time else "",
            *map(number, (grade.days_late, grade.penalty, grade.score, final.max_score)),
            as_text(grade.note),
            *map(number, (adjustment, *slip_days)),
        ]
    result = Exported({assignment: final}, History(root, "csv", options.only_changed))
    result.notes = final.notes
    # A course that uses neither slip days nor adjustments has no columns for them.
    unused = 0 if course.has_slip_days else 2 if any(row[-3] for row in rows.values()) else 3
    return _table(result, assignment, header[: len(header) - unused], rows)


def term_csv(root: Path, options: Options = DEFAULTS) -> Exported:
    """A row for each student, with their score in each assignment and their total."""
    term = term_grades(root, missing_as_zero=options.missing_as_zero)
    header = ["student", *map(as_text, term.names), "total", "max_total"]
    header += ["name", "number", "email", "section", "note"]
    header += ["slip_days_left"] if term.last_due else []
    rows = {
        student: [
            as_text(student),
            *(number(term.grade(student, name).score) for name in term.names),
            *map(number, (term.total(student), term.max_total)),
            *_about(person),
            as_text(term.note(student)),
            number(cost.left if (cost := term.grade(student, term.last_due).cost).budget else None),
        ]
        for student, person in term.people.items()
    }
    result = Exported(term.parts, History(root, "term", options.only_changed))
    result.notes = [*term.notes, *notes_of(term.parts)]
    if blank := sum(term.total(student) is None for student in term.people):
        result.notes.append(f"Blank totals: {blank}. The column `note` says why.")
    return _table(result, "term", header, rows)


def notes_of(parts: Mapping[str, Grades]) -> list[str]:
    return [f"{name}: {note}" for name, part in parts.items() for note in part.notes]


def _about(person: Person) -> list[str]:
    shown = vars(person) | dict(person.corrections)
    return [as_text(shown[key]) for key in ("name", "number", "email", "section")]


def _table(
    result: Exported, title: str, header: Sequence[str], rows: Mapping[str, Sequence[str]]
) -> Exported:
    """The result with these rows as its content, each cut to the header's length."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(header)
    for student, row in rows.items():
        filled = [pair for pair in zip(header, row, strict=False) if pair[1]]
        included = result.history.include(title, student, fingerprints.of(filled)[:16])
        if included:
            table.writerow(row[: len(header)])
            result.rows += 1
        for name, part in result.parts.items():
            if part.grades[student].score is None:
                result.blank.setdefault(name, {})[student] = part.grades[student]
            elif included:
                result.written += 1
    result.content = text.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the mark
    return result
