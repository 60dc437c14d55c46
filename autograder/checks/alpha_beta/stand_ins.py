"""What stands in for the wrong pieces of 07_alpha_beta: the oracle's table and the stored cases."""

from collections.abc import Callable, Sequence

from autograder.checks.alpha_beta.agent import LINES_THROUGH, allowed_boards
from autograder.checks.alpha_beta.expectimax import expected
from autograder.checks.kit.stand_in import stand_in
from autograder.checks.kit.true_values import true_values
from autograder.checks.pieces import Function, Piece, StandIns
from ttt.state import TTTState
from ttt.symmetry import Move

Order = Callable[[TTTState], Sequence[Move]]


@stand_in
def search(state: TTTState, alpha: float, beta: float, order: Order) -> float:
    """Outside the window it gives only a bound, so an agent that trusts a tie is still caught."""
    return sorted([alpha, true_values()[state], beta])[1]


@stand_in
def walking_search(state: TTTState, alpha: float, beta: float, order: Order) -> float:
    """It also plays moves from each board that this window and order allow."""
    allowed_boards(order)(state, alpha, beta)
    return search(state, alpha, beta, order)


def _as_negamax(for_x: Function) -> Function:
    def negamax(state: TTTState, alpha: float, beta: float, order: Order) -> float:
        if state.turn == "X":
            return float(for_x(state, alpha, beta, order))
        return -float(for_x(state, -beta, -alpha, order))

    return negamax


@stand_in
def ordered_moves(state: TTTState) -> list[Move]:
    return sorted(state.moves, key=LINES_THROUGH.__getitem__, reverse=True)


@stand_in
def expected_value(state: TTTState, mark: str) -> float:
    return expected(state, mark)


LESSON = StandIns(
    [
        Piece(
            "search",
            ["pruning_values", "pruning_cutoffs"],
            search,
            variant=_as_negamax(search),
            watched={"pruning_method": (walking_search, _as_negamax(walking_search))},
        ),
        Piece("ordered_moves", ["pruning_order"], ordered_moves),
        "pruning_play",
        "pruning_method",
        Piece("expected_value", ["expectimax_values"], expected_value),
        "expectimax_play",
    ],
    agent_checks=["pruning_play", "pruning_method", "expectimax_play"],
    prepare=true_values,
)
