"""Users' text in a sheet that we write."""

import re


def as_text(cell: str) -> str:
    """A cell that no spreadsheet takes for a formula, whichever delimiter it splits at."""
    return re.sub(r"(^|[;,])( ?\"*)(?=[=+@-])", r"\1\2'", " ".join(cell.split()))
