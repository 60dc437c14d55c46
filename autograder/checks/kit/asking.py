"""Asking an agent about positions, and keeping its answers as plain data.

The answer for a position is a short string, with one character for each different reply:
a square's digit, RESIGNED, NONSENSE or RAISED.
"""

import random
import reprlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from itertools import accumulate
from typing import Any

from autograder.checks.kit.own_work import note_move
from ttt._support import common_mistakes
from ttt._support.guard import Failure, each_within
from ttt.agent import Agent, Maker, Resign, mark_of
from ttt.analysis import generator_state
from ttt.state import TTTState, all_states, as_square
from ttt.symmetry import INDEX, SQUARES, Move

Answers = Mapping[TTTState, str]

RESIGNED, NONSENSE, RAISED = "r", "?", "!"
USE_OWN_RNG = "It costs no points, but it does not draw from self.rng, so its seed has no effect."


@cache
def questions() -> tuple[TTTState, ...]:
    """All 4,520 positions with a move to make, those with the smallest game trees first."""
    states = [state for state in all_states() if state.moves]
    return tuple(sorted(states, key=lambda state: (len(state.moves), state.board)))


def digits(moves: Iterable[Move]) -> set[str]:
    return {str(INDEX[move]) for move in moves}


def squares(answer: Iterable[str]) -> list[Move]:
    """The squares in an answer, legal or not."""
    return [SQUARES[int(reply)] for reply in answer if reply.isdigit()]


def states_of(moves: Iterable[Move]) -> list[TTTState]:
    """The empty board, and then the state after each move."""
    return list(accumulate(moves, TTTState.play, initial=TTTState()))


def as_list(found: object) -> list[Any] | None:
    """What a student returned as a list, or None if it is no collection."""
    if isinstance(found, Iterable) and not isinstance(found, str | TTTState):
        return list(found)
    return None


def is_legal(state: TTTState, answer: str) -> bool:
    return all(reply.isdigit() and state.board[int(reply)] == "_" for reply in answer)


def make_agent(make: Callable[..., Agent], mark: str, **settings: object) -> Agent:
    """A new agent, or else an error if it does not play the side that it was asked to."""
    agent = make(mark, **settings)
    if mark_of(agent) != mark:
        raise ValueError(f"Asked for an agent that plays {mark}, it made {agent!r}.")
    return agent


def new_agent(make: Maker, mark: str) -> Agent:
    """A new agent that has been told that a game is starting."""
    agent = make_agent(make, mark)
    agent.start_game()
    return agent


def uses_own_rng(x: Agent) -> bool:
    """True if its opening move uses its own generator."""
    if type(rng := getattr(x, "rng", None)) is not random.Random:
        return rng is not None
    before = rng.getstate()
    with suppress(Exception):
        x.getMove(TTTState())
    return rng.getstate() != before


class Interview:
    """One agent for each side, and all that they have answered."""

    def __init__(self, make: Maker) -> None:
        self.agents = {mark: new_agent(make, mark) for mark in "XO"}
        self.answers = dict.fromkeys(questions(), "")
        self.shapes: set[str] = set()
        # The first answer that is no square, and the first exception.
        self.first: dict[str, Any] = {}

    def ask(self, state: TTTState) -> str:
        """The agent's next reply in this position."""
        reply = self._reply(state)
        if reply not in self.answers[state]:
            self.answers[state] += reply
        return reply

    def ask_all(self) -> bool:
        """Ask about every position. True if the agents used a random generator to answer."""
        before = list(map(generator_state, self.agents.values()))
        each_within(self.ask, questions())
        return before != list(map(generator_state, self.agents.values()))

    def data(self) -> dict[str, Any]:
        return {
            "answers": list(self.answers.values()),
            "shapes": sorted(self.shapes),
            "first": self.first,
        }

    def _reply(self, state: TTTState) -> str:
        try:
            move = self.agents[state.turn].getMove(state)
        except Resign:
            return RESIGNED
        except NotImplementedError:
            raise
        except (Exception, SystemExit) as error:
            if RAISED not in self.first:
                self.first[RAISED] = [state.board, asdict(Failure.of(error))]
            return RAISED
        note_move(move)
        if square := as_square(move):
            return str(INDEX[square])
        self.shapes.add(common_mistakes.shape(move))
        self.first.setdefault(NONSENSE, [state.board, reprlib.repr(move)])
        return NONSENSE


def answers_in(data: dict[str, Any]) -> dict[TTTState, str]:
    """An interview's answers by position. It refuses data that no interview could have made."""
    answers = dict(zip(questions(), data["answers"], strict=True))
    if not all(answers.values()) or not set("".join(answers.values())) <= set("012345678r?!"):
        raise ValueError("The evidence does not hold an answer for every position.")
    return answers
