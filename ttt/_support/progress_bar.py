"""A progress bar that appears only when the work turns out to be long."""

import sys
import time
from collections.abc import Iterator

from ttt._support.guard import notebook_shell

PROGRESS_DELAY = 1.0  # seconds of work before a progress bar appears


def counting(total: int, unit: str) -> Iterator[int]:
    """Like range(total), but shows a progress bar once the work turns out to be long."""
    deadline = time.monotonic() + PROGRESS_DELAY
    for done in range(total):
        if time.monotonic() > deadline:
            from tqdm import tqdm

            file = sys.stdout if notebook_shell() else None  # its stderr is a red box
            rest = range(done, total)
            yield from tqdm(rest, initial=done, total=total, unit=unit, leave=False, file=file)
            return
        yield done
