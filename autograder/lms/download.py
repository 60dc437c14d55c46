"""How each LMS names the files in its bulk download."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from autograder.course.deadlines import read_time
from autograder.lms.archive import Entry, Parts

# One part of a path: a label that the LMS made, then the student's own file name if it is flat.
_PATTERNS = {
    "moodle": r"(?P<label>(?P<name>.*?)_(?P<user>\d+)_assignsubmission_[a-z]+)_?(?P<file>.*)",
    "blackboard": r"(?P<label>(?P<name>.+)_attempt_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:_(?P<file>.+)|\.txt)",
    "brightspace": r"(?P<label>(?P<user>\d+)-\d+ ?- (?P<name>.+?) ?- "
    r"(?P<time>(?:(?! - ).)*?\b\d{4},?\s\d{1,2}[:_h]?\d\d(?:\s?[AaPp]\.?[Mm]\.?)?))"
    r"(?: ?- (?P<file>.+))?",
    # A name is a group's or a student's, in any script; anonymous grading leaves it out.
    "canvas": r"(?P<label>(?P<name>\d+(?=_)|(?:\w|[^\x00-\x7f])*?)_?(?P<late>LATE_)?(?<![^_])"
    r"(?P<user>[1-9]\d*|anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<order>[1-9]\d*)_|(?=(?:text|link)\.html)))(?P<file>.+)",
}


@dataclass
class Upload:
    """One attempt by one sender. `files` are by their path below the label."""

    system: str
    label: str
    name: str = ""
    user: str = ""
    time: datetime | None = None
    order: int = 0
    late: bool = False
    zipped: bool = False
    problem: str = ""
    files: list[tuple[Parts, Entry]] = field(default_factory=list)

    @property
    def is_anonymous(self) -> bool:
        """Has the LMS hidden who sent it?"""
        is_participant = self.system == "moodle" and self.name == "Participant"
        return is_participant or self.user.startswith("anon_")


def _match(
    parts: Parts, system: str, canvas_ids: Collection[str] = ()
) -> tuple[int, re.Match[str]] | None:
    """The first part of the path that this LMS could have made."""
    for depth, part in enumerate(parts):
        found = re.fullmatch(_PATTERNS[system], part[:400])
        if found and (system != "canvas" or _is_canvas(found, canvas_ids)):
            return depth, found
    return None


def _is_canvas(found: re.Match[str], canvas_ids: Collection[str]) -> bool:
    """Canvas's names are the least distinct. They name files, never folders.

    One that starts with a number may be a group's, or as well 01_minimax_123_456_789.zip.
    """
    if "." not in found["file"]:
        return False
    is_known = found["name"] and found["user"] in canvas_ids
    return bool(is_known or found["late"] or not re.match(r"\d+_", found["label"]))


def system_of(parts: Parts, canvas_ids: Collection[str] = ()) -> str:
    """The LMS that made this path, or "plain"."""
    return next((system for system in _PATTERNS if _match(parts, system, canvas_ids)), "plain")


def from_lms(parts: Parts) -> bool:
    return system_of(parts) != "plain"


def recognise(entries: Iterable[Entry], assignment: str, canvas_ids: Collection[str]) -> str:
    """The system that made most of a download. `canvas_ids` are the users on the roster."""
    votes: Counter[str] = Counter()
    for entry in entries:
        system = system_of(entry.parts, canvas_ids)
        found = _match(entry.parts, system, canvas_ids) if system == "canvas" else None
        if found and found[1]["label"].startswith(f"{assignment}_"):
            system = "plain"  # the zip of a team of three, from ttt.hand_in
        if entry.parts[-1] != "index.html":
            votes[system] += 1
    plain = votes.pop("plain", 0)
    best = max(votes, key=votes.__getitem__, default="plain")
    return "plain" if best == "canvas" and votes[best] < plain else best


def uploads(
    entries: Iterable[Entry], system: str, zone: tzinfo, canvas_ids: Collection[str]
) -> tuple[list[Upload], list[Entry]]:
    """The attempts in an LMS's download, and the files that belong to none."""
    found: dict[tuple[Parts, str, str], Upload] = {}
    strays = []
    for entry in entries:
        if not (hit := _match(entry.parts, system, canvas_ids)):
            if entry.parts[-1] != "index.html":
                strays.append(entry)
            continue
        depth, match = hit
        about = match.groupdict("")
        which = (entry.parts[:depth], about.get("user") or about["name"], about.get("time", ""))
        if which not in found:
            found[which] = _upload(system, about, zone)
        upload = found[which]
        if int(about.get("order") or 0) > upload.order:
            upload.order, upload.label = int(about["order"]), about["label"]
            upload.zipped = about["file"].lower().endswith(".zip")
        inner = entry.parts[depth + 1 :]
        if below := (about["file"], *inner) if about["file"] else inner:
            upload.files.append((below, entry))
    return list(found.values()), strays


def _upload(system: str, about: dict[str, str], zone: tzinfo) -> Upload:
    upload = Upload(system, about["label"], about["name"], about.get("user", ""))
    upload.late = bool(about.get("late"))
    if text := about.get("time"):
        if system == "blackboard":
            text = f"{text[:10]} {text[11:].replace('-', ':')}"
        else:  # Brightspace drops the colon: 115 PM is 1:15.
            text = re.sub(r"\s(\d{1,2})[:_h]?(\d\d)(?=\D*$)", r" \1:\2", text)
        try:
            upload.time = read_time(text, zone)
        except ValueError as error:
            upload.problem = f"cannot read its time: {error}. Download it with the LMS in English"
    return upload
