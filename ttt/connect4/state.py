"""The rules of Connect Four, and a position in it.

A set of squares is a bitboard: an int with one bit for each square, as numbered here. The spare
bit above each column stays 0, so that no line runs from one column into the next.

    5 12 19 26 33 40 47      row 0
    ...                      ...
    1  8 15 22 29 36 43      row 4
    0  7 14 21 28 35 42      row 5
"""

from __future__ import annotations

import re
import reprlib
from functools import lru_cache
from numbers import Real
from operator import attrgetter, itemgetter
from typing import Any, NoReturn

from ttt.agent import Agent
from ttt.connect4.budgets import ACTIVE, spend
from ttt.state import GridState, illegal, legal_move, other, read_board, rows, whose_turn
from ttt.symmetry import Move, lines

LINES = lines(6, 7, 4)

_BIT = {(row, col): 1 << (7 * col + 5 - row) for row in range(6) for col in range(7)}
_COLUMN = {col: sum(_BIT[row, col] for row in range(6)) for col in range(7)}
_TOP, _BOTTOM = (sum(_BIT[row, col] for col in range(7)) for row in (0, 5))
_INDICES = [[7 * row + col for row, col in line] for line in LINES]
_cut_lines = itemgetter(*(slice(a, d + 1, b - a) for a, b, _, d in _INDICES))


@lru_cache(maxsize=20_000)  # a search meets the same marks of one player again and again
def _completing(own: int) -> int:
    """The squares, empty or not, that make four in a line with three of these."""
    found = own << 1 & own << 2 & own << 3  # above three in a column
    for step in (6, 7, 8):  # one square along a diagonal, a row and the other diagonal
        left, right = own << step, own >> step  # the squares with such a neighbour
        found |= left & left << step & (left << 2 * step | right)
        found |= right & right >> step & (right >> 2 * step | left)
    return found


def _has_four(own: int) -> bool:
    return bool(own & _completing(own))


@lru_cache
def _open_columns(top_row: int) -> tuple[int, ...]:
    return tuple(col for col in range(7) if not top_row & _BIT[0, col])


def _bits(board: str, mark: str) -> int:
    return sum(bit for bit, held in zip(_BIT.values(), board, strict=True) if held == mark)


def _refuse(state: object, value: object = None) -> NoReturn:
    raise AttributeError("A C4State never changes: state.play(move) returns the next one.")


def _read_only(slot: str) -> Any:
    return property(attrgetter(slot), _refuse, _refuse)


class C4State(GridState):
    """An immutable position. A move is a column, 0 to 6, and X moves first.

    `C4State("3342")` plays those columns. `C4State("___O___ __OXX__")` reads the same position
    from a picture: rows of seven from the top down, of which the empty ones may be left out.
    """

    __slots__ = ("_filled", "_is_over", "_moves", "_turn", "_waiter", "_winner")

    _filled: int  # every mark on the board
    _waiter: int  # the marks of the player who has just moved
    turn, moves = _read_only("_turn"), _read_only("_moves")
    winner, is_over = _read_only("_winner"), _read_only("_is_over")

    def __init__(self, text: str = "") -> None:
        if not isinstance(text, str):
            raise TypeError(f"A position is text, such as '3342', not {reprlib.repr(text)}.")
        board = _after_columns(text) if re.fullmatch(r"[\d\s,]+", text) else _read_picture(text)
        self._turn = whose_turn(board)
        self._waiter = _bits(board, other(self._turn))
        self._filled = self._waiter | _bits(board, self._turn)
        self._winner = other(self._turn) if _has_four(self._waiter) else None
        self._moves = () if self._winner else _open_columns(self._filled & _TOP)
        self._is_over = not self._moves

    def play(self, move: int) -> C4State:
        """The state after the player on move drops a mark into this column."""
        filled = self._filled
        try:
            bit = (filled + _BOTTOM) & _COLUMN[move]  # the 1 is carried up to the first gap
        except (KeyError, TypeError):
            bit = 0
        if not bit or self._winner:
            raise illegal(self, move)
        if ACTIVE:
            spend()
        after = object.__new__(C4State)  # without __init__, which reads text
        after._filled = now = filled | bit
        after._waiter = now ^ self._waiter
        after._turn = "O" if self._turn == "X" else "X"
        if bit & _completing(filled ^ self._waiter):
            after._winner, after._moves, after._is_over = self._turn, (), True
        else:
            after._moves = moves = _open_columns(now & _TOP) if bit & _TOP else self._moves
            after._winner, after._is_over = None, not moves
        return after

    @property
    def board(self) -> str:  # type: ignore[override]
        """42 characters in reading order, from the top left: "X", "O" or "_"."""
        filled, o = self._filled, self.discs("O")
        return "".join(["O" if o & b else "X" if filled & b else "_" for b in _BIT.values()])

    def lines(self) -> tuple[str, ...]:
        """What stands on each of the 69 `LINES`, in their order, such as "XX_O"."""
        return _cut_lines(self.board)  # type: ignore[no-any-return]

    @property
    def winning_line(self) -> tuple[Move, ...]:  # type: ignore[override]
        """Four squares that the winner holds; empty unless somebody has won."""
        return LINES[self.lines().index(4 * self._winner)] if self._winner else ()

    def discs(self, mark: str) -> int:
        """The bitboard of one player's marks."""
        return self._waiter ^ self._filled if mark == self._turn else self._waiter

    def square(self, move: int) -> Move:
        """The (row, col) on which a mark dropped into this column would land."""
        column = legal_move(self, move)
        return 5 - (self._filled & _COLUMN[column]).bit_count(), column

    def __getitem__(self, square: Move) -> str:
        """What stands on a square: `state[5, 0]`, the bottom left, is "X", "O" or "_"."""
        if not (bit := isinstance(square, tuple) and _BIT.get(square)):
            raise TypeError(f"A square is (row, col), from (0, 0) to (5, 6), not {square!r}.")
        return "_" if not self._filled & bit else "X" if self.discs("X") & bit else "O"

    def fault(self, move: object) -> str:
        is_column = isinstance(move, Real) and move in _COLUMN
        return "a column that is full" if is_column else "which is not a column from 0 to 6"

    def __eq__(self, them: object) -> bool:
        if not isinstance(them, C4State):
            return NotImplemented
        return self._filled == them._filled and self._waiter == them._waiter

    def __hash__(self) -> int:
        return hash((self._filled, self._waiter))


class C4Agent(Agent):
    """The base class of a Connect Four player. `ttt.play` and `ttt.match` then know its game."""

    state_class = C4State


def _after_columns(text: str) -> str:
    state = C4State()
    for column in re.findall(r"\d", text):
        state = state.play(int(column))
    return state.board


def _read_picture(text: str) -> str:
    missing, rest = divmod(42 - len(re.sub(r"[\s/]", "", text)), 7)
    whole = text if rest else "_______ " * missing + text
    board = read_board(whole, 42, lambda board, mark: _has_four(_bits(board, mark)))
    for at in range(35):
        if board[at] != "_" and board[at + 7] == "_":
            raise ValueError(f"{rows(board)} is impossible: nothing holds up {divmod(at, 7)}.")
    return board
