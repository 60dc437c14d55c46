"""The small files in which a course keeps one list or table each, such as its roster."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from ttt._support import storage
from ttt._support.errors import UserError

T = TypeVar("T")


def load(path: Path, kind: str, key: str, convert: Callable[[Any], T]) -> T | None:
    """What `save` stored, as `convert` makes it; None if there is no such file yet."""
    if not path.exists():
        return None
    document = storage.read(path, kind, 1)
    try:
        return convert(document[key])
    except (AttributeError, KeyError, TypeError, ValueError):
        raise UserError(f"{path} is damaged. Restore it from a backup.") from None


def save(path: Path, kind: str, key: str, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    storage.write(path, kind, 1, {key: content})
