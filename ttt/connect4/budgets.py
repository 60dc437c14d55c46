"""A limit on thinking that is the same on every machine: the number of positions visited."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

BUDGET = 10_000  # positions for one move, in the checks and the tournament


class OutOfBudget(Exception):
    """Raised by `state.play` once the budget is spent. Catch it, and return your best move."""


@dataclass
class Budget:
    """How many calls of `C4State.play` are allowed, and how many have been made."""

    limit: float
    used: int = 0


ACTIVE: list[Budget] = []  # the outermost first


@contextmanager
def budget(positions: float = BUDGET) -> Iterator[Budget]:
    """Allow this many calls of `C4State.play` in a `with` block, or what an outer one has left."""
    ACTIVE.append(Budget(min(positions, positions_left())))
    try:
        yield ACTIVE[-1]
    finally:
        ACTIVE.pop()


def positions_left() -> float:
    """How many more positions may be visited. It is infinite outside any budget."""
    return ACTIVE[-1].limit - ACTIVE[-1].used if ACTIVE else math.inf


def spend() -> None:
    """Count one position against every active budget, or else raise OutOfBudget."""
    innermost = ACTIVE[-1]
    if innermost.used + 1 > innermost.limit:
        raise OutOfBudget(f"The budget of {innermost.limit:,} positions is spent.")
    for active in ACTIVE:
        active.used += 1
