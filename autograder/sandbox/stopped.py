"""What every way of running a submission shares: its messages, its folder and being stopped."""

import errno
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from autograder.sandbox.limits import Limits
from ttt._support.errors import UserError
from ttt._support.text import clean

Message = dict[str, Any]

_running: set[threading.Event] = set()


def decoded(text: bytes) -> Any:
    """JSON from the student's process, less any half of a character that no file could hold."""
    data = json.loads(text)
    return json.loads(clean(json.dumps(data, ensure_ascii=False))) if b"\\ud" in text else data


def stop() -> None:
    """Make each `mark` that is running in another thread end its process and raise."""
    for abandoned in list(_running):
        abandoned.set()


@contextmanager
def stoppable() -> Iterator[threading.Event]:
    """An event that `stop` sets."""
    _running.add(abandoned := threading.Event())
    try:
        yield abandoned
    finally:
        _running.remove(abandoned)


class Stopped(Exception):
    """The process was stopped. The message completes "The cell ..."."""

    def __init__(self, reason: str, *, too_slow: bool = False, asleep: bool = False) -> None:
        super().__init__(reason)
        self.too_slow, self.asleep = too_slow, asleep


def out_of_memory(limits: Limits) -> Stopped:
    return Stopped(f"used more than {limits.memory_mb:g} MB of memory")


def fill(folder: str, files: dict[str, bytes]) -> None:
    """Write a submission's files into its scratch folder."""
    for name, content in files.items():
        path = Path(folder, name)
        try:
            if "/" in name:
                path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise UserError(f"There is no room in {folder} to run a submission.") from None
            # Otherwise this system cannot hold such a name, so no code can depend on it.
