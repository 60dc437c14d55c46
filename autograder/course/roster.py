"""The people in a course, and finding one by any name that they go by."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autograder.course import gradebook, records
from autograder.course.names import file_name, name_key, words
from ttt._support.errors import UserError

FILE = "collected/roster.json"
DROPPED = "collected/dropped.json"


@dataclass(frozen=True)
class Person:
    """A student. `id` names their folder and never changes; `accounts` are like `canvas:102`."""

    id: str = ""
    name: str = ""
    number: str = ""
    login: str = ""
    email: str = ""
    section: str = ""
    accounts: tuple[str, ...] = ()
    enrolled: bool = False  # seen on a roster, not merely in a download
    # A name or email changed in the Formgrader. The gradebook stores it, and the roster does not.
    corrections: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        name = self.corrections.get("name", self.name)
        return f"{name} ({self.id})" if name and name != self.id else self.id

    @property
    def is_anonymous(self) -> bool:
        """Known only by a number that an LMS gave them for anonymous marking."""
        return bool(self.accounts) and not (self.name or self.number or self.login or self.email)

    def account(self, system: str) -> str:
        """Their id in that system, or nothing."""
        pairs = (account.rpartition(":") for account in self.accounts)
        return next((user for where, _, user in pairs if where == system), "")


def key(identifier: str) -> str:
    """An identifier without case, spaces or Brightspace's `#`."""
    return "".join(identifier.split()).lstrip("#").casefold()


def loose(identifier: str) -> str:
    """A student number as it may be typed, or left by a spreadsheet."""
    return re.sub(r"[-./]", "", key(identifier)).lstrip("0")


class Roster:
    """People, indexed so that each look-up takes constant time."""

    def __init__(self, people: Iterable[Person] = (), dropped: Iterable[str] = ()) -> None:
        self.people: dict[str, Person] = {}
        self.dropped = frozenset(dropped)  # They stay among the people, to be recognised.
        self.closed = False  # Once a roster was given, whoever is not on it is not in the course.
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        for person in people:
            self.put(person)

    def current(self) -> list[str]:
        """The ids of those who have not been dropped, in order."""
        return sorted(self.people.keys() - self.dropped)

    def put(self, person: Person) -> Person:
        """Add or replace a person, giving them an id if they have none."""
        if not person.id:
            person = replace(person, id=self._new_id(person))
        if old := self.people.get(person.id):
            for entry in _entries(old):
                self._index[entry].discard(old.id)
        self.people[person.id] = person
        self.closed |= person.enrolled
        for entry in _entries(person):
            self._index[entry].add(person.id)
        return person

    def _new_id(self, person: Person) -> str:
        wanted = person.login or person.number or person.email or "_".join(words(person.name))
        wanted = wanted or next(iter(person.accounts), "student")
        base = file_name(re.sub(r"[^\w.@-]+", "_", wanted).strip("._-")[:80] or "student")
        found, n = base, 1
        while self._index.get(("id", key(found))):
            n += 1
            found = f"{base}_{n}"
        return found

    def by(self, kind: str, value: str) -> list[Person]:
        """Those with this id, number, login, email, account, name or word of a name."""
        folded = {"name": name_key, "loose": loose}.get(kind, key)(value)
        return [self.people[one] for one in sorted(self._index.get((kind, folded), ()))]

    def find(self, identifier: str, *, loosely: bool = True) -> list[Person]:
        """Those whom an id, student number, login or email could mean."""
        inexact = ("mailbox", "loose") if loosely else ("mailbox",)
        for kinds in (("id", "number", "login", "email"), inexact):
            if found := {p.id: p for kind in kinds for p in self.by(kind, identifier)}:
                return list(found.values())
        return []

    def meant_by(self, text: str) -> list[Person]:
        """Those whom any identifier, or else a full name, could mean."""
        return self.find(text) or self.by("name", text)

    def one(self, identifier: str, where: str) -> Person:
        """The person whom the instructor means by this."""
        if identifier in self.people:
            return self.people[identifier]
        found = self.meant_by(identifier)
        if len(found) > 1:
            raise UserError(f"{identifier!r} in {where} could be {' or '.join(map(str, found))}.")
        if not found:
            raise UserError(
                f"{identifier!r} in {where} is not a student of this course. Correct it, "
                "or give a roster that has them: ttt collect ASSIGNMENT --roster CSV."
            )
        return found[0]

    def reserve(self, account: str, person: Person) -> None:
        """Take an account from anyone else. An anonymous participant keeps it, as the link."""
        for other in self.by("account", account):
            if other.id != person.id and not other.is_anonymous:
                self.put(replace(other, accounts=tuple(a for a in other.accounts if a != account)))


