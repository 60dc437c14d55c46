"""What a check's subjects can reach of a student's work: functions to call, and data to change."""

import ast
import dis
import gc
import inspect
import math
import random
import re
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, lru_cache, partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ttt._support.guard import is_students
from ttt.state import TTTState

Setter = Callable[[object], object]
Link = tuple[str, object, Setter | None]  # a name, its value, and how to give it another

_CACHED = type(cache(len))
_WRAPPERS = (_CACHED, MethodType, partial, property, staticmethod, classmethod)
_PLAIN = {int, float, bool, str, type(None), TTTState}
_READING = {"get", "items", "keys", "values", "copy"}


class Reach:
    """Everything of the student's that some objects refer to, directly or not."""

    def __init__(self, subjects: Iterable[object], longest: float = math.inf) -> None:
        """A list or dict of more than `longest` items is found, but not looked into."""
        self.objects: dict[int, Any] = {}
        self.links: list[Link] = []  # the variables, attributes and defaults on the way
        waiting = list(subjects)
        while waiting:
            if type(found := waiting.pop()) not in _PLAIN and id(found) not in self.objects:
                self.objects[id(found)] = found
                links = list(_links(found))
                self.links += links
                waiting += [value for _, value, _ in links]
                if len(contents := _contents(found)) <= longest:
                    waiting += contents

    def __contains__(self, found: object) -> bool:
        return id(found) in self.objects

    @property
    def functions(self) -> list[FunctionType]:
        """The student's own functions and methods."""
        return list(filter(is_students_function, self.objects.values()))

    @contextmanager
    def isolated(self, empty_tables: bool = True) -> Iterator[None]:
        """Let the code run without what it has remembered, then undo all that it changed."""
        with ExitStack() as stack:
            for found in self.objects.values():
                if isinstance(found, _CACHED) and _is_students(found.__wrapped__):
                    found.cache_clear()
                    stack.callback(found.cache_clear)
                elif restore := _restorer(found):
                    stack.callback(restore)
            for _, value, setter in self.links:
                if setter:
                    stack.callback(setter, value)
            if empty_tables:
                self._empty_tables()
            yield

    def _empty_tables(self) -> None:
        """A table of positions that the code fills may hold the results of a wrong piece."""
        if tables := [link for link in self.links if _is_table_of_positions(link[1])]:
            uses = _uses(self.functions)
            for name, table, setter in tables:
                if "is None" in uses[name] and setter:
                    setter(None)
                elif "may be filled" in uses[name] and isinstance(table, dict):
                    table.clear()


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of every function, class and comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def is_students_function(found: object) -> bool:
    return isinstance(found, FunctionType) and is_students(found.__code__.co_filename)


def _links(found: Any) -> Iterator[Link]:
    """The named things that a function, class, module or instance of the student's refers to."""
    if is_students_function(found):
        code, names = found.__code__, found.__globals__
        for name in _global_names(code):
            if name in names:
                yield name, names[name], partial(names.__setitem__, name)
        for name, cell in zip(code.co_freevars, found.__closure__ or (), strict=True):
            if cell != CellType():
                yield name, cell.cell_contents, partial(setattr, cell, "cell_contents")
        parameters = reversed(code.co_varnames[: code.co_argcount])
        defaults = dict(zip(parameters, reversed(found.__defaults__ or ()), strict=False))
        for name, value in (defaults | (found.__kwdefaults__ or {})).items():
            yield name, value, None
    if _is_students(found):
        for name, value in getattr(found, "__dict__", {}).items():
            if not name.startswith("__") or callable(value):
                yield name, value, partial(_set_attribute, found, name)


def _contents(found: Any) -> list[object]:
    """What it refers to without a name."""
    if isinstance(found, _WRAPPERS):
        return [x for x in gc.get_referents(found) if callable(x) or _is_students(x)] + (
            [*found.args, *found.keywords.values()] if isinstance(found, partial) else []
        )
    is_own = _is_students(found)
    contents: list[object] = [*found.__bases__] if is_own and isinstance(found, type) else []
    if is_own:
        contents.append(type(found))
    elif isinstance(found, FunctionType | np.vectorize):  # a library's decorator
        contents.append(vars(found).get("__wrapped__"))
    if is_own or type(found).__module__ in ("builtins", "collections"):
        if isinstance(found, dict):
            contents += found.values()
        elif isinstance(found, list | tuple | deque):
            contents += found
    return contents


def _is_students(found: object) -> bool:
    if isinstance(found, FunctionType):
        return is_students_function(found)
    if isinstance(found, ModuleType):
        name = found.__name__
    else:
        name = str((found if isinstance(found, type) else type(found)).__module__)
    if name.partition(".")[0] in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
    return name == "__main__" or file is None or is_students(file)


@lru_cache(maxsize=256)
def _global_names(code: CodeType) -> list[str]:
    steps = (step for one in nested_code(code) for step in dis.get_instructions(one))
    return [s.argval for s in steps if s.opname in ("LOAD_GLOBAL", "STORE_GLOBAL", "LOAD_NAME")]


def _set_attribute(owner: object, name: str, value: object) -> None:
    if vars(owner).get(name) is not value:
        with suppress(AttributeError, TypeError):  # what cannot be set has not changed
            setattr(owner, name, value)


def _restorer(found: Any) -> Callable[[], object] | None:
    """A function that puts back what a container holds now, or removes an object's new names."""
    if isinstance(found, dict | set):
        return partial(_refill, found, found.update, found.copy())
    if isinstance(found, list | deque):
        return partial(_refill, found, found.extend, list(found))
    if isinstance(found, np.ndarray) and found.flags.writeable:
        return partial(np.copyto, found, found.copy())
    if type(found) is random.Random:
        return partial(found.setstate, found.getstate())
    if _is_students(found) and hasattr(found, "__dict__"):
        return partial(_keep_only, found, set(vars(found)))
    return None


def _refill(container: Any, fill: Callable[[Any], object], items: object) -> None:
    container.clear()
    fill(items)


def _keep_only(owner: object, names: set[str]) -> None:
    for name in vars(owner).keys() - names:
        delattr(owner, name)


def _is_table_of_positions(found: object) -> bool:
    """True for a dict whose keys are states or boards, alone or in tuples."""
    if not (isinstance(found, dict) and found):
        return False
    key = next(iter(found))
    return any(
        isinstance(part, TTTState) or (isinstance(part, str) and re.fullmatch("[XO_]{9}", part))
        for part in (key if isinstance(key, tuple) else [key])
    )


def _uses(functions: Iterable[FunctionType]) -> dict[str, set[str]]:
    """How the source of these functions uses each variable and attribute."""
    uses: dict[str, set[str]] = defaultdict(set)
    for function in functions:
        try:
            source = inspect.getsource(function.__code__)
            tree = ast.parse(f"if True:\n{source}" if source[0].isspace() else source)
        except (OSError, SyntaxError):
            continue
        owner = function.__qualname__.rpartition(".")[0].lstrip("_")
        for parent in ast.walk(tree):
            for node in ast.iter_child_nodes(parent):
                if name := getattr(node, "id", None) or getattr(node, "attr", None):
                    # Inside a class, Python stores `__table` as `_Class__table`.
                    for stored in (name, f"_{owner}{name}"):
                        uses[stored].add(_use(parent))
    return uses


def _use(parent: ast.AST) -> str:
    match parent:
        case ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[ast.Constant(None)]):
            return "is None"
        case ast.Compare() | ast.Subscript(ctx=ast.Load()) | ast.For() | ast.comprehension():
            return "read"
        case ast.Attribute(attr=method) if method in _READING:
            return "read"
    return "may be filled"
