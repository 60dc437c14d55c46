"""What a course's nbgrader_config.py plugs into nbgrader's commands and the Formgrader's buttons.

Courses name these classes, so their names and this module's are public.
"""

import csv
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters.exporter import Exporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import notebook_hash, temp_attrs

from autograder.course import build_state, fingerprints, results, roster, scoring_code, settings
from autograder.course.folder import Assignment, Course
from autograder.course.grades import final_grades
from autograder.course.spreadsheet import as_text
from autograder.course.teams import time_of
from autograder.grading import converters, feedback, job
from autograder.grading.converters import course_of, is_chosen, matching
from autograder.grading.record import record
from autograder.marking import read_folder
from ttt._support.errors import UserError
from ttt._support.storage import write_atomically

converters.install()  # nbgrader imports this module before it starts any command


class Grade(NbGraderPreprocessor):  # type: ignore[misc]
    """`nbgrader autograde`: repair, run, judge and record, in place of all its own steps.

    Naming it turns on converters.py, which grades lessons before nbgrader gets this far. It runs
    only under a configuration that has not imported this module by then.
    """

    warned = False

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        course = course_of(self.parent.parent.coursedir)
        student = resources["nbgrader"]["student"]
        with course.locked():
            assignment = course.assignment(resources["nbgrader"]["assignment"])
            results.withdraw(course.root, assignment.name, [student])
            build_state.require_built(assignment)
            folder, limits = assignment.submitted(student), assignment.limits
            work, files = fingerprints.of_work(folder, limits), read_folder(folder, limits)
            graded = job.run(assignment.master, files, limits, scoring_code.digest(), course.root)
            record(assignment, student, work, graded)
        for note in graded.result.notes:
            self.log.warning("%s: %s", student, note)
        if graded.result.unconfined and not Grade.warned:
            self.log.warning(graded.result.unconfined)
            Grade.warned = True
        return nbformat.from_dict(graded.result.notebook), resources


class Feedback(Exporter):
    """`nbgrader generate_feedback`: our page, with the marks and comments entered so far."""

    def _file_extension_default(self) -> str:
        return ".html"

    @cached_property
    def _pages(self) -> dict[str, feedback.Pages]:
        return {}

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> tuple[Any, Any]:
        converter: Any = self.parent
        name, student = (resources["nbgrader"][key] for key in ("assignment", "student"))
        if name not in self._pages:
            self._pages[name] = feedback.Pages(course_of(converter.coursedir).assignment(name))
        if student not in self._pages[name].submissions:
            raise UserError(f"{student}'s work on {name} is no longer under submitted/.")
        if self._pages[name].is_lost(student):
            raise UserError(f"{student}'s graded copy is missing: run `ttt grade {name}`.")
        return self._pages[name].html(student), resources | {"output_extension": ".html"}


class ReleaseFeedback(ExchangeReleaseFeedback):  # type: ignore[misc]
    """`nbgrader release_feedback`: up-to-date pages, for those whom the exchange knows."""

    def copy_files(self) -> None:
        course = course_of(self.coursedir)
        for name in course.names():
            if Path(name).match(self.coursedir.assignment_id or "*"):
                self._release(course.assignment(name))
        for name in matching(self.coursedir, "feedback/*/*/")[1]:
            with temp_attrs(self.coursedir, assignment_id=name):
                self.init_src()
                super().copy_files()

    def _release(self, assignment: Assignment) -> None:
        unknown = []
        for student, page in feedback.refresh(assignment, warn=self.log.warning).items():
            if not is_chosen(self.coursedir, student):
                continue
            folder = assignment.submitted(student)
            secret = folder / "submission_secret.txt"
            if not (key := secret.is_file() and secret.read_text("utf-8", errors="replace")):
                unknown.append(student)
                continue
            # A student fetches feedback by the name of the notebook, even one they renamed.
            names = {path.stem for path in folder.glob("*.ipynb")}
            for name in {assignment.name} & names or names:
                target = Path(self.dest_path, f"{notebook_hash(secret=key, notebook_id=name)}.html")
                write_atomically(target, page.read_bytes())
                target.chmod(0o664 if self.coursedir.groupshared else 0o644)
            unknown += [] if names else [student]
            self.log.info("Released feedback on %s for %s", assignment.name, student)
        if unknown:
            self.log.warning(
                "These handed in no notebook through the exchange, so send them their pages from "
                "feedback/ (see `ttt export --help`): %s",
                ", ".join(unknown),
            )


class Export(ExportPlugin):  # type: ignore[misc]
    """`nbgrader export`: its usual columns, with teams and lateness, and no made-up zeros."""

    COLUMNS = """assignment duedate timestamp student_id last_name first_name email
        raw_score late_submission_penalty score max_score"""

    def export(self, gradebook: Gradebook) -> None:
        course = course_of(self.parent.coursedir)
        plain = [one.name for one in gradebook.assignments if self._is_plain(course, one.name)]
        rows: list[list[object]] = []
        try:
            for name in map(str, self.assignment or [*course.names(), *plain]):
                if name in plain:
                    rows += self._plain_rows(gradebook, name)
                else:
                    rows += self._rows(course, gradebook, course.assignment(name).name)
        except UserError as error:
            self.parent.fail("%s", error)
        with open(self.to or "grades.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([self.COLUMNS.split(), *rows])
        self.log.info("Exported grades to %s", self.to or "grades.csv")

    def _is_plain(self, course: Course, name: str) -> bool:
        if (course.root / "source" / name).is_dir():
            return not course.is_lesson(name)
        return not build_state.was_built(Assignment(course.root, name))

    def _plain_rows(self, gradebook: Gradebook, name: str) -> Iterator[list[object]]:
        """The rows that nbgrader itself gives, in which missing work is 0."""
        assignment = gradebook.find_assignment(name)
        dropped = roster.load(course_of(self.parent.coursedir).root).dropped
        for student in gradebook.students:
            if student.id in dropped or (self.student and student.id not in map(str, self.student)):
                continue
            try:
                work = gradebook.find_submission(name, student.id)
                time, raw, penalty = work.timestamp, work.score, work.late_submission_penalty
            except MissingEntry:
                time, raw, penalty = None, 0.0, 0.0
            person = (student.id, student.last_name, student.first_name, student.email)
            yield [
                *(name, assignment.duedate, time),
                *(as_text(text or "") for text in person),
                *(raw, penalty, max(0.0, raw - penalty), assignment.max_score),
            ]

    def _rows(self, course: Course, gradebook: Gradebook, name: str) -> Iterator[list[object]]:
        final, assignment = final_grades(course.root, name), course.assignment(name)
        due = settings.load(course.root).assignment(name).due
        known = {student.id: student for student in gradebook.students}
        for note in final.notes:
            self.log.warning("%s: %s", name, note)
        for student, grade in final.grades.items():
            if self.student and student not in map(str, self.student):
                continue
            person, entry = final.teams.roster.people[student], known.get(student)
            names = (entry.last_name, entry.first_name) if entry else (person.name, "")
            time = grade.handed_in or time_of(assignment.submitted(grade.owner or student))
            if grade.score is None and grade.status != "missing":
                self.log.warning("%s is blank for %s: %s", name, student, grade.note)
            scores = (None,) * 3 if grade.score is None else (grade.raw, grade.penalty, grade.score)
            yield [
                name,
                *(moment and moment.replace(tzinfo=None) for moment in (due, time)),
                *(as_text(text or "") for text in (student, *names, person.email)),
                *scores,
                final.max_score,
            ]
