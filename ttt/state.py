"""The rules of tic-tac-toe, and a position in it."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NoReturn, Protocol, Self

import numpy as np

from ttt import draw
from ttt.symmetry import INDEX, LINES, SQUARES, SYMMETRIES, Move, Symmetry

_STATES: dict[str, TTTState] = {}


def other(mark: str) -> str:
    """The opponent's mark."""
    return "O" if mark == "X" else "X"


def whose_turn(board: str) -> str:
    """X moves first, and then the players take turns."""
    return "X" if board.count("X") == board.count("O") else "O"


def completed_line(board: str, mark: str) -> tuple[Move, ...]:
    """A line that this mark fills, which wins the game; empty if there is none."""
    held = {square for square, there in zip(SQUARES, board, strict=True) if there == mark}
    filled = [line for line in LINES if held.issuperset(line)]
    return filled[-1] if filled else ()


@cache
def empty_squares(board: str) -> tuple[Move, ...]:
    """The squares that may be played, until somebody has won."""
    return tuple(square for square in SQUARES if board[INDEX[square]] == "_")


class State(Protocol):
    """What a search needs from a position in any game between X and O."""

    @property
    def turn(self) -> str: ...
    @property
    def moves(self) -> Sequence[Any]: ...
    @property
    def winner(self) -> str | None: ...
    @property
    def is_over(self) -> bool: ...
    def play(self, move: Any) -> State: ...


class IllegalMove(ValueError):
    """A move that the rules do not allow."""


class GridState:
    """A State that can be drawn, and played on a board: marks on a grid."""

    __slots__ = ()

    board: str  # a character for each square, in reading order: "X", "O" or "_"
    turn: str  # who moves next; once the game is over, who would have
    moves: tuple[Any, ...]  # the legal moves; empty once the game is over
    winner: str | None
    winning_line: tuple[Move, ...]  # empty unless somebody has won
    is_over: bool
    play: Callable[..., Self]
    fault: Callable[..., str]  # what is wrong with an illegal move

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self.board,)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({rows(self.board, ' ')!r})"

    def __str__(self) -> str:
        return draw.text(draw.Picture(self.board))

    def _repr_html_(self) -> str:
        ending = f"{self.winner} has won" if self.winner else "a draw"
        caption = ending if self.is_over else f"{self.turn} to move"
        return draw.html([draw.Picture(self.board, caption)])


class TTTState(GridState):
    """An immutable position, such as `TTTState("XO_ _X_ ___")`. X moves first.

    There is only ever one object for each position, so states are quick to compare and hash.
    """

    __slots__ = ("_next", "board", "is_over", "moves", "turn", "winner", "winning_line")

    moves: tuple[Move, ...]
    _next: dict[Move, TTTState]

    def __new__(cls, board: str = "_________") -> TTTState:
        if not isinstance(board, str):
            raise TypeError(f"A board is text, such as 'XO_ _X_ ___', not {reprlib.repr(board)}.")
        if board not in _STATES:
            board = read_board(board, 9, completed_line)
        if board not in _STATES:
            _STATES.setdefault(board, object.__new__(TTTState)._apply_rules(board))
        return _STATES[board]

    def _apply_rules(self, board: str) -> TTTState:
        turn = whose_turn(board)
        line = completed_line(board, other(turn))  # only the player who has just moved can have won
        moves = () if line else empty_squares(board.replace("O", "X"))  # one tuple, many states
        assign = super().__setattr__  # our own __setattr__ refuses every change
        assign("board", board)
        assign("turn", turn)
        assign("moves", moves)
        assign("winner", other(turn) if line else None)
        assign("winning_line", line)
        assign("is_over", not moves)
        assign("_next", {})
        return self

    def play(self, move: Move) -> TTTState:
        """The state after the player on move marks the square (row, col)."""
        try:
            return self._next[move]
        except (KeyError, TypeError):  # not played from here yet, or not a tuple
            pass
        square: Move = legal_move(self, move)
        at = INDEX[square]
        self._next[square] = TTTState(self.board[:at] + self.turn + self.board[at + 1 :])
        return self._next[square]

    def fault(self, move: object) -> str:
        if square := as_square(move):
            return f"which {self[square]} already holds"
        return "which is not a (row, col) pair from (0, 0) to (2, 2)"

    def transform(self, symmetry: Symmetry) -> TTTState:
        """This position, turned or flipped."""
        return TTTState(symmetry.board(self.board))

    @cache  # noqa: B019 (states are kept for ever anyway)
    def canonical(self) -> tuple[TTTState, Symmetry]:
        """The form shared by all turns and flips of this position, and a symmetry leading to it."""
        symmetry = min(SYMMETRIES, key=lambda symmetry: symmetry.board(self.board))
        return self.transform(symmetry), symmetry

    def __getitem__(self, square: Move) -> str:
        """What stands on a square: `state[0, 2]` is "X", "O" or "_"."""
        found = as_square(square)
        if found is None:
            raise TypeError(f"Index a state with (row, col), each 0, 1 or 2, not {square!r}.")
        return self.board[INDEX[found]]

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("A TTTState never changes: state.play(move) returns the next one.")

    __delattr__ = __setattr__


