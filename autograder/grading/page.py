"""One student's feedback as a page that needs no network and gives away nothing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from pathlib import Path

import jinja2
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from autograder.course.folder import RENDERED
from autograder.course.submission_grade import ScoredCell, SubmissionGrade
from autograder.grading.comments import comment_html
from autograder.grading.display import Node, grade_id, shows_work
from autograder.notebook import markup, sanitize
from autograder.notebook.cells import text_of
from autograder.notebook.formulas import typeset
from autograder.notebook.guides import without_secrets
from ttt._support.notice import inline

TEMPLATE = Path(__file__).with_name("feedback.html")
_LONGEST = 50_000  # characters of code that are coloured
_EXTRA = ScoredCell(0, False, "Extra points")  # given in a box that is out of 0
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(cssclass="code")


@dataclass(frozen=True)
class Heading:
    """What stands above the work."""

    title: str
    team: tuple[str, ...]
    headline: str
    remarks: tuple[str, ...] = ()
    notes_title: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Mark:
    title: str
    by: str
    text: str
    style: str
    change: str = ""  # what a person did to a check's score


@dataclass(frozen=True)
class _Part:
    name: str
    html: str
    mark: _Mark | None
    comment: str
    items: list[tuple[float, str]]  # the points and the HTML of each rubric item that was chosen


def render(
    digest: str,
    heading: Heading,
    notebook: Node | None,
    cells: Mapping[str, ScoredCell],
    submission: SubmissionGrade,
    checked: Mapping[str, float],
) -> str:
    """The page. `checked` is what each check gave, to tell where a person has overruled one."""
    parts = list(_parts(notebook, cells, submission, checked)) if notebook else []
    has_work = bool(notebook and shows_work(notebook))
    return _template().render(vars(heading), digest=digest, parts=parts, has_work=has_work)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True)
    environment.filters["inline"] = inline
    text = TEMPLATE.read_text(encoding="utf-8")
    return environment.from_string(text, {"colours": code_colours("default")})


def code_colours(style: str) -> str:
    """The CSS of one of Pygments' styles."""
    formatter = HtmlFormatter(style=style)
    return "\n".join(formatter.get_token_style_defs(".code"))  # type: ignore[no-untyped-call]


def _parts(
    notebook: Node,
    cells: Mapping[str, ScoredCell],
    submission: SubmissionGrade,
    checked: Mapping[str, float],
) -> Iterator[_Part]:
    """The student's own work and all that was marked. The lesson's text is left out."""
    has_work = shows_work(notebook)
    for cell in notebook["cells"]:
        name, mark = grade_id(cell), None
        if name in submission.points:
            scored = cells.get(name, _EXTRA)
            mark = _mark(submission.points[name], scored, checked.get(name))
        html = _code(cell) if cell["cell_type"] == "code" else _prose(cell)
        if not (has_work or cell["metadata"].get("nbgrader", {}).get("task")):
            html = ""  # It is the lesson's empty cell, and not what the student wrote.
        comment = comment_html(submission.comments.get(name, ""))
        if name in submission.recheck and submission.points[name] is None:
            comment = ""  # It is about an earlier answer.
        items = [(one.points, lesson_html(one.text)) for one in submission.items.get(name, ())]
        if html or mark or comment:
            yield _Part(name, html, mark, comment, items)


def _mark(points: float | None, cell: ScoredCell, checked: float | None) -> _Mark:
    if points is None:
        return _Mark(cell.title, "a person", f"not marked yet (out of {cell.points:g})", "quiet")
    text = f"{points:g} of {cell.points:g}"
    style = "full" if points >= cell.points else "less"
    if checked is None or points == checked:
        return _Mark(cell.title, "a person" if checked is None else "a check", text, style)
    change = (
        f"The check below gave {checked:g}. A person changed that to {points:g}, "
        "which is the mark that counts."
    )
    return _Mark(cell.title, "a person, in place of the check", text, style, change)


def _prose(cell: Node) -> str:
    source = text_of(cell["source"])
    if "notes" in cell["metadata"].get("tags", ()):
        return ""
    if source.startswith(RENDERED):
        return f'<div class="written">{typeset(sanitize.clean(source))}</div>'
    about = cell["metadata"].get("nbgrader")
    return lesson_html(source) if about and not about["solution"] else ""


@lru_cache(maxsize=256)
def lesson_html(source: str) -> str:
    """A lesson's Markdown as HTML, without any guide."""
    return typeset(markup.markdown(without_secrets(source)))


def _code(cell: Node) -> str:
    kind, source = cell["metadata"].get("ttt", {}).get("kind"), text_of(cell["source"])
    if kind == "try":
        return ""
    outputs = typeset("".join(map(markup.output, cell["outputs"])))
    if kind in ("check", "given", "figure"):
        return outputs
    return code_html(without_secrets(source)) + outputs


@lru_cache(maxsize=256)
def code_html(source: str) -> str:
    """Python code as HTML, in the colours of `code_colours`."""
    if len(source) > _LONGEST:
        return f'<div class="code"><pre>{escape(source)}</pre></div>'
    return str(highlight(source, _LEXER, _FORMATTER)) if source.strip() else ""
