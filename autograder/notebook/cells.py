"""A cell of a notebook, a lesson file or a module, and what kind it is."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ttt._support.errors import UserError
from ttt._support.guard import parse_quietly
from ttt._support.text import clean

# A generated code cell starts with one of these, so its kind survives the loss of metadata.
LABELS = {
    "given": "Given",
    "answer": "Answer",
    "check": "Check",
    "try": "Try it",
    "figure": "Figure",
    "test": "Test",
}
_HEADER = re.compile(rf"\s*# ({'|'.join(LABELS.values())})(?: \((\w+)\))?[ \t\r]*(?:\n|$)")


@dataclass(frozen=True)
class Cell:
    """`kind` is a key of LABELS, "own" for code that a student added, or "prose"."""

    kind: str
    name: str  # also its nbgrader grade id, except that a check's is "check_" + name
    source: str
    number: int = field(default=0, compare=False)  # its place in the file, from 1
    stored: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)  # its JSON

    @property
    def cell_type(self) -> str:
        return "markdown" if self.kind == "prose" else "code"

    @property
    def grading(self) -> dict[str, Any]:
        """nbgrader's metadata."""
        return section(self.stored, "metadata", "nbgrader")

    @property
    def ours(self) -> dict[str, Any]:
        """Our own metadata."""
        return section(self.stored, "metadata", "ttt")

    @property
    def skipped(self) -> bool:
        tags = section(self.stored, "metadata").get("tags")
        return isinstance(tags, list) and "skip-execution" in tags

    @property
    def outputs(self) -> list[dict[str, Any]]:
        """What it showed when the notebook was saved."""
        outputs = self.stored.get("outputs")
        return list(map(section, outputs)) if isinstance(outputs, list) else []

    @property
    def attachments(self) -> dict[str, Any]:
        return section(self.stored, "attachments")

    @property
    def grade_id(self) -> str:
        return f"check_{self.name}" if self.kind == "check" else self.name

    @property
    def runs(self) -> bool:
        """Does it run in checking and grading?"""
        return self.kind not in ("prose", "try")


@dataclass(frozen=True)
class CheckCall:
    """The one call in a check cell. `subjects` is the source text of each object to check."""

    name: str
    subjects: tuple[str, ...]
    points: float


def text_of(value: object) -> str:
    """A notebook's text, which is stored as a string or as a list of lines."""
    return "".join(map(str, value)) if isinstance(value, list) else str(value)


def section(data: object, *keys: str) -> dict[str, Any]:
    """The JSON object under these keys. It is empty if anything else is there."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def header(kind: str, name: str = "") -> str:
    """The first line of a generated code cell."""
    return f"# {LABELS[kind]} ({name})" if name else f"# {LABELS[kind]}"


def classify(cell: Mapping[str, Any], number: int = 0) -> Cell:
    """A notebook's cell, known by its metadata or else by its first line."""
    source = cell.get("source", cell.get("input"))  # "input" in format 3
    parts = source if isinstance(source, list) else [source]
    text = clean("".join([part for part in parts if isinstance(part, str)]))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    ours = section(cell, "metadata", "ttt")
    if cell.get("cell_type", "code") != "code":
        kind, name = "prose", section(cell, "metadata", "nbgrader").get("grade_id")
    elif str(ours.get("kind")) in LABELS:
        kind, name = ours["kind"], ours.get("name")
    else:
        kind, name = read_header(text)
    return Cell(kind, str(name or ""), text, number, cell)


def read_header(source: str) -> tuple[str, str]:
    """The kind and name that a cell's first line gives it."""
    if found := _HEADER.match(source):
        kind = next(kind for kind, label in LABELS.items() if label == found[1])
        if found[2] or kind == "try":
            return kind, found[2] or ""
    return "own", ""


def from_script(text: str) -> list[Cell]:
    """The cells of a percent-format file. A plain module is a single cell."""
    _, *parts = re.split(r"^# ?%%(.*)\n?", "# %%\n" + text, flags=re.MULTILINE)
    cells: list[dict[str, Any]] = []
    for marker, source in zip(parts[::2], parts[1::2], strict=True):
        options = dict(re.findall(r'\b(kind|name)="(\w+)"', marker))
        source = source.strip("\n")
        if re.search(r"\[(markdown|md|raw)\]", marker):
            metadata = {"nbgrader": {"grade_id": options.get("name", "")}}
            prose = re.sub(r"(?m)^# ?", "", source)
            cells.append({"cell_type": "markdown", "source": prose, "metadata": metadata})
        elif options.get("kind") in LABELS:
            name = (
                check_call(source).name if options["kind"] == "check" else options.get("name", "")
            )
            cells.append({"source": source, "metadata": {"ttt": options | {"name": name}}})
        elif source:
            cells.append({"source": source})
    return [classify(cell, number) for number, cell in enumerate(cells, 1)]


@lru_cache(maxsize=256)
def check_call(source: str) -> CheckCall:
    """The parts of a cell that holds exactly `ttt.check("name", ..., points=N)`."""
    try:
        statements = parse_quietly(source).body
    except SyntaxError:
        statements = []
    match statements:
        case [
            ast.Expr(
                ast.Call(
                    ast.Attribute(ast.Name("ttt"), "check"),
                    [ast.Constant(str(name)), *subjects],
                    [ast.keyword("points", ast.Constant(int(points) | float(points)))],
                )
            )
        ]:
            return CheckCall(name, tuple(map(ast.unparse, subjects)), float(points))
    raise UserError(
        f'A check cell is one call, like ttt.check("value", value, points=2), not:\n{source}'
    )
