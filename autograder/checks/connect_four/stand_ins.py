"""What stands in for the wrong pieces of 10_connect_four: tables of what later probes ask.

`Champion` has none. It may use any search with any evaluation, which no table could serve.
"""

from typing import Any

from autograder.checks.connect_four.common import stored
from autograder.checks.connect_four.evaluating import sides
from autograder.checks.kit.stand_in import stand_in
from autograder.checks.pieces import Piece, StandIns
from ttt.connect4 import C4State


@stand_in
def search(state: C4State, depth: int, alpha: float, beta: float, evaluate: Any, order: Any) -> Any:
    """Outside the window it gives only a bound, so a `best_move` that trusts a tie is caught."""
    by_depth = stored("values").get(state.board, {})
    if str(depth) not in by_depth:
        raise NotImplementedError("Right code does not ask this of `search`.")
    return sorted([alpha, by_depth[str(depth)], beta])[1]


@stand_in
def score_lines(mine: int, theirs: int) -> Any:
    for (state, one, other), score in zip(sides(), stored("score_lines")["right"], strict=True):
        if (mine, theirs) == (state.discs(one), state.discs(other)):
            return score
    raise NotImplementedError("Right code does not ask this of `score_lines`.")


LESSON = StandIns(
    [
        Piece("search", ["c4_search"], search),
        "c4_best_move",
        Piece("score_lines", ["c4_score_lines"], score_lines),
        "c4_evaluate",
    ]
)
