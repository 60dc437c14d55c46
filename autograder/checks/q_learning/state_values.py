"""The table of state values: reading it, and updating it along scripted games."""

from itertools import pairwise
from typing import Any

from autograder.checks.failures import Unusable
from autograder.checks.kit.asking import states_of
from autograder.checks.q_learning.comparing import (
    CHANGES_TABLE,
    OTHER_ENTRY,
    Question,
    compare,
    number,
)
from autograder.checks.q_learning.scripts import GAMES, arbitrary
from autograder.checks.registry import Check
from autograder.checks.report import Verdict
from ttt.draw import Picture
from ttt.state import TTTState

UNKNOWN = 0.5
ALPHAS = (0.25, 0.6)
ADDS_ENTRIES = (
    "It also adds entries to the table, which it should only read. That costs no points, since "
    "their values are right, but the table no longer shows which states were updated."
)


def asked_states() -> list[TTTState]:
    states = dict.fromkeys(state for game in GAMES for state in states_of(game))
    return sorted(states, key=lambda state: len(state.moves))


def made_up_values() -> dict[TTTState, float]:
    """Values for half of the games' unfinished states. One of them is 0."""
    known = [state for state in asked_states() if state.moves][::2]
    return {state: (1 + arbitrary(99, state.board)) / 100 for state in known} | {known[0]: 0.0}


def transitions() -> list[tuple[TTTState, TTTState, float]]:
    """Each game twice over, from each of X's moves to the next, or to the end."""
    found = []
    for alpha in ALPHAS:
        for game in GAMES:
            states = states_of(game)
            found += [(*pair, alpha) for pair in pairwise([*states[1:-1:2], states[-1]])]
    return found


def _changed(now: dict[TTTState, float], before: dict[TTTState, float]) -> set[object]:
    """The keys whose meaning has changed. Storing a value that was implied is harmless."""
    return {
        key
        for key in {*now, *before}
        if not getattr(key, "is_over", False) and now.get(key, UNKNOWN) != before.get(key, UNKNOWN)
    }


def _stored(state: TTTState, value: float | None) -> Picture:
    if state.is_over:
        return Picture(state.board, f"{state.winner} has won" if state.winner else "a draw")
    return Picture(state.board, "not in the table" if value is None else f"V holds {value:.4g}")


def probe_estimate(win_estimate: Any) -> dict[str, Any]:
    V = made_up_values()
    found = [number(win_estimate(V, state), "Its result") for state in asked_states()]
    if _changed(V, made_up_values()):
        raise Unusable("It changed a value in the table.", CHANGES_TABLE)
    return {"values": found, "adds_entries": len(V) > len(made_up_values())}


def judge_estimate(data: dict[str, Any]) -> Verdict:
    def ask(at: int) -> Question:
        state = asked_states()[at]
        return "The value of this state", (_stored(state, made_up_values().get(state)),)

    praise = "Right for wins, losses and draws, and for states in and out of the table."
    remarks = (ADDS_ENTRIES,) if data["adds_entries"] else ()
    return compare("win_estimate", "values", data["values"], ask) or Verdict(1, praise, remarks)


def probe_update(update: Any) -> dict[str, Any]:
    V, olds, news = made_up_values(), [], []
    for state, next_state, alpha in transitions():
        before = dict(V)
        update(V, state, next_state, alpha)
        if _changed(V, before) - {state}:
            pictures = Picture(state.board, "state"), Picture(next_state.board, "next_state")
            raise Unusable("Only `state` may get a new value.", OTHER_ENTRY, pictures=pictures)
        olds.append([number(before[s], "V") if s in before else None for s in (state, next_state)])
        news.append(number(V.get(state, UNKNOWN), "The value that it stores"))
    return {"before": olds, "after": news}


def judge_update(data: dict[str, Any]) -> Verdict:
    def ask(at: int) -> Question:
        state, next_state, alpha = transitions()[at]
        pictures = tuple(map(_stored, (state, next_state), data["before"][at]))
        return f"After an update with alpha = {alpha}, the first state's value", pictures

    if wrong := compare("state_update", "updates", data["after"], ask):
        return wrong
    return Verdict(1, f"All {len(transitions())} updates along the scripted games are right.")


CHECKS = [
    Check("q_win_estimate", probe_estimate, judge_estimate),
    Check("q_state_update", probe_update, judge_update),
]
