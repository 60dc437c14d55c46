"""Hand-in times from a sheet, for work whose download had none.

A time is stored beside the work that it dates, so a resubmission does not inherit it.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path

from autograder.course import receipts, settings
from autograder.course.deadlines import read_exact_time, write_timestamp
from autograder.course.folder import Assignment
from autograder.course.lateness import Clock
from autograder.course.merging import matches
from autograder.course.names import letters, words
from autograder.course.roster import Person
from autograder.course.teams import Teams, teams, time_of
from autograder.lms.columns import named_for
from autograder.lms.enrolment import lock
from autograder.lms.gradesheet import GradeSheet, read_people
from ttt._support.errors import UserError
from ttt._support.sheets import Row

# Headers without case, spaces or punctuation.
_TIME = """submitteddate submittedat submittedon submitted submissiontime submissiondate timestamp
    datesubmitted timesubmitted handedin handintime lastmodifiedsubmission time date"""
_ASSIGNMENT = "assignmentname assignmenttitle assignment"
_NO_TIME = ("", "n a", "null", "none", "missing", "not submitted")
_MINUTE = timedelta(minutes=1)  # A spreadsheet may drop the seconds.


@dataclass(frozen=True)
class Reading:
    """What the instructor has said about a sheet."""

    column: str | None = None
    title: str | None = None  # the assignment's name in the sheet
    zone: tzinfo | None = None
    day_first: bool | None = None


@dataclass
class Timed:
    """The folders that were given a time or had it already, and what a person must see to."""

    taken: list[str] = field(default_factory=list)
    same: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def take_times(assignment: Assignment, path: Path, reading: Reading, force: bool = False) -> Timed:
    """Date the collected work. A time that disagrees with what is known needs `force`."""
    root, name = assignment.root, assignment.name
    with lock(root):
        clock, result = Clock(root, name, teams(root, name)), Timed()
        if not clock.is_collected:
            raise UserError(f"Collect the work before its times: ttt collect {name} ARCHIVE")
        times = _read(assignment, read_people(path), reading, clock.teams, result.notes)
        for student, time in sorted(_by_folder(assignment, times, clock.teams, result).items()):
            old = time_of(assignment.submitted(student))
            shown = f"{time.astimezone(clock.options.timezone):%Y-%m-%d %H:%M:%S}"
            if not clock.handed_in.keys().isdisjoint(clock.teams.members(student)):
                result.notes.append(
                    f"{student}: `handed_in` in {settings.FILE} overrules the sheet."
                )
            if old and abs(time - old) < _MINUTE:
                result.same.append(student)
            elif old and _has_own_time(assignment, student, clock):
                result.notes.append(f"{student}: kept the download's own time, not {shown}.")
            elif (conflict := _conflict(clock, student, time, old)) and not force:
                result.conflicts.append(f"{student}: the sheet says {shown}, but {conflict}")
            else:
                write_timestamp(assignment.submitted(student), time)
                result.taken.append(student)
    if waiting := [
        student
        for student, receipt in clock.receipts.items()
        if receipt.late and not time_of(assignment.submitted(student))
    ]:
        result.notes.append(f"Late in Canvas, and still without a time: {', '.join(waiting)}.")
    return result


def _read(
    assignment: Assignment, sheet: GradeSheet, reading: Reading, found: Teams, notes: list[str]
) -> dict[str, datetime]:
    """Each student's latest time. One time that cannot be read refuses the whole sheet."""
    path, headers = sheet.sheet.path, sheet.sheet.header.cells
    column = _column(sheet, reading.column)
    in_utc = words(headers[column])[-1:] in (["utc"], ["gmt"])
    zone = reading.zone or (UTC if in_utc else settings.load(assignment.root).timezone)
    notes += [f"The column is {headers[column]!r}. A time with no zone is read as {zone}."]
    notes += sheet.notes if sheet.students else [f"{path} has a header but no students."]
    times: dict[str, datetime] = {}
    for row, person in _rows(assignment, sheet, reading.title):
        if " ".join(words(row[column])) in _NO_TIME:
            continue
        try:
            time = read_exact_time(row[column], zone, reading.day_first)
        except ValueError as error:
            advice = " Give --day-first or --month-first." if "either way" in str(error) else ""
            advice += " Give the sheet's zone as --timezone." if "zone" in str(error) else ""
            raise UserError(
                f"{path}, line {row.line}: cannot read the time {row[column]!r}: {error}.{advice}"
            ) from None
        if len(people := matches(found.roster, person)) == 1:
            times[people[0].id] = max(time, times.get(people[0].id, time))
        else:
            who = person.name or person.number or person.login or person.email
            doubt = f"could be {' or '.join(map(str, people))}" if people else "fits no student"
            notes.append(f"Line {row.line}: {who!r} {doubt}, and was left out.")
    return times


