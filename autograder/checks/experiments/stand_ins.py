"""What stands in for the wrong piece of 05_experiments."""

from collections.abc import Sequence

import numpy as np

from autograder.checks.kit.stand_in import stand_in
from autograder.checks.pieces import Piece, StandIns


@stand_in
def lead(a: Sequence[float], b: Sequence[float]) -> int:
    """By the ranks of a's runs among b's, as in the Mann-Whitney test."""
    ranked = np.sort(b)
    ranks = np.searchsorted(ranked, a, "left") + np.searchsorted(ranked, a, "right")
    return int(len(a) * len(b) - ranks.sum())


LESSON = StandIns([Piece("lead", ["lead"], lead), "p_value"])
