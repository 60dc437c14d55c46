"""What stands in for the wrong pieces of 06_perfect_learner.

They use the toolkit and the formulas that the lesson prints. Most pieces have only `learn` after
them, whose check takes one round and accepts any games, targets and gradient. So their stand-ins
have the right shape, but would not train a good player.
"""

from itertools import accumulate
from typing import Any

import numpy as np

from autograder.checks.kit.networks import unit
from autograder.checks.kit.stand_in import stand_in
from autograder.checks.pieces import Piece, StandIns
from ttt.state import TTTState
from ttt.td.arrays import Array, boards, tables
from ttt.td.evaluation import move_scores, outputs
from ttt.td.weights import Weights


@stand_in
def _sums(weights: Weights, inputs: Array) -> Array:
    return np.asarray(np.einsum("ji,ri->rj", weights.W1, inputs) + weights.b1, dtype=float)


@stand_in
def forward(weights: Weights, inputs: Array) -> tuple[Array, Array]:
    return unit(_sums(weights, inputs)), outputs(weights, inputs)[:, 0]


@stand_in
def backward(weights: Weights, inputs: Array, h: Array, y: Array, errors: Array) -> Array:
    """The same slope for every weight."""
    return np.full(weights.vector.shape, np.abs(errors).sum())


@stand_in
def best_next(values: Array, positions: Array) -> Array:
    return np.asarray(tables().after[positions, move_scores(values)[positions].argmax(axis=-1)])


@stand_in
def play_round(values: Array, starts: Array, epsilon: float, rng: np.random.Generator) -> Array:
    """Each game takes its first empty square, again and again."""
    game = tables()
    following = game.after[np.arange(len(game.after)), game.legal.argmax(axis=1)]
    return np.array(list(accumulate(range(9), lambda row, _: following[row], initial=starts)))


@stand_in
def lambda_returns(values: Array, paths: Array, lam: float) -> Array:
    """The printed formula. It is exact, since `greedy_returns` may be built on it."""
    if len(paths) == 1:
        return np.asarray(values[paths])
    later = lambda_returns(values, paths[1:], lam)
    return np.vstack([(1 - lam) * values[paths[1]] + lam * later[0], later])


@stand_in
def greedy_returns(values: Array, paths: Array, lam: float) -> Array:
    """Every position aims at the result of its game."""
    return np.tile(values[paths[-1]], (len(paths), 1))


@stand_in
def adam_step(adam: Any, gradient: Array) -> Array:
    """Adam's first step, which the lesson works out."""
    return np.asarray(np.sign(gradient))


@stand_in
def _view(state: TTTState, *, canonical: bool) -> Array:
    position = tables().number[state.canonical()[0] if canonical else state]
    return np.asarray(tables().turn[position] * boards()[position])


@stand_in
def mover_view(state: TTTState) -> Array:
    return _view(state, canonical=False)


@stand_in
def canonical_view(state: TTTState) -> Array:
    return _view(state, canonical=True)


@stand_in
def starting_positions(count: int, share: float, rng: np.random.Generator) -> Array:
    """Every game starts from the empty board."""
    return np.zeros(count, dtype=int)


LESSON = StandIns(
    [
        Piece("forward", ["learner_forward"], forward),
        Piece("backward", ["learner_backward"], backward),
        Piece("best_next", ["learner_greedy"], best_next),
        Piece("play_round", ["learner_play"], play_round),
        Piece("lambda_returns", ["learner_returns"], lambda_returns),
        Piece("Adam.step", ["learner_adam"], adam_step),
        Piece("mover_view", ["learner_views"], mover_view),
        Piece("canonical_view", ["learner_views"], canonical_view),
        Piece("greedy_returns", ["learner_greedy_returns"], greedy_returns),
        Piece("starting_positions", ["learner_starts"], starting_positions),
        "learner_learn",
    ]
)
