"""Marking one submission: recognise, repair, plan, run, judge."""

import os
import threading
from collections.abc import Callable, Iterable

from autograder.checks.report import Report
from autograder.marking.explain import explain_failures
from autograder.marking.following import Follower
from autograder.marking.judge import checks_of, outputs_of
from autograder.marking.lesson import Lesson
from autograder.marking.model import Master, Result, Status
from autograder.marking.plan import plan
from autograder.marking.recognise import Submission, recognise
from autograder.marking.repair import repair, sentence
from autograder.marking.run import Runner
from autograder.marking.unanswered import maybe_elsewhere
from autograder.marking.work_cells import WorkCell, assemble
from autograder.notebook.errors import Ungradable
from autograder.sandbox.confine import unconfined
from autograder.sandbox.limits import Limits, thread_time
from autograder.sandbox.stopped import stoppable
from ttt._support.text import clean

# Parsing and judging use the warnings filters, the registry and the seeds, which threads share.
_shared_state = threading.Lock()
_latest: list[Lesson] = []  # a whole class has one master, which is read once


def mark(
    master: Master,
    files: dict[str, bytes],
    limits: Limits | None = None,
    private: Iterable[str | os.PathLike[str]] = (),
) -> Result:
    """The result of the submitted files. Their code may not read the folders in `private`.

    Whatever is wrong with a submission ends in the result. Only a fault of the master or of the
    machine raises, as a UserError.
    """
    limits, private = limits or Limits(), list(private)
    with _shared_state:
        if not (_latest and _latest[0].master is master):
            _latest[:] = [Lesson(master)]
        lesson = _latest[0]
        checks = checks_of(lesson)
    cells: list[WorkCell] = []
    reports: dict[WorkCell, Report] = {}
    reasons: list[str] = []
    repairs: list[str] = []
    remarks: list[str] = []
    elsewhere: dict[str, str] = {}
    beside: dict[str, bytes] = {}
    name, seconds = "", 0.0
    try:
        with _shared_state:
            submission = recognise(lesson, files, limits)
            name, repairs, beside = submission.document.name, submission.repairs, submission.files
            cells, cell_repairs = repair(lesson, submission.document)
            repairs += cell_repairs
            steps, order_repairs = plan(lesson, cells, submission.document.is_script)
            repairs += order_repairs
            elsewhere = maybe_elsewhere(lesson, submission, cells)
        remarks = [
            f"{sentence(step.cell.title)} is not valid Python: {step.statement.error}."
            for step in steps
            if step.statement.error
        ]
        follower = Follower(checks, _shared_state, master.follow_through)
        runner = Runner(lesson, steps, checks, limits, follower.after_check)
        with stoppable() as abandoned:
            execution = runner.run(submission.files, list(map(os.path.abspath, private)), abandoned)
        remarks, seconds = remarks + execution.notes, execution.seconds + follower.seconds
        scored = [step for step in steps if step.cell.is_scored]
        with _shared_state:
            start = thread_time()
            for step in scored:
                try:
                    reports[step.cell] = follower.report_of(step, execution)
                    step.cell.outputs = outputs_of(reports[step.cell])
                except Ungradable as reason:
                    reasons.append(str(reason))
            seconds += thread_time() - start
            faults, causes = explain_failures(lesson, submission, steps, execution, reports)
        reasons, remarks = reasons + faults, remarks + causes
        if not reasons and not all(report.passed for report in reports.values()):
            score = sum(report.score for report in reports.values())
            reasons += _better_files(submission, score, lambda x: mark(master, x, limits, private))
    except Ungradable as reason:
        reasons.append(str(reason))
    by_original = {cell.original: report for cell, report in reports.items()}
    status: Status = "needs_review" if reasons else "repaired" if repairs else "graded"
    return Result(
        status,
        None if reasons else round(float(sum(report.score for report in reports.values())), 6),
        lesson.max_score,
        {
            original.grade_id: by_original[original]
            for original in lesson.scored
            if original in by_original
        },
        tuple(dict.fromkeys(map(clean, reasons + repairs + remarks))),
        assemble(lesson, cells, beside),
        name,
        _answers(cells),
        unconfined(),
        seconds,
        elsewhere,
    )


def _better_files(
    submission: Submission, score: float, mark_files: Callable[[dict[str, bytes]], Result]
) -> list[str]:
    """A file's name alone must not cost points, so the files that were passed over are tried."""
    for name, files in submission.rivals.items():
        other = mark_files(files).score if files else None
        if other is None or other > score + 1e-6:
            earns = "could not be graded" if other is None else f"would earn {other:g}"
            return [
                f"The work earns {score:g}, but {name} was handed in too and {earns}. "
                "Keep the one that should count."
            ]
    return []


def _answers(cells: list[WorkCell]) -> dict[str, str]:
    shown = [cell for cell in cells if cell.shown and cell.kind in ("answer", "own")]
    answers = {cell.original.name: cell.source for cell in shown if cell.original}
    added = "\n\n".join(cell.source for cell in shown if not cell.original)
    return answers | ({"": added} if added else {})
