"""Running a plan. When a step has to be stopped, a new process runs the rest without it."""

import json
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from autograder.checks.failures import Evidence
from autograder.checks.follow_through import Ask, Trial
from autograder.checks.registry import Check, built_in
from autograder.marking.lesson import Lesson
from autograder.marking.repair import sentence
from autograder.marking.steps import Step
from autograder.marking.work_cells import WorkCell
from autograder.notebook.errors import Ungradable
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.outputs import Output, error_output
from autograder.sandbox.stopped import Message, Stopped, out_of_memory

if sys.platform == "emscripten":  # a browser starts no process
    from autograder.sandbox.in_process import InProcess as Watched
else:
    from autograder.sandbox.watch import Watched

MAX_RESTARTS = 40
_GRACE = 2  # seconds in which a probe can stop itself, and so name the student's line
_WORTH_REPEATING = 0.5  # seconds


@dataclass
class Execution:
    """What running a submission gave. All of it came from the student's process: trust none."""

    replies: dict[Step, Message] = field(default_factory=dict)
    stops: dict[Step, Stopped] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    seconds: float = 0


# It is told that a check has run, and may ask for trials. If one is stopped, it is told again.
AfterCheck = Callable[[Step, Execution, Ask], None]


class Runner:
    def __init__(
        self,
        lesson: Lesson,
        steps: list[Step],
        checks: dict[str, Check],
        limits: Limits,
        after_check: AfterCheck | None = None,
    ) -> None:
        self.after_check, self.stopped_trials = after_check, dict[Trial, Evidence]()
        self.lesson, self.steps, self.checks, self.limits = lesson, steps, checks, limits
        self.execution = Execution()
        self.spent: dict[WorkCell, float] = defaultdict(float)
        self.total = self.on_extras = 0.0
        self.room = dict.fromkeys((True, False), int(limits.output_mb * MB))
        self.not_again: set[Step] = set()
        self.suspect: Step | None = None  # the next attempt tries it without the added cells

    def run(
        self, files: dict[str, bytes], private: list[str], abandoned: threading.Event
    ) -> Execution:
        job = {
            "answers": sorted(self.lesson.answer_names),
            "checks": sorted(self.checks),
            "files": self.lesson.handed_in,
            "imports": self._imports(),
            "private": private,
        }
        for _ in range(MAX_RESTARTS):
            process = Watched(job, files, self.limits, abandoned)
            try:
                process.wait_until_ready()
                if self._attempt(process):
                    return self.execution
            finally:
                process.close()
        raise Ungradable(f"The code had to be stopped {MAX_RESTARTS} times, the limit.")

    def _attempt(self, process: Watched) -> bool:
        """Run the steps until one has to be stopped. Is the work finished?"""
        suspect, self.suspect, extras_ran = self.suspect, None, False
        for step, following in zip(self.steps, [*self.steps[1:], None], strict=True):
            if step in self.not_again or (suspect and _is_extra(step)) or self._is_dropped(step):
                if not self._follow(process, step):
                    return False
                continue
            try:
                self._perform(process, step, not following or following.cell is not step.cell)
            except Stopped as stop:
                if step.needed and extras_ran and not (stop.too_slow or stop.asleep):
                    self.suspect = step  # an added cell may have taken the memory, or set a timer
                    return False
                self._stopped(step, stop)
                return following is None and not (self.after_check and step.cell.kind == "check")
            if step is suspect and step.cell.is_scored:
                self.not_again.add(step)
                return False
            if not self._follow(process, step):
                return False
            suspect = None if step is suspect else suspect
            extras_ran |= _is_extra(step)
        return True

    def _perform(self, process: Watched, step: Step, ends_cell: bool) -> None:
        cpu, idle = process.cpu, process.idle
        try:
            reply = process.ask(self._request(step, ends_cell), self._seconds(step))
        finally:
            self._charge(step, process.cpu - cpu, process.idle - idle)
        if _ran_out_of_memory(reply):  # it may be holding on to all of it
            raise out_of_memory(self.limits)
        self._keep(step, reply)
        slow = process.cpu + process.idle - cpu - idle > _WORTH_REPEATING
        if step.cell.kind == "check" or (slow and _is_extra(step)):
            self.not_again.add(step)

    def _follow(self, process: Watched, step: Step) -> bool:
        """Run the trials that are wanted after a check. Is the process still fit to go on?"""
        try:
            if self.after_check and step.cell.kind == "check":
                self.after_check(step, self.execution, partial(self._try, process, step))
        except Stopped:
            return False
        return True

    def _try(self, process: Watched, step: Step, trial: Trial) -> Evidence:
        if trial in self.stopped_trials:
            return self.stopped_trials[trial]
        cpu, idle = process.cpu, process.idle
        seconds = built_in()[trial.check].seconds * self.limits.check_scale
        request = {**asdict(trial), "seconds": seconds, "room": 0, "for_marks": True}
        try:
            reply = process.ask(request, seconds + _GRACE)
            if _ran_out_of_memory(reply):
                raise out_of_memory(self.limits)
        except Stopped as stop:
            error = "TooSlow" if stop.too_slow else "Stopped"
            self.stopped_trials[trial] = {"failure": {"error": error, "message": f"it {stop}"}}
            raise
        finally:
            if not trial.steps:  # a search for a faulty line must never cost a submission its grade
                self._charge(step, process.cpu - cpu, process.idle - idle)
        self._count_seconds(reply)
        return evidence if isinstance(evidence := reply.get("evidence"), dict) else {}

    def _is_dropped(self, step: Step) -> bool:
        """What no mark depends on is left out once its cell, or all such code, is out of time."""
        if not _is_extra(step):
            return False
        if self.on_extras > 2 * self.limits.cell_seconds:
            self.execution.notes.append(
                "Added code on which no check depends was cut short, to save time."
            )
            return True
        return any(s.cell is step.cell and s.place < step.place for s in self.execution.stops)

    def _seconds(self, step: Step) -> float:
        if step.cell.original and (call := step.cell.original.call):
            return self.checks[call.name].seconds * self.limits.check_scale + _GRACE
        used = self.spent[step.cell] if _is_extra(step) else 0
        return self.limits.cell_seconds - used

    def _request(self, step: Step, ends_cell: bool) -> Message:
        cell = step.cell
        request: Message = {
            "room": self.room[cell.is_students],
            "for_marks": cell.kind in ("check", "test", "figure"),
        }
        if cell.original and (call := cell.original.call):
            seconds = self._seconds(step) - _GRACE
            return request | {"check": call.name, "subjects": call.subjects, "seconds": seconds}
        is_last = step.place == step.end - 1 and not cell.source.rstrip().endswith(";")
        return request | {
            "code": step.statement.text,
            "is_test": cell.kind == "test",
            "shows": is_last,
            "ends_cell": ends_cell,
        }

    def _charge(self, step: Step, cpu: float, idle: float) -> None:
        self.total += cpu + idle
        if _is_extra(step):
            self.spent[step.cell] += cpu
            self.on_extras += cpu + idle
        if self.total > self.limits.total_seconds:
            limit = f"{self.limits.total_seconds:g} s"
            raise Ungradable(
                f"The code was still running after {limit}, the limit for a submission."
            )

    def _count_seconds(self, reply: Message) -> None:
        if isinstance(seconds := reply.get("seconds"), float) and 0 < seconds < 1e6:
            self.execution.seconds += seconds

    def _keep(self, step: Step, reply: Message) -> None:
        self._count_seconds(reply)
        if step in self.execution.replies:
            return
        self.execution.replies[step] = reply
        shown = reply.get("outputs")
        for output in map(
            checked, [*(shown if isinstance(shown, list) else ()), reply.get("error")]
        ):
            if output and step.cell.kind not in ("check", "test", "try"):
                self.room[step.cell.is_students] -= len(json.dumps(output))
                if self.room[step.cell.is_students] > -MB // 10:
                    step.cell.outputs.append(output)

    def _stopped(self, step: Step, stop: Stopped) -> None:
        self.not_again.add(step)
        self.execution.stops[step] = stop
        step.cell.outputs.append(error_output("Stopped", f"this cell {stop}"))
        line = step.statement.text.partition("\n")[0][:60]
        where = f", at `{line}`" if step.cell.is_students else ""
        self.execution.notes.append(f"{sentence(step.cell.title)} was stopped{where}: it {stop}.")

    def _imports(self) -> list[str]:
        """The modules worth loading before the fork: the lesson's own, and pyplot if it is used."""
        ours = "\n".join(
            original.source
            for original in self.lesson.cells
            if original.kind in ("given", "figure")
        )
        names = set(re.findall(r"(?m)^(?:import|from) ([\w.]+)", ours))
        for listed in re.findall(r"(?m)^from ttt import (.*)", ours):
            names |= {f"ttt.{name}" for name in re.findall(r"\b[a-z]\w*", listed)}
        if self.lesson.of("figure") or any("matplotlib" in s.statement.text for s in self.steps):
            names.add("matplotlib.pyplot")
        safe = {*sys.stdlib_module_names, "ttt", "numpy", "matplotlib"}  # they start no threads
        return sorted(name for name in names if name.partition(".")[0] in safe)


def checked(output: Any) -> Output | None:
    """An output rebuilt from its parts, so that the notebook is valid whatever was sent."""
    match output:
        case {"output_type": "stream", "name": "stdout" | "stderr" as name, "text": str(text)}:
            return {"output_type": "stream", "name": name, "text": text}
        case {"output_type": "display_data", "data": dict(data)}:
            kept = {kind: value for kind, value in data.items() if isinstance(value, str)}
            return {"output_type": "display_data", "data": kept, "metadata": {}}
        case {
            "output_type": "error",
            "ename": str(name),
            "evalue": str(text),
            "traceback": [*lines],
        }:
            return error_output(name, text, "\n".join(map(str, lines[:-1])))
    return None


def _is_extra(step: Step) -> bool:
    """True for code on which no mark depends."""
    return not step.needed and not step.statement.is_definition


def _ran_out_of_memory(reply: Message) -> bool:
    match reply:
        case {"error": {"ename": str(name)}} | {"evidence": {"failure": {"error": str(name)}}}:
            return name.endswith("MemoryError")
    return False
