"""A marked notebook as the Formgrader shows it: nothing that a student wrote is live."""

import re
from html import escape
from typing import Any

from autograder.course.folder import RENDERED
from autograder.marking import Master, Result
from autograder.notebook import markup, sanitize
from autograder.notebook.cells import text_of
from autograder.notebook.guides import GUIDE
from ttt._support.notice import inline, panel

Node = dict[str, Any]

_STYLE = """<style>
.rendered_html td, .rendered_html th { padding: 2px 10px; border-bottom: 1px solid #ddd }
#notebook img { max-width: 100%; border: none }
.ttt-guide { border-left: 4px solid #16a34a; background: #f0fdf4; padding: 6px 12px }
</style>"""
_UNREAD = "None of the work could be read. Below is the notebook as it was released."
# The markers stay, as comments: feedback removes whatever lies between them.
_BOXED = (
    '\n<div class="ttt-guide"><!-- BEGIN MARK SCHEME --><b>Marking guide</b>\n\\1\n'
    "</div><!-- END MARK SCHEME -->\n"
)


def grade_id(cell: Node) -> str:
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


def displayed(master: Master, result: Result) -> Node:
    """The notebook for autograded/, with the grader's notes first and each check's report."""
    lesson = master.notebook["cells"]
    by_id = {grade_id(cell): cell for cell in lesson if grade_id(cell)}
    by_text = {(cell["cell_type"], cell["source"]): cell for cell in lesson if not grade_id(cell)}
    cells = [_notice(result)]
    for cell in result.notebook["cells"]:
        kind, source = cell["cell_type"], text_of(cell["source"])
        ours = by_id.pop(grade_id(cell), None) or by_text.get((kind, source))
        new = {"cell_type": kind, "source": source, "metadata": ours["metadata"] if ours else {}}
        if kind == "code":
            report = result.reports.get(grade_id(new))
            outputs = [_html(report.html())] if report else map(_output, cell.get("outputs", []))
            new |= {"execution_count": None, "outputs": [one for one in outputs if one]}
        elif not ours or source != ours["source"]:
            html = markup.markdown(source, cell.get("attachments"))
            new |= {"cell_type": "markdown", "source": _block(html)}
        else:
            new["source"] = GUIDE.sub(_BOXED, source)
        cells.append(new)
    cells = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    return master.notebook | {"cells": cells}


def not_counted(notebook: Node, note: str) -> Node:
    """The notebook under a warning that marks given to it do not count."""
    if notebook["cells"][0].get("id") == "not-counted":
        return notebook
    source = _block(panel("bad", "This copy does not count.", escape(note)))
    warning = {"cell_type": "markdown", "id": "not-counted", "source": source, "metadata": {}}
    return notebook | {"cells": [warning, *notebook["cells"]]}


def shows_work(notebook: Node) -> bool:
    """False if this is only the released notebook, in place of work that could not be read."""
    return _UNREAD not in text_of(notebook["cells"][0]["source"])


def _block(html: str) -> str:
    line = re.sub(r"\r\n?|\n", "&#10;", sanitize.without_risky_tex(html))
    return f"{RENDERED}{line}</div>"


def _notice(result: Result) -> Node:
    review = result.status == "needs_review"
    title = "Needs review: there is no automatic score" if review else "Notes from the grader"
    notes = list(result.notes)
    if review and not result.answers:
        notes.append(_UNREAD)
    items = "".join(f"<li>{inline(note)}</li>" for note in notes)
    html = panel("bad" if review else "warning", title, f'<ul class="tex2jax_ignore">{items}</ul>')
    source = f"{_STYLE}\n\n{_block(html) if notes else ''}"
    return {"cell_type": "markdown", "source": source, "metadata": {"tags": ["notes"]}}


def _html(html: str) -> Node:
    data = {"text/html": sanitize.without_risky_tex(html)}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _output(output: Node) -> Node | None:
    """An output as plain text, a picture or clean HTML."""
    if (html := markup.rich_output(output)) is not None:
        return _html(html)
    stream, text = markup.plain_output(output)
    return {"output_type": "stream", "name": stream, "text": text} if text else None
