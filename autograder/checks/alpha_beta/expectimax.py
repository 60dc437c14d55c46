"""The checks of expectimax against a random opponent. The right values are in the stored cases."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from autograder.checks.alpha_beta.trees import value_credit
from autograder.checks.kit import diagnosis, optimal
from autograder.checks.kit.asking import answers_in, digits, is_legal, questions, squares
from autograder.checks.kit.cases import cases
from autograder.checks.kit.own_work import own_work
from autograder.checks.kit.values import plain
from autograder.checks.kit.verdicts import first_cause
from autograder.checks.registry import Check
from autograder.checks.report import Verdict
from ttt import oracle
from ttt._support.common_mistakes import NO_RETURN, Cause
from ttt.draw import Picture
from ttt.state import TTTState, all_states, other, positions
from ttt.symmetry import SQUARES, Move

Values = Mapping[tuple[TTTState, str], Any]
Rule = Callable[[Sequence[float]], float]

TOLERANCE = 1e-6  # values that differ at all differ by at least 1/945

MINIMAX = Cause("assumes_best_reply", "it assumes the opponent's best reply, as minimax does.")
NOT_A_MEAN = Cause(
    "not_a_mean",
    "a chance node is not the mean of its children. Divide their sum, with `/`, by how many "
    "there are.",
)
ALL_CHANCE = Cause("all_chance", "it takes the mean at its own turns too, where it can choose.")
ROLES_SWAPPED = Cause("roles_swapped", "it treats `mark` as the random player, not the opponent.")
OWN_SIDE = Cause("own_side", "as O, its values are from O's side. They must be from X's.")
MARK_CHANGES = Cause("mark_changes", "`mark` changes on the way down the tree. It must stay.")
MARK_IGNORED = Cause("mark_ignored", "it ignores `mark`, and always treats one side as random.")
ROUNDED = Cause("rounded", "it rounds its values.")
OTHER_MARK = Cause(
    "other_mark",
    "it asks for values with the opponent's mark. After its move, `turn` is the opponent's.",
)


def expected(state: TTTState, mark: str) -> float:
    """The expected utility for X, if `mark` plays its best against a random opponent."""
    return float(cases("alpha_beta")["expected"][mark][state.canonical()[0].board])


@cache
def asked() -> list[tuple[TTTState, str]]:
    return [(state, mark) for state in reversed(all_states()) for mark in "XO"]


@own_work
def probe_values(function: Callable[[TTTState, str], object]) -> list[float | str]:
    return [plain(function(state, mark)) for state, mark in asked()]


def judge_values(found: list[Any]) -> Verdict:
    """Each mark is worth half."""
    given: Values = dict(zip(asked(), found, strict=True))
    for (state, mark), value in given.items():
        if isinstance(value, str):
            summary = f"For the mark {mark!r} it returned {value}, which is not a number."
            cause = first_cause({NO_RETURN: value == "None"})
            return Verdict(0, summary, causes=cause, pictures=(Picture(state.board),))
    wrong = [key for key, value in given.items() if abs(value - expected(*key)) > TOLERANCE]
    if not wrong:
        return Verdict(1, "Right for all 5,478 states, for X and for O.")
    errors = {mark: sum(key[1] == mark for key in wrong) for mark in "XO"}
    state, mark = min(wrong, key=lambda key: len(key[0].moves))
    labels = (
        f"{expected(state.play(square), mark):.2g}" if square in state.moves else ""
        for square in SQUARES
    )
    caption = f"{state.turn} to move, with each move's value" if state.moves else "A finished game"
    return Verdict(
        sum(value_credit(count / len(questions())) for count in errors.values()) / 2,
        f"Of 5,478 states, it is wrong in {errors['X']:,} for X and {errors['O']:,} for O.",
        (
            f"For the mark {mark!r} it returned {given[state, mark]:.7g} here. "
            f"The right value is {expected(state, mark):.7g}.",
        ),
        _value_causes(given, [mark for mark, count in errors.items() if count]),
        (Picture(state.board, caption, labels=tuple(labels)),),
    )


def _value_causes(given: Values, marks: Sequence[str]) -> tuple[Cause, ...]:
    """The wrong rule, if one leads from its own values of the children to each of its values."""
    keys = [key for key in asked() if key[1] in marks]
    best: dict[str, Rule] = {"X": max, "O": min}

    def equals(value: Callable[[TTTState, str], float], within: float = TOLERANCE) -> bool:
        return all(abs(given[key] - value(*key)) <= within for key in keys)

    def mean(values: Sequence[float]) -> float:
        return sum(values) / len(values)

    def follows(
        own: Rule | None = None,
        chance: Rule = mean,
        passed: Callable[[TTTState, str], str] = lambda state, mark: mark,
    ) -> bool:
        def value(state: TTTState, mark: str) -> float:
            if state.is_over:
                return oracle.SIGN[state.winner]
            rule = (own or best[mark]) if state.turn == mark else chance
            return rule([given[state.play(move), passed(state, mark)] for move in state.moves])

        return equals(value)

    not_means: list[Rule] = [sum, lambda v: sum(v) / 9, lambda v: sum(v) // len(v)]
    changes: list[Callable[[TTTState, str], str]] = [
        lambda state, mark: other(mark),
        lambda state, mark: state.turn,
        lambda state, mark: other(state.turn),
    ]
    other_players = equals(lambda state, mark: expected(state, other(mark)))
    suspects = {
        MINIMAX: equals(lambda state, mark: oracle.value(state)),
        OWN_SIDE: equals(lambda state, mark: oracle.SIGN[mark] * expected(state, mark)),
        ROLES_SWAPPED if len(marks) == 2 else MARK_IGNORED: other_players,
        diagnosis.O_MAXIMISES: follows(own=max),
        diagnosis.X_MINIMISES: follows(own=min),
        ALL_CHANCE: follows(own=mean),
        NOT_A_MEAN: any(follows(chance=rule) for rule in not_means),
        MARK_CHANGES: any(follows(passed=change) for change in changes),
        ROUNDED: equals(expected, 0.02) and all(given[k] == round(given[k], 5) for k in keys),
    }
    return first_cause(suspects)


def best_moves(state: TTTState, mark: str, sign: int = 1) -> list[Move]:
    """The mover's best moves, or with a sign of -1 its worst, by the values for `mark`."""
    sign *= oracle.SIGN[state.turn]
    worth = {move: sign * expected(state.play(move), mark) for move in state.moves}
    top = max(worth.values())
    return [move for move in worth if worth[move] > top - TOLERANCE]


