"""Fixed networks and games to check with."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.kit.arrays import differs
from autograder.checks.kit.asking import squares, states_of
from ttt.td.arrays import Array
from ttt.td.evaluation import outputs
from ttt.td.weights import PARTS, Weights

HEIGHT, RATE = 1.7159, 2 / 3
SIZES = (2, 9)  # with nine hidden units a transposed matrix fits, and only its numbers are wrong
X_WINS, O_WINS, DRAWN = (states_of(squares(game)) for game in ("0482637", "140286", "402635178"))


def network(hidden: int, seed: int, units: str = "tanh") -> Weights:
    """Fixed weights for checking, with an output layer strong enough to show every mistake."""
    weights = Weights.random(hidden, seed, units)
    weights.W2 *= 4
    weights.b2 *= 4
    return weights


def weight_names(weights: Weights) -> list[str]:
    """A name, such as "W1[0, 4]", for each place in the vector."""
    shapes = {part: getattr(weights, part).shape for part in PARTS}
    return [f"{part}{list(index)}" for part in PARTS for index in np.ndindex(shapes[part])]


def wrong_parts(weights: Weights, found: Any, expected: Any) -> list[str]:
    """Which of the four parts of a vector are wrong."""
    flags = Weights(differs(found, expected), weights.units)
    return [part for part in PARTS if getattr(flags, part).any()]


def parts_sentence(wrong: list[str]) -> str:
    right = ", ".join(part for part in PARTS if part not in wrong)
    return f"It is wrong for {', '.join(wrong)}" + (f", and right for {right}." if right else ".")


def unit(a: Array) -> Array:
    return HEIGHT * np.tanh(RATE * a)


def slope_of(function: Callable[[Array], Array], a: Array) -> Array:
    """The slope by finite differences, so that no judge leans on the calculus that it judges."""
    return np.asarray((function(a + 1e-6) - function(a - 1e-6)) / 2e-6)


def finite_differences(weights: Weights, inputs: Array) -> Array:
    """[row, output, weight]: how each output for each row of inputs moves with each weight."""

    def along(direction: Array) -> Array:
        return slope_of(
            lambda size: outputs(Weights(weights.vector + size * direction, weights.units), inputs),
            np.zeros(1),
        )

    return np.stack([along(direction) for direction in np.eye(len(weights.vector))], axis=-1)
