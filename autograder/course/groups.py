"""The groups that a Moodle worksheet lists, where an assignment is handed in by group."""

import re
from pathlib import Path

from autograder.course import records
from autograder.course.names import letters

Groups = dict[str, list[str]]  # the members' ids, by the `group_key` of the group's name

FILE = "groups.json"


def group_key(name: str) -> str:
    """The same in the worksheet and in a folder's name, from which Moodle drops punctuation."""
    return letters(name) or name


def behind(label: str, groups: Groups) -> list[str]:
    """The members of the group whose folder has this label. Empty if it is one student's."""
    found = re.fullmatch(r"(.*)_\d+_assignsubmission_\w+", label)
    return groups.get(group_key(found[1]), []) if found else []


def load(root: Path, assignment: str) -> Groups:
    return records.load(root / "collected" / assignment / FILE, "groups", "groups", dict) or {}


def save(root: Path, assignment: str, groups: Groups) -> None:
    records.save(root / "collected" / assignment / FILE, "groups", "groups", groups)
