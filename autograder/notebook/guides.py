"""What a lesson's cell keeps from students: its marking guide and its hidden tests."""

import re

GUIDE = re.compile(r"=== BEGIN MARK SCHEME ===(.*?)=== END MARK SCHEME ===", re.DOTALL)
_MARKER = re.compile(r"(BEGIN|END) (MARK SCHEME|HIDDEN TESTS)")


def without_secrets(source: str) -> str:
    """A cell's text less its marking guide and hidden tests, even if their end is missing."""
    kept = []
    is_open: dict[str, bool] = {}  # by kind, since an end closes only a part of its own kind
    for line in source.split("\n"):
        if marker := _MARKER.search(line):
            is_open[marker[2]] = marker[1] == "BEGIN"
        elif not any(is_open.values()):
            kept.append(line)
    return "\n".join(kept)
