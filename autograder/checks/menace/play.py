"""The check of MENACE's moves: every bead of every box, on every turn and flip of the board."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from autograder.checks.failures import Evidence, Unusable, attempt, unusable
from autograder.checks.kit.asking import make_agent
from autograder.checks.kit.verdicts import (
    PAIR_ERRORS,
    PAIR_FOR_STATE,
    SWAPPED,
    combined,
    explaining,
    first_cause,
)
from autograder.checks.menace.boxes import wrong_keys
from autograder.checks.menace.common import box_picture, encoded, read
from autograder.checks.menace.draws import BEADS_TAKEN, DRAWS, not_moves, unfair, unseeded
from autograder.checks.menace.hooks import blame_reset, resetting_hook
from autograder.checks.menace.resigning import RESIGNS_EARLY, on_empty_box, wrong_on_empty_box
from autograder.checks.registry import Check
from autograder.checks.report import Verdict
from ttt._support.common_mistakes import Cause
from ttt._support.guard import Failure
from ttt._support.text import plural
from ttt.agent import Agent, Resign
from ttt.draw import Picture
from ttt.menace.boxes import Box, Counts, boxes_of, orientations, result
from ttt.state import TTTState
from ttt.symmetry import INDEX, SQUARES, Move

FORCED = 9  # beads for the only move: enough to outlast a machine that keeps those it draws
SAMPLED = {"X": TTTState("__O __X ___"), "O": TTTState("___ X__ ___")}  # neither is canonical

RAW_LOOKUP = Cause(
    "raw_lookup",
    "it looks for a box under the position as it stands, but boxes are filed under canonical "
    "positions.",
)
NOT_TURNED_BACK = Cause(
    "not_turned_back", "it plays the bead's square as it is, though the box shows a turned board."
)
TURNED_WRONG_WAY = Cause(
    "turned_wrong_way",
    "it turns the move the same way as it turned the board. To get back, that turn must be undone.",
)


def usable_boxes(machine: Agent) -> dict[str, Counts]:
    """A new machine's boxes as plain data, unless they cannot be filled for a test."""
    mark, boxes = machine.mark, read(boxes_of, machine)
    if all(_beads(key, boxes.get(key.board, [])) for key in orientations(mark)):
        return boxes
    fault = wrong_keys(mark, boxes) or Verdict(0, f"As {mark}, a box has no legal move in it.")
    advice = "This check needs the boxes."
    raise Unusable(fault.summary, *fault.causes, details=[advice], pictures=fault.pictures)


def _beads(key: TTTState, counts: Counts) -> list[Move]:
    """The legal moves for which a new box has beads."""
    return [move for move in key.moves if counts[INDEX[move]]] if counts else []


def fill(box: Box, beads: Mapping[Move, int]) -> None:
    """Leave just these beads in a box, which keeps its other moves at zero."""
    for move in box:
        box[move] = beads.get(move, 0)


def ask(machine: Agent, state: TTTState) -> int | str:
    """The machine's move as a square's number, or a word for what it did instead."""
    try:
        return encoded(machine.getMove(state))
    except Resign:
        return "resign"


@explaining({PAIR_ERRORS: PAIR_FOR_STATE})
def probe_sides(probe: Callable[..., object], make: Callable[..., Agent]) -> dict[str, Evidence]:
    """The evidence for each side, unless a box is looked up under a position as it stands."""
    try:
        return {mark: attempt(probe, make, mark) for mark in "XO"}
    except KeyError as error:
        state = error.args[0] if error.args else None
        if not isinstance(state, TTTState) or (key := state.canonical()[0]) is state:
            raise
        pictures = Picture(state.board, "looked up"), Picture(key.board, "its box")
        summary, details = "It could not find its box.", [str(Failure.of(error))]
        raise Unusable(summary, RAW_LOOKUP, details=details, pictures=pictures) from None


def probe_play(make: Callable[..., Agent]) -> dict[str, Evidence]:
    return probe_sides(_probe_side, make)


def _probe_side(make: Callable[..., Agent], mark: str) -> dict[str, Any]:
    machine = make_agent(make, mark, rng=1)
    start, boxes, state = usable_boxes(machine), boxes_of(machine), SAMPLED[mark]
    sampled = state.canonical()[0]
    same_seed, other_seed = (
        make_agent(make, mark, rng=1, keep_last=False),
        make_agent(make, mark, rng=2),
    )
    for copy in (same_seed, other_seed):  # they need not have picked the same moves as the first
        boxes_of(copy)[sampled] = boxes[sampled].copy()
    runs = [
        _draws(one, state, 60, start[sampled.board]) for one in (machine, same_seed, other_seed)
    ]
    drawn = Counter(_draws(machine, state, DRAWS, start[sampled.board]))
    fill(boxes_of(same_seed)[sampled], {})
    empty = on_empty_box(same_seed, state)
    answers, changed = [], False
    for key, states in orientations(mark).items():
        machine.start_game()
        for bead in _beads(key, start[key.board]):
            fill(boxes[key], {bead: FORCED})
            answers += [ask(machine, state) for state in states]
            changed |= boxes[key].get(bead) != FORCED
    return {
        "boxes": start,
        "answers": answers,
        "changed": changed,
        "grew": len(boxes) > len(start),
        "runs": runs,
        "drawn": list(drawn.items()),
        "empty": empty,
        "reset_by": resetting_hook(machine),
    }


