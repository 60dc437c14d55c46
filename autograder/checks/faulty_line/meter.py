"""Compiling a student's function so that it counts its steps, and stops when it has had enough.

A step is a call or one pass of a loop. Unlike a time limit, the count is the same on any machine.
"""

import __future__

import ast
import warnings
from types import CodeType

from autograder.checks.faulty_line.source import Source
from autograder.checks.reach import nested_code
from ttt._support.guard import TooSlow

_PLACEHOLDER = "<the meter>"  # a constant of the compiled code, so that no global is needed
ARRAY_STEP = 20  # what a step counts for in a function that works on arrays


class Meter:
    def __init__(self, steps: int = 0) -> None:
        self.left = steps

    def step(self, size: int) -> bool:
        self.left -= size
        if self.left < 0:
            raise TooSlow
        return True

    def compiled(self, source: Source, text: str) -> CodeType | None:
        """The code that `text` gives the source's function, or None if it does not fit there."""
        own = source.function.__code__
        size = ARRAY_STEP if "np." in text or " @ " in text else 1
        flags = own.co_flags & __future__.annotations.compiler_flag
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(text)
                _add_steps(tree, size)
                module = compile(tree, own.co_filename, "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError):
            return None
        found = [code for code in nested_code(module) if code.co_qualname == own.co_qualname]
        if len(found) != 1 or found[0].co_freevars != own.co_freevars:
            return None
        return self._connected(found[0])

    def _connected(self, code: CodeType) -> CodeType:
        def connected(constant: object) -> object:
            if isinstance(constant, CodeType):
                return self._connected(constant)
            return self if isinstance(constant, str) and constant == _PLACEHOLDER else constant

        return code.replace(co_consts=tuple(map(connected, code.co_consts)))


def _add_steps(tree: ast.AST, size: int) -> None:
    step = ast.parse(f"{_PLACEHOLDER!r}.step({size})", mode="eval").body
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef | ast.For | ast.While):
            node.body.insert(0, ast.copy_location(ast.Expr(step), step))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, step)
