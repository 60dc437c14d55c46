"""The checks of the two pieces that need no tree: a playout, and UCB1."""

import math
import random
import reprlib
from collections.abc import Callable
from typing import Any

from autograder.checks.failures import Unusable
from autograder.checks.kit.fairness import is_plausible
from autograder.checks.kit.fitting import fitted
from autograder.checks.kit.verdicts import IGNORES_RNG, first_cause, number
from autograder.checks.mcts.judging import cases_of
from autograder.checks.mcts.trees import Game, Scripted
from autograder.checks.registry import Check
from autograder.checks.report import Verdict
from ttt._support.common_mistakes import NO_RETURN, Cause
from ttt.state import IllegalMove, other

WINNERS = ("X", "O", None)
PLAYOUTS = 900
# Games with no choice to make: the number of moves left, and the winner.
FORCED = [(length, winner) for length in (0, 1, 2, 3, 42) for winner in WINNERS]
# Each game, with the odds of X, O and a draw in uniformly random play.
BRANCHING: list[tuple[Game, tuple[int, int, int]]] = [
    ({"turn": "X", "endings": {"A": "X", "B": "O", "C": None}}, (1, 1, 1)),
    ({"turn": "O", "endings": {"AA": "X", "AB": "O", "B": None}}, (1, 1, 2)),
    ({"turn": "X", "endings": {"AAB": None, "AAC": "O", "AB": "X", "B": "X"}}, (6, 1, 1)),
]

NOT_A_WINNER = Cause("not_a_winner", "it returns a reward or a state. Only the winner is wanted.")
PAST_THE_END = Cause(
    "past_the_end", "it tries to move in a finished game. A draw ends a game too, with no winner."
)
STOPS_EARLY = Cause("stops_early", "it returns before the game is over. Look at its loop.")
NO_WINNER = Cause(NO_RETURN.id, "it never returns the winner of the state where the game ends.")
TURN_FOR_WINNER = Cause("turn_for_winner", "it reads the winner from whose turn it is.")
NOT_UNIFORM = Cause("not_uniform", "some legal moves are never played.")
UNVISITED = Cause("unvisited_arm", "`visits == 0` needs a case of its own, before any arithmetic.")
FORMULA_CAUSES = {
    "ignores_c": "it does not multiply the bonus by the `c` that it is given.",
    "wrong_logarithm": "the logarithm is not the natural one, or is missing.",
    "swapped_counts": "`visits` and `parent_visits` are swapped.",
    "wrong_brackets": "the square root or the logarithm covers the wrong part of the formula.",
    "extra_two": "there is a 2 under the square root. In this lesson, that factor is part of `c`.",
    "divides_mean": "it divides `mean` by `visits`, but `mean` is a mean already.",
    "bonus_subtracted": "the bonus is subtracted. It should raise the score.",
    "no_mean": "it returns the bonus alone, without the mean.",
    "adds_one": "it adds 1 to a count. Use the counts as they are given.",
}


def probe_playout(playout: Callable[[Scripted, random.Random], object]) -> dict[str, Any]:
    def winners(game: Game, times: int, seed: int = 0) -> list[object]:
        rng = random.Random(seed)
        found = [playout(Scripted(game), rng) for _ in range(times)]
        if odd := [winner for winner in found if winner not in WINNERS]:
            summary = f'It should return "X", "O" or None, not {reprlib.repr(odd[0])}.'
            raise Unusable(summary, *first_cause({NOT_A_WINNER: not isinstance(odd[0], str)}))
        return found

    def forced(length: int, winner: str | None) -> object:
        try:
            return winners({"turn": "X", "endings": {"A" * length: winner}}, 1)[0]
        except (IndexError, ValueError) as error:
            if length or isinstance(error, IllegalMove):
                raise
            summary = f"It raised {type(error).__name__} when given a game that was already over."
            raise Unusable(summary, PAST_THE_END) from None

    return {
        "forced": [forced(*case) for case in FORCED],
        "totals": [list(map(winners(game, PLAYOUTS).count, WINNERS)) for game, _ in BRANCHING],
        "runs": [winners(BRANCHING[0][0], 60, seed) for seed in (1, 1, 2)],
    }


