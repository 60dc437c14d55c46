"""What stands in for the wrong pieces of 02_tabular: the oracle's table."""

from typing import Any

from autograder.checks.kit.stand_in import stand_in
from autograder.checks.kit.tactics import worth
from autograder.checks.kit.true_values import true_values
from autograder.checks.pieces import Piece, StandIns
from ttt import oracle
from ttt.agent import Agent
from ttt.state import TTTState
from ttt.symmetry import Move


@stand_in
def solve(state: TTTState, table: dict[TTTState, int]) -> int:
    """It copies only the states below this one, and plays its way to them, as a search would."""
    waiting = [state]
    while waiting:
        if (below := waiting.pop()) not in table:
            table[below] = true_values()[below]
            waiting += map(below.play, below.moves)
    return true_values()[state]


@stand_in
def solve_for_the_mover(state: TTTState, table: dict[TTTState, int]) -> int:
    if state not in table:
        solved: dict[TTTState, int] = {}
        solve(state, solved)
        table.update({below: oracle.SIGN[below.turn] * solved[below] for below in solved})
    return table[state]


@stand_in
def _start(agent: Any, mark: str, rng: Any = None) -> None:
    Agent.__init__(agent, mark, rng)
    agent._Tabular__util = dict(true_values())


@stand_in
def _best_moves(agent: Any, state: TTTState) -> list[Move]:
    best = oracle.SIGN[state.turn] * true_values()[state]
    return [move for move in state.moves if worth(state, move, true_values()) == best]


LESSON = StandIns(
    [
        Piece("solve", ["solve"], solve, variant=solve_for_the_mover),
        Piece("Tabular", ["tabular"], {"__init__": _start, "best_moves": _best_moves}),
        "tabular_method",
        "mixed_tabular",
        "mixed_method",
    ],
    agent_checks=["tabular", "tabular_method", "mixed_tabular", "mixed_method"],
    prepare=true_values,
)
