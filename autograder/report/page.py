"""The class report as one page, which has no script and loads nothing."""

import io
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from statistics import fmean, median
from typing import Any
from urllib.parse import quote

import jinja2

from autograder.checks.report import Report
from autograder.course.folder import Assignment
from autograder.course.submission_grade import NEEDS_REVIEW, SubmissionGrade
from autograder.course.teams import Teams
from autograder.report import answers, honesty, markers, similarity
from autograder.report.passages import Text
from autograder.report.tally import histogram, tally
from ttt import draw
from ttt._support.notice import inline
from ttt._support.storage import write_atomically

_LONGEST_SUMMARY = 200  # characters, which keeps the page small for a large class


def write(assignment: Assignment, submissions: Mapping[str, SubmissionGrade], teams: Teams) -> None:
    """Write the report, given the grade of each submission that counts. It changes no grade."""
    scored = [
        student for student, submission in submissions.items() if submission.score is not None
    ]
    failed: dict[str, dict[str, tuple[float, str]]] = {}

    def reports() -> Iterator[tuple[str, Mapping[str, Report]]]:
        """Each student's reports, keeping a line of those that failed or were overruled."""
        for student, found in assignment.all_reports(scored):
            failed[student] = {
                name: (report.score, report.verdict.summary[:_LONGEST_SUMMARY])
                for name, report in found.items()
                if not report.passed or report.score != submissions[student].points.get(name)
            }
            yield student, found

    sources, sources_read, sources_unread = honesty.sources(assignment)

    def written(student: str) -> list[Text]:
        """A student's answers, which are compared with the sources while they are in memory."""
        sources.compare(student, texts := answers.written(assignment, student))
        return texts

    found = tally(reports())
    similar = similarity.find(
        [student for student, submission in submissions.items() if not submission.stale],
        written,
        answers.released(assignment),
        teams.together,
    )

    def feedback(student: str) -> str:
        """The path of the student's page within the course; nothing if there is no page."""
        page = assignment.feedback(student)
        return page.relative_to(assignment.root).as_posix() if page.is_file() else ""

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["figure"] = lambda value: f"{round(value, 2):,g}"
    environment.filters["inline"] = inline
    environment.filters["link"] = lambda path: f"../{quote(os.fsencode(path))}"
    environment.globals |= {
        "feedback": feedback,
        "people": teams.roster.people,
        "rows": {student: row for row, student in enumerate(teams.roster.current(), 1)},
        "teams": teams,
        "cells": assignment.cells,
    }
    pieces = environment.get_template("report.html").stream(
        name=assignment.name,
        written=datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %Z"),
        submissions=submissions,
        found=found,
        failed=failed,
        similar=similar,
        markers=markers.compare(assignment, submissions),
        sources=sources,
        sources_read=sources_read,
        sources_unread=sources_unread,
        matches=sources.matches(),
        drawn=similarity.DRAWN,
        statements=honesty.statements(submissions, teams),
        smallest_class=similarity.SMALLEST_CLASS,
        boards=draw.html,
        **_attention(assignment, submissions, teams),
        **_scores(assignment, submissions),
    )
    assignment.report.parent.mkdir(exist_ok=True)
    pieces.dump(html := io.BytesIO(), "utf-8", "replace")  # far smaller than a list of the pieces
    write_atomically(assignment.report, html.getvalue())


def _attention(
    assignment: Assignment, submissions: Mapping[str, SubmissionGrade], teams: Teams
) -> dict[str, Any]:
    """What a person has still to do, and what the grader did on its own."""
    review, repairs, disputes = defaultdict(list), defaultdict(list), defaultdict(list)
    for student, submission in submissions.items():
        if submission.outcome == NEEDS_REVIEW:
            review[submission.notes].append(student)
        else:
            for note in dict.fromkeys(submission.notes):
                repairs[note].append(student)
    for student, reason in sorted(teams.disputed.items()):
        disputes[reason].append(student)
    unmarked = {
        name: sum(submission.points[name] is None for submission in submissions.values())
        for name, cell in assignment.cells.items()
        if not cell.automatic
    }
    return {
        "review": review,
        "disputes": disputes,
        "recheck": {student: one.recheck for student, one in submissions.items() if one.recheck},
        "unmarked": {name: count for name, count in unmarked.items() if count},
        "missing": sorted({*teams.roster.current()} - teams.owner.keys() - teams.disputed.keys()),
        "repairs": sorted(repairs.items(), key=lambda repair: (-len(repair[1]), repair[0])),
    }


def _scores(assignment: Assignment, submissions: Mapping[str, SubmissionGrade]) -> dict[str, Any]:
    cells = assignment.cells.values()
    automatic = round(sum(cell.points for cell in cells if cell.automatic), 6)
    total = round(sum(cell.points for cell in cells), 6)
    spreads = [_spread("Automatic points", [one.score for one in submissions.values()], automatic)]
    if not any(one.total is None and one.score is not None for one in submissions.values()):
        totals = [one.total for one in submissions.values()]  # only once the marking is done
        if total > automatic:
            spreads.append(_spread("Totals, before any late penalty", totals, total))
    return {"spreads": [one for one in spreads if one], "automatic": automatic, "total": total}


def _spread(title: str, scores: list[float | None], most: float) -> dict[str, Any]:
    known = [score for score in scores if score is not None]
    if not (known and most):
        return {}
    figures = {"count": len(known), "mean": fmean(known), "median": median(known)}
    return figures | {"title": title, "most": most, "bars": histogram(known, most)}
