"""The shape of MENACE's matchboxes, as the checks, the pictures and saved files read it."""

import numbers
import reprlib
from collections.abc import Mapping
from functools import cache

from ttt._support.errors import UserError
from ttt.state import TTTState, as_square, positions, rows
from ttt.symmetry import INDEX, Move

Box = dict[Move, int]  # the number of beads for each move
Boxes = dict[TTTState, Box]  # a box for each canonical position
Counts = list[int | None]  # a box as plain data: by square, None where it has no entry


class BadShape(UserError):
    """Boxes that are not as the lesson states. `part` is the thing that has the wrong type."""

    def __init__(self, message: str, part: object) -> None:
        super().__init__(message)
        self.part = part


@cache
def orientations(mark: str) -> dict[TTTState, list[TTTState]]:
    """The position on each of a side's boxes, with all the real positions that it stands for."""
    found: dict[TTTState, list[TTTState]] = {}
    for state in positions(mark):
        found.setdefault(state.canonical()[0], []).append(state)
    return found


def move_number(state: TTTState) -> int:
    """Which move of the game comes next, from 1 to 9."""
    return 10 - state.board.count("_")


def boxes_of(machine: object) -> Boxes:
    """A machine's boxes, or else an error that says it has none."""
    if not hasattr(machine, "boxes"):
        raise BadShape(f"{type(machine).__name__} keeps nothing in `self.boxes`.", machine)
    return machine.boxes  # type: ignore[no-any-return]


def counts(box: object) -> Counts:
    """A box as plain data."""
    if not isinstance(box, (dict, Mapping)):  # the test for dict is much the faster
        raise BadShape(f"A box is a dict from moves to counts, not {reprlib.repr(box)}.", box)
    found: Counts = [None] * 9
    for move, count in box.items():
        if move not in INDEX:
            raise BadShape(f"A box's keys are (row, col) pairs, not {reprlib.repr(move)}.", move)
        if type(count) is not int and not (isinstance(count, numbers.Real) and count % 1 == 0):
            raise BadShape(f"Beads come in whole numbers, not {reprlib.repr(count)}.", box)
        found[INDEX[move]] = int(count)  # type: ignore[arg-type]
    return found


def plain(boxes: object) -> dict[str, Counts]:
    """All the boxes as plain data, by board."""
    if not isinstance(boxes, Mapping):
        raise BadShape(f"The boxes are a dict of dicts, not {reprlib.repr(boxes)}.", boxes)
    for key in boxes:
        if not isinstance(key, TTTState):
            raise BadShape(f"A box is filed under a TTTState, not {reprlib.repr(key)}.", boxes)
    return {key.board: counts(box) for key, box in boxes.items()}


def beads_for(boxes: Boxes, state: TTTState) -> Box:
    """The box for any position, turned so that its moves are squares of that position."""
    key, symmetry = state.canonical()
    if key not in boxes:
        raise UserError(f"This machine has no box for {rows(state.board)} ({state.turn} to move).")
    return {symmetry.inverse.move(move): count for move, count in boxes[key].items()}


def policy(boxes: Boxes, state: TTTState) -> dict[Move, float]:
    """The chance that a fair draw gives each move. There is none if the box is empty."""
    box = beads_for(boxes, state)
    total = sum(box.values())
    return {move: count / total for move, count in box.items() if count}


def result(state: TTTState, move: object) -> TTTState | None:
    """The canonical position that a move leads to, or None if it is no legal move."""
    square = as_square(move)
    return state.play(square).canonical()[0] if square and square in state.moves else None
