"""The student's own modules: the `.py` files and the packages that some code imports or runs."""

import ast
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from autograder.notebook.reading import OUR_PACKAGES, list_folder, read_files
from autograder.notebook.statements import UNPARSABLE
from autograder.sandbox.limits import Limits
from ttt._support.guard import parse_quietly
from ttt._support.text import decode

_IMPORT = re.compile(
    r"(?m)(?:^|[;:])[ \t]*+(?:(?:from|%run(?: +-\w+)*) +(?:\./)?(\w+)|import +([\w., ]+))"
)


@lru_cache(maxsize=256)
def imported_files(source: str) -> frozenset[str]:
    """The files that a cell or a module would import or `%run`, if they lay beside it."""
    if "import" not in source and "%run" not in source:
        return frozenset()
    names: list[str] = []
    try:
        tree = parse_quietly(source)
    except UNPARSABLE:  # it has magics or a syntax error, so go by how its lines look
        for one, several in _IMPORT.findall(re.sub(r"#.*", "", source)):
            names += re.findall(r"(?:^|,) *(\w+)", one or several)
    else:
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                names.append(node.module)
    return frozenset(f"{name.partition('.')[0]}.py" for name in names)


def is_among(name: str, imported: set[str]) -> bool:
    """Is this file one of these modules, or part of a package that has the name of one?"""
    *folders, file = name.split("/")
    in_package = file.endswith(".py") and any(f"{folder}.py" in imported for folder in folders)
    return file in imported or in_package


def own_modules(
    sources: Iterable[str], folder: Path, limits: Limits, *, packages: bool = True
) -> dict[str, bytes]:
    """The files in a folder that this code imports, and those that these import."""
    found: dict[str, bytes] = {}
    seen: set[str] = set()
    waiting = list(sources)
    while waiting:
        names = sorted(imported_files(waiting.pop()) - seen)
        seen.update(names)
        paths = [folder / name for name in names]
        if packages:
            paths += [path for name in names for path in _package(folder, name.removesuffix(".py"))]
        new = read_files(folder, paths, limits)
        found |= new
        waiting += map(decode, new.values())
    return dict(sorted(found.items()))


def _package(folder: Path, name: str) -> list[Path]:
    """The Python files of a student's package: not ours, nor one that pip put here."""
    if (
        name in OUR_PACKAGES
        or not os.path.isdir(folder / name)
        or any(folder.glob(f"{name}-*-info"))
    ):
        return []
    return [path for path in list_folder(folder / name).values() if path.suffix == ".py"]


def module_texts(
    sources: Iterable[str], folder: Path, *, packages: bool = True
) -> tuple[tuple[str, str], ...]:
    """The name and text of each of those modules."""
    found = own_modules(sources, folder, Limits(), packages=packages)
    names = (name.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for name in found)
    return tuple(zip(names, map(decode, found.values()), strict=True))
