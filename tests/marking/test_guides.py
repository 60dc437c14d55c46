"""Marking guides and hidden tests stay out of the text that students see."""

from itertools import permutations

import pytest

from autograder.notebook.guides import without_secrets


@pytest.mark.parametrize(("kind", "other"), list(permutations(["MARK SCHEME", "HIDDEN TESTS"])))
@pytest.mark.parametrize(
    "part",
    [
        "BEGIN {kind}\nsecret\nEND {kind}",
        "BEGIN {kind}\nsecret\nEND {other}\nsecret\nEND {kind}",
        "BEGIN {kind}\nBEGIN {other}\nsecret\nEND {other}\nsecret\nEND {kind}",
        "BEGIN {kind}\nBEGIN {other}\nsecret\nEND {kind}\nsecret\nEND {other}",
    ],
    ids=["alone", "stray end", "nested", "overlapping"],
)
def test_a_secret_part_lasts_until_an_end_of_its_own_kind(part, kind, other):
    source = f"before\n{part.format(kind=kind, other=other)}\nafter"
    assert without_secrets(source) == "before\nafter"


def test_a_secret_part_without_its_own_end_lasts_to_the_end_of_the_cell():
    assert without_secrets("before\nBEGIN MARK SCHEME\nEND HIDDEN TESTS\nsecret") == "before"
