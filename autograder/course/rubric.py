"""A marking guide, read as rubric items, advice for markers and the cells to show."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from autograder.course import fingerprints
from autograder.notebook.guides import GUIDE

# An item goes on over the lines that follow it, up to a blank line or the next bullet.
_ITEM = re.compile(
    r"^[-*] +([-+−]?\d*[.,]?\d+) points?: *(\S.*(?:\n(?![-*] |Show cells:) *\S.*)*)\n?",
    re.MULTILINE | re.IGNORECASE,
)
_SHOW = re.compile(r"^Show cells:(.*)$", re.MULTILINE | re.IGNORECASE)
_SAME_ITEM = 0.8  # how alike two wordings of one item are, from 0 to 1


@dataclass(frozen=True)
class Item:
    """One line of a rubric. Its id stays the same when it is reworded or its points change."""

    id: str
    text: str
    points: float
    lesson_points: float  # `points` differs from this after a change on the marking page


@dataclass(frozen=True)
class Guide:
    """The parts of a cell that holds a question and its marking guide."""

    question: str
    items: tuple[Item, ...]
    advice: str
    shown_cells: tuple[str, ...] | None  # None if the guide does not say


def read_guide(source: str) -> Guide:
    """The parts of a question's or a mark's text."""
    guide = "\n\n".join(GUIDE.findall(source))
    items: list[Item] = []
    for number, lines in _ITEM.findall(guide):
        text, points = " ".join(lines.split()), float(number.replace("−", "-").replace(",", "."))
        repeats = sum(item.text == text for item in items)
        items.append(Item(fingerprints.of(text, repeats)[:8], text, points, points))
    shown = _SHOW.findall(guide)
    return Guide(
        GUIDE.sub("", source).strip(),
        tuple(items),
        _SHOW.sub("", _ITEM.sub("", guide)).strip(),
        tuple(re.findall(r"\w+", " ".join(shown))) if shown else None,
    )


def score(items: Sequence[Item], chosen: Collection[str], most: float) -> float:
    """The chosen items' points, from 0 to `most`. A rubric of deductions starts from `most`."""
    start = most if all(item.lesson_points <= 0 for item in items) else 0
    total = start + sum(item.points for item in items if item.id in chosen)
    return float(round(min(max(total, 0), most), 6))


def carried_over(old: Sequence[Item], new: Sequence[Item]) -> list[Item]:
    """An edited lesson's items, each with the id of the old item that it is.

    Points that were changed on the marking page stay, unless the lesson has changed them too.
    """
    left, earlier = list(old), {}
    for cutoff in (1, _SAME_ITEM):
        for item in new:
            texts = [one.text for one in left]
            if item.id not in earlier and (same := get_close_matches(item.text, texts, 1, cutoff)):
                earlier[item.id] = left.pop(texts.index(same[0]))
    taken = {item.id for item in old}

    def updated(item: Item) -> Item:
        if before := earlier.get(item.id):
            points = before.points if before.lesson_points == item.points else item.points
            return replace(item, id=before.id, points=points)
        while item.id in taken:  # the old item of this wording has since been reworded
            item = replace(item, id=fingerprints.of(item.id)[:8])
        return item

    return list(map(updated, new))
