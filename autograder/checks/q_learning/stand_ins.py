"""What stands in for the wrong pieces of 08_q_learning: printed formulas and random games."""

import random
from collections import Counter

from autograder.checks.kit.stand_in import stand_in
from autograder.checks.pieces import Piece, StandIns
from autograder.checks.q_learning.scripts import QTable
from ttt import Random, play_game
from ttt.state import TTTState
from ttt.symmetry import Move

RESULTS = {"X": 1.0, "O": 0.0, None: 0.0}


@stand_in
def win_estimate(V: dict[TTTState, float], state: TTTState) -> float:
    return V.get(state, 0.5) if state.moves else RESULTS[state.winner]


@stand_in
def epsilon_greedy_action(values: dict[Move, float], epsilon: float, rng: random.Random) -> Move:
    """One draw, with the chances that the lesson works out."""
    [(greedy, _)] = Counter(values).most_common(1)
    chances = [epsilon / len(values) + (1 - epsilon if one == greedy else 0) for one in values]
    return rng.choices(list(values), chances)[0]


@stand_in
def move_reward(state: TTTState, action: Move) -> float:
    return float(state.play(action).winner is not None)


@stand_in
def q_target(Q: QTable, state: TTTState, action: Move, gamma: float) -> float:
    after = state.play(action)
    replies = [Q[after][reply] for reply in after.moves]
    return move_reward(state, action) - gamma * max(replies, default=0)


@stand_in
def q_update(Q: QTable, state: TTTState, action: Move, target: float, alpha: float) -> None:
    Q[state][action] = (1 - alpha) * Q[state][action] + alpha * target


@stand_in
def q_episode(
    Q: QTable, epsilon: float, alpha: float, gamma: float, rng: random.Random
) -> list[Move]:
    """`learn` is to explore at every move, so the library's random players can play the game."""
    if epsilon != 1:
        raise NotImplementedError("Right code asks only for random games.")
    game = play_game(Random("X", rng), Random("O", rng))
    for step in zip(game.states, game.moves, strict=False):
        q_update(Q, *step, q_target(Q, *step, gamma), alpha)
    return list(game.moves)


LESSON = StandIns(
    [
        Piece("win_estimate", ["q_win_estimate"], win_estimate),
        "q_state_update",
        Piece("epsilon_greedy_action", ["q_epsilon_greedy"], epsilon_greedy_action),
        Piece("move_reward", ["q_reward"], move_reward),
        Piece("q_target", ["q_target"], q_target),
        Piece("q_update", ["q_update"], q_update),
        Piece("q_episode", ["q_episode"], q_episode),
        "q_sarsa_target",
        "q_agent",
        "q_learn",
    ],
    agent_checks=["q_agent"],
)
