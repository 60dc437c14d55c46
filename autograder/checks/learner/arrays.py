"""Lesson 06: the network on a batch, and the views of a position."""

from dataclasses import replace
from typing import Any

import numpy as np

from autograder.checks.failures import Unusable, unusable
from autograder.checks.kit.arrays import differs, matching, mismatch, numbers, require_unchanged
from autograder.checks.kit.fitting import fitted, only_where
from autograder.checks.kit.gradients import PART_SIZE, Case, wrong_gradient
from autograder.checks.kit.greedy import unfinished
from autograder.checks.kit.layers import forward_causes, hidden_causes
from autograder.checks.kit.networks import DRAWN, O_WINS, SIZES, X_WINS, network, unit
from autograder.checks.kit.verdicts import (
    PAIR_ERRORS,
    PAIR_FOR_STATE,
    attempt_part,
    explaining,
    wrong_type,
)
from autograder.checks.registry import Check
from autograder.checks.report import Verdict
from ttt._support.common_mistakes import Cause
from ttt.draw import Picture
from ttt.state import TTTState
from ttt.td.arrays import Array, encode, tables
from ttt.td.evaluation import outputs
from ttt.td.weights import Weights

INPUTS = np.array([encode(state) for state in (X_WINS[3], O_WINS[5], DRAWN[8], X_WINS[1])])
ERRORS = np.array([0.5, -1.25, 0.75, 2])
BATCHES = (1, 4)

NO_PAIR = Cause("no_pair", "it does not return both the hidden outputs and the outputs.")
PAIR_SWAPPED = Cause("pair_swapped", "it returns y first, and then h.")
O_VIEW = Cause("view_always_flipped", "it shows O as +1 even when X is to move.")
X_VIEW = Cause("view_not_flipped", "when O is to move, it still shows X as +1.")
OPPONENTS_VIEW = Cause("view_reversed", "+1 goes to the player who has just moved.")
NOT_CANONICAL = Cause("view_not_canonical", "it shows the position itself, not its canonical form.")


def _cases() -> list[tuple[Weights, Array, Array]]:
    """Weights, inputs, and the right hidden outputs."""
    pairs = [(network(hidden, 1), INPUTS[:n].copy()) for n in BATCHES for hidden in SIZES]
    return [(weights, x, unit(x @ weights.W1.T + weights.b1)) for weights, x in pairs]


def probe_forward(forward: Any) -> Any:
    found = []
    for weights, inputs, right in _cases():
        pair = forward(weights, inputs)
        if not (isinstance(pair, tuple | list) and len(pair) == 2):
            raise wrong_type("forward", "the pair (h, y)", pair, NO_PAIR)
        if [getattr(part, "shape", None) for part in pair] == [(len(inputs),), right.shape]:
            raise Unusable("forward should return the pair (h, y).", PAIR_SWAPPED)
        h = numbers(pair[0], right.shape, "forward's h")
        found.append([h, numbers(pair[1], (len(inputs),), "forward's y", exact=True)])
    return found


def judge_forward(data: Any) -> Verdict:
    for (h, y), (weights, inputs, right_h) in zip(data, _cases(), strict=True):
        for name, found, right in (("h", h, right_h), ("y", y, outputs(weights, inputs)[:, 0])):
            summary = f"{name} is wrong, for {_size(weights, inputs)}."
            labels = [f"{name}{list(index)}" for index in np.ndindex(right.shape)]
            if wrong := mismatch(summary, labels, found, right):
                batches = [case[:2] for case in _cases()]
                hs, ys = zip(*data, strict=True)
                causes = hidden_causes(batches, hs) if name == "h" else forward_causes(batches, ys)
                return replace(wrong, causes=causes)
    return Verdict(1, "The hidden outputs and the outputs are right.")


def _size(weights: Weights, inputs: Array) -> str:
    return f"{weights.hidden} hidden units and a batch of {len(inputs)}"


def probe_backward(backward: Any) -> Any:
    found = []
    for weights, inputs, h in _cases():
        y, errors = outputs(weights, inputs)[:, 0], ERRORS[: len(inputs)].copy()
        before, step = np.append(weights.vector, inputs), backward(weights, inputs, h, y, errors)
        found.append(numbers(step, weights.vector.shape, "backward", wrong_shape=PART_SIZE))
        require_unchanged("backward", np.append(weights.vector, inputs), before)
    return found


def judge_backward(data: Any) -> Verdict:
    cases = [
        Case(weights, inputs, ERRORS[: len(inputs)], np.array(found))
        for found, (weights, inputs, _) in zip(data, _cases(), strict=True)
    ]
    return wrong_gradient(cases) or Verdict(1, "Every sum agrees with finite differences.")


def spot_backward(_: object, backward: Any) -> bool:
    weights, inputs, h = _cases()[-1]
    found = backward(
        weights.copy(), inputs.copy(), h, outputs(weights, inputs)[:, 0], ERRORS.copy()
    )
    return not Case(weights, inputs, ERRORS, found).wrong


def probe_views(mover_view: Any, canonical_view: Any) -> Any:
    @explaining({PAIR_ERRORS: PAIR_FOR_STATE})
    def seen(name: str, view: Any) -> list[Array]:
        return [numbers(view(state), (9,), name, exact=True) for state in unfinished()]

    return seen("mover_view", mover_view), attempt_part(seen, "canonical_view", canonical_view)


def judge_views(data: Any) -> Verdict:
    mover, canonical = data
    if wrong := _wrong_view("mover_view", mover, unfinished()):
        return wrong
    forms = [state.canonical()[0] for state in unfinished()]
    if wrong := unusable(canonical) or _wrong_view("canonical_view", canonical["data"], forms):
        return replace(wrong, share=0.5, summary=f"`mover_view` is right. {wrong.summary}")
    return Verdict(1, "Both views are right in all 4,520 positions.")


def _wrong_view(name: str, found: Any, shown: list[TTTState]) -> Verdict | None:
    """The verdict on views that are not the mover's views of the states to be shown."""
    states, turn = unfinished(), tables().turn[~tables().over, None]
    seen = np.array([encode(state) for state in shown])
    right = turn * seen
    if not (wrong := differs(found, right).any(axis=1)).any():
        return None
    guesses = [
        (X_VIEW, seen),
        (O_VIEW, -seen),
        (OPPONENTS_VIEW, -right),
        (NOT_CANONICAL, turn * np.array([encode(state) for state in states])),
    ]
    at = int(wrong.argmax())
    rows = {"yours": found[at], "right": right[at]}
    return Verdict(
        0,
        f"`{name}` is wrong in {wrong.sum():,} of 4,520 positions.",
        only_where(wrong, {"as X": turn[:, 0] > 0, "as O": turn[:, 0] < 0}),
        matching(found, guesses) or fitted(np.array(found)[wrong], right[wrong], "wrong number"),
        (Picture(states[at].board, f"{states[at].turn} to move"),),
        (
            ("square", *map(str, range(9))),
            *((who, *(f"{x + 0.0:g}" for x in row)) for who, row in rows.items()),
        ),
    )


CHECKS = [
    Check("learner_forward", probe_forward, judge_forward),
    Check("learner_backward", probe_backward, judge_backward, spot_check=spot_backward),
    Check("learner_views", probe_views, judge_views),
]
