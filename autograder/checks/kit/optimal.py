"""Judging an agent's moves against perfect play."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from autograder.checks.kit import diagnosis
from autograder.checks.kit.asking import (
    RAISED,
    RESIGNED,
    Answers,
    Interview,
    answers_in,
    digits,
    is_legal,
    questions,
    squares,
)
from autograder.checks.kit.own_work import own_work
from autograder.checks.kit.tactics import threats, worth
from autograder.checks.kit.verdicts import first_cause
from autograder.checks.report import Verdict
from ttt import oracle
from ttt._support import common_mistakes
from ttt._support.common_mistakes import Cause
from ttt._support.guard import Failure
from ttt.agent import Maker
from ttt.analysis import Analysis, Choice, is_right
from ttt.draw import Picture
from ttt.state import TTTState, positions
from ttt.symmetry import INDEX, SQUARES, Move

FLAWED = 0.8  # the most that anything short of flawless earns
SQUARE_TAKEN = Cause("square_taken", "it plays a square without making sure that it is empty.")
STATE_KEPT = Cause(
    "state_kept",
    "it keeps something from one move to the next: a new agent gets these positions right.",
)


def credit(errors: int, by_chance: float) -> float:
    """1 for no errors. Otherwise it falls from 0.8 to 0, which it reaches well before chance."""
    return FLAWED * max(0.0, 1 - errors / (0.8 * by_chance)) if errors else 1.0


@cache
def optimal_digits() -> dict[TTTState, set[str]]:
    return {state: digits(oracle.optimal_moves(state)) for state in questions()}


@cache
def right_replies() -> dict[TTTState, set[str]]:
    """The replies that keep the game's value. Resigning does so in a lost position."""
    return {s: d | {RESIGNED} if is_right(s, None) else d for s, d in optimal_digits().items()}


def wrong_positions(
    answers: Answers, right: Mapping[TTTState, set[str]] | None = None
) -> list[TTTState]:
    """The positions where some reply is not a right one: by default, not an optimal one."""
    right = right or right_replies()
    return [state for state, replies in right.items() if not replies.issuperset(answers[state])]