def rows(board: str, separator: str = "/") -> str:
    """A board on one line, with its rows set apart."""
    return separator.join(re.findall("." * draw.GRIDS[len(board)][1], board))


def as_square(move: object) -> Move | None:
    """A tuple, list or array as one of the nine squares; None if it is not one."""
    try:
        return SQUARES[INDEX[tuple(move)]] if isinstance(move, (tuple, list, np.ndarray)) else None
    except (KeyError, TypeError):
        return None


def legal_move(state: State, move: object, player: str = "") -> Any:
    """The move as it stands in `state.moves`, or else an IllegalMove that says what is wrong."""
    try:
        return {legal: legal for legal in state.moves}[as_square(move) or move]
    except (KeyError, TypeError):
        raise illegal(state, move, player) from None


def illegal(state: State, move: object, player: str = "") -> IllegalMove:
    """The error for a move that cannot be played."""
    fault, where = "which is not allowed", repr(state)
    if isinstance(state, GridState):
        fault, where = state.fault(move), rows(state.board)
    return IllegalMove(
        f"{player or state.turn} played {as_square(move) or reprlib.repr(move)}, "
        f"{'after the game was over' if state.is_over else fault}, "
        f"in {where}.\nLegal moves: {' '.join(map(str, state.moves)) or 'none'}"
    )


@cache
def all_states() -> tuple[TTTState, ...]:
    """Every position that a game can reach, from the empty board to the full ones."""
    states: list[TTTState] = []
    layer = [TTTState()]
    while layer:
        states += layer
        layer = list(dict.fromkeys(state.play(move) for state in layer for move in state.moves))
    return tuple(states)


@cache
def positions(mark: str) -> tuple[TTTState, ...]:
    """Every position in which `mark` has a move to make."""
    return tuple(state for state in all_states() if state.moves and state.turn == mark)


def read_board(text: str, size: int, has_won: Callable[[str, str], object]) -> str:
    """A board of `size` squares as people type it, or else a ValueError that names its fault."""
    board = re.sub(r"[.-]", "_", re.sub(r"[\s/]", "", text.upper()))
    shown, (height, width, _) = reprlib.repr(text), draw.GRIDS[size]
    advice = "Use X, O, and _ . or - for an empty square."
    if strays := sorted(set(board) - set("XO_")):
        raise ValueError(f"{shown} holds {strays[0]!r}. {advice}")
    if len(board) != size:
        raise ValueError(f"{shown} has {len(board)} squares, not {size}. {advice}")
    parts = re.findall(r"[^\s/]+", text)
    if len(parts) == height and any(len(part) != width for part in parts):
        raise ValueError(f"{shown} has rows of unequal length. Each needs {width} squares.")
    xs, os, turn = board.count("X"), board.count("O"), whose_turn(board)
    if xs - os not in (0, 1):
        raise ValueError(
            f"{rows(board)} is impossible: it has {xs} X and {os} O, "
            "but X moves first and the players take turns."
        )
    if has_won(board, turn):
        raise ValueError(f"{rows(board)} is impossible: {other(turn)} moved after {turn} had won.")
    return board
