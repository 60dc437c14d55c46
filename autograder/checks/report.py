"""What a check concludes, as plain data that shows itself as text or HTML."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from html import escape
from typing import Any

from ttt import draw
from ttt._support.common_mistakes import Cause
from ttt._support.notice import inline, panel, paragraph, table_html, table_lines
from ttt.draw import Picture


@dataclass(frozen=True)
class Verdict:
    """A judge's finding: the share of the points earned, from 0 to 1, and why."""

    share: float
    summary: str
    details: tuple[str, ...] = ()  # the smallest failing case, a pattern, a reassurance
    causes: tuple[Cause, ...] = ()
    pictures: tuple[Picture, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()  # its first row is the heading
    game: tuple[str, ...] = ()  # the boards of a game that beats the agent
    missed: tuple[str, ...] = ()  # some of the boards that it got wrong, for the class report
    diagram: tuple[str, ...] = ()  # an SVG document, and a caption that can stand in for it
    waits_for: tuple[str, ...] = ()  # it is right, once these earlier pieces are fixed
    departs: str = ""  # how it differs from the lesson's convention, though it passes

    def __post_init__(self) -> None:
        if not 0 <= self.share <= 1:
            raise ValueError(f"A verdict's share is from 0 to 1, not {self.share}.")

    def with_detail(self, detail: str) -> "Verdict":
        return replace(self, details=(*self.details, detail))


@dataclass(frozen=True)
class Report:
    """A verdict with its check's name and points."""

    name: str
    max_score: float
    verdict: Verdict

    @property
    def passed(self) -> bool:
        return self.verdict.share == 1

    @property
    def score(self) -> float:
        """The points earned, rounded down to hundredths, so that a flaw never rounds away."""
        if self.passed:
            return float(self.max_score)
        hundredths = math.floor(self.verdict.share * self.max_score * 100 + 1e-9)
        return max(0.0, min(hundredths, math.ceil(self.max_score * 100 - 1e-9) - 1) / 100)

    @property
    def hints(self) -> list[str]:
        causes = [f"Likely cause: {cause.text}" for cause in self.verdict.causes]
        return [*self.verdict.details, *causes]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Report":
        fields = _tupled(data["verdict"])
        fields["causes"] = tuple(Cause(**cause) for cause in fields["causes"])
        fields["pictures"] = tuple(Picture(**picture) for picture in fields["pictures"])
        return cls(data["name"], data["max_score"], Verdict(**fields))

    def text(self) -> str:
        verdict = self.verdict
        parts = [*map(draw.text, verdict.pictures), *verdict.diagram[1:]]
        parts += [*table_lines(verdict.table), *self.hints]
        if verdict.game:
            parts.append(f"A game that beats it: {self._replay()}")
        lines = (f"  {line}" for part in parts for line in part.splitlines())
        return "\n".join([f"{self._heading()} {verdict.summary}", *lines])

    def html(self) -> str:
        """The report as a fragment of a page. All its text is escaped."""
        verdict = self.verdict
        page = inline(verdict.summary)
        page += draw.html(verdict.pictures) if verdict.pictures else ""
        if verdict.diagram:
            document, caption = verdict.diagram
            page += paragraph(draw.image(document, caption)) + paragraph(escape(caption))
        page += table_html(verdict.table)
        page += "".join(paragraph(inline(detail)) for detail in verdict.details)
        page += "".join(paragraph(f"<b>Likely cause:</b> {inline(c.text)}") for c in verdict.causes)
        if verdict.game:
            page += paragraph("A game that beats it:") + draw.html(draw.game(verdict.game), 76)
            page += paragraph(f"To step through it: <code>{escape(self._replay())}</code>")
        return panel("good" if self.passed else "bad", self._heading(), page)

    def _heading(self) -> str:
        return f"{self.name}: {self.score:g} of {self.max_score:g}."

    def _replay(self) -> str:
        return f"ttt.replay({list(self.verdict.game)})"


def in_words(items: Iterable[object], word: str = "and") -> str:
    """Such as "1, 2 and 3"."""
    *rest, last = map(str, items)
    return f"{', '.join(rest)} {word} {last}" if rest else last


def _tupled(data: Any) -> Any:
    """JSON with its lists turned back into tuples."""
    if isinstance(data, dict):
        return {key: _tupled(value) for key, value in data.items()}
    return tuple(map(_tupled, data)) if isinstance(data, list | tuple) else data
