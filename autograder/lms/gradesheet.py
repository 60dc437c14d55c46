"""What a roster or an LMS's grade sheet says: which system made it, and whose row is whose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from pathlib import Path
from unicodedata import normalize

from autograder.course.deadlines import read_time
from autograder.course.merging import identity
from autograder.course.names import letters, name_key, words
from autograder.course.roster import Person, key
from autograder.lms.sheet import read_sheet
from ttt._support.errors import UserError
from ttt._support.sheets import Row, Sheet

# Headers without case, spaces or punctuation; the best for each field comes first.
_HEADERS = {
    "number": "sisuserid orgdefinedid idnumber studentnumber studentno studentnr number "
    "matriculationnumber studentid sid id",
    "login": "sisloginid username login loginid userid netid",
    "email": "email emailaddress mail",
    "name": "fullname name studentname student",
    "first": "firstname givenname forename first",
    "last": "lastname surname familyname last",
    "section": "section sections group",
    "group": "group",
    "can_change": "gradecanbechanged",
    "scale": "scale",
    "participant": "identifier",
    "handed_in": "lastmodifiedsubmission",
    "maximum": "maximumgrade",
}
_NOT_A_STUDENT = {"section", "group", "can_change", "scale", "handed_in", "maximum"}
_NEEDS = (
    "a column for the student, such as 'Student number', 'Username', 'Email' or 'Name' "
    "(an LMS must export its sheet in English)"
)
GRADE_COLUMN = {
    "canvas": r"(?P<title>.*?) ?\(\d+\)",
    "moodle": r"(?P<title>grade)",
    "brightspace": r"(?P<title>.*?) points grade(?: ?<.*?(?:max ?points: ?(?P<max>[\d.,]+).*)?>)?",
    "blackboard": r"(?P<title>.*?) ?(?:\[total pts: ?(?P<max>[\d.,]+)[^\]]*\] ?(?:\|\d+)?|\|\d+)",
}


@dataclass(frozen=True)
class GradeSheet:
    """A sheet with its system recognised and its students read."""

    sheet: Sheet
    system: str
    columns: dict[str, int]
    students: list[tuple[Row, Person]]

    @property
    def notes(self) -> list[str]:
        """A line on each row that has a name but no id, and so is nobody's."""
        if "account" in self.columns:
            return []
        read = {row.line for row, _ in self.students}
        column = self.columns.get("name", self.columns.get("last"))
        return [
            f"{self.sheet.path}, line {row.line}: {row[column]!r} has no id, and was left out."
            for row in self.sheet.rows
            if row[column] and row.line not in read
        ]

    def handed_in(self, row: Row, zone: tzinfo) -> datetime | None:
        """The time that a Moodle worksheet gives for this row's work."""
        text = row[self.columns.get("handed_in")]
        if not re.search(r"\d", text):
            return None
        try:
            return read_time(text, zone)
        except ValueError as error:
            raise UserError(
                f"{self.sheet.path}, line {row.line}: cannot read the time {text!r}: {error}. "
                "Use the worksheet as Moodle gave it, in English."
            ) from None


def read_gradesheet(path: Path, assignment: str) -> GradeSheet:
    """An LMS's exported sheet, or any table of students."""
    sheet = read_sheet(path, _header_score, _NEEDS)
    folded = [letters(text) for text in sheet.header.cells]
    system, columns = _system(sheet.header.cells), _columns(sheet.header.cells)
    if system == "canvas":
        columns["account"] = folded.index("id")
    elif system == "moodle":
        columns["account"] = columns["participant"]
    elif "student" in folded and columns.get("name") != folded.index("student"):
        columns.setdefault("login", folded.index("student"))  # as in our own plain export
    if system == "canvas" and columns.get("number") == columns["account"]:
        del columns["number"]
    where = f"moodle:{assignment}" if system == "moodle" else system
    if system == "plain" and _is_translated_worksheet(sheet):
        raise UserError(
            f"{path} looks like a Moodle worksheet that is not in English. "
            "Set your language in Moodle to English, and download it again."
        )
    students = [(row, one) for row in sheet.rows if (one := _person(sheet, row, columns, where))]
    if not students:
        raise UserError(f"{path} has a header but no students.")
    _refuse_shared_ids(path, students)
    return GradeSheet(sheet, system, columns, students)


def read_people(path: Path) -> GradeSheet:
    """A table in which a student may have many rows, such as a report of hand-ins."""
    sheet = read_sheet(path, _header_score, _NEEDS)
    columns = _columns(sheet.header.cells)
    folded = [letters(text) for text in sheet.header.cells]
    is_analytics = {"studentname", "studentid", "courseid"} <= set(folded)  # Canvas's reports
    own_id = "studentid" if is_analytics else "id" if "sisuserid" in folded else "canvasuserid"
    if own_id in folded:
        columns = {field: i for field, i in columns.items() if folded[i] != own_id}
        columns["account"] = folded.index(own_id)
    elif "student" in folded and columns.get("name") != folded.index("student"):
        columns.setdefault("login", folded.index("student"))
    rows = [(row, one) for row in sheet.rows if (one := _person(sheet, row, columns, "canvas"))]
    return GradeSheet(sheet, "plain", columns, rows)


