"""`ttt lab`: copy the notebooks to a work folder and open them in JupyterLab."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from autograder.paths import NOTEBOOKS, SOLUTIONS, reference_files
from ttt._support.errors import UserError
from ttt._support.storage import write_atomically

FOLDER = Path("ttt-work")


def command(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[DIR]",
            help="The work folder.",
            show_default="ttt-work, or ttt-work/solutions with --solutions",
        ),
    ] = None,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Copy the worked notebooks and their data files.")
    ] = False,
) -> None:
    """Copy the lessons to a work folder, never over existing work, and open JupyterLab."""
    folder = folder or (FOLDER / "solutions" if solutions else FOLDER)
    copied, kept = copy_lessons(folder, solutions)
    print(f"Work folder: {folder.resolve()}")
    if copied:
        print(f"Copied: {', '.join(copied)}")
    if kept:
        print(f"Already there, and left as they are: {', '.join(kept)}")
    print("Starting JupyterLab. If no browser opens, use the address below. Ctrl+C stops it.")
    _launch(folder.resolve())


def copy_lessons(folder: Path, solutions: bool) -> tuple[list[str], list[str]]:
    """Add what the folder lacks. Returns the names of the files copied, and of those kept."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Could not make the folder {folder}: {error.strerror}.") from None
    copied, kept = [], []
    for notebook in sorted(NOTEBOOKS.glob("*.ipynb")):
        if os.path.lexists(folder / notebook.name):
            kept.append(notebook.name)  # and no reference data, which would pass for its owner's
            continue
        files = _worked(notebook.stem) if solutions else {notebook.name: notebook.read_bytes()}
        for name, content in files.items():
            if os.path.lexists(folder / name):
                kept.append(name)
            else:
                write_atomically(folder / name, content)
                copied.append(name)
    return copied, kept


def _worked(lesson: str) -> dict[str, bytes]:
    """A lesson's data files, and last, so that an interrupted copy resumes, its worked notebook."""
    import nbformat

    from autograder.lessons.source import worked
    from autograder.notebook.guides import GUIDE

    notebook = worked(SOLUTIONS / f"{lesson}.py")
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = GUIDE.sub(_quoted, cell.source)
    return {**reference_files(lesson), f"{lesson}.ipynb": str(nbformat.writes(notebook)).encode()}


def _quoted(scheme: re.Match[str]) -> str:
    """A mark scheme as a quotation. Its markers stay as comments, since the grader goes by them."""
    text = "\n".join(
        f"> {line}" for line in ["**Mark scheme**", "", *scheme[1].lstrip().splitlines()]
    )
    return f"<!-- BEGIN MARK SCHEME -->\n{text}\n\n<!-- END MARK SCHEME -->"


def _launch(folder: Path) -> None:
    """Become JupyterLab, with this Python's commands first on the PATH of its terminals."""
    arguments = [sys.executable, "-P", "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    arguments.append("--LabApp.default_url=/lab/tree/start_here.ipynb")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        arguments.append("--allow-root")
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    environment = {**os.environ, "PATH": path}
    sys.stdout.flush()
    if os.name == "nt":  # where exec would return to the prompt while the server runs on
        raise typer.Exit(subprocess.call(arguments, env=environment))
    os.execve(sys.executable, arguments, environment)