def _entries(person: Person) -> list[tuple[str, str]]:
    entries = [(kind, key(getattr(person, kind))) for kind in ("id", "number", "login", "email")]
    entries += [("account", key(account)) for account in person.accounts]
    entries += [("name", name_key(person.name)), ("loose", loose(person.number or person.id))]
    entries += [("name", name_key(person.corrections.get("name", "")))]
    entries += [("word", word) for word in words(person.name)]
    entries += [("mailbox", key(person.email.partition("@")[0]))]
    return [entry for entry in entries if entry[1]]


def load(root: Path) -> Roster:
    """Everyone on a roster given earlier, in the gradebook, or with a folder under `submitted/`."""
    people = records.load(root / FILE, "roster", "people", _people) or {}
    for student, first, last, email in gradebook.students(root):
        listed = Person(student, " ".join(filter(None, (first, last))), email=email or "")
        people[student] = _corrected(people[student], listed) if student in people else listed
    folders = [path.name for path in sorted(root.glob("submitted/[!.]*")) if path.is_dir()]
    people |= {student: Person(student) for student in folders if student not in people}
    # Once a participant's name is revealed, their anonymous entry is only needed to hold work.
    named = {a for person in people.values() if not person.is_anonymous for a in person.accounts}
    spare = {p.id for p in people.values() if p.is_anonymous and named.issuperset(p.accounts)}
    spare.difference_update(folders)
    dropped = records.load(root / DROPPED, "dropped", "students", _ids) or []
    return Roster((one for one in people.values() if one.id not in spare), dropped)


def _people(stored: list[dict[str, Any]]) -> dict[str, Person]:
    return {one["id"]: Person(**{**one, "accounts": tuple(one["accounts"])}) for one in stored}


def _ids(stored: object) -> list[str]:
    if not isinstance(stored, list) or not all(isinstance(one, str) for one in stored):
        raise TypeError("a list of ids")
    return stored


def save_dropped(root: Path, students: Iterable[str]) -> None:
    records.save(root / DROPPED, "dropped", "students", sorted(students))


def save(root: Path, roster: Roster) -> None:
    """Store the roster, and put its names in the gradebook for the Formgrader to show."""
    people = roster.people.values()
    stored = [{k: v for k, v in vars(person).items() if k != "corrections"} for person in people]
    records.save(root / FILE, "roster", "people", stored)
    if (root / gradebook.FILE).exists():
        rows = [_gradebook_row(p) for p in people if not (p.corrections or p.is_anonymous)]
        gradebook.add_students(root, rows)


def _gradebook_row(person: Person) -> tuple[str, str, str, str]:
    """Their id, first name, last name and email, less what the Formgrader fails to escape."""
    name, email = (re.sub(r'[<>"]', "", text) for text in (person.name, person.email))
    last, comma, first = name.partition(",")
    if not comma:
        first, _, last = name.rpartition(" ")
    return person.id, first.strip(), last.strip(), email


def _corrected(person: Person, listed: Person) -> Person:
    """The person, with whatever the gradebook lists that `save` did not put there."""
    _, first, last, email = _gradebook_row(person)
    corrections = {}
    # One word in place of a full name is Canvas's `doejane`, which the first release left there.
    is_from_download = first and len(listed.name.split()) == 1
    if listed.name not in ("", f"{first} {last}".strip()) and not is_from_download:
        corrections["name"] = listed.name
    if listed.email not in ("", email):
        corrections["email"] = listed.email
    return replace(person, corrections=corrections)
