"""What stands in for the wrong pieces of 04_td_lambda.

They use the toolkit, finite differences, recorded games, and the formulas that the lesson prints.
"""

import random
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

import numpy as np

from autograder.checks.kit.networks import slope_of, unit
from autograder.checks.kit.stand_in import recordings, stand_in
from autograder.checks.pieces import Piece, StandIns
from ttt import Random, play_game
from ttt.state import TTTState
from ttt.symmetry import SQUARES, Move
from ttt.td.arrays import Array, boards, encode, tables
from ttt.td.evaluation import move_scores, network_values
from ttt.td.weights import Weights


@stand_in
def squash(a: Array) -> Array:
    return unit(a)


@stand_in
def squash_slope(a: Array) -> Array:
    return slope_of(unit, a)


@stand_in
def _outputs(weights: Weights, vectors: Array, inputs: Array) -> Array:
    """[row, output]: networks shaped like this one. Either argument may have several rows."""
    f: Callable[[Array], Array] = unit
    if weights.units == "sigmoid":
        f = lambda a: (1 + np.tanh(a / 2)) / 2  # noqa: E731
    layers = np.split(vectors, np.cumsum([weights.W1.size, weights.hidden, weights.W2.size]), -1)
    for matrix, bias in (layers[:2], layers[2:]):
        matrix = matrix.reshape(*bias.shape, -1)
        inputs = f(np.einsum("...ij,...j->...i", matrix, inputs) + bias)
    return inputs


@stand_in
def forward(weights: Weights, x: Array) -> Array:
    return _outputs(weights, weights.vector, np.asarray(x))


@stand_in
def _slopes(weights: Weights, x: Array) -> Array:
    """[output, weight], from nudging each weight in turn."""
    nudges = np.eye(len(weights.vector))
    return slope_of(lambda by: _outputs(weights, weights.vector + by * nudges, x), np.zeros(1)).T


@stand_in
def gradient(weights: Weights, x: Array, k: int = 0) -> Array:
    return np.array(_slopes(weights, x)[k])


@stand_in
def _estimates(weights: Weights, positions: Array) -> Array:
    game = tables()
    results = game.result[positions, None]
    if weights.units == "sigmoid":
        results = (1 + results * [1, -1]) / 2
    return np.where(game.over[positions, None], results, forward(weights, boards()[positions]))


@stand_in
def estimate(weights: Weights, state: TTTState) -> Array:
    return np.array(_estimates(weights, np.array([tables().number[state]]))[0])


@stand_in
def _fading_sum(terms: list[Array], lam: float) -> Array:
    """The last term, plus lam times the one before, plus lam² times the one before that…"""
    return np.asarray(sum(lam**age * term for age, term in enumerate(reversed(terms))))


@stand_in
def next_trace(trace: Array, grad: Array, lam: float) -> Array:
    return _fading_sum([trace, grad], lam)


@stand_in
def learn_from_game(weights: Weights, game: list[TTTState], alpha: float, lam: float) -> None:
    slopes = []
    for pair in pairwise(game):
        slopes.append(_slopes(weights, encode(pair[0])))
        guesses = _estimates(weights, np.array([tables().number[state] for state in pair]))
        weights.vector += alpha * np.diff(guesses, axis=0)[0].dot(_fading_sum(slopes, lam))


@stand_in
def choose_move(weights: Weights, state: TTTState, epsilon: float, rng: random.Random) -> Move:
    """Later probes ask only for an epsilon of 0 or 1, so any other counts as 1."""
    if epsilon:
        return Random(state.turn, rng).getMove(state)
    return SQUARES[
        _favourites(weights.vector.astype(float).tobytes(), weights.units)[tables().number[state]]
    ]


@stand_in
@lru_cache(maxsize=1)
def _favourites(vector: bytes, units: str) -> Array:
    """The toolkit's best square in every position."""
    game, values = tables(), network_values(Weights(np.frombuffer(vector).copy(), units))
    return np.asarray(move_scores(np.where(game.over, game.result, values)).argmax(axis=1))


@stand_in
def self_play(weights: Weights, epsilon: float, rng: random.Random) -> list[TTTState]:
    """A random game, or else the game that was recorded for the nearest weights."""
    if epsilon:
        return list(play_game(Random("X", rng), Random("O", rng)).states)
    vectors, games = recordings("td")["self_play"]
    if len(weights.vector) != len(vectors[0]):
        raise NotImplementedError("Right code does not train a network of this size.")
    nearest = np.linalg.norm(vectors - weights.vector, axis=1).argmin()
    return list(map(TTTState, games[nearest]))


LESSON = StandIns(
    [
        Piece("squash", ["td_activation"], squash),
        Piece("squash_slope", ["td_activation"], squash_slope),
        Piece("forward", ["td_forward"], forward),
        Piece("gradient", ["td_gradient"], gradient),
        Piece("estimate", ["td_estimate"], estimate),
        Piece("next_trace", ["td_trace"], next_trace),
        Piece("learn_from_game", ["td_update"], learn_from_game),
        Piece("choose_move", ["td_greedy", "td_explore"], choose_move),
        Piece("self_play", ["td_self_play"], self_play),
        "td_train",
        "td_agent",
        "td_sigmoid",
    ],
    agent_checks=["td_agent"],
)
