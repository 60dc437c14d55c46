"""Scripted games for a MENACE, with every box compared before and after.

A game is scripted by leaving each box with beads for one move only, so no random number matters.
A lost game ends in a fork, where the machine may draw any move that it likes.
"""

import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from autograder.checks.failures import Evidence, Unusable
from autograder.checks.kit.asking import make_agent, squares, states_of
from autograder.checks.menace.common import differ, misshapen
from autograder.checks.menace.hooks import resetting_hook
from autograder.checks.menace.play import ask, fill, probe_sides, usable_boxes
from ttt._support.common_mistakes import Cause
from ttt._support.guard import Failure
from ttt.agent import Agent
from ttt.menace.boxes import BadShape, Counts, boxes_of, counts, result
from ttt.state import TTTState, as_square, other
from ttt.symmetry import INDEX, SQUARES

GAMES = {"X": "0148632", "O": "14708623", None: "402635178"}  # the squares played, by winner
RULES: dict[str, dict[str, Any]] = {
    "usual": {},
    "rewards": {"rewards": {"win": 5, "draw": 2, "loss": -2}},
    "no_guard": {"keep_last": False},
}

REAL_MOVE = Cause(
    "real_move_remembered",
    "it remembers the square on the real board, but the box knows the bead by the square on its "
    "own board.",
)


@dataclass(frozen=True)
class ScriptedGame:
    """A game in which each scripted move has `beads`, and should be left with `wanted`."""

    topic: str
    outcome: str
    beads: int
    wanted: int
    rules: str = "usual"


RESIGNS, TWO_MACHINES = "giving up", "two machines at once"
SCRIPTED_GAMES = [
    ScriptedGame("a draw", "draw", 4, 5),
    ScriptedGame("a win", "win", 4, 7),
    ScriptedGame("a loss", "loss", 4, 3),
    ScriptedGame("a win", "win", 1, 4),
    ScriptedGame("a draw", "draw", 1, 2),
    ScriptedGame("the last bead", "loss", 1, 1),
    ScriptedGame(TWO_MACHINES, "win", 4, 7),
    ScriptedGame("other rewards", "win", 4, 9, "rewards"),
    ScriptedGame("other rewards", "loss", 4, 2, "rewards"),
    ScriptedGame("other rewards", "draw", 4, 6, "rewards"),
    ScriptedGame("other rewards", "loss", 2, 1, "rewards"),
    ScriptedGame("no last-bead rule", "loss", 1, 0, "no_guard"),
    ScriptedGame(RESIGNS, "loss", 4, 3, "no_guard"),
]


def probe_learning(make: Callable[..., Agent]) -> dict[str, Evidence]:
    try:
        return probe_sides(_probe_side, make)
    except BadShape as error:
        raise misshapen(error) from None
    except KeyError as error:
        functions = [frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)]
        if not (error.args and as_square(error.args[0]) and "end_game" in functions):
            raise
        summary = "After a game it looked for a move that is not in the box."
        raise Unusable(summary, REAL_MOVE, details=[str(Failure.of(error))]) from None


def _probe_side(make: Callable[..., Agent], mark: str) -> dict[str, Any]:
    machine, rules = make_agent(make, mark, rng=1), "usual"
    start = usable_boxes(machine)
    games: list[dict[str, Any]] = []
    for script in SCRIPTED_GAMES:
        # One that changes other boxes is replaced, so that it is not blamed for that again.
        if script.rules != rules or any(game["others"] for game in games):
            machine, rules = make_agent(make, mark, rng=1, **RULES[script.rules]), script.rules
        second = make_agent(make, mark, rng=2) if script.topic == TWO_MACHINES else None
        games.append(_play(machine, script, start, second))
    return {"games": games, "reset_by": resetting_hook(machine)}


def _script(mark: str, outcome: str) -> list[TTTState]:
    """The canonical position after each move of a game with this outcome."""
    game = states_of(squares(GAMES[{"win": mark, "draw": None, "loss": other(mark)}[outcome]]))
    return [state.canonical()[0] for state in game[1:]]


def _towards(state: TTTState, target: TTTState) -> TTTState:
    """A child of the state that is like the target, and is turned another way if it can be."""
    children = [state.play(move) for move in state.moves if result(state, move) is target]
    return max(children, key=lambda child: child.board)


def _play(
    machine: Agent, script: ScriptedGame, start: Mapping[str, Counts], second: Agent | None
) -> dict[str, Any]:
    boxes, targets = boxes_of(machine), _script(machine.mark, script.outcome)
    before = {key: dict(box) for key, box in boxes.items()}
    state, steps, off_script = TTTState(), [], False
    machine.start_game()
    for number, target in enumerate(targets):
        if state.turn != machine.mark:
            state = _towards(state, target)
            continue
        key = state.canonical()[0]
        moves = [move for move in key.moves if start[key.board][INDEX[move]]]
        forked = script.outcome == "loss" and number == len(targets) - 2
        scripted = [move for move in moves if result(key, move) is target][:1] or moves[:1]
        beads = dict.fromkeys(moves, 1) if forked else dict.fromkeys(scripted, script.beads)
        beads = {} if script.topic == RESIGNS and number > 1 else beads
        boxes[key].update(beads)  # in case the machine dropped a move that had no beads left
        fill(boxes[key], beads)
        before[key] = dict(boxes[key])
        if not beads:
            with suppress(Exception):  # menace_play has marked that it should have resigned
                ask(machine, state)
            break
        answer = ask(machine, state)
        move = SQUARES[answer] if isinstance(answer, int) else None
        drawn = [bead for bead in beads if result(key, bead) is result(state, move)]
        off_script |= not drawn
        steps.append((key, list(beads) if off_script else drawn, answer))
        off_script |= boxes[key] != before[key]
        if second and number < 2 and boxes_of(second).get(key) is not boxes[key]:
            second.start_game()
            ask(second, state)
            second.end_game("loss")
        if forked:
            break  # whatever it has played, the opponent completes a line
        on_script = move and result(state, move) is target
        state = state.play(move) if move and on_script else _towards(state, target)
    machine.end_game(script.outcome)
    boxes, opened = boxes_of(machine), {key for key, _, _ in steps}
    changed = [key for key in boxes if key not in opened and boxes[key] != before.get(key)]
    others = [_compared(key, before, boxes) for key in changed]
    return {
        "off_script": off_script,
        "steps": [
            _compared(key, before, boxes) | {"drawn": [INDEX[m] for m in drawn], "played": answer}
            for key, drawn, answer in steps
        ],
        "others": [box for box in others if differ(box["before"], box["after"])][:5],
    }


def _compared(key: object, before: Mapping[Any, Any], after: Mapping[Any, Any]) -> dict[str, Any]:
    if not isinstance(key, TTTState):
        raise BadShape(f"A box is filed under a TTTState, not a {type(key).__name__}.", after)
    return {
        "board": key.board,
        "before": counts(before.get(key, {})),
        "after": counts(after.get(key, {})),
    }
