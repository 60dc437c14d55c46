"""Scores from evidence, outside the student's process and by the master's checks alone."""

import hashlib
import marshal
import math
import sys
import tempfile
from functools import lru_cache, partial
from pathlib import Path

from autograder.checks import registry, running
from autograder.checks.registry import COURSE_CHECKS, Check
from autograder.checks.report import Report, Verdict
from autograder.marking.lesson import Lesson, LessonCell
from autograder.marking.run import Execution, checked
from autograder.marking.steps import Step
from autograder.notebook.errors import Ungradable
from autograder.sandbox.outputs import Output
from autograder.sandbox.stopped import Message, decoded
from ttt._support import common_mistakes
from ttt._support.errors import UserError
from ttt._support.guard import TooSlow, within

JUDGE_SECONDS = 120
_REMEMBERED = 64
_reports: dict[tuple[Check, float, bytes], Report] = {}  # the most recently used last


def checks_of(lesson: Lesson) -> dict[str, Check]:
    """The checks that a lesson calls: ours, or those in the master's own course_checks.py."""
    known = registry.built_in()
    if COURSE_CHECKS in lesson.master.files:
        known = known | _course_checks(tuple(sorted(lesson.master.files.items())))[0]
    for original in lesson.of("check"):
        if original.name not in known:
            raise UserError(
                f"{lesson.name} calls the check {original.name!r}, which is neither built in "
                f"nor registered in the course's {COURSE_CHECKS}."
            )
    return {original.name: known[original.name] for original in lesson.of("check")}


def report_of(step: Step, run: Execution, checks: dict[str, Check]) -> Report:
    """The report of a check or a test. One that did not finish earns nothing."""
    original = step.cell.original
    assert original
    if step not in run.replies:
        stop = run.stops[step]
        causes = (common_mistakes.ENDLESS,) if stop.too_slow else ()
        verdict = Verdict(0, "It had to be stopped.", (f"The code {stop}.",), causes)
        return Report(original.name, original.points, verdict)
    if not original.call:
        return Report(original.name, original.points, _test_verdict(original, run.replies[step]))
    return report_on(checks[original.name], run.replies[step].get("evidence", {}), original.points)


def report_on(check: Check, evidence: Message, points: float) -> Report:
    """The report for some evidence, unless the judge cannot read it."""
    try:
        return _judged(check, evidence, points)
    except (Exception, TooSlow) as error:
        problem = f"{type(error).__name__}: {str(error)[:200]}"
        raise Ungradable(f"The check {check.name} could not judge this work ({problem}).") from None


def _judged(check: Check, evidence: Message, points: float) -> Report:
    """A judge is a pure function, and much of a class gives it the very same evidence."""
    key = check, points, hashlib.sha256(marshal.dumps(evidence, 2)).digest()
    if (report := _reports.pop(key, None)) is None:
        if "packed" in evidence:
            evidence = decoded(evidence["packed"].encode())
        report = within(JUDGE_SECONDS, partial(running.judge, check, evidence, points))
        outputs_of(report)  # evidence that cannot be drawn must fail here
    _reports[key] = report
    if len(_reports) > _REMEMBERED:
        del _reports[next(iter(_reports))]
    return report


def outputs_of(report: Report) -> list[Output]:
    """What a check cell shows. nbgrader reads the score from the last output."""
    shown = {"text/html": report.html(), "text/plain": report.text()}
    score = {"data": {"text/plain": repr(report.score)}, "metadata": {}, "execution_count": None}
    return [
        {"output_type": "display_data", "data": shown, "metadata": {}},
        {"output_type": "execute_result", **score},
    ]


def _test_verdict(original: LessonCell, reply: Message) -> Verdict:
    """As in nbgrader, an error earns nothing and a last value that is a number is the score."""
    if "error" in reply or "points" not in reply:
        error = checked(reply.get("error")) or {}
        if original.released != original.source:  # even the message could give a hidden test away
            return Verdict(0, "A test failed. Some of this cell's tests are hidden.")
        return Verdict(0, "A test failed.", ("\n".join(error.get("traceback", ())),))
    points = reply["points"]
    if points is None:
        return Verdict(1, "The tests pass.")
    if not isinstance(points, float) or math.isnan(points) or points < 0:
        return Verdict(0, "The test's value is not a score.")
    if points > original.points + 1e-6:
        raise Ungradable(
            f"The test {original.name} gave {points:g} points out of {original.points:g}."
        )
    if points >= original.points - 1e-9:
        return Verdict(1, "The tests pass.")
    return Verdict(
        points / original.points, "The tests pass in part." if points else "A test failed."
    )


@lru_cache(maxsize=16)
def _course_checks(files: tuple[tuple[str, bytes], ...]) -> tuple[dict[str, Check], object]:
    """What course_checks.py registers, and the folder of its files, which lasts as long."""
    folder = tempfile.TemporaryDirectory(prefix="ttt-checks-")
    for name, content in files:
        Path(folder.name, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder.name, name).write_bytes(content)
    sys.path.append(folder.name)
    try:
        return registry.course_checks_in(Path(folder.name, COURSE_CHECKS)), folder
    finally:
        sys.path.remove(folder.name)
