"""What a lesson's cell keeps from students: its marking guide and its hidden tests."""

import re

GUIDE = re.compile(r"=== BEGIN MARK SCHEME ===(.*?)=== END MARK SCHEME ===", re.DOTALL)
_MARKER = re.compile(r"(BEGIN|END) (?:MARK SCHEME|HIDDEN TESTS)")


def without_secrets(source: str) -> str:
    """A cell's text less its marking guide and hidden tests, even if their end is missing."""
    kept, is_secret = [], False
    for line in source.split("\n"):
        if marker := _MARKER.search(line):
            is_secret = marker[1] == "BEGIN"
        elif not is_secret:
            kept.append(line)
    return "\n".join(kept)
