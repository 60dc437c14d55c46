"""Checks that may have failed because of the grader: its packages, Python, sandbox or limits.

Such work needs review. What the student's own kernel showed, if the notebook still holds it, is
evidence either way. It never earns a point.
"""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from autograder.checks.failures import is_ours
from autograder.checks.report import Report
from autograder.marking.lesson import Lesson
from autograder.marking.recognise import Submission
from autograder.marking.repair import sentence
from autograder.marking.run import Execution
from autograder.marking.steps import Step
from autograder.notebook.cells import Cell, section, text_of
from autograder.notebook.statements import code_key, named_in
from autograder.sandbox.stopped import decoded
from ttt._support.guard import Failure

# A note that ends like this holds only until the grader's Python or packages change.
TRIED_AGAIN = "Each `ttt grade` tries this work again."

_RUN = 'run_line_magic("run",'
# What `ttt.load` and `%run` say of a file that is not there.
_NO_CODE = re.compile(r"(?:There is no file |File `')([^\n]{1,300}?\.(?:ipynb|py))(?:\.$|'` not)")
_NO_FILE = re.compile(
    r"No such file or directory: '(.+)'|^There is no file (.+?)\.(?: |$)|^(\S+) not found"
)
_NO_NAME = re.compile(r"cannot import name '\w+' from '(\w+)|^module '(\w+)[\w.]*' has no attr")
_REMOVED = re.compile(r"was removed (?:in|from) (?:the )?NumPy")
_REFUSED = re.compile(
    r"^(?:PermissionError|URLError|gaierror|Connection\w*Error|BrokenProcessPool):"
    r"|\[Errno (?:1|13|27|30)\]|can't start new thread"
)
_NEW_SYNTAX = re.compile(r"(?m)^[ \t]*+(?:(?:def|class) \w+\[|type \w+ *[=\[])")
# Errors that right code meets on other versions of Python and NumPy, or on a slower machine.
_VARIES = ("AttributeError", "TypeError", "RecursionError", "TooSlow")
_LAZY_ANNOTATIONS = (3, 14)  # from this Python on, an annotation may name what is defined later
_IN_BROWSER = ["3", "14"]  # the site's Python, though JupyterLite writes 3.8 into every notebook

Error = tuple[str, str]  # an exception's name and message


def errors_in(data: Any) -> Iterator[Error]:
    """Every exception in a reply, including those that a probe or a magic caught."""
    waiting = [data]
    while waiting:
        match waiting.pop():
            case {"ename": str(name), "evalue": str(message)} | {
                "error": str(name),
                "message": str(message),
            }:
                yield name, message
            case {"packed": str(text)}:
                with suppress(ValueError, RecursionError):
                    waiting.append(decoded(text.encode()))
            case dict(parts):
                waiting += parts.values()
            case list(parts):
                waiting += (part for part in parts if isinstance(part, dict | list))