@cache
def right_moves() -> dict[TTTState, list[Move]]:
    return {state: best_moves(state, state.turn) for state in questions()}


def judge_play(data: dict[str, Any]) -> Verdict:
    """Each side is worth half, and earns nothing unless it does clearly better than `Perfect`."""
    answers, right = answers_in(data), right_moves()
    wrong = optimal.wrong_positions(answers, {state: digits(right[state]) for state in right})
    if not wrong:
        return Verdict(1, "It has the best expected value in all 4,520 positions, as X and as O.")
    errors = {mark: sum(state.turn == mark for state in wrong) for mark in "XO"}
    state = wrong[0]
    picture, details = optimal.show_answer(data, state, right[state])
    if is_legal(state, answers[state]):
        moves = squares(answers[state])[0], right[state][0]
        played, best = (expected(state.play(move), state.turn) for move in moves)
        details += (f"For X, the move played is worth {played:.3g}, and a right one {best:.3g}.",)

    def always(allowed: Callable[[TTTState], Sequence[Move]]) -> bool:
        failing = (state for state in answers if errors[state.turn])
        return all(digits(allowed(state)).issuperset(answers[state]) for state in failing)

    one_side = diagnosis.O_MAXIMISES if errors["O"] else diagnosis.X_MINIMISES
    suspects = {
        diagnosis.WORST_MOVE if all(errors.values()) else one_side: always(
            lambda state: best_moves(state, state.turn, -1)
        ),
        OTHER_MARK: always(lambda state: best_moves(state, other(state.turn))),
        MINIMAX: always(oracle.optimal_moves),
    }
    fitting = first_cause(suspects) if len(wrong) >= diagnosis.ENOUGH else ()
    return Verdict(
        sum(optimal.credit(count, _errors_of_perfect(mark)) for mark, count in errors.items()) / 2,
        f"It is wrong in {errors['X']:,} positions as X, and in {errors['O']:,} as O.",
        details,
        optimal.invalid_move_causes(data) or fitting,
        (picture,),
        missed=optimal.missed(wrong),
    )


@cache
def _errors_of_perfect(mark: str) -> float:
    """The number of errors that `Perfect` makes here, on average."""
    choices = {state: set(oracle.optimal_moves(state)) for state in positions(mark)}
    return sum(len(moves - set(right_moves()[s])) / len(moves) for s, moves in choices.items())


CHECKS = [
    Check("expectimax_values", probe_values, judge_values, seconds=90),
    Check("expectimax_play", optimal.interview, judge_play, seconds=90),
]
