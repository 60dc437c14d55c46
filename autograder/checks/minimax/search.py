"""The checks of the values of states, and of the search that finds them."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from autograder.checks.kit import optimal, values
from autograder.checks.kit.asking import new_agent
from autograder.checks.kit.own_tests import PERFECT_PLAY
from autograder.checks.kit.own_work import own_work
from autograder.checks.kit.spot_checks import plays_optimally
from autograder.checks.kit.watching import watch
from autograder.checks.registry import Check
from autograder.checks.report import Verdict
from ttt import oracle
from ttt._support.common_mistakes import Cause
from ttt._support.guard import each_within
from ttt.agent import Maker
from ttt.draw import Picture
from ttt.state import TTTState, all_states

# Each side, with a win to take, a block to make and neither; and the centre both free and taken.
WATCHED = ("XOX OO_ _X_", "XX_ OO_ ___", "XX_ O_O X__", "XO_ __X _O_", "XO_ _X_ ___")
OPENINGS = ("X__ _O_ ___", "X__ ___ ___", "___ _X_ ___", "___ ___ ___")
ASKED_AGAIN = TTTState("XX_ OO_ X__")
OPENING_PLAYS = 300  # an opening's whole tree is too slow to watch, so we see that a search starts

INCOMPLETE = Cause(
    "incomplete_search",
    "it prunes, stops at the first win, or answers from a rule or a cache. This lesson asks for "
    "the plain, complete search at every move.",
)
NO_PLAY = Cause(
    "no_play_calls",
    "it answers from a rule, a table or a cache, or searches boards of its own. The lesson asks "
    "for a complete search through state.play.",
)


def value_check(name: str, wanted: Callable[[TTTState], bool]) -> Check:
    """A check of a function from a state to its value, on the wanted states."""

    @cache
    def states() -> list[TTTState]:
        return [state for state in reversed(all_states()) if wanted(state)]

    @own_work
    def probe(function: Callable[[TTTState], object]) -> dict[str, Any]:
        found, plays = [values.plain(function(state)) for state in states()], None
        if wanted(ASKED_AGAIN):
            with suppress(Exception):
                plays = watch(partial(function, ASKED_AGAIN), most_plays=1000).total
        return {"values": found, "plays": plays}

    def judge(data: dict[str, Any]) -> Verdict:
        is_shallow = data["plays"] in range(1, 2 * len(ASKED_AGAIN.moves) + 1)
        verdict = values.judge(states(), data["values"], is_shallow)
        tree = _edges(ASKED_AGAIN).total()
        if verdict.share < 1 or data["plays"] is None or data["plays"] >= tree:
            return verdict
        return verdict.with_detail(_not_plain(data["plays"], tree))

    def spot_check(failed: list[TTTState], function: Callable[[TTTState], Any]) -> bool:
        sample = [*failed, *states()[::41]]
        return values.fits({state: function(state) for state in sample}, oracle.values())

    return Check(name, probe, judge, spot_check=spot_check)


def _not_plain(plays: int, tree: int) -> str:
    habit = "prunes, or remembers values" if plays else "has a cache, or does not use `state.play`"
    return (
        f"It costs no points here, but it {habit}: asked about a position for a second time, it "
        f"played {plays} of the {tree} moves below it. The lesson asks for the complete search, "
        "and the check `minimax_method` requires it."
    )


@own_work
def probe_method(make: Maker) -> dict[str, Any]:
    """How often it plays from each state, on being asked about each position for a second time."""
    agents = {mark: new_agent(make, mark) for mark in "XO"}

    def plays(state: TTTState) -> dict[str, int]:
        ask = partial(agents[state.turn].getMove, state)
        if is_watched := state in map(TTTState, WATCHED):
            ask()
        seen = watch(ask, most_plays=10**6 if is_watched else OPENING_PLAYS)
        return {state.board: count for state, count in seen.plays.items()}

    boards = WATCHED + OPENINGS
    return {"plays": dict(zip(boards, each_within(plays, map(TTTState, boards)), strict=True))}


def judge_method(data: dict[str, Any]) -> Verdict:
    for board in WATCHED + OPENINGS:
        state, plays = TTTState(board), Counter(data["plays"][board])
        if board in OPENINGS and plays.total() > OPENING_PLAYS:
            continue
        if lacking := (tree := _edges(state)) - plays:
            return Verdict(
                0,
                "It does not search the whole tree.",
                (
                    f"The tree below this position has {tree.total():,} moves in it. "
                    f"Your agent left out {lacking.total():,} of them.",
                ),
                (INCOMPLETE if plays.total() > len(state.moves) else NO_PLAY,),
                (Picture(state.board, f"{state.turn} to move"),),
            )
    return Verdict(1, "It searches the whole tree again at each move.")


@cache
def _edges(start: TTTState) -> Counter[str]:
    """How many edges of the game tree below `start` leave each board."""
    paths, edges = Counter({start: 1}), Counter[str]()
    for state in all_states():
        if count := paths[state]:
            edges[state.board] = count * len(state.moves)
            paths.update({state.play(move): count for move in state.moves})
    return +edges


CHECKS = [
    value_check("utility", lambda state: state.is_over),
    value_check("value", lambda state: len(state.moves) <= 4),
    Check("minimax", optimal.probe, optimal.judge, 90, plays_optimally),
    Check("minimax_method", probe_method, judge_method),
    Check("minimax_test", PERFECT_PLAY.probe, PERFECT_PLAY.judge),
]
