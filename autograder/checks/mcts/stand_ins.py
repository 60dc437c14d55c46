"""What stands in for the wrong pieces of 09_mcts.

But for the printed formula of UCB1, they look up what was recorded for the probes' small games.
"""

import random
from itertools import accumulate
from typing import Any

import numpy as np

from autograder.checks.kit.cases import cases
from autograder.checks.kit.stand_in import recorded, stand_in
from autograder.checks.mcts.keys import children_key, digest, game_key, ranks_key, search_key
from autograder.checks.pieces import Piece, StandIns
from ttt.mcts.node import Node
from ttt.state import State


@stand_in
def playout(state: State, rng: random.Random) -> str | None:
    winners, chances = recorded("mcts", "playout", game_key(state))
    winner: str | None = rng.choices(winners, chances)[0]
    return winner


@stand_in
def ucb1(mean: float, visits: int, parent_visits: int, c: float) -> float:
    return float(mean + c * (np.log(parent_visits) / visits) ** 0.5) if visits else np.inf


@stand_in
def select(root: Node, c: float) -> list[Node]:
    def child(node: Node, place: str) -> Node:
        return node.children[node.state.moves[int(place)]]

    places = cases("mcts")["selections"].get(digest(root, c), "")
    if not places and 0 < len(root.children) == len(root.state.moves):
        raise NotImplementedError("Right code does not grow this tree, so it is not in the table.")
    return list(accumulate(places, child, initial=root))


@stand_in
def _node_at(node: Node, places: list[int]) -> Node:
    """A node of a recorded tree, which is made if it is missing."""
    for place in places:
        move = node.state.moves[place]
        node = node.children.setdefault(move, Node(node.state.play(move)))
    return node


@stand_in
def _replay(root: Node, changes: list[Any]) -> Node:
    for places, visits, total in changes:
        node = _node_at(root, places)
        node.visits, node.total = visits, total
    return root


@stand_in
def expand(node: Node, rng: random.Random) -> Node:
    return _node_at(node, [recorded("mcts", "expand", children_key(node))])


@stand_in
def backpropagate(path: list[Node], winner: str | None) -> None:
    for node in path:
        visits, total = recorded("mcts", "backpropagate", f"{node.mover} {winner}")
        _replay(node, [([], node.visits + visits, node.total + total)])


@stand_in
def run_simulation(root: Node, c: float, rng: random.Random) -> None:
    _replay(root, rng.choice(recorded("mcts", "run_simulation", search_key(root, c))))


@stand_in
def best_move(root: Node) -> Any:
    return root.state.moves[recorded("mcts", "best_move", ranks_key(root))]


@stand_in
def search(agent: Any, state: State) -> Node:
    key = f"{search_key(Node(state), agent.c)} {agent.simulations}"
    return _replay(Node(state), recorded("mcts", "search", key))


LESSON = StandIns(
    [
        Piece("playout", ["mcts_playout"], playout),
        Piece("ucb1", ["mcts_ucb1"], ucb1),
        Piece("select", ["mcts_select"], select),
        Piece("expand", ["mcts_expand"], expand),
        Piece("backpropagate", ["mcts_backpropagate"], backpropagate),
        Piece("run_simulation", ["mcts_simulation"], run_simulation),
        Piece("best_move", ["mcts_best_move"], best_move),
        Piece("MCTS.search", ["mcts_search"], search),
        "mcts_agent",
    ],
    agent_checks=["mcts_agent"],
)
