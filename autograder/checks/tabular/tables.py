"""The checks of `solve` and of Tabular, which looks its moves up."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from autograder.checks.failures import Unusable
from autograder.checks.kit import optimal, values
from autograder.checks.kit.asking import Interview, answers_in, new_agent, questions
from autograder.checks.kit.own_work import own_work
from autograder.checks.kit.spot_checks import plays_optimally
from autograder.checks.kit.verdicts import first_cause
from autograder.checks.kit.watching import searches
from autograder.checks.registry import Check
from autograder.checks.report import Verdict
from autograder.checks.tabular import parts
from ttt import oracle
from ttt._support.common_mistakes import NO_RETURN, Cause
from ttt.agent import Agent, Maker
from ttt.draw import Picture
from ttt.state import TTTState, all_states

WATCHED = ("XO_ __X _O_", "XO_ _X_ ___", "X__ _O_ ___", "X__ ___ ___", "___ ___ ___")
X_WINS, MIDGAME = TTTState("XO_ ___ ___"), TTTState("XO_ _X_ __O")

BOARD_KEYS = (
    "It costs no points, but the keys are boards. The lesson asks for the states themselves, and "
    "its later cells look them up that way."
)
KEYED_BY_BOARD = "the keys of its table are boards, and the lesson asks for the states themselves."
OWN_MARK = (
    "It costs no points, but `best_moves` is right only on the agent's own turn. The lesson asks "
    "for the best moves of whoever is to move, which is `state.turn` and not always `self.mark`."
)
SHARED = (
    "It costs no points, but all agents share one table. The lesson asks each to build its own in "
    "`__init__`, and your measurements of time and memory below depend on that."
)
SOLVES_AGAIN = Cause("solves_again", "it does not look in the table before it starts on a state.")
DRAWS_AGAIN = Cause(
    "falsy_zero",
    "it finds a stored win, but not a stored draw. Python counts 0 as false, so test whether the "
    "state is in the table, not whether its value is true.",
)
OTHER_RESULT = Cause("returns_other", "it stores one thing and returns another.")
SEARCHES = Cause(
    "searches_while_playing",
    "getMove works values out. It should only look up the states that its moves lead to.",
)
NO_TABLE = Cause(
    "no_table", "after construction there is no dict called __util (two underscores) on the agent."
)
VARIES = Cause("move_varies", "it breaks ties at random, or by what it was asked before.")
_FAULTS = {
    "searched": ("it searches while it plays", SEARCHES, "It searched here"),
    "varies": ("its move is not always the same", VARIES, "It varies here"),
}


@cache
def _states() -> list[TTTState]:
    return list(reversed(all_states()))


def _entries(table: Mapping[object, object]) -> list[float | str]:
    """A table's value for every state. Its keys may be states or their boards."""
    keys = [state if state in table else state.board for state in _states()]
    return [values.plain(table[key]) if key in table else values.MISSING for key in keys]


@own_work
def probe_solve(solve: Callable[[TTTState, dict[object, object]], object]) -> dict[str, Any]:
    table: dict[object, object] = {}
    returned = values.plain(solve(TTTState(), table))
    entries = _entries(table)
    repeats = searches(partial(solve, TTTState(), table), TTTState(), 1)
    only_draws = False
    with suppress(Exception):
        only_draws = repeats and not searches(partial(solve, X_WINS, table), X_WINS, 0)
    found = {"entries": entries, "returned": returned, "board_keys": TTTState() not in table}
    return found | {"repeats": repeats, "only_draws": only_draws}


def judge_solve(data: dict[str, Any]) -> Verdict:
    verdict = values.judge(_states(), data["entries"])
    if verdict.share < 1:
        return verdict
    if data["returned"] != data["entries"][-1]:
        summary = f"The table is right, but for the empty board it returned {data['returned']}."
        causes = first_cause({NO_RETURN: data["returned"] == "None", OTHER_RESULT: True})
        return Verdict(0.5, summary, ("It should return the value that it stores.",), causes)
    if data["repeats"]:
        summary = "The table is right, but it solves states again that are already in it."
        causes = first_cause({DRAWS_AGAIN: data["only_draws"], SOLVES_AGAIN: True})
        return Verdict(0.5, summary, causes=causes)
    if data["board_keys"]:
        departs = f"{verdict.departs} Also, {KEYED_BY_BOARD}" if verdict.departs else KEYED_BY_BOARD
        return replace(verdict.with_detail(BOARD_KEYS), departs=departs)
    return verdict