def _column(sheet: GradeSheet, chosen: str | None) -> int:
    headers = sheet.sheet.header.cells
    folded = list(map(letters, headers))
    if chosen is None:
        bare = [text.removesuffix("utc").removesuffix("gmt") for text in folded]
        fits = [i for i, text in enumerate(bare) if text in _TIME.split()]
    else:
        fits = [i for i, text in enumerate(folded) if text == letters(chosen)]
    if len(fits) != 1:
        raise UserError(
            f"{sheet.sheet.path} has {'several columns' if fits else 'no column'} for the time of "
            f"hand-in. Name one with --column. Its columns: {'; '.join(headers)}."
        )
    return fits[0]


def _rows(assignment: Assignment, sheet: GradeSheet, title: str | None) -> list[tuple[Row, Person]]:
    """The rows about this assignment, if the sheet says which each is about."""
    folded = list(map(letters, sheet.sheet.header.cells))
    column = next((folded.index(name) for name in _ASSIGNMENT.split() if name in folded), None)
    if column is None or not sheet.students:
        return sheet.students
    titles = dict(enumerate(sorted({row[column] for row, _ in sheet.students})))
    if title is None:
        fits = named_for(assignment.name, titles)
    else:
        fits = [i for i in titles if words(titles[i]) == words(title)]
    if len(fits) != 1:
        raise UserError(
            f"{sheet.sheet.path} has {'several assignments' if fits else 'no assignment'} like "
            f"{title or assignment.name}. Name one with --title: {'; '.join(titles.values())}."
        )
    return [(row, person) for row, person in sheet.students if row[column] == titles[fits[0]]]


def _by_folder(
    assignment: Assignment, times: dict[str, datetime], found: Teams, result: Timed
) -> dict[str, datetime]:
    """A row dates the student's own upload; or else their team's, if its sender has no row."""
    senders, dated = set(assignment.students()), dict[str, datetime]()
    for student, time in times.items():
        folder = student if student in senders else found.folder_of(student)
        if folder not in senders:
            result.notes.append(f"{student} has a time but no work here. Collect a newer download.")
        elif folder == student or folder not in times:
            dated[folder] = max(time, dated.get(folder, time))
    return dated


def _has_own_time(assignment: Assignment, student: str, clock: Clock) -> bool:
    if receipt := clock.receipts.get(student):
        return receipt.system not in ("canvas", "plain")
    return (assignment.submitted(student) / "submission_secret.txt").exists()


def _conflict(clock: Clock, student: str, time: datetime, old: datetime | None) -> str:
    """Why this time may not be that of the work on file."""
    if old:
        had = f"{old.astimezone(clock.options.timezone):%Y-%m-%d %H:%M:%S}"
        return f"the work on file came {had}. If they handed in again, collect that first."
    earlier = map(time_of, receipts.replaced(clock.root, clock.assignment, student).glob("*"))
    if any(one and time < one + _MINUTE for one in earlier):
        return "the work on file replaced an attempt of that time or later. Get a newer sheet."
    receipt, due = clock.receipts.get(student), clock.dates.due
    if not (receipt and receipt.system == "canvas" and due):
        return ""
    own_due = clock.timings[student].due if student in clock.timings else None
    if receipt.late and time < due - _MINUTE:
        return "that is on time, and Canvas flagged it late. Check the due date and the zone."
    if not receipt.late and time > (own_due or due) + _MINUTE:
        return "that is late, and Canvas did not flag it. Check for an extension or newer work."
    return ""
