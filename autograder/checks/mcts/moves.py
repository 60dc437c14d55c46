"""The checks of choosing a move: from a scripted tree, and as an agent in real games."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from autograder.checks.failures import Unusable
from autograder.checks.kit.verdicts import first_cause, wrong_type
from autograder.checks.mcts.judging import Case, cases_of, first_wrong, known_cause
from autograder.checks.mcts.search import SEEDS, agent_for
from autograder.checks.mcts.trees import Scripted, build, table
from autograder.checks.registry import Check
from autograder.checks.report import Verdict
from ttt._support.common_mistakes import SCORE_FOR_MOVE, STATE_FOR_MOVE, Cause
from ttt.draw import Picture
from ttt.mcts.node import Node
from ttt.state import State, TTTState, as_square

NODE_FOR_MOVE = Cause("node_for_move", "it returns the child, not the move that leads to it.")
UNEXPANDED_MOVE = Cause(
    "unexpanded_move", "it looks up the child of every legal move, but some may have none yet."
)
MOVE_CAUSES = {
    "best_mean": "it takes the child with the best mean, not the most visited one.",
    "best_total": "it takes the child with the highest total, not the most visited one.",
    "least_visited": "it takes the least visited child.",
    "ignores_visits": "it takes the first or the last move, whatever the visits are.",
}


def _move_number(move: object, state: State) -> int:
    """Where a move stands among the legal ones."""
    move = as_square(move) or move
    if move in state.moves:
        return state.moves.index(move)
    suspects = {
        NODE_FOR_MOVE: isinstance(move, Node),
        STATE_FOR_MOVE: isinstance(move, Scripted | TTTState),
        SCORE_FOR_MOVE: isinstance(move, int | float) and move >= len(state.moves),
    }
    raise wrong_type("It", f"one of the moves {state.moves}", move, *first_cause(suspects))


def probe_best_move(best_move: Callable[[Node], object]) -> list[list[int]]:
    def ask(root: Node) -> int:
        try:
            return _move_number(best_move(root), root.state)
        except KeyError as error:
            if error.args not in [
                (move,) for move in root.state.moves if move not in root.children
            ]:
                raise
            summary = "It raised a KeyError for a root that is not fully expanded."
            raise Unusable(summary, UNEXPANDED_MOVE) from None

    return [[ask(build(case["game"], case["tree"])[""])] for case in cases_of("best_move")]


def judge_best_move(found: list[list[int]]) -> Verdict:
    if not (wrong := first_wrong("best_move", found)):
        return Verdict(1, f"The most visited move in all {len(found)} trees.")
    case, number = wrong
    moves = Scripted(case["game"]).moves
    top = {line: numbers for line, numbers in case["tree"].items() if len(line) < 2}
    return Verdict(
        0,
        f"In this tree it returns {moves[number]!r}, not {moves[case['right'][0]]!r}.",
        causes=known_cause("best_move", found, MOVE_CAUSES),
        table=table(case["game"], {"given": top}),
    )


def _start(case: Case) -> State:
    return TTTState(case["board"]) if "board" in case else Scripted(case["game"])


def probe_agent(make: Callable[..., Any]) -> dict[str, Any]:
    def ask(case: Case, seed: int) -> int:
        return _move_number(agent_for(make, case, seed).getMove(_start(case)), _start(case))

    def choose(case: Case) -> int | None:
        """Its move when `search` gives this tree, or None if it does not call `search`."""
        agent = agent_for(make, case | {"simulations": 5, "c": 1}, 0)
        unused = [root := build(case["game"], case["tree"])[""]]

        def search(state: State) -> Node:
            unused.clear()
            return root

        agent.search = search
        move = agent.getMove(root.state)
        return None if unused else _move_number(move, root.state)

    return {
        "played": [[ask(case, seed) for seed in SEEDS] for case in cases_of("agent")],
        "chosen": [[choose(case)] for case in cases_of("best_move")],
    }


def judge_agent(found: dict[str, Any]) -> Verdict:
    searches = [None] not in found["chosen"]
    if searches and not (verdict := judge_best_move(found["chosen"])).share:
        return replace(verdict, details=("The check made `search` return this tree.",))
    if wrong := first_wrong("agent", found["played"]):
        return _wrong_move(*wrong)
    if not searches:
        return Verdict(0.5, "Its moves are right, but `getMove` does not call `self.search`.")
    return Verdict(1, "It plays the most visited move, in tic-tac-toe and in Nim.")


def _wrong_move(case: Case, number: int) -> Verdict:
    moves = _start(case).moves
    right = moves[case["right"][0]]
    story = (
        f"{case['about']} With simulations = {case['simulations']} and c = {case['c']}, the most "
        f"visited move is always {right}, whatever the random choices."
    )
    return Verdict(
        0,
        f"As {case['game']['turn']} it played {moves[number]}, not {right}.",
        (story,),
        pictures=(Picture(case["board"], "It was given this"),) if "board" in case else (),
    )


CHECKS = [
    Check("mcts_best_move", probe_best_move, judge_best_move),
    Check("mcts_agent", probe_agent, judge_agent),
]
