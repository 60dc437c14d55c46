"""`ttt grade`."""

import gc
import json
from dataclasses import asdict
from typing import Annotated

import typer


def command(
    assignment: Annotated[str, typer.Argument(help="Its name, such as 01_minimax.")],
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", min=1, help="How many to grade at once. Default: one per core."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Also grade again what has not changed.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
) -> None:
    """Grade the class, and write the feedback and the class report.

    Only what changed is graded again, and marks and comments given by hand are kept. It is safe
    to interrupt. Run it again after marking by hand to put those marks in the feedback.
    """
    gc.set_threshold(20_000)  # by default, a tenth of this process's time goes on finding no cycles
    from autograder.course.folder import Course
    from autograder.grading import pipeline, table

    chosen = Course.at().assignment(assignment)
    try:
        rows = pipeline.grade(chosen, jobs, force, scheduler)
    except KeyboardInterrupt:
        typer.echo("Stopped. What was graded is kept: run it again for the rest.", err=True)
        raise typer.Exit(130) from None
    if as_json:
        print(json.dumps([asdict(row) for row in rows], indent=1))
    else:
        table.show(chosen, rows)
