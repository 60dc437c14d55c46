"""What stands in for the wrong pieces of 01_minimax: the oracle's table."""

from autograder.checks.kit.stand_in import stand_in
from autograder.checks.kit.true_values import for_the_mover, true_values
from autograder.checks.pieces import Piece, StandIns
from ttt.state import TTTState


@stand_in
def utility(state: TTTState) -> int:
    return true_values()[state] if state.is_over else 0


@stand_in
def value(state: TTTState) -> int:
    return true_values()[state]


@stand_in
def walking_value(state: TTTState) -> int:
    """It also plays every move below the state, so the agent must ask it about each of its own."""
    waiting = [state]
    while waiting:
        below = waiting.pop()
        waiting += map(below.play, below.moves)
    return value(state)


LESSON = StandIns(
    [
        Piece("utility", ["utility"], utility, variant=for_the_mover(utility)),
        Piece(
            "value",
            ["value"],
            value,
            variant=for_the_mover(value),
            watched={"minimax_method": (walking_value, for_the_mover(walking_value))},
        ),
        "minimax",
        "minimax_method",
    ],
    agent_checks=["minimax", "minimax_method"],
    prepare=true_values,
)
