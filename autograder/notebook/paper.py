"""The paper in the saved notebook, as one page of HTML that prints like a conference paper.

A line of Markdown that starts `### Paper: Heading` opens a section. What follows is the section,
apart from the lesson's own instructions. So the paper is found even without metadata.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import ttt
from autograder.notebook import MASTERS, formulas, markup
from autograder.notebook.browser import download_button
from autograder.notebook.cells import Cell
from autograder.notebook.guides import without_secrets
from autograder.notebook.paper_figures import Figures
from autograder.notebook.pictures import Attacher, read_pictures
from autograder.notebook.reading import stored_cells
from autograder.notebook.saved import save_notebook
from autograder.notebook.team import read_team
from ttt._support.errors import UserError
from ttt._support.notice import Shown, notice
from ttt._support.storage import write_atomically
from ttt.experiments import odds, sweeps
from ttt.experiments.training import learner

LESSON = "05_experiments"
PAPER = Path("05_paper.html")

_OPENS = re.compile(r"^ *#+ +Paper: *(\S.*)", re.MULTILINE)
_ENDS = re.compile(r"\s*#+ (End of the paper|What you learned|Hand in)\s*$", re.MULTILINE)
_BLANK = re.compile(r"^\s*YOUR ANSWER HERE\s*", re.MULTILINE)


@dataclass
class Section:
    heading: str
    html: str = ""
    written: bool = False


def export_paper() -> Shown:
    """Save the notebook, and write its paper to 05_paper.html, without code, ready to print."""
    from jinja2 import Environment, PackageLoader

    if (saved := save_notebook(LESSON)) is None:
        raise UserError(f"Save the notebook as {LESSON}.ipynb in {Path.cwd()}, then try again.")
    document = saved.document()
    names = vars(ttt._read_program(Path(saved.name), document).run())
    figures = Figures(document.cells, names)
    pictures = Attacher(read_pictures(document.cells, saved.folder)[0])
    try:
        title, sections = _read(document.cells, figures, pictures)
    except (ValueError, TypeError, AttributeError):  # outputs that no editor would save
        raise UserError(f"{saved.name} is damaged. Save it again.") from None
    if not sections:
        raise UserError(f"{saved.name} has no cell that starts with '### Paper:'.")
    team = read_team(cell.source for cell in document.cells)
    template = Environment(loader=PackageLoader("autograder", "notebook"), autoescape=True)
    page = template.get_template("paper.html").render(
        title=_prose(title or "Untitled"), authors=team.members, sections=sections
    )
    write_atomically(PAPER, page.encode(errors="replace"))

    problems = [saved.warning, *figures.problems] if saved.warning else figures.problems
    if not title:
        problems.append("It has no title: put one on the first line of the abstract's cell.")
    if not team.members:
        problems.append("It has no authors: they come from the team cell at the top.")
    if unwritten := [section.heading for section in sections if not section.written]:
        problems.append(f"Not written yet: {'; '.join(unwritten)}.")
    problems += _flaws(page) + _out_of_date()
    advice = "Open it in your browser, print it (Ctrl+P, or ⌘P on a Mac) and choose Save as PDF."
    shown = notice(f"Wrote {PAPER.absolute()}", [*problems, advice], warning=bool(problems))
    return Shown(shown.html + download_button(PAPER), shown.text)


def _read(cells: list[Cell], figures: Figures, pictures: Attacher) -> tuple[str, list[Section]]:
    """The title and the sections."""
    title = ""
    sections: list[Section] = []
    for cell in cells:
        if cell.kind != "prose":
            if sections:
                sections[-1].html += figures.html(cell)
            continue
        if sections and _ENDS.match(cell.source):
            break
        for heading, typed in _parts(cell):
            if heading:
                sections.append(Section(heading))
            if sections and (text := _BLANK.sub("", typed)).strip():
                if len(sections) == 1 and not (title or sections[0].written):
                    title, text = _titled(text)
                sections[-1].html += _prose(text, cell.attachments | pictures.attachments(text))
                sections[-1].written |= bool(text.strip())
    return title, sections


def _parts(cell: Cell) -> list[tuple[str, str]]:
    """What the student wrote in a cell, with the heading, if any, that opens each part."""
    before, *rest = _OPENS.split(cell.source)
    parts = [("", before)]
    for heading, text in zip(map(str.strip, rest[::2]), rest[1::2], strict=True):
        parts.append((heading, "" if cell.grading.get("task") else _own_text(heading, text)))
    return parts


def _own_text(heading: str, text: str) -> str:
    """The text under a heading, less the lesson's instructions, of this or an earlier wording."""
    if not (instructions := _instructions().get(heading)):
        return text
    paragraphs = without_secrets(text).split("\n\n")
    return "\n\n".join(p for p in paragraphs if not get_close_matches(p, instructions, cutoff=0.7))


@cache
def _instructions() -> dict[str, list[str]]:
    """The paragraphs under each of the lesson's headings."""
    cells = stored_cells(MASTERS / f"{LESSON}.ipynb")
    found = (_OPENS.split(cell.source) for cell in cells if cell.kind == "prose")
    return {parts[1].strip(): parts[2].split("\n\n") for parts in found if len(parts) > 1}


def _prose(text: str, attachments: dict[str, Any] | None = None) -> str:
    """A markdown cell, with its headings below the paper's own, whatever level was typed."""
    html = markup.markdown(text, attachments, html=True)
    return formulas.typeset(re.sub(r"<(/?)h[1-6]\b", r"<\1h3", html))


def _titled(text: str) -> tuple[str, str]:
    """The first line as a title, if it reads like one, and the rest."""
    first, _, rest = text.strip().partition("\n")
    title = re.sub(r"^[#* ]*(title:)?[* ]*|[* ]*$", "", first.strip(), flags=re.IGNORECASE)
    is_title = first.startswith("#") or (len(first) <= 200 and rest.strip())
    return (title, rest) if is_title else ("", text)


def _flaws(page: str) -> list[str]:
    no_picture = rf"<img(?![^>]* src=)|{markup.MISSING_PICTURE}"
    found = {
        formulas.UNTYPESET: "A formula could not be typeset, and is shown as you typed it.",
        no_picture: "A picture is missing: put it beside the notebook, or paste it into its cell.",
        'class="banner".*Supplied results': "It shows supplied results, labelled as such.",
        'class="banner".*Only a trial': "It shows trial runs: run the experiments at full size.",
    }
    return [text for pattern, text in found.items() if re.search(pattern, page)]


def _out_of_date() -> list[str]:
    warnings = odds.stale()
    with suppress(UserError):
        warnings += sweeps.unfinished().values()
    with suppress(UserError):
        warnings += sweeps.stale(learner())
    return warnings
