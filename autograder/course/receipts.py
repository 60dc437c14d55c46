"""What `ttt collect` remembers about each submission that it filed."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from autograder.course import records

FILE = "receipts.json"


@dataclass(frozen=True)
class Receipt:
    """Where a submission came from. Its time, if known, is in nbgrader's `timestamp.txt`."""

    system: str
    label: str  # how the download named it; the LMS wants feedback under the same name
    digest: str
    order: int = 0  # Canvas's file id, which grows with time
    late: bool = False  # Canvas's flag
    zipped: bool = False  # was the file with that id a zip?


def digest(files: Mapping[str, Path]) -> str:
    """What a receipt knows an upload by: all of its files, not only those that are graded."""
    total = hashlib.sha256()
    for name, path in sorted(files.items()):
        total.update(name.encode(errors="replace") + hashlib.sha256(path.read_bytes()).digest())
    return total.hexdigest()


def replaced(root: Path, assignment: str, student: str) -> Path:
    """Where a student's earlier attempts are kept, in numbered folders."""
    return root / "collected" / assignment / "replaced" / student


def unfinished(root: Path, assignment: str) -> Path:
    """The folder that has a file for each student whose receipt `collect` is yet to save."""
    return root / "collected" / assignment / "unfinished"


def load(root: Path, assignment: str) -> dict[str, Receipt]:
    def read(stored: dict[str, Any]) -> dict[str, Receipt]:
        return {student: Receipt(**receipt) for student, receipt in stored.items()}

    return records.load(root / "collected" / assignment / FILE, "receipts", "students", read) or {}


def save(root: Path, assignment: str, receipts: Mapping[str, Receipt]) -> None:
    stored = {student: asdict(receipt) for student, receipt in receipts.items()}
    records.save(root / "collected" / assignment / FILE, "receipts", "students", stored)