def _sample(key: TTTState, counts: Counts) -> Box:
    """The beads to draw from: 3, 0 and 1, for three of the box's moves that differ."""
    distinct = {result(key, move): move for move in _beads(key, counts)}
    return dict(zip(distinct.values(), (3, 0, 1), strict=False))


def _draws(machine: Agent, state: TTTState, times: int, counts: Counts) -> list[int | str]:
    key = state.canonical()[0]
    beads, box, answers = _sample(key, counts), boxes_of(machine)[key], []
    filled = dict.fromkeys(box, 0) | beads
    for _ in range(times):
        if box != filled:  # at first, and again if the machine keeps what it draws
            fill(box, beads)
        machine.start_game()
        answers.append(ask(machine, state))
    return answers


def judge_play(found: dict[str, Any]) -> Verdict:
    parts: list[Verdict | None] = []
    for mark, evidence in found.items():
        side = evidence.get("data", {})
        if verdict := unusable(evidence) or not_moves({*side["answers"], *dict(side["drawn"])}):
            parts += [verdict] * 8
            continue
        turned, drawn = _wrong_squares(mark, side), _wrong_shares(mark, side)
        if turned and turned.causes:  # its draws cannot be told from the wrong squares
            drawn = turned
        aspects = [turned, turned, turned, turned, drawn, drawn]
        parts += reversed(aspects) if drawn and drawn.causes else aspects
        parts.append(drawn if drawn and not turned else unseeded(side["runs"]))
        parts.append(wrong_on_empty_box(side["empty"]))
    success = "It plays the bead that it draws, fairly, in all 4,520 positions."
    return blame_reset(combined(parts, success), found)


def _questions(mark: str, boxes: Mapping[str, Counts]) -> Iterator[tuple[TTTState, TTTState, Move]]:
    """Each position that was asked about, with its box's position and the bead in that box."""
    for key, states in orientations(mark).items():
        for bead in _beads(key, boxes[key.board]):
            for state in states:
                yield state, key, bead


def _wrong_squares(mark: str, side: Mapping[str, Any]) -> Verdict | None:
    if side["changed"]:
        return Verdict(0, "Its box is different after getMove.", causes=(BEADS_TAKEN,))
    played = (None if answer == "resign" else SQUARES[answer] for answer in side["answers"])
    asked = list(zip(_questions(mark, side["boxes"]), played, strict=True))
    wrong = [
        (s, k, bead, move) for (s, k, bead), move in asked if result(s, move) is not result(k, bead)
    ]
    if not wrong:
        return None
    guesses = {
        RAW_LOOKUP: side["grew"],
        RESIGNS_EARLY: "resign" in dict(side["drawn"]) and not any(move for *_, move in wrong),
        NOT_TURNED_BACK: all(move == bead for _, _, bead, move in wrong),
        TURNED_WRONG_WAY: all(move == s.canonical()[1].move(bead) for s, _, bead, move in wrong),
        SWAPPED: all(result(s, m and m[::-1]) is result(k, bead) for (s, k, bead), m in asked),
    }
    state, key, bead, move = wrong[0]
    boards = list(dict.fromkeys(state.board for state, *_ in wrong))
    did = f"played {move}" if move else "resigned"
    details = [f"The box held beads for {bead} alone, and it {did}."]
    if all(state is not key for state, key, *_ in wrong):
        details.append("It is right whenever the board stands the same way as its box.")
    right = tuple(INDEX[m] for m in state.moves if result(state, m) is result(key, bead))
    return Verdict(
        0,
        f"As {mark}, it does not play the bead's move in {plural(len(boards), 'position')}.",
        tuple(details),
        first_cause(guesses),
        (
            box_picture(key.board, [FORCED if m == bead else None for m in SQUARES], "the box"),
            Picture(state.board, "the real board", (INDEX[move],) if move else (), right),
        ),
        missed=tuple(boards[:20]),
    )


def _wrong_shares(mark: str, side: Mapping[str, Any]) -> Verdict | None:
    state = SAMPLED[mark]
    key = state.canonical()[0]
    beads, drawn = _sample(key, side["boxes"][key.board]), Counter[TTTState | None]()
    for answer, times in side["drawn"]:
        drawn[None if answer == "resign" else result(state, SQUARES[answer])] += times
    distinct = {result(key, move): move for move in _beads(key, side["boxes"][key.board])}
    distinct |= {result(key, move): move for move in beads}
    if set(drawn) - set(distinct):
        return Verdict(0, f"As {mark}, it plays moves that are not in its box.")
    box = {move: beads.get(move, 0) for move in distinct.values()}
    return unfair([(box, [drawn[after] for after in distinct])])


CHECKS = [Check("menace_play", probe_play, judge_play, seconds=40)]
