"""The checks of the evaluation function."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from autograder.checks.connect_four.common import known_bug, picture, stored
from autograder.checks.kit.verdicts import number
from autograder.checks.registry import Check
from autograder.checks.report import Verdict
from ttt.connect4 import C4State

BUGS = {
    "blocked_lines": "it also counts the lines on which the opponent has a mark.",
    "only_blocked_lines": "it counts the lines on which the opponent has a mark. Open lines "
    "have none.",
    "no_weights": "it adds up marks or lines, and not their `WEIGHTS`.",
    "weights_shifted": "it takes the weight from the wrong place in `WEIGHTS`.",
    "players_swapped": "the two players have changed places.",
    "subtracts_theirs": "it subtracts the opponent's score. That is the job of `evaluate`.",
    "one_line_only": "it scores one line, not the sum of them all.",
    "movers_side": "its value is from the side of the player to move. It must be from X's side.",
    "only_x": "it gives X's score, and does not subtract O's.",
    "scores_added": "it adds the two scores. O's counts against X.",
    "same_score_twice": "it scores the same player twice.",
}


@cache
def positions() -> list[C4State]:
    return [C4State(columns) for columns in stored("evaluated")]


def sides() -> list[tuple[C4State, str, str]]:
    """Each position, from each player's side."""
    return [(state, mine, theirs) for state in positions() for mine, theirs in ("XO", "OX")]


def probe_score_lines(score_lines: Callable[[int, int], Any]) -> list[float]:
    pairs = [(state.discs(mine), state.discs(theirs)) for state, mine, theirs in sides()]
    return [number(score_lines(*pair), "`score_lines`") for pair in pairs]


def probe_evaluate(evaluate: Callable[[C4State], Any]) -> list[float]:
    return [number(evaluate(state), "`evaluate`") for state in positions()]


def judge(piece: str, values: list[float]) -> Verdict:
    known = stored(piece)
    asked = [(state, "Here") for state in positions()]
    if piece == "score_lines":
        asked = [(state, f"With {mine}'s squares as `mine`,") for state, mine, _ in sides()]
    for (state, how), right, value in zip(asked, known["right"], values, strict=True):
        if value != right:
            summary = f"{how} it returned {value:g}. The right value is {right}."
            causes = known_bug(known["wrong"], BUGS, lambda bug: bug == values)
            return Verdict(0, summary, (f"This is `{state!r}`.",), causes, (picture(state),))
    return Verdict(1, f"Right in all {len(positions())} positions.")


CHECKS = [
    Check("c4_score_lines", probe_score_lines, partial(judge, "score_lines")),
    Check("c4_evaluate", probe_evaluate, partial(judge, "evaluate")),
]