class OurFaults:
    """The grader's possible part in the failures of one submission."""

    def __init__(
        self, lesson: Lesson, submission: Submission, steps: list[Step], run: Execution
    ) -> None:
        self.lesson, self.submission, self.steps, self.run = lesson, submission, steps, run
        parts = str(submission.document.about("language_info", "version")).split(".")[:2]
        if "Pyodide" in str(submission.document.about("kernelspec", "display_name")):
            parts = _IN_BROWSER
        is_known = len(parts) == 2 and all(part.isdecimal() and len(part) < 4 for part in parts)
        self.python = tuple(map(int, parts)) if is_known else None  # Colab does not record it

    def behind(self, check: Step, report: Report) -> list[str]:
        """The reasons to think that this failed check would pass on the student's machine."""
        unseen = [s for s in self.steps if "*" in s.statement.binds or _RUN in s.statement.key]
        needed = sorted({check, *check.uses, *unseen}, key=lambda step: step.place)
        found = [
            reason
            for step in needed
            for error in errors_in(self.run.replies.get(step))
            if (reason := self._of_error(step, error))
        ]
        found += self._of_syntax(check) + self._of_hidden_imports(check)
        found += [reason for step in needed if step is not check for reason in self._of_step(step)]
        return found or self._of_probe(check) or self._of_check(check, report)

    def _of_probe(self, check: Step) -> list[str]:
        """The check broke in code of its own."""
        match self.run.replies.get(check):
            case {"evidence": {"failure": {"error": str(name), "message": str(text)} as found}}:
                if is_ours(Failure(name, text, str(found.get("function", "")))):
                    return [f"The check itself failed here ({name}: {text[:100]}). {TRIED_AGAIN}"]
        return []

    def _of_error(self, step: Step, error: Error) -> str:
        name, message = error
        said = f"{name}: {message.partition(' (/')[0].partition(chr(10))[0][:100]}"
        if name == "ModuleNotFoundError":
            return (
                f"The code needs a module that was neither handed in nor installed "
                f"({message[:100]}). Supply it. {TRIED_AGAIN}"
            )
        if missing := _NO_CODE.match(message):
            return (
                f"The answers use code from {missing[1]}, which is not part of this work. "
                f"Copy that code into the notebook, or supply the file and grade again."
            )
        reason, wants_input = "", name == "EOFError" and not step.cell.is_scored
        if self._is_of_versions(name, message):
            reason = (
                f"The code may need another version of Python or of a package ({said}). "
                f"{self._pythons()} {TRIED_AGAIN}"
            )
        elif _REFUSED.search(f"{name}: {message}") or wants_input:
            reason = (
                f"The code needs something that grading does not allow, such as a process pool, "
                f"the network, the keyboard or a file outside its folder ({said})."
            )
        elif file := self._own_file(message):
            reason = f"The answers read {file}, which was not handed in. Supply it and grade again."
        failed_for_student = reason and said.partition(": ")[2] in self._saved_text
        return "" if failed_for_student else reason

    def _is_of_versions(self, name: str, message: str) -> bool:
        """True if a library lacks a name, unless the student has the very same library."""
        if not (found := _NO_NAME.search(message)):
            return name == "ImportError" or bool(_REMOVED.search(message))
        module = found[1] or found[2]
        if module in sys.stdlib_module_names:
            return self.python != sys.version_info[:2]
        is_own = f"{module}.py" in self.submission.files and "-packages" not in message
        return not is_own and module != "ttt" and not module.startswith("answers_")

    def _own_file(self, message: str) -> str:
        """The name of a missing file that the student's code names and the lesson's does not."""
        if not (found := _NO_FILE.search(message)):
            return ""
        name = PurePosixPath(found[found.lastindex or 0].replace("\\", "/")).name[:100]
        asked = [*self.lesson.handed_in, *(c.source for c in self.lesson.cells if c.is_code)]
        is_theirs = any(name in source for source in self.submission.document.code)
        return name if is_theirs and not any(name in text for text in asked) else ""

    def _of_syntax(self, check: Step) -> list[str]:
        if self.python and self.python <= sys.version_info[:2]:
            return []
        wanted = {name for step in (check, *check.uses) for name in step.statement.reads}
        version = f"Python {'.'.join(map(str, self.python))}" if self.python else "a newer Python"
        found = []
        for step in self.steps:
            error, saved = step.statement.error, step.cell.submitted
            if not error or "SyntaxError" in _saved_errors(saved):
                continue
            is_new = "f-string" in error or _NEW_SYNTAX.search(step.statement.text)
            assigned = re.findall(r"(?m)^(?:type )?(\w+) *=", step.cell.source)
            if (is_new or (self.python and _ran_well(saved))) and wanted & {
                *named_in(step.cell.source),
                *assigned,
            }:
                found.append(
                    f"{sentence(step.cell.title)} may be written for {version}, and this older "
                    f"Python cannot read it ({error}). {TRIED_AGAIN}"
                )
        return found

    def _of_hidden_imports(self, check: Step) -> list[str]:
        """A `try` around imports hides the error, and leaves their names undefined."""
        undefined = {
            name
            for error, message in errors_in(self.run.replies.get(check))
            if error == "NameError"
            for name in re.findall(r"'(\w+)'", message)
        }
        return [
            f"{sentence(step.cell.title)} could not import {name} here. {TRIED_AGAIN}"
            for step in sorted(check.uses, key=lambda step: step.place)
            if re.match(r"try:\s+(import|from) ", step.statement.text)
            for name in sorted(step.statement.defines & undefined)
        ]

    def _of_step(self, step: Step) -> Iterator[str]:
        """A statement that the check needs did not finish here."""
        saved, title = step.cell.submitted, step.cell.title
        if (stop := self.run.stops.get(step)) and not _saved_errors(saved):
            yield (
                f"A check that failed needs {title}, which was stopped: it {stop}. "
                "A notebook has no such limit."
            )
        for name, message in errors_in(self.run.replies.get(step)):
            is_lazy = name == "NameError" and step.statement.is_definition
            is_lazy &= (self.python or ()) >= _LAZY_ANNOTATIONS > sys.version_info[:2]
            if (name in _VARIES or is_lazy) and _ran_well(saved):
                yield (
                    f"{sentence(title)} ran for the student, but not here ({name}: "
                    f"{message[:100]}). {self._pythons()} {TRIED_AGAIN}"
                )

    def _of_check(self, check: Step, report: Report) -> list[str]:
        """The check scored more in the student's kernel, and did not run to its end here."""
        original, saved = check.cell.original, check.cell.submitted
        if not (original and original.call and saved and code_key(saved.source) == original.key):
            return []
        names = [name for name, _ in errors_in(self.run.replies.get(check)) if name in _VARIES]
        theirs, stop = _saved_score(saved), self.run.stops.get(check)
        if not (stop or names) or not theirs > report.score:
            return []
        what = f"raised {names[0]}" if names and names[0] != "TooSlow" else "had to be stopped"
        return [
            f"The saved notebook shows {theirs:g} points for {original.name}, but here the code "
            f"{what}. It was changed since, or this machine differs. {self._pythons()}"
        ]

    def _pythons(self) -> str:
        ours = "The grader has Python {}.{}".format(*sys.version_info[:2])
        return ours + (", and the student {}.{}.".format(*self.python) if self.python else ".")

    @cached_property
    def _saved_text(self) -> str:
        """The errors and reports that the student's own kernel showed."""
        return "\n".join(
            text_of(output.get("evalue") or section(output, "data").get("text/plain", ""))
            for cell in self.submission.document.cells
            for output in cell.outputs
        )


def _saved_errors(cell: Cell | None) -> list[str]:
    return [str(output["ename"]) for output in cell.outputs if "ename" in output] if cell else []


def _ran_well(cell: Cell | None) -> bool:
    return bool(cell and cell.stored.get("execution_count")) and not _saved_errors(cell)


def _saved_score(cell: Cell) -> float:
    for output in cell.outputs[-1:]:
        with suppress(ValueError):
            return float(text_of(section(output, "data").get("text/plain")))
    return 0
