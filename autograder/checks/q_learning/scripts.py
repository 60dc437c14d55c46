"""Scripted games and made-up tables: what the checks of this lesson ask about."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple
from zlib import crc32

from autograder.checks.kit.asking import squares, states_of
from ttt.state import TTTState, all_states
from ttt.symmetry import Move

QTable = dict[TTTState, dict[Move, float]]

# Squares in reading order: X wins, O wins, a draw, X wins on the last square, O wins late.
GAMES = tuple(
    tuple(squares(game)) for game in ("4108632", "140286", "048176253", "324801765", "84276031")
)


class Step(NamedTuple):
    """One move of a game, and the move that answered it."""

    state: TTTState
    action: Move
    reply: Move | None

    @property
    def after(self) -> TTTState:
        return self.state.play(self.action)


def steps_of(actions: Sequence[Move]) -> list[Step]:
    return list(map(Step, states_of(actions), actions, [*actions[1:], None]))


def scripted_steps() -> list[Step]:
    """The moves of all the games, those with the fewest empty squares first."""
    steps = [step for game in GAMES for step in steps_of(game)]
    return sorted(steps, key=lambda step: len(step.state.moves))


def arbitrary(limit: int, *about: object) -> int:
    """A whole number below the limit, which is the same on every machine."""
    return crc32(" ".join(map(str, about)).encode()) % limit


def favourite(state: TTTState) -> Move:
    """The action that has the highest value in the made-up table."""
    return state.moves[arbitrary(len(state.moves), state.board)]


def made_up_row(state: TTTState, best: Move) -> dict[Move, float]:
    """Values that put `best` first, in hundredths. In about a third of rows, all are negative."""
    top = arbitrary(120, "top", state.board) - 40
    row = {move: top - 5 - arbitrary(50, state.board, move) for move in state.moves} | {best: top}
    return {move: hundredths / 100 for move, hundredths in row.items()}


def made_up_table(game: Sequence[Move] = ()) -> QTable:
    """A new table with no ties for the highest value, in which greedy play follows `game`."""
    planted = {step.state: made_up_row(step.state, step.action) for step in steps_of(game)}
    return copy_of(_made_up() | planted)


def copy_of(table: Mapping[TTTState, Mapping[Move, float]]) -> QTable:
    return {state: dict(row) for state, row in table.items()}


@cache
def _made_up() -> QTable:
    return {state: made_up_row(state, favourite(state)) for state in all_states() if state.moves}
