"""Judging moves that are chosen by a network's values, and the causes of wrong exploring."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from autograder.checks.failures import Unusable
from autograder.checks.kit.arrays import TOLERANCE
from autograder.checks.kit.fitting import only_where
from autograder.checks.kit.networks import network
from autograder.checks.kit.verdicts import SWAPPED, first_cause
from autograder.checks.report import Verdict
from ttt._support import common_mistakes
from ttt._support.common_mistakes import NO_RETURN, Cause
from ttt._support.text import signed
from ttt.draw import Picture
from ttt.state import TTTState, as_square, rows
from ttt.symmetry import INDEX, SQUARES
from ttt.td.arrays import Array, tables
from ttt.td.evaluation import move_scores, network_values
from ttt.td.weights import Weights

SCORES_FINISHED = Cause(
    "network_scores_finished", "a finished game is scored by the network, and not by its result."
)
DRAW_MISSED = Cause("draw_not_finished", "a drawn game is not treated as finished.")
O_MAXIMISES = Cause("o_maximises", "as O it picks the move that is best for X.")
X_MINIMISES = Cause("x_minimises", "as X it picks the move that is best for O.")
SIDES_SWAPPED = Cause("sides_swapped", "each player picks the move that is best for the other.")
IGNORES_VALUES = Cause("ignores_values", "it picks a square by its place, whatever its value.")
EXPLORES = Cause("explores_when_greedy", "it plays random moves when it should be greedy.")
SIZE_ONLY = Cause("sign_lost", "it goes by the size of each value, and ignores its sign.")
BEST_FROM_ZERO = Cause(
    "best_starts_at_zero",
    "it goes wrong only when every move is worse than 0 for the mover, as if the best value so far "
    "started at 0.",
)
TAKEN_SQUARE = Cause("taken_square", "it picks among all nine squares, not among the legal moves.")
OTHER_WEIGHTS = Cause("other_weights", "it plays from other weights than those it was given.")
REVERSED = Cause(
    "epsilon_reversed", "it is greedy with probability epsilon, not the other way round."
)
NEVER_EXPLORES = Cause("never_explores", "it plays its greedy move, whatever epsilon is.")
FIXED_EPSILON = Cause("epsilon_ignored", "it explores at a rate of its own, whatever epsilon is.")


def greedy_network(seed: int = 3, units: str = "tanh") -> Weights:
    """Weights whose values stay within ±1, so that a win is always the best move."""
    weights = network(4, seed, units)
    weights.W2 /= 2
    weights.b2 /= 2
    return weights


def legal_squares(answers: Sequence[object], states: Sequence[TTTState], who: str) -> list[int]:
    """The number of each answer's square, unless some answer is no legal move."""
    moves = [as_square(answer) for answer in answers]
    for answer, move, state in zip(answers, moves, states, strict=True):
        if move not in state.moves:
            causes = common_mistakes.cause_of_shapes(set(map(common_mistakes.shape, answers)))
            swapped = all(m and m[::-1] in s.moves for m, s in zip(moves, states, strict=True))
            causes = first_cause({SWAPPED: swapped, NO_RETURN: causes and answer is None}) or causes
            causes = causes or first_cause({TAKEN_SQUARE: len(set(states)) == 1 and all(moves)})
            summary = f"{who} gave {answer!r:.60}, which is no legal move in {rows(state.board)}."
            raise Unusable(summary, *causes)
    return [INDEX[move] for move in moves if move]


def unfinished() -> list[TTTState]:
    return [state for state in tables().states if state.moves]


def judge_greedy(data: Any, units: str = "tanh") -> Verdict:
    """A quarter if one side is right, or if it makes at most half the mistakes of random play."""
    game, live = tables(), ~tables().over
    played, again = np.array(data[: live.sum()]), np.array(data[live.sum() :])
    values = network_values(greedy_network(units=units))
    scores = move_scores(values)[live]
    wrong = ~is_best(scores, played)
    if not wrong.any():
        return Verdict(1, "It picks the best move by the network's values in all 4,520 positions.")
    causes = tuple(
        cause for cause, guess in _mistakes(values, units) if is_best(guess, played).all()
    )
    if (again != played[: len(again)]).any():
        causes = (EXPLORES,)
    best = scores.max(axis=1)
    causes = causes or first_cause({BEST_FROM_ZERO: wrong.sum() > 20 and best[wrong].max() <= 0})
    ends = (game.over[game.after] & game.legal)[live].any(axis=1)
    shared = only_where(wrong, {"when a move can end the game": ends, "when it can win": best == 1})
    legal = game.legal[live]
    by_chance = ((legal & (scores < best[:, None] - TOLERANCE)).sum(1) / legal.sum(1)).sum()
    as_x, as_o = (int(wrong[game.turn[live] == side].sum()) for side in (1, -1))
    states = unfinished()
    at = np.flatnonzero(wrong)[-1]
    state, for_x = states[at], scores[at] * game.turn[live][at]
    did = f"It played {SQUARES[played[at]]}, in red. The best is {SQUARES[scores[at].argmax()]}."
    picture = Picture(
        state.board,
        f"{state.turn} to move. Each number is the move's value for X.",
        played=(int(played[at]),),
        right=(int(scores[at].argmax()),),
        labels=tuple(signed(value) if np.isfinite(value) else "" for value in for_x),
    )
    return Verdict(
        0.25 if not (as_x and as_o) or wrong.sum() <= by_chance / 2 else 0,
        f"It misses the best move in {as_x:,} of 2,423 positions as X, and {as_o:,} of 2,097 as O.",
        (did, *shared),
        causes[:1],
        (picture,),
    )


def is_best(scores: Array, played: Array) -> Array:
    return np.asarray(scores[np.arange(len(played)), played] >= scores.max(axis=1) - TOLERANCE)


def _mistakes(values: Array, units: str) -> Iterator[tuple[Cause, Array]]:
    """The scores that each known mistake goes by, in the unfinished positions."""
    game = tables()
    turn, right = game.turn[:, None], np.where(game.over, game.result, values)[game.after]
    for cause, scores in (
        (O_MAXIMISES, right),
        (X_MINIMISES, -right),
        (SIDES_SWAPPED, -turn * right),
        *((SIZE_ONLY, sign * np.abs(right)) for sign in (1, turn)),
        (SCORES_FINISHED, turn * values[game.after]),
        (DRAW_MISSED, turn * np.where(game.result != 0, game.result, values)[game.after]),
        *((IGNORES_VALUES, sign * np.arange(9)) for sign in (1, -1, turn, -turn)),
        (OTHER_WEIGHTS, move_scores(network_values(greedy_network(4, units)))),
    ):
        yield cause, np.where(game.legal, scores, -np.inf)[~game.over]
