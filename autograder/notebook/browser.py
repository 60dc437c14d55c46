"""The kernel's side of the course's site: how it starts, and what it asks of the page."""

import sys
import warnings
from html import escape
from importlib import import_module
from pathlib import Path
from typing import Any

from autograder.notebook.browser_packages import Fetcher, NotLoaded
from ttt._support.guard import IN_BROWSER, notebook_shell
from ttt._support.notice import notice
from ttt._support.plotting import NO_PLOT

DRIVE = Path("/drive")  # where the kernel sees the files that the browser keeps
SAVE = {"ttt": "save"}  # the page saves its open files when an output has this metadata
# The kernel remembers each file that it has seen, and would wait for ever for the size of one that
# has since been deleted or renamed in the page. This makes it ask first.
_FORGET_DELETED_FILES = """FS => {
  const remembered = FS.lookupNode;
  FS.lookupNode = (parent, name) => {
    const node = remembered(parent, name), drive = node.mount.type;
    if (!drive.API || drive.API.lookup(drive.realPath(node)).ok) return node;
    FS.destroyNode(node);
    throw new FS.ErrnoError(drive.ERRNO_CODES.ENOENT);
  };
}"""


def start() -> None:
    """Prepare a new kernel. The site has it run this before any cell."""
    sys.meta_path.append(Fetcher())
    import_module("pyodide.code").run_js(_FORGET_DELETED_FILES)(import_module("pyodide_js").FS)
    warnings.filterwarnings("ignore", "tqdm:disabling monitor support")  # it wants a thread
    if shell := notebook_shell():
        shell.Completer.use_jedi = False  # the site leaves it out, to start sooner
        _explain_missing_packages(shell)


def shares_files() -> bool:
    """Does the kernel see the page's files? In some private windows it does not."""
    return DRIVE.is_dir()


def download_button(path: Path) -> str:
    """A button that downloads one of the browser's files, or "" anywhere but on the site."""
    if not (IN_BROWSER and path.absolute().is_relative_to(DRIVE)):
        return ""
    name = escape(path.absolute().relative_to(DRIVE).as_posix())
    style = "jp-Button jp-mod-styled jp-mod-accept ttt-download"
    return f'<button class="{style}" value="{name}">Download {escape(path.name)}</button>'


def _explain_missing_packages(shell: Any) -> None:
    """A notice in place of a traceback. Since it is no error, Run All goes on."""
    from IPython.display import display

    show_traceback = shell.showtraceback

    def show(*arguments: Any, **options: Any) -> None:
        if isinstance(error := sys.exception(), NotLoaded):
            heading = NO_PLOT if error.name == "matplotlib" else "This cell could not finish."
            display(notice(heading, [str(error)], warning=True))
        else:
            show_traceback(*arguments, **options)

    shell.showtraceback = show
