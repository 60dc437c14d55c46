"""How a lesson declares its stand-ins, for follow-through marking.

A lesson's package has a module `stand_ins`, whose `LESSON` is a `StandIns`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from typing import Any

from autograder.checks.registry import Check, built_in, modules

Function = Callable[..., Any]

FULL, HALF = 1.0, 0.5  # of a check's points: for a function, and for a whole agent


@dataclass(frozen=True, eq=False)
class Piece:
    """Something that a student writes and later answers call, and what can stand in for it."""

    name: str  # of a function, of a class, or of one method, as in "Menace.getMove"
    checks: Sequence[str]  # the piece is wrong if one of these fails
    stand_in: Function | Mapping[str, Function]  # for a class, one for each method
    wraps: bool = False  # the stand-in's first argument is the student's own function
    variant: Function | None = None  # for another convention that its checks accept
    # For a check that watches how the work is done, slower twins of `stand_in` and `variant`.
    watched: Mapping[str, tuple[Function, Function]] = field(default_factory=dict)

    @property
    def subject(self) -> str:
        """The name that its checks are given."""
        return self.name.partition(".")[0]

    def stand_ins(self, check: str, variant: bool = False) -> dict[str, Function]:
        """What stands in, by the dotted name of each function that it replaces."""
        stand_in = self.variant if variant and self.variant else self.stand_in
        if check in self.watched:
            stand_in = self.watched[check][variant]
        if isinstance(stand_in, Mapping):
            return {f"{self.name}.{method}": function for method, function in stand_in.items()}
        return {self.name: stand_in}


@dataclass(frozen=True, eq=False)
class StandIns:
    """A lesson's pieces, and the checks that take part in follow-through marking."""

    # In the lesson's order: the pieces, and the names of the checks that judge no piece.
    steps: Sequence[Piece | str]
    agent_checks: Sequence[str] = ()  # those of a whole agent, which earn half with stand-ins
    # Makes the stand-ins' tables before a probe starts to watch for searches and for the oracle.
    prepare: Callable[[], object] = lambda: None

    @cached_property
    def pieces(self) -> list[Piece]:
        return [step for step in self.steps if isinstance(step, Piece)]

    @cached_property
    def checks(self) -> dict[str, float]:
        """Each check, in order, with the share of its points that it can earn with stand-ins."""
        names = chain(*(step.checks if isinstance(step, Piece) else [step] for step in self.steps))
        return {name: HALF if name in self.agent_checks else FULL for name in names}

    def before(self, check: str) -> list[Piece]:
        """The pieces whose own checks all come before this one."""
        order = list(self.checks)
        earlier = set(order[: order.index(check)])
        return [piece for piece in self.pieces if earlier.issuperset(piece.checks)]

    def judged_by(self, check: str) -> list[Piece]:
        return [piece for piece in self.pieces if check in piece.checks]

    def subjects(self, check: str) -> tuple[str, ...]:
        """The names that the check of a piece is given."""
        return tuple(piece.subject for piece in self.judged_by(check))


@cache
def lessons() -> list[StandIns]:
    return [module.LESSON for module in modules() if module.__name__.endswith(".stand_ins")]


def lesson_of(check: Check) -> StandIns | None:
    """The stand-ins that apply to a check. A course's own check has none, whatever its name."""
    if built_in().get(check.name) is not check:
        return None
    return next((lesson for lesson in lessons() if check.name in lesson.checks), None)
