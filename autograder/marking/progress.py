"""`ttt.progress`: what the saved notebook earns, what is left, and whether the kernel agrees."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from autograder.checks import running
from autograder.checks.report import Report
from autograder.marking.find_lessons import known_lessons
from autograder.marking.lesson import Lesson, prose_key
from autograder.marking.local import jobs_in
from autograder.marking.model import Result
from autograder.notebook.cells import classify
from autograder.notebook.errors import Ungradable
from autograder.notebook.saved import save_notebook
from autograder.notebook.titles import titles
from ttt._support.errors import UserError
from ttt._support.guard import IN_BROWSER, notebook_shell
from ttt._support.notice import Shown, notice

_HEADINGS = ("Check", "Saved file", "As last run here")


@dataclass(frozen=True, repr=False)
class Progress:
    """A table with a row for each check, between a heading and what to do next."""

    heading: str
    is_complete: bool
    rows: tuple[tuple[str, str, str, str], ...]
    lines: tuple[str, ...]
    warning: str = ""  # unless the file is known to hold what the page shows

    def _shown(self) -> Shown:
        # What is left goes below the table, since a fourth column does not fit a narrow page.
        table = (_HEADINGS, *(row[:3] for row in self.rows)) if self.rows else ()
        left = [f"{name}: {what}" for name, _, _, what in self.rows if what]
        lines = list(filter(None, [self.warning, *left, *self.lines]))
        is_good = self.is_complete and not self.warning
        return notice(self.heading, lines, warning=not is_good, table=table)

    def __repr__(self) -> str:
        return self._shown().text

    def _repr_html_(self) -> str:
        return self._shown().html


def progress(lesson: str) -> Progress:
    """Save the notebook, run it afresh as the grader will, and show the points that it earns."""
    if not isinstance(lesson, str):
        raise UserError(
            f'Give the lesson\'s name, as in ttt.progress("01_minimax"), not {lesson!r}.'
        )
    saved = save_notebook(lesson)
    if saved is None:
        advice = f"Save it as {lesson}.ipynb in {Path.cwd()}, then run this cell again."
        return Progress("The saved notebook was not found.", False, (), (advice,))
    try:
        job = jobs_in(saved.name, saved.content, Path.cwd(), known_lessons(Path.cwd()))[0]
    except Ungradable as reason:
        return Progress(f"{saved.name} cannot be graded as it is.", False, (), (str(reason),))
    with _saying(f"Running {saved.name} afresh, with all its checks…"):
        result = job.result()
    if not IN_BROWSER:
        from autograder.sandbox.launch import close_servers

        close_servers()  # or each student's kernel would keep a second Python in memory
    if result.score is None:
        notes = (*result.notes, "Restart the kernel and run all cells to see what the grader sees.")
        return Progress(f"{saved.name} cannot be graded as it is.", False, (), notes, saved.warning)
    reports = list(result.reports.values())
    seen = {r.name: running.latest[r.name] for r in reports if r.name in running.latest}
    differ = [r.name for r in reports if r.name in seen and not _agree(r, seen[r.name])]
    unanswered, by_hand = _by_hand(Lesson(job.master), result)
    lines = [_agreement(differ, len(seen)), *result.notes]
    if unanswered:
        lines.append(f"Written answers still to give: {', '.join(unanswered)}.")
    if by_hand:
        lines.append(f"A person awards up to {by_hand:g} more points.")
    return Progress(
        f"{saved.name} earns {result.score:g} of {result.max_score:g} automatic points.",
        all(report.passed for report in reports) and not differ and not unanswered,
        tuple(
            (r.name, _points(r), _points(seen.get(r.name)), "" if r.passed else _left(r))
            for r in reports
        ),
        tuple(filter(None, lines)),
        saved.warning,
    )


@contextmanager
def _saying(text: str) -> Iterator[None]:
    """Show a line in a notebook for a while, since some checks take a minute."""
    if not notebook_shell():
        yield
        return
    from IPython.display import display

    line = display({"text/plain": text}, raw=True, display_id=True)
    try:
        yield
    finally:
        line.update({"text/plain": ""}, raw=True)


def _agree(saved: Report, seen: Report) -> bool:
    return Report(saved.name, saved.max_score, seen.verdict).score == saved.score


def _agreement(differ: list[str], seen: int) -> str:
    if not differ:
        same = "Run afresh, the saved file scores the same as the checks you ran here."
        return same if seen else ""
    return (
        f"Run afresh, the saved file does NOT score the same in {', '.join(differ)}, and the saved "
        "file is what counts. Restart the kernel and run all cells: this kernel may remember code "
        "that you have since changed or deleted."
    )


def _by_hand(lesson: Lesson, result: Result) -> tuple[list[str], float]:
    """The titles of the written answers still blank, and the points that a person awards."""
    about = [(cell["metadata"].get("nbgrader", {}), cell) for cell in result.notebook["cells"]]
    texts = {graded.get("grade_id"): cell["source"] for graded, cell in about}
    blank = [s for s in lesson.of("written") if prose_key(texts[s.grade_id]) in ("", s.key)]
    known_as = titles(classify(cell.stored) for cell in lesson.cells)
    names = [known_as.get(cell.grade_id, cell.name) for cell in blank]
    manual = [graded for graded, _ in about if graded.get("task") or graded.get("solution")]
    return names, sum(graded.get("points") or 0 for graded in manual)


def _points(report: Report | None) -> str:
    return f"{report.score:g} of {report.max_score:g}" if report else "not run"


def _left(report: Report) -> str:
    verdict = report.verdict
    raised = verdict.details[:1] if verdict.summary == "It raised an exception." else ()
    return " ".join([verdict.summary, *(detail.partition("\n")[0] for detail in raised)])
