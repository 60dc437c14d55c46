"""What all the checks of MENACE need: reading a machine's boxes, and drawing one."""

from collections.abc import Callable, Sequence

from autograder.checks.failures import Unusable
from autograder.checks.kit.verdicts import first_cause
from ttt._support import common_mistakes
from ttt._support.common_mistakes import INDEX_FOR_PAIR, NO_RETURN, Cause
from ttt.agent import Agent
from ttt.draw import Picture
from ttt.menace.boxes import BadShape, Counts, plain
from ttt.state import as_square
from ttt.symmetry import INDEX

NOT_STORED = Cause("boxes_not_stored", "`__init__` does not assign the boxes to `self.boxes`.")
BOX_SHAPE = Cause("box_shape", "the boxes do not have the shape that the lesson states.")


def box_picture(board: str, counts: Sequence[int | None], caption: str) -> Picture:
    """A position with a box's counts written on its squares."""
    labels = tuple("" if count is None else str(count)[:6] for count in counts)
    return Picture(board, caption, labels=labels)


def encoded(answer: object) -> int | str:
    """A move as its square's number, and anything else as a word for its shape."""
    try:
        return INDEX[answer]  # type: ignore[index]
    except (KeyError, TypeError):
        square = as_square(answer)
    return common_mistakes.shape(answer) if square is None else INDEX[square]


def read(get: Callable[..., object], *arguments: object) -> dict[str, Counts]:
    """The boxes that `get` returns, as plain data."""
    try:
        return plain(get(*arguments))
    except BadShape as error:
        raise misshapen(error) from None


def misshapen(error: BadShape) -> Unusable:
    """The failure for boxes that cannot be read."""
    part = common_mistakes.shape(error.part)
    suspects = {
        NOT_STORED: isinstance(error.part, Agent),
        NO_RETURN: part == "none",
        INDEX_FOR_PAIR: part.startswith("#"),
        BOX_SHAPE: True,
    }
    return Unusable("Its boxes cannot be read.", *first_cause(suspects), details=[str(error)])


def differ(first: Counts, second: Counts) -> bool:
    """True if two boxes' beads differ. A move at zero is the same as a move that was dropped."""
    return [n or 0 for n in first] != [n or 0 for n in second]
