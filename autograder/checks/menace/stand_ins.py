"""What stands in for the wrong pieces of 03_menace.

How a machine remembers its beads is the student's choice, so its methods are corrected from
outside and not replaced.
"""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from autograder.checks.kit.stand_in import recorded, stand_in
from autograder.checks.menace.boxes import BEADS
from autograder.checks.pieces import Piece, StandIns
from ttt.agent import Resign
from ttt.menace.boxes import Box, Boxes, result
from ttt.state import TTTState
from ttt.symmetry import SQUARES, Move


@stand_in
@cache
def _move_to(state: TTTState) -> dict[TTTState | None, Move]:
    return {result(state, move): move for move in reversed(state.moves)}


@stand_in
def distinct_moves(state: TTTState) -> list[Move]:
    return sorted(_move_to(state).values())


@stand_in
def make_boxes(mark: str, beads: Sequence[int]) -> Boxes:
    return {
        TTTState(board): {SQUARES[square]: beads[column] for square in squares}
        for board, column, squares in recorded("menace", "make_boxes", mark)
    }


@stand_in
def draw_bead(box: Box, rng: random.Random) -> Move:
    return rng.choice(list(Counter(box).elements()))


@stand_in
def reinforce(box: Box, move: Move, reward: int, keep_last: bool) -> None:
    """The table stops where more beads make no difference."""
    is_last = bool(keep_last) and box[move] == sum(box.values())
    changes = recorded("menace", "reinforce", f"{reward:g} {is_last}")
    box[move] += changes[min(int(box[move]), len(changes) - 1)]


@stand_in
def _with_right_boxes(own: Callable[..., None], machine: Any, *args: Any, **settings: Any) -> None:
    own(machine, *args, **settings)
    machine.boxes = make_boxes(machine.mark, settings.get("beads", BEADS))


@stand_in
def _without_turning(own: Callable[..., object], machine: Any, state: TTTState) -> object:
    """The machine is shown only boards that stand as its boxes do, and that have beads."""
    key = state.canonical()[0]
    if not any(machine.boxes[key].values()):
        raise Resign
    answer = own(machine, key)
    return _move_to(state).get(result(key, answer), answer)


LESSON = StandIns(
    [
        Piece("distinct_moves", ["menace_moves"], distinct_moves),
        Piece("make_boxes", ["menace_boxes"], make_boxes),
        Piece("draw_bead", ["menace_draw"], draw_bead),
        Piece("reinforce", ["menace_reinforce"], reinforce),
        Piece("Menace.__init__", ["menace_setup"], _with_right_boxes, wraps=True),
        Piece("Menace.getMove", ["menace_play"], _without_turning, wraps=True),
        "menace_learning",
    ],
    agent_checks=["menace_play", "menace_learning"],
)