def probe(make: Maker) -> dict[str, Any]:
    """The agent's move in every position, and whether a new agent avoids its mistakes."""
    data = interview(make)
    wrong = wrong_positions(answers_in(data))
    tried = [] if data.pop("is_random") else wrong[:: len(wrong) // 5 + 1]
    data["new_agent_is_right"] = bool(tried) and all(
        Interview(make).ask(state) in right_replies()[state] for state in tried
    )
    return data


@own_work
def interview(make: Maker) -> dict[str, Any]:
    asked = Interview(make)
    is_random = asked.ask_all()
    return asked.data() | {"is_random": is_random}


def judge(data: dict[str, Any]) -> Verdict:
    """Each side is worth half."""
    answers = answers_in(data)
    wrong = wrong_positions(answers)
    if not wrong:
        return Verdict(1, "Optimal in all 4,520 positions, as X and as O.", _reassurance(answers))
    errors = {mark: sum(state.turn == mark for state in wrong) for mark in "XO"}
    sides = [
        f"wrong in {count:,} of {len(positions(mark)):,} positions as {mark}"
        if count
        else f"right in every position as {mark}"
        for mark, count in errors.items()
    ]
    state = wrong[0]
    picture, details = show_answer(data, state, oracle.optimal_moves(state))
    if is_legal(state, answers[state]):
        played = min(worth(state, move) for move in squares(answers[state]))
        best = max(worth(state, move) for move in state.moves)
        words = f"the move played {_WORDS[played]} and a right one {_WORDS[best]}"
        details += (f"With best play from here, {words}.",)
    causes = invalid_move_causes(data) or diagnosis.causes(answers, wrong)
    if data.get("new_agent_is_right"):
        causes = (STATE_KEPT,)
    game = losing_game(answers)
    if not causes:
        details += diagnosis.patterns(wrong)
    if not game and all(is_legal(*item) for item in answers.items()):
        details += ("It never loses from the empty board, but every position counts.",)
    return Verdict(
        sum(credit(count, _by_chance(mark)) for mark, count in errors.items()) / 2,
        f"It is {sides[0]}, and {sides[1]}.",
        details,
        causes,
        (picture,),
        game=game,
        missed=missed(wrong),
    )


def show_answer(
    data: dict[str, Any], state: TTTState, right: Sequence[Move]
) -> tuple[Picture, tuple[str, ...]]:
    """A position with the moves played and the right ones, and words for what is no legal move."""
    answer = data["answers"][questions().index(state)]
    played = [move for move in squares(answer) if move not in right]
    details = [f"It played {move}, which is taken." for move in played if move not in state.moves]
    if RESIGNED in answer:
        details.append("It resigned.")
    for kind, (board, what) in sorted(data["first"].items(), reverse=True):
        where = "It" if board == state.board else f"In {TTTState(board)!r} it"
        if kind == RAISED:
            details.append(f"{where} raised {Failure(**what)}")
        else:
            details.append(f"{where} returned {what}, which is not a (row, col) pair on the board.")
    red, green = (tuple(INDEX[move] for move in moves) for moves in (played, right))
    return Picture(state.board, f"{state.turn} to move", red, green), tuple(details)


def illegal_moves(data: dict[str, Any]) -> Verdict | None:
    """The verdict on an interview in which some answer is no legal move, or None."""
    if not (illegal := [s for s, answer in answers_in(data).items() if not is_legal(s, answer)]):
        return None
    picture, details = show_answer(data, illegal[0], illegal[0].moves)
    summary = f"It gave no legal move in {len(illegal):,} of 4,520 positions."
    are_squares = "".join(data["answers"]).isdigit()
    causes = invalid_move_causes(data) or first_cause({SQUARE_TAKEN: are_squares})
    return Verdict(0, summary, details, causes, (picture,))


def invalid_move_causes(data: dict[str, Any]) -> tuple[Cause, ...]:
    """The causes behind an interview's exceptions, and its answers that are no legal moves."""
    causes = common_mistakes.cause_of_shapes(set(data["shapes"]))
    if first := data["first"].get(RAISED):
        causes += common_mistakes.cause_of(Failure(**first[1]))
    return causes or diagnosis.misread_pairs(answers_in(data))


def as_analysis(answers: Answers, *, forfeit: bool) -> Analysis:
    """The agent as if it chose evenly among its replies. One that is no legal move may forfeit."""
    policies: dict[str, dict[TTTState, Choice]] = {"X": {}, "O": {}}
    for state, answer in answers.items():
        policies[state.turn][state] = {
            SQUARES[int(reply)] if is_legal(state, reply) else None: 1 / len(answer)
            for reply in answer
            if forfeit or reply == RESIGNED or is_legal(state, reply)
        }
    return Analysis("It", policies)


def missed(wrong: Sequence[TTTState]) -> tuple[str, ...]:
    """The boards of some positions up to symmetry, so that a class's can be counted together."""
    return tuple(sorted({state.canonical()[0].board for state in wrong}))


def losing_game(answers: Answers) -> tuple[str, ...]:
    return tuple(state.board for state in as_analysis(answers, forfeit=False).losing_game or ())


_WORDS = {1: "wins", 0: "draws", -1: "loses"}


@cache
def _by_chance(mark: str) -> float:
    """The number of errors that random play makes, on average."""
    return sum(1 - len(oracle.optimal_moves(state)) / len(state.moves) for state in positions(mark))


def _reassurance(answers: Answers) -> tuple[str, ...]:
    """Why the odd-looking habits of a right agent are fine."""
    slow = gives_up = False
    for state, answer in answers.items():
        wins, blocks = threats()[state]
        slow |= bool(wins) and not set(answer) <= wins
        gives_up |= not wins and bool(blocks) and not set(answer) <= blocks
    notes = {
        "It sometimes passes up an immediate win. That is fine: the move that it plays still "
        "forces a win.": slow,
        "It sometimes does not block. That is fine: those positions are lost whatever it "
        "does.": gives_up,
    }
    return tuple(note for note, applies in notes.items() if applies)
