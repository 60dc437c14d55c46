"""Fast questions about a position, for evaluation functions. None of them spends any budget."""

from ttt.connect4.state import _BIT, _BOTTOM, _COLUMN, LINES, C4State, _completing

BIT_LINES = tuple(sum(_BIT[square] for square in line) for line in LINES)
BIT_ROWS = tuple(_BOTTOM << 5 - row for row in range(6))
BIT_COLUMNS = tuple(_COLUMN.values())
_BOARD = sum(BIT_COLUMNS)


def playable(state: C4State) -> int:
    """The lowest empty square of each column."""
    return (state._filled + _BOTTOM) & _BOARD


def threats(state: C4State, mark: str) -> int:
    """The empty squares that would give this player four in a line, playable yet or not."""
    return _completing(state.discs(mark)) & (_BOARD ^ state._filled)


def winning_columns(state: C4State, mark: str) -> list[int]:
    """The legal moves with which this player would win at once, if it were their turn."""
    squares = _completing(state.discs(mark)) & playable(state)
    return [move for move in state.moves if squares & BIT_COLUMNS[move]] if squares else []