def judge_playout(found: dict[str, Any]) -> Verdict:
    given = dict(zip(FORCED, found["forced"], strict=True))
    if wrong := [case for case in FORCED if given[case] != case[1]]:
        length, winner = wrong[0]
        unfinished = all(given[case] is None for case in wrong)
        turns = [given[n, w] == "XO"[n % 2] for n, w in FORCED]
        movers = [given[n, w] == other("XO"[n % 2]) for n, w in FORCED]
        suspects = {
            NO_WINNER: unfinished and (1, "X") in wrong,
            STOPS_EARLY: unfinished and (42, "X") in wrong,
            TURN_FOR_WINNER: all(turns) or all(movers),
        }
        story = (
            f"In a game with only one way to go on, and {length} of its moves left, the winner "
            f"is {winner!r}. It returned {given[wrong[0]]!r}."
        )
        return Verdict(0, "It returns the wrong winner.", (story,), first_cause(suspects))
    for (game, odds), totals in zip(BRANCHING, found["totals"], strict=True):
        if not is_plausible(odds, totals):
            endings = (f"{' then '.join(line)}: {w}" for line, w in game["endings"].items())
            rows = [
                (str(winner), f"{share / sum(odds):.0%}", f"{total / PLAYOUTS:.0%}")
                for winner, share, total in zip(WINNERS, odds, totals, strict=True)
            ]
            return Verdict(
                0,
                "Its moves are not equally likely.",
                (f"These are {PLAYOUTS} playouts of a game that ends so. {'; '.join(endings)}.",),
                first_cause({NOT_UNIFORM: 0 in totals}),
                table=(("winner", "fair share", "yours"), *rows),
            )
    first, again, another = found["runs"]
    if first != again or first == another:
        return Verdict(0.5, "Its playouts do not follow from the seed.", causes=(IGNORES_RNG,))
    return Verdict(1, "It plays random moves to the end, and returns the winner.")


def probe_ucb1(ucb1: Callable[[float, int, int, float], object]) -> dict[str, Any]:
    def unvisited(parent_visits: int, c: float) -> str:
        try:
            found = ucb1(0.0, 0, parent_visits, c)
        except (ZeroDivisionError, ValueError) as error:
            return f"raised {type(error).__name__}"
        return "" if found == math.inf else f"returned {reprlib.repr(found)}"

    calls = [tuple(case["arguments"]) for case in cases_of("ucb1")]
    return {
        "scores": [repr(number(ucb1(*call), f"ucb1{call}")) for call in calls],
        "unvisited": [[n, c, unvisited(n, c)] for n, c in ((5, 1.5), (0, 1.5), (1, 0))],
    }


def judge_ucb1(found: dict[str, Any]) -> Verdict:
    tried = list(zip(cases_of("ucb1"), map(float, found["scores"]), strict=True))

    def close(score: float, expected: float) -> bool:
        return math.isclose(score, expected, abs_tol=1e-5)

    if wrong := [(case, score) for case, score in tried if not close(score, case["right"])]:
        forms = tried[0][0]["wrong"]
        ids = [x.split("/")[0] for x in forms if all(close(s, c["wrong"][x]) for c, s in tried)]
        causes = [Cause(id, FORMULA_CAUSES[id]) for id in ids]
        if all(abs(score - case["right"]) <= 0.005 for case, score in tried):
            causes = [Cause("rounded", "it rounds the score, or a constant in it.")]
        scores, rights = [score for _, score in tried], [case["right"] for case, _ in tried]
        rows = [
            (*(f"{x:g}" for x in case["arguments"]), f"{score:.5f}", f"{case['right']:.5f}")
            for case, score in wrong[:3]
        ]
        return Verdict(
            0,
            f"Wrong in {len(wrong)} of {len(tried)} cases.",
            causes=tuple(causes[:1]) or fitted(scores, rights, "score"),
            table=(("mean", "visits", "parent_visits", "c", "yours", "right"), *rows),
        )
    for parent_visits, c, fault in found["unvisited"]:
        if fault:
            story = f"ucb1(0.0, 0, {parent_visits}, {c}) {fault}. It should return math.inf."
            return Verdict(0.5, "Right, except for an arm with no visits.", (story,), (UNVISITED,))
    return Verdict(1, "Right in every case.")


CHECKS = [
    Check("mcts_playout", probe_playout, judge_playout),
    Check("mcts_ucb1", probe_ucb1, judge_ucb1),
]
