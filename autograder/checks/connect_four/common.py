"""What the checks of this lesson share: stored cases, and reading and drawing moves."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

from autograder.checks.kit.cases import cases
from ttt._support.common_mistakes import Cause
from ttt.connect4 import C4State
from ttt.draw import Picture


def stored(piece: str) -> Any:
    """What solutions/generators/connect_four_cases.py recorded for one check."""
    return cases("connect_four")[piece]


def as_column(found: object) -> int | None:
    """The column that `C4State.play` would take this for, or None."""
    return next((c for c in range(7) if isinstance(found, Real) and found == c), None)


def known_bug(
    bugs: Mapping[str, Sequence[Any]],
    texts: Mapping[str, str],
    fits: Callable[[Sequence[Any]], bool],
) -> tuple[Cause, ...]:
    """The first bug whose recorded results fit. After a "/" comes the name of a variant."""
    names = (name.partition("/")[0] for name, results in bugs.items() if fits(results))
    return tuple(Cause(name, texts[name]) for name in names)[:1]


def picture(state: C4State, played: int | None = None, right: Iterable[int] = ()) -> Picture:
    """A position, with the squares on which the played and the right moves would land."""

    def squares(moves: Iterable[int | None]) -> tuple[int, ...]:
        return tuple(7 * state.square(move)[0] + move for move in state.moves if move in moves)

    caption = "The game is over" if state.is_over else f"{state.turn} to move"
    return Picture(state.board, caption, squares([played]), squares(list(right)))
