"""What earlier exports held, so that a later one can hold only what has changed."""

from pathlib import Path

from autograder.course import records

FILE = "collected/exported.json"


class History:
    """The values last exported to one kind of sheet. A look at the plain CSV is not an upload."""

    def __init__(self, root: Path, kind: str, only_changed: bool) -> None:
        self.path, self.kind, self.only_changed = root / FILE, kind, only_changed
        self.before: dict[str, dict[str, str]] = self._stored().get(kind, {})
        self.now: dict[str, dict[str, str]] = {}

    def _stored(self) -> dict[str, dict[str, dict[str, str]]]:
        return records.load(self.path, "exported", "sheets", dict) or {}

    def last(self, what: str, student: str) -> str:
        return self.before.get(what, {}).get(student, "")

    def include(self, what: str, student: str, value: str) -> bool:
        """Remember a value, and say whether it belongs in this export."""
        self.now.setdefault(what, {})[student] = value
        return not self.only_changed or value != self.last(what, student)

    def save(self) -> None:
        """Call this last, so that the changes of a killed export are exported again."""
        stored = self._stored()
        for what, values in self.now.items():
            stored.setdefault(self.kind, {}).setdefault(what, {}).update(values)
        records.save(self.path, "exported", "sheets", stored)
