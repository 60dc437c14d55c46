"""Lesson 04, part 1: the unit's function and its slope."""

from dataclasses import replace
from typing import Any

import numpy as np

from autograder.checks.failures import unusable
from autograder.checks.kit.arrays import matching, mismatch, numbers, require_unchanged, same
from autograder.checks.kit.fitting import fitted_constant
from autograder.checks.kit.gradients import PLAIN_TANH, SLOPE_FACTORS, SLOPE_OF_OUTPUT
from autograder.checks.kit.networks import HEIGHT, RATE, slope_of, unit
from autograder.checks.kit.verdicts import attempt_part
from autograder.checks.registry import Check
from autograder.checks.report import Verdict
from ttt._support.common_mistakes import Cause
from ttt.td.arrays import Array

SUMS = np.array([0, 1, -1, 0.5, -0.25, 2, -3, 6, -20])
LABELS = [f"a = {a:g}" for a in SUMS]

INSIDE = Cause("slope_inside", "inside the slope, tanh is taken of a, where f takes it of 2a/3.")
SQUARES_F = Cause("squares_output", "the slope squares f(a), which is 1.7159 times the tanh.")
NOT_SQUARED = Cause("slope_not_squared", "the tanh in the slope is not squared.")
SQUARE_INSIDE = Cause("square_misplaced", "the square is on the wrong part. Check the brackets.")
RATE_OUTSIDE = Cause("rate_outside", "the 2/3 stands outside the tanh. It multiplies a.")
OTHER_FUNCTION = Cause("other_function", "it uses another function, such as tan, in place of tanh.")
DIVIDES = Cause("divides_by_a", "it divides by a. Check the brackets around 2/3.")
CONSTANTS = {
    "height": (HEIGHT, "the constant in front of the tanh"),
    "rate": (RATE, "the constant inside the tanh"),
}


def probe_activation(squash: Any, slope: Any) -> Any:
    def values(name: str, function: Any) -> Array:
        sums = SUMS.copy()
        found = numbers(function(sums), SUMS.shape, name)
        require_unchanged(name, sums, SUMS)
        return found

    return values("squash", squash), attempt_part(values, "squash_slope", slope)


def judge_activation(data: Any) -> Verdict:
    values, slopes = data
    if wrong := _wrong_values(values):
        return wrong
    if wrong := unusable(slopes) or _wrong_slopes(slopes["data"]):
        return replace(wrong, share=0.5, summary=f"`squash` is right. {wrong.summary}")
    return Verdict(1, "Both the function and its slope are right.")


def _wrong_values(found: Any) -> Verdict | None:
    if not (wrong := mismatch("`squash` is not f.", LABELS, found, unit(SUMS))):
        return None
    with np.errstate(divide="ignore"):
        guesses = [
            *((PLAIN_TANH, _unit(*pair)) for pair in ((1, 1), (HEIGHT, 1), (1, RATE))),
            (RATE_OUTSIDE, _unit(HEIGHT * RATE, 1)),
            (RATE_OUTSIDE, HEIGHT * np.tanh(RATE) * SUMS),
            (DIVIDES, HEIGHT * np.tanh(RATE / SUMS)),
            *((OTHER_FUNCTION, HEIGHT * f(RATE * SUMS)) for f in (np.tan, np.arctan, np.sinh)),
        ]
    causes = matching(found, guesses) or fitted_constant(found, _unit, CONSTANTS)
    return replace(wrong, causes=causes or wrong.causes)


def _wrong_slopes(found: Any) -> Verdict | None:
    right, tanh = slope_of(unit, SUMS), _unit(1, RATE)
    guesses = [
        *((cause, factor * right) for cause, factor in SLOPE_FACTORS.items()),
        (INSIDE, slope_of(unit, SUMS / RATE)),
        *((PLAIN_TANH, k * slope_of(np.tanh, SUMS)) for k in (1, HEIGHT, RATE)),
        *((SQUARES_F, k * (1 - unit(SUMS) ** 2)) for k in (1, RATE, HEIGHT, HEIGHT * RATE)),
        (NOT_SQUARED, RATE * (HEIGHT - unit(SUMS))),
        (NOT_SQUARED, RATE * (HEIGHT - 2 * unit(SUMS))),
        (SQUARE_INSIDE, RATE * HEIGHT * (1 - tanh) ** 2),
        *((SQUARE_INSIDE, RATE * (HEIGHT - unit(k * SUMS**2))) for k in (1, RATE)),
        (SLOPE_OF_OUTPUT, slope_of(unit, unit(SUMS))),
        *(
            (
                Cause(SLOPE_OF_OUTPUT.id, "it treats its argument as an output. It is the sum."),
                guess,
            )
            for guess in (RATE * (HEIGHT - SUMS**2 / HEIGHT), RATE * HEIGHT * (1 - SUMS**2))
        ),
    ]
    wrong = mismatch("`squash_slope` is not its slope.", LABELS, found, right, guesses)
    if not wrong or wrong.causes:
        return wrong
    inside = {"rate": CONSTANTS["rate"]}
    causes = fitted_constant(found, lambda rate: slope_of(unit, rate / RATE * SUMS), inside)
    return replace(wrong, causes=causes)


def _unit(height: float, rate: float) -> Array:
    return np.asarray(height * np.tanh(rate * SUMS))


def spot_activation(_: object, squash: Any, slope: Any) -> bool:
    return same(squash(SUMS.copy()), unit(SUMS)) and same(slope(SUMS.copy()), slope_of(unit, SUMS))


CHECKS = [Check("td_activation", probe_activation, judge_activation, spot_check=spot_activation)]
