"""`ttt adjust`: answer a regrade request, list the answers, or undo one."""

from typing import Annotated

import typer

from ttt._support.errors import UserError
from ttt._support.text import printable


def command(
    assignment: Annotated[str | None, typer.Argument(help="Such as 01_minimax.")] = None,
    student: Annotated[str | None, typer.Argument(help="An id, number, login or email.")] = None,
    points: Annotated[
        float | None, typer.Option(help="The change, such as 1.5 or -2. Give 0 to decline.")
    ] = None,
    reason: Annotated[str, typer.Option(help="Shown to the student.", show_default=False)] = "",
    by: Annotated[
        str, typer.Option(metavar="NAME", help="Who decided. By default, your login.")
    ] = "",
    alone: Annotated[bool, typer.Option("--alone", help="Leave out their teammates.")] = False,
    undo: Annotated[int | None, typer.Option(metavar="NUMBER", help="Undo this one.")] = None,
) -> None:
    """Change a grade after a regrade request, with a reason that the feedback shows.

    Without --points or --undo, list the adjustments.
    """
    from autograder.course import adjustments, regrade
    from autograder.course.folder import Course
    from autograder.course.grades import final_grades
    from autograder.course.names import own_login
    from autograder.lms.export import number

    course = Course.at()
    chosen = course.assignment(assignment) if assignment else None
    if undo is not None:
        if chosen or points is not None:
            raise UserError("Give --undo with its number alone, like: ttt adjust --undo 3")
        one = regrade.undo(course.root, undo, by or own_login())
    elif chosen and student and points is not None:
        one = regrade.adjust(chosen, student, points, reason, by or own_login(), alone=alone)
    elif points is not None or reason or by or alone:
        raise UserError('Write it like: ttt adjust 01_minimax jdoe --points 1.5 --reason "..."')
    else:
        made = [
            a for a in adjustments.load(course.root) if not chosen or a.assignment == chosen.name
        ]
        if chosen and student:
            teams = final_grades(course.root, chosen.name).teams
            made = [a for a in made if a.is_for(teams.roster.one(student, "the command").id, teams)]
        print("\n".join(printable(str(a)) for a in made) or "There are no adjustments.")
        return
    print(printable(str(one)))
    final = final_grades(course.root, one.assignment)
    for name, grade in final.grades.items():
        if one.is_for(name, final.teams):
            score = f"{number(grade.score)} of {final.max_score:g}"
            print(printable(f"  {name}: {grade.note if grade.score is None else score}"))
    print("\nNext: export as you did before, with --changed.")
