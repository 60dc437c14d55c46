"""What stands in for the wrong pieces of 00_board."""

from functools import cache

from autograder.checks.kit.stand_in import recordings, stand_in
from autograder.checks.kit.tactics import line_enders
from autograder.checks.pieces import Piece, StandIns
from ttt.state import TTTState
from ttt.symmetry import SQUARES, Move


@stand_in
@cache
def _groups() -> dict[TTTState, list[TTTState]]:
    groups = (list(map(TTTState, boards.split())) for boards in recordings("board")["twins"])
    return {state: group for group in groups for state in group}


@stand_in
def twins(state: TTTState) -> set[TTTState]:
    return set(_groups()[state])


@stand_in
@cache
def _squares(state: TTTState, mark: str) -> list[Move]:
    return [SQUARES[index] for index in sorted(line_enders(state, mark))]


@stand_in
def winning_squares(state: TTTState, mark: str) -> list[Move]:
    return list(_squares(state, mark))


LESSON = StandIns(
    [
        Piece("twins", ["twins"], twins),
        "count_distinct",
        Piece("winning_squares", ["winning_squares"], winning_squares),
        "rule_based",
    ],
    agent_checks=["rule_based"],
)