def spot_check_solve(failed: list[TTTState], solve: Callable[..., object]) -> bool:
    table: dict[object, Any] = {}
    returned = solve(MIDGAME, table)
    found = {s: table[s if s in table else s.board] for s in _below(MIDGAME)}
    is_right = values.fits(found, oracle.values()) and returned == found[MIDGAME]
    return is_right and not searches(partial(solve, MIDGAME, table), MIDGAME, 1)


@cache
def _below(state: TTTState) -> frozenset[TTTState]:
    return frozenset([state]).union(*(_below(state.play(move)) for move in state.moves))


def probe_play(make: Maker) -> dict[str, Any]:
    """Its moves. If some are wrong, also what the parts behind getMove do."""
    data = optimal.probe(make)
    if optimal.wrong_positions(answers_in(data)):
        with suppress(Exception):
            data["parts"] = parts.probe(make)
    return data


def spot_check_play(failed: list[TTTState], make: Maker) -> bool:
    """A change to getMove that only hides a wrong `best_moves` does not count."""
    return plays_optimally(failed, make) and parts.gives_best_moves(make)


def judge_play(data: dict[str, Any]) -> Verdict:
    verdict = optimal.judge(data)
    causes = parts.causes(data["parts"], data) if "parts" in data else ()
    return replace(verdict, causes=causes or verdict.causes)


def probe_method(make: Maker) -> dict[str, Any]:
    return _watch(make, optimal.optimal_digits())  # asked here, where the oracle is allowed


@own_work
def _watch(make: Maker, best: Mapping[TTTState, set[str]]) -> dict[str, Any]:
    agents = {mark: new_agent(make, mark) for mark in "XO"}
    tables = [_table(agent) for agent in agents.values()]
    if None in tables:
        cause = parts.NOT_A_TABLE if parts.holds_a_number(agents["X"]) else NO_TABLE
        raise Unusable("It has no table.", cause)
    searched = searched_position(agents)
    first, second = Interview(make), Interview(make)
    first.ask_all()
    for state in reversed(questions()):
        first.ask(state)
        second.ask(state)
    varies = next((s.board for s in questions() if first.answers[s] != second.answers[s]), None)
    answered = all(answer.isdigit() for answer in first.answers.values())
    found = {"tables": tables, "searched": searched, "varies": varies, "answered": answered}
    found["own_mark"] = parts.answers_only_for_itself(agents, best)
    return found | {"shared": parts.table_of(agents["X"]) is parts.table_of(agents["O"])}


def judge_method(data: dict[str, Any]) -> Verdict:
    """A third each: the table, only looking up, and always the same move."""
    table = min((values.judge(_states(), found) for found in data["tables"]), key=lambda v: v.share)
    if table.share < 1:
        summary = f"Straight after construction, __util is not right. {table.summary}"
        return replace(table, share=table.share / 3, summary=summary)
    if not data["answered"]:
        return Verdict(1 / 3, "The table is right, but getMove does not always return a move.")
    faults = [(*fault, data[key]) for key, fault in _FAULTS.items() if data[key]]
    if not faults:
        verdict = Verdict(1, "__util is right for all 5,478 states, and getMove only looks up.")
        notes = {SHARED: data["shared"], OWN_MARK: data["own_mark"]}
        return replace(verdict, details=tuple(note for note, holds in notes.items() if holds))
    texts, causes, captions, boards = zip(*faults, strict=True)
    pictures = tuple(map(Picture, (TTTState(board).board for board in boards), captions))
    summary = f"The table is right, but {' and '.join(texts)}."
    return Verdict(1 - len(faults) / 3, summary, (), causes, pictures)


def _table(agent: Agent) -> list[float | str] | None:
    return None if (table := parts.table_of(agent)) is None else _entries(table)


def searched_position(agents: Mapping[str, Agent]) -> str | None:
    """A position in which getMove looks further than one move ahead."""
    for state in map(TTTState, WATCHED):
        if searches(partial(agents[state.turn].getMove, state), state, 1):
            return state.board
    return None


CHECKS = [
    Check("solve", probe_solve, judge_solve, spot_check=spot_check_solve),
    Check("tabular", probe_play, judge_play, 90, spot_check_play),
    Check("tabular_method", probe_method, judge_method, seconds=60),
]
