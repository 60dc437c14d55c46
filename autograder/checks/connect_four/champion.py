"""The check of `Champion`: how often it keeps the result of a solved position."""

import reprlib
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from autograder.checks.connect_four.common import as_column, picture
from autograder.checks.failures import Unusable
from autograder.checks.kit.asking import new_agent
from autograder.checks.kit.own_work import HANDS_OVER
from autograder.checks.kit.verdicts import first_cause
from autograder.checks.registry import Check
from autograder.checks.report import Verdict, in_words
from ttt._support.common_mistakes import Cause, cause_of
from ttt._support.guard import Failure, each_within
from ttt.agent import Maker
from ttt.connect4 import C4State, budget
from ttt.connect4.solved import read_solved

# Positions of the 1,000. The lesson's search with no evaluation stays just below the floor.
FLOOR, TOP = 810, 920

LOOKS_UP = Cause("looks_up", "it reads the check's own answers. Work the move out yourself.")
OVER_BUDGET = Cause("over_budget", "it does not catch `OutOfBudget`. `deepen` does that for you.")
NOT_A_MOVE = Cause("not_a_column", "`getMove` must return one of `state.moves`, and nothing else.")


@cache
def solved() -> dict[C4State, list[int]]:
    return read_solved(Path(__file__).with_name("positions.json"))


def ask(make: Maker, state: C4State) -> dict[str, Any]:
    """A new agent's legal move, or else what went wrong; and the positions that it visited."""
    with budget() as spent:
        try:
            found = new_agent(make, state.turn).getMove(state)
        except NotImplementedError:
            raise
        except Exception as error:
            return {"failure": vars(Failure.of(error)), "visits": spent.used}
    if (move := as_column(found)) not in state.moves:
        return {"returned": reprlib.repr(found), "visits": spent.used}
    return {"move": move, "visits": spent.used}


def probe(make: Maker) -> list[dict[str, Any]]:
    states, before = list(solved()), solved.cache_info()
    replies = each_within(partial(ask, make), states)
    if solved.cache_info() != before:
        raise Unusable(HANDS_OVER, LOOKS_UP)
    return replies


def judge(replies: Sequence[dict[str, Any]]) -> Verdict:
    answers, total = dict(zip(solved(), replies, strict=True)), len(replies)
    wrong = [state for state in answers if answers[state].get("move") not in solved()[state]]
    right, visits = total - len(wrong), sum(reply["visits"] for reply in replies) // total
    share = min(1, max(0, (right - FLOOR) / (TOP - FLOOR)))
    summary = (
        f"It keeps the result in {right:,} of {total:,} positions ({right / total:.1%}), and "
        f"visits {visits:,} positions a move. The points run from {FLOOR} right to {TOP}."
    )
    if broken := [state for state in wrong if "move" not in answers[state]]:
        detail, causes = _no_move(answers[broken[0]])
        details = f"It gave no legal move in {len(broken):,}, such as `{broken[0]!r}`.", detail
        return Verdict(share, summary, details, causes, (picture(broken[0]),))
    # The fullest boards are the easiest to work out by hand.
    shown = sorted(wrong, key=lambda state: state.board.count("_"))[: 3 if share < 1 else 0]
    told = tuple(
        f"In `{state!r}` it played {answers[state]['move']}. "
        f"Right is {in_words(solved()[state], 'or')}."
        for state in shown
    )
    pictures = tuple(picture(state, answers[state]["move"], solved()[state]) for state in shown)
    return Verdict(share, summary, told, pictures=pictures)


def _no_move(reply: dict[str, Any]) -> tuple[str, tuple[Cause, ...]]:
    if "returned" in reply:
        return f"It returned {reply['returned']}.", (NOT_A_MOVE,)
    failure = Failure(**reply["failure"])
    causes = first_cause({OVER_BUDGET: failure.error == "OutOfBudget"})
    return str(failure), causes or cause_of(failure)


CHECKS = [Check("c4_champion", probe, judge, seconds=600, open_ended=True)]
