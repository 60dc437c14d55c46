"""The checks of selection, expansion and backpropagation, each on scripted trees."""

import random
from collections.abc import Callable
from typing import Any

from autograder.checks.failures import Unusable
from autograder.checks.kit.verdicts import IGNORES_RNG, first_cause, wrong_type
from autograder.checks.mcts.judging import IGNORES_C, Case, cases_of, first_wrong, known_cause
from autograder.checks.mcts.trees import Tree, build, label, read, require_node, table
from autograder.checks.registry import Check
from autograder.checks.report import Verdict
from ttt._support.common_mistakes import Cause
from ttt.mcts.node import Node

NODE_FOR_PATH = Cause("node_for_path", "it returns only the last node, not the list of all.")
CHANGES_TREE = Cause("changes_tree", "it changes numbers or nodes that belong to another step.")
NOT_STORED = Cause("child_not_stored", "the new node is not put in `node.children`.")
ALL_CHILDREN = Cause("expands_all", "it adds a child for several moves. One call adds one.")
TRIED_MOVE = Cause("tried_move", "it may pick a move that already has a child, and replaces it.")
WRONG_NODE = Cause("returns_other_node", "the node that it returns is not the one that it stored.")
SELECT_CAUSES = {
    "root_left_out": "the path does not start with the root.",
    "last_left_out": "the node where it stops is not in the path.",
    "path_reversed": "the path runs from the last node to the root. The root comes first.",
    "stops_early": "it goes down one level at most. Selection repeats until it has to stop.",
    "not_fully_expanded": "it goes on past a node that has some children, but not all of them.",
    "no_exploration": "it compares the means alone, with no bonus for exploration.",
    "ignores_c": IGNORES_C,
    "lowest_score": "it takes the child with the lowest score.",
    "wrong_side": "it minimises, or turns the means round. Each mean is already for the mover.",
    "root_visits": "N is always the root's visits. It should be those of the node it is leaving.",
    "total_for_mean": "it scores a child by its total, not by its mean.",
    "swapped_counts": "the child's visits and the parent's are swapped, here or in `ucb1`.",
}
BACKPROPAGATE_CAUSES = {
    "wrong_side": "each reward is for the player to move in the node, not for its `mover`.",
    "one_side": "every node gets the same reward. The movers along a path take turns.",
    "draw_not_zero": "a draw is scored like a win or a loss. `None` is neither player.",
    "draw_not_counted": "a draw adds no visit. Its reward is 0, but it is still a simulation.",
    "other_rewards": "a loss adds 0 to the total. In this lesson it adds -1.",
    "skips_nodes": "only a part of the path is updated. Every node is, from the root to the last.",
    "visits_not_counted": "the visits do not go up by one.",
    "total_not_summed": "the reward is not added to the total that the node already has.",
}


def probe_select(select: Callable[[Node, float], Any]) -> list[list[list[str]]]:
    def lines(case: Case) -> list[str]:
        nodes = build(case["game"], case["tree"])
        path = select(nodes[""], case["c"])
        if not isinstance(path, list | tuple):
            causes = first_cause({NODE_FOR_PATH: isinstance(path, Node)})
            raise wrong_type("It", "a list of nodes", path, *causes)
        if read(nodes[""], case["game"]) != case["tree"]:
            raise Unusable("The tree is different after `select`.", CHANGES_TREE)
        line_of = {node: line for line, node in nodes.items()}
        if any(require_node(node, "Each item of the path") not in line_of for node in path):
            raise Unusable("The path should hold the tree's own nodes, not new ones or copies.")
        return [line_of[node] for node in path]

    return [[lines(case)] for case in cases_of("select")]


def judge_select(found: list[list[list[str]]]) -> Verdict:
    if not (wrong := first_wrong("select", found)):
        return Verdict(1, f"The right path in all {len(found)} trees.")
    case, path = wrong
    yours, right = (", ".join(x[-1:] or "root" for x in p) for p in (path, case["right"][0]))
    return Verdict(
        0,
        "It returns the wrong path.",
        (f"In this tree, with c = {case['c']}, the path is [{right}]. Yours is [{yours}].",),
        known_cause("select", found, SELECT_CAUSES),
        table=table(case["game"], {"given": case["tree"]}),
    )


def probe_expand(expand: Callable[[Node, random.Random], object]) -> list[list[str]]:
    def fill(case: Case, seed: int) -> str:
        """The moves that it adds to one node, in order, until none is left."""
        nodes, rng, line = build(case["game"], case["tree"]), random.Random(seed), case["line"]
        node = nodes[line]
        while len(node.children) < len(node.state.moves):
            children, before = dict(node.children), read(nodes[""], case["game"])
            child = expand(node, rng)
            after = read(nodes[""], case["game"])
            given = f"Given a node with the moves {node.state.moves} and children for "
            given += f"{tuple(children)}" if children else "none of them"
            added = [new for move, new in node.children.items() if move not in children]
            if any(node.children.get(move, old) is not old for move, old in children.items()):
                raise Unusable(f"{given}, it replaced a child.", TRIED_MOVE)
            if len(added) != 1:
                causes = first_cause({ALL_CHILDREN: added, NOT_STORED: isinstance(child, Node)})
                raise Unusable(f"{given}, it added {len(added)} children.", *causes)
            if require_node(child, "What it returns") is not added[0]:
                raise Unusable(f"{given}, it did not return the new child.", WRONG_NODE)
            if after != before | {min(after.keys() - before.keys()): [0, 0]}:
                summary = f"{given}, it did more than add one node with no visits."
                raise Unusable(summary, CHANGES_TREE)
        return "".join(map(str, node.children))

    return [[fill(case, seed) for case in cases_of("expand")] for seed in (1, 1, 2, 3)]


def judge_expand(found: list[list[str]]) -> Verdict:
    if found[0] != found[1]:
        return Verdict(0.5, "Its choices do not follow from the seed.", causes=(IGNORES_RNG,))
    return Verdict(1, "It adds one new child at a time, until every move has one.")


def probe_backpropagate(backpropagate: Callable[[list[Node], Any], object]) -> list[list[Tree]]:
    def after(case: Case) -> Tree:
        nodes, line = build(case["game"], case["tree"]), case["line"]
        backpropagate([nodes[line[:depth]] for depth in range(len(line) + 1)], case["winner"])
        return read(nodes[""], case["game"])

    return [[after(case)] for case in cases_of("backpropagate")]


def judge_backpropagate(found: list[list[Tree]]) -> Verdict:
    if not (wrong := first_wrong("backpropagate", found)):
        return Verdict(1, f"The right visits and totals in all {len(found)} trees.")
    case, tree = wrong
    return Verdict(
        0,
        "The visits or the totals are wrong.",
        (f"The path was {label(case['line'])}, and the winner was {case['winner']!r}.",),
        known_cause("backpropagate", found, BACKPROPAGATE_CAUSES),
        table=table(
            case["game"], {"before": case["tree"], "yours": tree, "right": case["right"][0]}
        ),
    )


CHECKS = [
    Check("mcts_select", probe_select, judge_select),
    Check("mcts_expand", probe_expand, judge_expand),
    Check("mcts_backpropagate", probe_backpropagate, judge_backpropagate),
]