def _is_translated_worksheet(sheet: Sheet) -> bool:
    """Each row starts like `Participant 12`, and two headers like `Last modified (…)`."""
    stems = [m[1] for text in sheet.header.cells if (m := re.fullmatch(r"(.+)\(\D+\)", text))]
    numbered = (re.fullmatch(r"(\D{6,}|[^\x00-\x7f]+ ?)\d+", row[0]) for row in sheet.rows)
    return len(sheet.header.cells) > 6 and len(set(stems)) < len(stems) and all(numbered)


def _refuse_shared_ids(path: Path, students: Sequence[tuple[Row, Person]]) -> None:
    """One student may be on two lines, but two students may not share an id."""
    seen: dict[tuple[str, str], tuple[Row, Person]] = {}
    for row, person in students:
        unique = [("number", person.number), ("login", person.login)]
        unique += [("id", account.rpartition(":")[2]) for account in person.accounts]
        unique = [pair for pair in unique if pair[1]]
        if not (unique or person.email):
            unique = [("name", name_key(person.name))]
        for kind, value in unique:
            first, other = seen.setdefault((kind, key(value)), (row, person))
            if first is not row and (kind == "name" or identity(other) != identity(person)):
                shared = person.name if kind == "name" else value
                raise UserError(
                    f"{path}: lines {first.line} and {row.line} give two people "
                    f"the {kind} {shared!r}."
                )


def _columns(cells: Sequence[str]) -> dict[str, int]:
    folded = [letters(cell) for cell in cells]
    return {
        field: folded.index(found[0])
        for field, names in _HEADERS.items()
        if (found := [name for name in names.split() if name in folded])
    }


def _header_score(cells: Sequence[str]) -> int:
    columns = _columns([cell for cell in cells[:200] if len(cell) < 40])
    return len(columns) if columns.keys() - _NOT_A_STUDENT else 0


def _system(headers: Sequence[str]) -> str:
    folded = {letters(text) for text in headers}
    graded = any(re.fullmatch(GRADE_COLUMN["canvas"], text) for text in headers)
    if "id" in folded and (
        folded & {"sisuserid", "sisloginid"} or ("section" in folded and graded)
    ):
        return "canvas"
    if "identifier" in folded and folded & {"maximumgrade", "lastmodifiedgrade", "status"}:
        return "moodle"
    if folded & {"orgdefinedid", "endoflineindicator"}:
        return "brightspace"
    marked = any(re.fullmatch(GRADE_COLUMN["blackboard"], text.lower()) for text in headers)
    return "blackboard" if "username" in folded and marked else "plain"


def _person(sheet: Sheet, row: Row, columns: dict[str, int], where: str) -> Person | None:
    def identifier(field: str) -> str:
        text = normalize("NFKC", row[columns.get(field)])
        if re.fullmatch(r"#[A-Z/0]+[!?]|NaN|inf", text):  # a formula that failed
            return ""
        text = text.lstrip("#")
        if re.fullmatch(r"\d[.,]\d+e\+\d+", text, re.IGNORECASE):
            raise UserError(
                f"{sheet.path}, line {row.line}: a spreadsheet has rounded an id to {text}. "
                "Use the file as it was exported, or format that column as text."
            )
        if re.fullmatch(r"\d{1,3}([,. ']\d{3})+", text):
            return re.sub(r"\D", "", text)
        return (
            ""
            if words(text) in ([], ["n", "a"], ["null"])
            else re.sub(r"^(\d+)[.,]0$", r"\1", text)
        )

    name = " ".join(filter(None, (row[columns.get("first")], row[columns.get("last")])))
    name = row[columns.get("name")] or name if "first" not in columns else name
    account = re.search(r"\d+$", identifier("account"))
    person = Person(
        name=name or row[columns.get("name")],
        number=identifier("number"),
        login=identifier("login"),
        email=identifier("email"),
        section=row[columns.get("section")],
        accounts=(f"{where}:{account[0]}",) if account else (),
        enrolled=True,
    )
    if "account" in columns:
        return person if account and words(person.name) != ["student", "test"] else None
    only_names = not columns.keys() & {"number", "login", "email"}
    if only_names and re.fullmatch(r"[\w.@-]+", person.name, re.ASCII):  # "Student" may hold ids
        person = replace(person, name="", number=person.name)
    if not person.login and not re.search(r"\d", person.number):  # and "ID" may hold logins
        person = replace(person, number="", login=person.number)
    footer = len(columns) > 1 and sum(map(bool, row.cells)) == 1 and " " in max(row.cells)
    total = words(next(filter(None, row.cells))) in (["total"], ["average"], ["sum"])
    known = person.number or person.login or person.email or (only_names and person.name)
    return person if known and not footer and not total else None
