"""What each assignment was last built from, to notice an edit that would be ignored or lost."""

from autograder.course import fingerprints, records, settings
from autograder.course.folder import Assignment
from autograder.notebook.team import MAX_TEAM
from ttt._support.errors import UserError

FILE = ".ttt-build.json"


def record(assignment: Assignment) -> None:
    """Note that the assignment has just been built."""
    built = _read(assignment) | {assignment.name: _now(assignment)}
    records.save(assignment.root / FILE, "build", "assignments", built)


def source_was_edited(assignment: Assignment) -> bool:
    """Is there a notebook in source/ that `ttt build` did not write?"""
    then = _read(assignment).get(assignment.name, {})
    return assignment.source.is_file() and then.get("source") != _now(assignment)["source"]


def require_built(assignment: Assignment) -> None:
    """Refuse to grade or hand out a lesson that has been edited since it was built."""
    then = _read(assignment).get(assignment.name, {})
    if assignment.lesson.is_file() and then.get("lesson") != _now(assignment)["lesson"]:
        raise UserError(
            f"lessons/ has changed since {assignment.name} was built. "
            f"Run `ttt build {assignment.name}` first."
        )


def require_lesson(assignment: Assignment) -> None:
    """Refuse to hand out an assignment whose lesson was deleted. Its work is still graded."""
    if not assignment.lesson.is_file():
        raise UserError(
            f"lessons/{assignment.name}.py has been deleted, so {assignment.name} is not handed "
            "out. To hand it out, put the file back."
        )


def team_size(assignment: Assignment) -> int:
    """The size that the course has set. Refuses to hand out a notebook that states another."""
    size = settings.load(assignment.root).team_size_of(assignment.name)
    if assignment.master.notebook["metadata"]["ttt"].get("team_size", MAX_TEAM) != size:
        raise UserError(
            f"team_size has changed since {assignment.name} was built. "
            f"Run `ttt build {assignment.name}` first."
        )
    return size


def was_built(assignment: Assignment) -> bool:
    """True if `ttt build` has ever made an assignment of this name here."""
    return assignment.name in _read(assignment)


def _read(assignment: Assignment) -> dict[str, dict[str, str]]:
    return records.load(assignment.root / FILE, "build", "assignments", dict) or {}


def _now(assignment: Assignment) -> dict[str, str]:
    folder = assignment.lesson.parent
    built_from = [assignment.lesson, folder / "course_checks.py", *folder.glob("frame/*.py")]
    return {
        "lesson": fingerprints.of_files(folder, built_from),
        "source": fingerprints.of_files(assignment.root, [assignment.source]),
    }
