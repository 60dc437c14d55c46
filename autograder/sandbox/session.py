"""One run of a submission's steps, beside the student's code. It only gathers evidence."""

import numbers
import os
import random
import sys
import time
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy.random  # NumPy would load it in each child, at more cost than all the rest

import ttt
from autograder.checks.follow_through import Trial
from autograder.checks.registry import COURSE_CHECKS, course_checks_in, find, registered
from autograder.checks.running import probe
from autograder.checks.trials import run_trial
from autograder.sandbox.shell import Shell, describe, outputs
from autograder.sandbox.stopped import Message

_clock = time.process_time  # bound now, in case the student's code replaces it


class Session:
    """One run of a submission's steps."""

    def __init__(self, shell: Shell, job: Message) -> None:
        self.shell, self.folder = shell, os.getcwd()
        self.answer_names: list[str] = job["answers"]
        self.answers: dict[str, object] = {}
        self.handed_in = {n: Path(n).read_bytes() for n in job["files"] if os.path.isfile(n)}
        registered.update(course_checks_in(Path(COURSE_CHECKS)))
        self.checks = {name: find(name) for name in job["checks"]}
        for name in ("play", "replay", "progress", "hand_in"):
            setattr(ttt, name, _disabled(name))
        random.seed(0)
        numpy.random.seed(0)

    def answer(self, request: Message) -> Message:
        self.shell.begin(request["room"])
        names = self.shell.user_ns
        if request["for_marks"]:
            self._restore_files()
            tracemalloc.stop()  # a measurement left running would slow the check severalfold
            sys.setprofile(None)
        # A variable that happens to be called `value` does not replace the answer of that name.
        hidden = {n: f for n, f in self.answers.items() if not callable(names.get(n))}
        theirs = {name: names[name] for name in hidden if name in names}
        if request["for_marks"]:
            names.update(hidden)
        start = _clock()
        reply = self._check(request) if "check" in request else self._code(request)
        reply |= {"outputs": outputs.items, "seconds": _clock() - start}
        if request["for_marks"]:
            names.update({n: value for n, value in theirs.items() if names.get(n) is hidden[n]})
        self.answers |= {n: names[n] for n in self.answer_names if callable(names.get(n))}
        return reply

    def _check(self, request: Message) -> Message:
        subjects = (eval(text, self.shell.user_ns, {"ttt": ttt}) for text in request["subjects"])
        try:
            with self.shell.builtin_trap:
                if "stand_ins" in request:
                    trial = Trial(*(request[field.name] for field in fields(Trial)))
                    return {"evidence": run_trial(trial, self.shell.user_ns, request["seconds"])}
                check = self.checks[request["check"]]
                return {"evidence": probe(check, subjects, request["seconds"], packed=True)}
        except KeyboardInterrupt:  # raised by the student's code, since no keyboard is attached
            return {"evidence": {"failure": {"error": "KeyboardInterrupt", "message": ""}}}

    def _code(self, request: Message) -> Message:
        reply: Message = {}
        try:
            value = self.shell.evaluate(request["code"])
            if request["is_test"]:
                if isinstance(value, bool | numpy.bool_):
                    reply["points"] = None if value else 0.0
                else:
                    reply["points"] = float(value) if isinstance(value, numbers.Real) else None
            elif request["shows"]:
                self.shell.show(value)
        except BaseException as error:
            reply["error"] = describe(error)
        if request["ends_cell"]:
            self.shell.events.trigger("post_execute")  # this draws the cell's plots
        return reply

    def _restore_files(self) -> None:
        """Marks are for the files as handed in, whatever an added cell has saved over them."""
        with suppress(OSError):
            os.chdir(self.folder)
            for name, content in self.handed_in.items():
                if not os.path.isfile(name) or Path(name).read_bytes() != content:
                    Path(name).write_bytes(content)


def _disabled(name: str) -> Callable[..., None]:
    return lambda *args, **kwargs: print(f"ttt.{name} does nothing during grading.")
