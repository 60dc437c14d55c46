"""A plain folder or zip of students' files: where one student's work ends and the next begins."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autograder.course.claims import TeamReader
from autograder.course.deadlines import TIMESTAMP, read_timestamp
from autograder.course.roster import Person, Roster
from autograder.lms.archive import Entry
from autograder.lms.download import Upload

_MOST_DRAFTS = 5
_NOBODY = re.compile(
    r"\b(?:ttt[ -]course|copy(?: of)?|submissions?|submitted|downloads?|archive|untitled\d*|final"
    r"|notebooks?|start here|v\d+)\b|\(\d+\)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Splitter:
    """Splits a download into uploads, by the names of its folders and files."""

    assignment: str
    lessons: Collection[str]
    roster: Roster
    reader: TeamReader

    def who(self, part: str) -> str:
        """What a file's or folder's name says beyond the lesson's name and its type."""
        text = re.sub(r"(\.(ipynb|zip|py|txt|json|npz|csv|pdf))+$", "", part, flags=re.IGNORECASE)
        for lesson in {self.assignment, *self.lessons}:
            text = re.sub(rf"{re.escape(lesson)}(-\d$)?", " ", text, flags=re.IGNORECASE)
        topic = re.escape(self.assignment.lstrip("0123456789_") or self.assignment)
        text = re.sub(rf"(?<![^\W_]){topic}(?![^\W_])", " ", text, flags=re.IGNORECASE)
        return _NOBODY.sub(" ", text).strip(" _-.")

    def named(self, part: str) -> list[Person]:
        """The people whom a name mentions by id, number, login, email or full name."""
        text = self.who(part)
        if whole := self.roster.meant_by(text):
            return whole
        found: list[Person] = []
        for separators in (r"[\s_,+&]+", r"[\s_,+&()-]+"):
            pieces = re.split(separators, text)
            found = found or [p for piece in pieces for p in self.roster.find(piece, loosely=False)]
        return list({person.id: person for person in found}.values())

    def split(self, entries: Sequence[Entry], depth: int = 0) -> tuple[list[Upload], list[Entry]]:
        """The uploads among files that share their first `depth` parts, and the files left over."""
        children: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            children[entry.parts[depth]].append(entry)
        uploads: list[Upload] = []
        loose: list[Entry] = []
        for part, inside in children.items():
            if not any(map(self._counts, inside)):
                others = set(self.lessons) - {self.assignment}
                inside = [entry for entry in inside if others.isdisjoint(entry.parts[depth:-1])]
                if inside and len(inside[0].parts) > depth + 1 and self.named(part):
                    uploads.append(self._upload(part, inside, depth))  # for a person to look at
                else:
                    loose += inside
            elif self._holds_several(part, inside, depth):
                more, strays = self.split(
                    [e for e in inside if len(e.parts) > depth + 1], depth + 1
                )
                uploads += more
                loose += strays
            else:
                uploads.append(self._upload(part, inside, depth))
        return uploads, self._attach(uploads, loose, depth)

    def _counts(self, entry: Entry) -> bool:
        """Could this file be the assignment's work?"""
        others = set(self.lessons) - {self.assignment} | {"start_here", "course_checks"}
        elsewhere = any(lesson in part for part in entry.parts[-2:] for lesson in others)
        ours = self.assignment in entry.parts[-1] or not elsewhere
        return ours and (entry.is_work or entry.parts[-1].lower().endswith(".zip"))

    def _holds_several(self, part: str, inside: Sequence[Entry], depth: int) -> bool:
        """Is this a folder of students, or a wrapper round one, and not a student's own?"""
        work = [entry for entry in inside if self._counts(entry) and len(entry.parts) > depth + 1]
        below = {entry.parts[depth + 1] for entry in work}
        names = {self.who(name) for name in below if not name.endswith(".py")} - {""}
        people = {tuple(found) for name in below if (found := self.named(name))}
        if not work or (self.named(part) and len(people) < 2):
            return False
        if people:
            return True
        if len(names) > 1:
            return self.roster.closed or not self._looks_like_one(work, depth)
        deeper = any(len(entry.parts) > depth + 2 for entry in work)
        if self.roster.closed or not self.who(part):
            return deeper or bool(names) or sum(not n.endswith(".py") for n in below) > 1
        return deeper and bool(names) and not part.lower().endswith(".zip")

    def _looks_like_one(self, work: Sequence[Entry], depth: int) -> bool:
        """Is this one student's notebook with their drafts, and not several students' notebooks?"""
        if any(entry.parts[depth + 1 :] == (f"{self.assignment}.ipynb",) for entry in work):
            return len(work) <= _MOST_DRAFTS
        signed = {self.reader.read({e.parts[-1]: e.stored}).members for e in work if e.stored}
        return len(signed) == 1 and () not in signed

    def _upload(self, part: str, inside: Sequence[Entry], depth: int) -> Upload:
        upload = Upload("plain", "/".join(inside[0].parts[: depth + 1]), part)
        upload.late = bool(re.search(r"(?<![^_])LATE_", part))  # a stray file from Canvas
        # A course's submitted/ folder holds every assignment; only this one is wanted.
        own = [e for e in inside if e.parts[depth + 1 : -1][:1] == (self.assignment,)]
        for entry in own if any(map(self._counts, own)) else inside:
            upload.files.append((entry.parts[depth + 1 :] or (part,), entry))
            if entry.parts[-1] == TIMESTAMP and entry.stored:
                try:
                    upload.time = read_timestamp(entry.stored)
                except ValueError as error:
                    upload.problem = f"cannot read its {TIMESTAMP}: {error}"
        return upload

    def _attach(self, uploads: Sequence[Upload], loose: Sequence[Entry], depth: int) -> list[Entry]:
        """Give `S0001_weights.json` to `S0001.ipynb` beside it; the files that go with nobody."""
        flat: dict[str, list[Upload]] = defaultdict(list)
        for upload in uploads:
            if any(entry.is_work and len(entry.parts) == depth + 1 for _, entry in upload.files):
                flat[self.who(upload.name)].append(upload)
        strays = []
        for entry in loose:
            name = entry.parts[-1]
            starts = [name[: gap.start()] for gap in re.finditer(r"[\s_.-]", name)][::-1]
            owners = next((flat[start] for start in starts if start in flat), [])
            if not owners and len(uploads) == 1:
                owners = next(iter(flat.values()), [])
            if len(owners) == 1 and len(entry.parts) == depth + 1:
                owners[0].files.append(((name,), entry))
            else:
                strays.append(entry)
        return strays
