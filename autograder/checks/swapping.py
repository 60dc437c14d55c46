"""Putting stand-ins in place of a student's functions for a while.

A function's code is changed in place, so every way of reaching it gets the stand-in: its name, an
alias, a default argument, a table of functions, or `self`.
"""

import dis
import inspect
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from types import CodeType, FunctionType
from typing import Any, NoReturn

from autograder.checks.follow_through import Trial
from autograder.checks.kit.stand_in import with_stand_ins
from autograder.checks.pieces import Function, Piece
from autograder.checks.reach import is_students_function
from ttt._support.guard import replaced

Names = dict[str, Any]

_DOES_NOTHING = {"RESUME", "NOP", "COPY_FREE_VARS", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


def definition(names: Names, dotted: str) -> Any:
    """What a name such as "value" or "Menace.getMove" stands for, less any `@cache`; or None."""
    name, _, method = dotted.partition(".")
    found = inspect.getattr_static(names.get(name), method, None) if method else names.get(name)
    if not callable(found):
        return None
    return inspect.unwrap(found, stop=is_students_function)


@contextmanager
def standing_in(piece: Piece, trial: Trial, names: Names, called: set[str]) -> Iterator[None]:
    """Replace a piece during a trial. Its name is added to `called` when it is called."""
    with ExitStack() as stack:
        for dotted, stand_in in piece.stand_ins(trial.check, trial.variant).items():
            own = definition(names, dotted)
            if is_students_function(own):
                if _is_empty(own) and trial.check not in piece.checks:
                    stand_in = _not_written
                call = _wrapping(stand_in, own) if piece.wraps else _adapted(stand_in, own)
                stack.enter_context(_redirected(own, _noting(call, piece.name, called)))
            elif own and dotted in names:  # as in `squash = math.tanh`, which we must not alter
                stack.callback(names.__setitem__, dotted, names[dotted])
                names[dotted] = _noting(stand_in, piece.name, called)
        yield


@contextmanager
def _redirected(function: FunctionType, target: Function) -> Iterator[None]:
    with (
        replaced(function, "__code__", _forwarding_code(len(function.__code__.co_freevars))),
        replaced(function, "__defaults__", None),
        replaced(function, "__kwdefaults__", {"_target": target}),
    ):
        yield


@cache
def _forwarding_code(free_variables: int) -> CodeType:
    """The code of a function that passes its arguments on to its default `_target`."""
    free = "".join(f"free{number}, " for number in range(free_variables))
    source = (
        f"lambda {free}: lambda *args, _target, **kw: _target(*args, **kw) if True else [{free}]"
    )
    code: CodeType = eval(compile(source, __file__, "eval"))(*range(free_variables)).__code__
    return code


def _noting(function: Function, name: str, called: set[str]) -> Function:
    def noted(*args: object, **kwargs: object) -> object:
        called.add(name)
        return function(*args, **kwargs)

    return with_stand_ins(noted, allowed=True)


def _adapted(stand_in: Function, own: FunctionType) -> Function:
    """The stand-in with the student's own names for its arguments, their defaults and extras."""
    signature, wanted = inspect.signature(own), inspect.signature(stand_in).parameters

    def adapted(*args: object, **kwargs: object) -> object:
        if len(args) == len(wanted) and not kwargs:
            return stand_in(*args)
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        named = {name: value for name, value in bound.kwargs.items() if name in wanted}
        return stand_in(*bound.args[: len(wanted)], **named)

    return adapted


def _wrapping(stand_in: Function, own: FunctionType) -> Function:
    """The stand-in, given a copy of the student's function as it is now."""
    copy = FunctionType(own.__code__, own.__globals__, None, own.__defaults__, own.__closure__)
    copy.__kwdefaults__ = own.__kwdefaults__
    return lambda *args, **kwargs: stand_in(with_stand_ins(copy, allowed=False), *args, **kwargs)


def _is_empty(function: FunctionType) -> bool:
    """True if its body is only `pass`, `...` or `return None`, which is no attempt."""
    return all(
        step.opname in _DOES_NOTHING and ("CONST" not in step.opname or step.argval in (None, ...))
        for step in dis.get_instructions(function)
    )


def _not_written(*args: object, **kwargs: object) -> NoReturn:
    raise NotImplementedError
