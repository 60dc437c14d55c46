"""The checks of the depth-limited search and of the move that it leads to."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from math import inf
from typing import Any

from autograder.checks.connect_four.common import as_column, known_bug, picture, stored
from autograder.checks.failures import Unusable
from autograder.checks.kit.verdicts import first_cause, number, wrong_type
from autograder.checks.registry import Check
from autograder.checks.report import Verdict, in_words
from ttt._support.common_mistakes import Cause
from ttt.connect4 import C4State, OutOfBudget, budget

MOST = 5_000  # positions for one call: several times what a search without pruning needs
OWN_FUNCTIONS = "The check gives it a made-up `evaluate` and `order` of its own."
NO_LIMIT = Cause(
    "no_depth_limit", "it does not stop at depth 0, or it gives the children the same depth."
)
NO_MOVE = Cause(
    "no_move_when_lost",
    "no move beats the value that it starts from. A loss can be worth less than `-WIN`.",
)
PAIR_SWAPPED = Cause("pair_swapped", "it returns (value, move). The move comes first.")
HALF_A_PAIR = Cause("half_a_pair", "it returns only a move or a value. Both are wanted.")
MOVE_TOO = Cause("move_too", "it returns a move too. `search` returns only the value.")
TIE_WITH_BOUND = Cause(
    "tie_with_bound",
    "a move replaces the best so far when their values tie. After a cutoff, that value is only a "
    "bound, and the move may be worse.",
)
BUGS = {
    "too_deep": "it looks one move further ahead than `depth` says.",
    "too_shallow": "it looks one move less far ahead than `depth` says.",
    "depth_before_end": "at depth 0 it evaluates a game that is over. Test for the end first.",
    "evaluate_ignored": "it does not use the `evaluate` that it is given, at every level.",
    "movers_side": "its value is from the side of the player to move. It must be from X's side.",
    "leaf_side": "in negamax, `evaluate` and `utility` must be negated when O is to move.",
    "players_swapped": "X takes the lowest value and O the highest. X is MAX.",
    "all_maximise": "both players take the highest value. O is MIN.",
    "first_child": "only the first move is searched. Is `return` or `break` in the wrong place?",
    "start_value": "the best value so far starts at 0 or ±`WIN`. Values go beyond both.",
    "no_pruning": "it prunes nothing. Does it narrow the window, pass it down, and leave the "
    "loop when α ≥ β?",
    "strict_cutoff": "it cuts off only when α > β. Equality is a cutoff too.",
    "order_ignored": "it goes through `state.moves`, not `order(state)`.",
    "plays_all_first": "it plays every move before it searches any, so it pays for pruned ones.",
}


def made_up_value(state: C4State) -> int:
    """From -9 to 9, with no pattern, and with many ties."""
    return zlib.crc32(state.board.encode()) % 19 - 9


def made_up_order(state: C4State) -> list[int]:
    return [move for move in (5, 2, 6, 3, 0, 4, 1) if move in state.moves]


@cache
def positions() -> dict[str, C4State]:
    used = [*stored("search")["cases"], *stored("best_move")["cases"]]
    return {columns: C4State(columns) for columns, *_ in used}


def _called(function: Callable[..., Any], columns: str, depth: int, *window: float) -> Any:
    """What the function returns, and how many positions it visits."""
    state = positions()[columns]
    try:
        with budget(MOST) as spent:
            return function(state, depth, *window, made_up_value, made_up_order), spent.used
    except OutOfBudget:
        summary = f"With depth {depth}, it was still searching after {MOST:,} positions."
        raise Unusable(summary, NO_LIMIT) from None


def window(case: Sequence[Any]) -> tuple[float, float]:
    """A case is the columns played, the depth and, unless it is unlimited, the window."""
    return (case[2], case[3]) if case[2:] else (-inf, inf)


def probe_search(search: Callable[..., Any]) -> dict[str, list[float]]:
    values, visits = [], []
    for case in stored("search")["cases"]:
        found, used = _called(search, *case[:2], *window(case))
        values.append(number(found, "`search`", *first_cause({MOVE_TOO: isinstance(found, tuple)})))
        visits.append(used)
    return {"values": values, "visits": visits}


def _allowed(true: float, alpha: float, beta: float) -> list[float]:
    """The lowest and the highest value that a search may return."""
    return sorted([true, min(max(true, alpha), beta)])


def judge_search(data: dict[str, list[float]]) -> Verdict:
    """Two thirds for the values, and the rest for visiting no more than alpha-beta does."""
    known, values, visits = stored("search"), data["values"], data["visits"]
    cases = known["cases"]
    wide = [value for case, value in zip(cases, values, strict=True) if not case[2:]]
    for case, true, value in zip(cases, known["values"], values, strict=True):
        low, high = _allowed(true, *window(case))
        if not low <= value <= high:
            right = f"{low:g}" if low == high else f"from {low:g} to {high:g}"
            summary = f"{_asked(case)} it returned {value:g}. The right value is {right}."
            causes = known_bug(known["wrong_values"], BUGS, lambda bug: bug == wide)
            return _about(case, Verdict(0, summary, causes=causes))
    for case, most, used in zip(cases, known["visits"], visits, strict=True):
        if used > most:
            summary = (
                f"The values are right, but it prunes too little. {_asked(case)} it called "
                f"`state.play` {used:,} times. Alpha-beta needs {most:,}."
            )
            causes = known_bug(known["wrong_visits"], BUGS, lambda bug: bug == visits)
            return _about(case, Verdict(2 / 3, summary, causes=causes))
    return Verdict(1, f"The right value, with no wasted position, in all {len(cases)} searches.")


def _asked(case: Sequence[Any]) -> str:
    return "With depth {} and the window ({:g}, {:g}),".format(case[1], *window(case))


def _about(case: Sequence[Any], verdict: Verdict, *moves: Any) -> Verdict:
    detail = f'This is `C4State("{case[0]}")`. {OWN_FUNCTIONS}'
    return replace(verdict, details=(detail,), pictures=(picture(positions()[case[0]], *moves),))


def probe_best_move(best_move: Callable[..., Any]) -> list[tuple[float, float]]:
    pairs = []
    for columns, depth in stored("best_move")["cases"]:
        found, _ = _called(best_move, columns, depth)
        if not isinstance(found, tuple | list) or len(found) != 2:
            raise wrong_type("`best_move`", "a pair (move, value)", found, HALF_A_PAIR)
        if found[0] is None:
            raise Unusable(
                f'It chose no move in `C4State("{columns}")`, at depth {depth}.', NO_MOVE
            )
        pairs.append((number(found[0], "As its move, it"), number(found[1], "As its value, it")))
    return pairs


def judge_best_move(pairs: list[list[float]]) -> Verdict:
    """Half for the moves, and the rest if their values are right too."""
    known = stored("best_move")

    def fits(results: Sequence[Any], found: list[list[float]] = pairs) -> bool:
        return all(
            m in ms and v == value for (ms, value), (m, v) in zip(results, found, strict=True)
        )

    if fits(known["right"]):
        return Verdict(1, f"The best move and its value, in all {len(pairs)} searches.")
    causes = known_bug(known["wrong"], BUGS, fits)
    if fits(known["right"], [pair[::-1] for pair in pairs]):
        causes = (PAIR_SWAPPED,)
    rows = list(zip(known["cases"], known["right"], pairs, strict=True))
    # At depth 1 no value is a bound.
    if all(p[1] == r[1] and (p[0] in r[0] or case[1] > 1) for case, r, p in rows):
        causes = (TIE_WITH_BOUND,)
    for case, (moves, _), (move, _) in rows:
        if move not in moves:
            best = in_words(moves, "or")
            summary = f"With depth {case[1]} it chose {move:g}. The best move is {best}."
            return _about(case, Verdict(0, summary, causes=causes), as_column(move), moves)
    case, right, value = next((case, r[1], p[1]) for case, r, p in rows if r[1] != p[1])
    summary = f"The moves are right, but with depth {case[1]} its value is {value:g}, not {right}."
    return _about(case, Verdict(0.5, summary, causes=causes))


CHECKS = [
    Check("c4_search", probe_search, judge_search),
    Check("c4_best_move", probe_best_move, judge_best_move),
]
