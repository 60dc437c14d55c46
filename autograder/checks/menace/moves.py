"""The check of `distinct_moves`, and the causes behind a wrong choice of moves."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any
from unittest.mock import patch

from autograder.checks.failures import Unusable, unusable
from autograder.checks.kit.asking import as_list
from autograder.checks.kit.fitting import only_where
from autograder.checks.kit.verdicts import SWAPPED, attempt_part, first_cause
from autograder.checks.menace.common import encoded
from autograder.checks.registry import Check
from autograder.checks.report import Verdict
from ttt._support.common_mistakes import INDEX_FOR_PAIR, NO_RETURN, STATE_FOR_MOVE, Cause
from ttt.draw import Picture
from ttt.menace.boxes import move_number, orientations, result
from ttt.state import TTTState
from ttt.symmetry import INDEX, SQUARES

Chosen = Mapping[TTTState, Sequence[int]]  # the squares that are kept in each position

EVERY_SQUARE = Cause("every_square", "it keeps every empty square, even those that are alike.")
WHOLE_PAIR = Cause(
    EVERY_SQUARE.id,
    "it compares the whole pair that `canonical()` returns, so no two moves look alike. Only the "
    "position in that pair matters.",
)
NO_FORMS = Cause(
    EVERY_SQUARE.id,
    "it keeps every empty square, because it never asks for the canonical form of the position "
    "after a move.",
)
NEVER_SEEN = Cause(
    EVERY_SQUARE.id,
    "it finds each move's canonical position, but never recognises one that it has met before. Is "
    "that position added to those seen so far, and kept until the loop ends?",
)
PARENT_FORM = Cause(
    "form_before_move",
    "it takes the canonical form of the state that it is given, which is the same for every move. "
    "It needs the form of the position after the move.",
)
STOPS_EARLY = Cause(
    "stops_early", "it stops at the first move. Look for a `return` or `break` inside the loop."
)
ONE_MOVE = Cause("one_move_only", "it keeps just one move, however many different ones there are.")
NO_MOVES = Cause(
    "no_moves", "it keeps no move at all. Either no move passes its test, or none is added."
)
KEEPS_REPEATS = Cause("keeps_repeats", "it keeps the repeats, and drops the first of each group.")
KEPT_BETWEEN_CALLS = Cause(
    "kept_between_calls",
    "it remembers what it saw in earlier calls. Start each call with an empty collection, not with "
    "a global one or a default argument.",
)
WRONG_FRAME = Cause(
    "wrong_frame", "the moves belong to a turned or flipped board, not to the one shown."
)


def use_of_canonical(work: Callable[[], object]) -> dict[str, Any]:
    """The boards whose canonical form some work asks for, and whether it compares a whole pair."""
    use: dict[str, Any] = {"boards": [], "pair": False}
    canonical = TTTState.canonical

    class Pair(tuple[Any, ...]):
        def __eq__(self, other: object) -> bool:
            use["pair"] = True
            return super().__eq__(other)

        def __hash__(self) -> int:
            use["pair"] = True
            return super().__hash__()

    def watched(state: TTTState) -> Pair:
        use["boards"].append(state.board)
        return Pair(canonical(state))

    with patch.object(TTTState, "canonical", watched), suppress(Exception):
        work()
    return use


@cache
def _keys() -> list[TTTState]:
    return [*orientations("X"), *orientations("O")]


@cache
def _turned() -> list[TTTState]:
    """Some positions that are not canonical. MENACE never asks about them, but the lesson does."""
    groups = [*orientations("X").values(), *orientations("O").values()]
    return [state for group in groups[::10] for state in group if state.canonical()[0] is not state]


def _new_position() -> TTTState:
    """One that is not among the keys, so that no cache can answer for it."""
    corners = TTTState("X________"), TTTState("________X")
    return next(state for state in corners if state.canonical()[0] is not state)


def probe_moves(distinct_moves: Callable[[TTTState], object]) -> dict[str, Any]:
    def squares(moves: list[Any] | None) -> list[int | str]:
        return [encoded(move) for move in moves or ()][:20]

    answers = [(answer, as_list(answer)) for answer in map(distinct_moves, _keys())]
    if odd := [answer for answer, moves in answers if moves is None]:
        causes = first_cause({NO_RETURN: all(answer is None for answer in odd)})
        raise Unusable("It does not always return a list of moves.", *causes)
    new = _new_position()
    found = [squares(moves) for _, moves in answers]
    return {
        "answers": found,
        "again": len(as_list(distinct_moves(_keys()[0])) or ()),
        "use": use_of_canonical(lambda: as_list(distinct_moves(new))),
        "turned": attempt_part(lambda: [squares(as_list(distinct_moves(s))) for s in _turned()]),
    }


def judge_moves(found: dict[str, Any]) -> Verdict:
    answers = found["answers"]
    if words := {move for answer in answers for move in answer if isinstance(move, str)}:
        are_numbers = all(word[0] == "#" for word in words)
        causes = first_cause({STATE_FOR_MOVE: words == {"state"}, INDEX_FOR_PAIR: are_numbers})
        return Verdict(0, "Its lists hold things that are not (row, col) pairs.", causes=causes)
    chosen, use = dict(zip(_keys(), answers, strict=True)), found["use"]
    children = set(use["boards"]) - {_new_position().board}
    keeps_all, keeps_one = _keeps_all(chosen), _keeps_one(chosen)
    suspects = {
        KEPT_BETWEEN_CALLS: found["again"] != len(answers[0]),
        PARENT_FORM: (keeps_one or keeps_all) and use["boards"] and not children,
        STOPS_EARLY: keeps_one and 0 < len(children) < len(_new_position().moves),
        WHOLE_PAIR: keeps_all and use["pair"],
        NO_FORMS: keeps_all and not children,
        NEVER_SEEN: keeps_all,
    }
    if wrong := wrong_moves(chosen, suspects):
        return wrong
    if wrong := unusable(found["turned"]) or _wrong_when_turned(found["turned"]["data"]):
        return replace(wrong, share=0.5, summary="It is right only for canonical positions.")
    return Verdict(1, f"Right in all {len(chosen)} positions.")


def _wrong_when_turned(answers: Sequence[Sequence[int | str]]) -> Verdict | None:
    for state, answer in zip(_turned(), answers, strict=True):
        squares = [square for square in answer if isinstance(square, int)]
        if fault := _move_fault(state, squares):
            causes = first_cause({WRONG_FRAME: _fits_another(state.canonical()[0], squares)})
            return Verdict(0, "", (fault,), causes, (Picture(state.board, "It was given this"),))
    return None


def wrong_moves(chosen: Chosen, suspects: Mapping[Cause, object] | None = None) -> Verdict | None:
    """The verdict on squares that are not one for each distinct move. `suspects` come first."""
    faults = {state: _move_fault(state, squares) for state, squares in chosen.items()}
    wrong = [state for state, fault in faults.items() if fault]
    if not wrong:
        return None
    state = min(wrong, key=move_number)
    dropped = {s: [INDEX[m] for m in s.moves if INDEX[m] not in chosen[s]] for s in chosen}
    usual = {
        EVERY_SQUARE: _keeps_all(chosen),
        NO_MOVES: not any(chosen.values()),
        ONE_MOVE: _keeps_one(chosen),
        KEEPS_REPEATS: not any(_move_fault(s, dropped[s]) for s in chosen),
        SWAPPED: not any(_move_fault(s, [3 * (i % 3) + i // 3 for i in chosen[s]]) for s in chosen),
        WRONG_FRAME: all(_fits_another(s, chosen[s]) for s in wrong),
    }
    causes = first_cause(suspects or {}) or first_cause(usual)
    traits = {
        "where some moves are alike": [_has_alike_moves(s) for s in chosen],
        **{f"as {mark}": [s.turn == mark for s in chosen] for mark in "XO"},
    }
    shared = () if causes else only_where([bool(faults[s]) for s in chosen], traits)
    labels = tuple("yours" if square in chosen[state] else "" for square in range(9))
    return Verdict(
        0,
        f"Its moves are wrong in {len(wrong)} of {len(chosen)} positions.",
        (faults[state], *shared),
        causes,
        (Picture(state.board, f"{state.turn} to move", labels=labels),),
        missed=tuple(state.board for state in wrong[:20]),
    )


def _keeps_all(chosen: Chosen) -> bool:
    return all(sorted(chosen[s]) == [INDEX[move] for move in s.moves] for s in chosen)


def _keeps_one(chosen: Chosen) -> bool:
    return all(len(squares) == 1 for squares in chosen.values())


def _has_alike_moves(state: TTTState) -> bool:
    return len({result(state, move) for move in state.moves}) < len(state.moves)


def _move_fault(state: TTTState, squares: Sequence[int]) -> str:
    kept: dict[TTTState | None, tuple[int, int]] = {}
    for move in (SQUARES[square] for square in squares):
        if (after := result(state, move)) is None:
            return f"{move} is not an empty square here."
        if after in kept:
            return f"{kept[after]} and {move} lead to the same position, turned or flipped."
        kept[after] = move
    missing = [move for move in state.moves if result(state, move) not in kept]
    return f"No move stands for {missing[0]}." if missing else ""


def _fits_another(key: TTTState, squares: Sequence[int]) -> bool:
    turned = orientations(key.turn)[key]
    return any(not _move_fault(state, squares) for state in turned)


def spot_moves(states: Sequence[TTTState], distinct_moves: Callable[[TTTState], Any]) -> bool:
    asked = [*states, TTTState(), _new_position()]
    return not any(_move_fault(s, [INDEX[tuple(m)] for m in distinct_moves(s)]) for s in asked)


CHECKS = [Check("menace_moves", probe_moves, judge_moves, spot_check=spot_moves)]
