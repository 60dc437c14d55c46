"""The student's side: try small changes until one makes the check pass, and undo them all.

Only the cause leaves this module. No score depends on it.
"""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from types import CodeType, FunctionType

from autograder.checks.faulty_line.asking import ONLY_A_PLACE, Clues
from autograder.checks.faulty_line.changes import GROUPS
from autograder.checks.faulty_line.meter import Meter
from autograder.checks.faulty_line.source import Change, Source
from autograder.checks.reach import Reach, nested_code
from autograder.checks.registry import Check
from autograder.checks.running import judge, probe
from ttt._support.common_mistakes import Cause
from ttt._support.guard import replaced
from ttt.state import TTTState

OVERHEAD = 4000  # steps that are charged for compiling a change and starting a probe
PER_CHARACTER = 4  # and for each character of evidence, which stands for the check's own work
ONE_TRY = 400_000  # the most steps for one try
WHOLE_CHECK = 8_000_000  # and for one of the few that may take as long as the check does
FULL_RUNS = 2
MOST_FUNCTIONS = 30

# Changed code must not overwrite a student's saved work.
_WRITES = re.compile(r"open|save\w*|dump|write\w*|to_csv|tofile|unlink|os|shutil|subprocess")


def find_faulty_line(
    check: Check, subjects: Sequence[object], clues: Clues, trusted: Collection[object] = ()
) -> Cause | None:
    """The cause of a failure, if one change to a function that is not `trusted` ends it."""
    reach = Reach(subjects)
    functions = reach.functions
    names = (name for f in functions for code in nested_code(f.__code__) for name in code.co_names)
    if any(map(_WRITES.fullmatch, names)) or len(functions) > MOST_FUNCTIONS:
        return None
    try:
        sources = [source for function in functions if (source := Source.of(function))]
        suspects = [source for source in sources if source.function not in trusted]
        states = list(map(TTTState, clues.boards)) if check.spot_check else []
        search = _Search(check, subjects, reach, sources, clues.steps, states)
        return search.first_fix(suspects, clues) if suspects else None
    except (RecursionError, ValueError):  # code that is nested too deeply, or no such board
        return None


class _Search:
    def __init__(
        self,
        check: Check,
        subjects: Sequence[object],
        reach: Reach,
        sources: list[Source],
        steps: int,
        states: list[TTTState],
    ) -> None:
        self.check, self.subjects, self.reach, self.states = check, subjects, reach, states
        self.steps, self.full_runs, self.meter = steps, FULL_RUNS, Meter()
        codes = {source.function: self.meter.compiled(source, source.text) for source in sources}
        self.codes = {function: code for function, code in codes.items() if code}

    def first_fix(self, suspects: list[Source], clues: Clues) -> Cause | None:
        # A spot check is of use only if it sees the failure.
        by_spot_check = bool(self.check.spot_check) and not self._passes_spot_check({})
        tried = {source.text for source in suspects}
        for source, change, is_evident in _in_order(suspects, clues.line):
            if self.steps <= 0 or (by_spot_check and not self.full_runs):
                break
            # Beside a known cause, a change that works in a helper often only hides the bug.
            is_guess = clues.has_cause and change.cause.id in ONLY_A_PLACE
            if change.text in tried or (is_guess and not self._is_subject(source)):
                continue
            tried.add(change.text)
            self.steps -= OVERHEAD
            if not (code := self.meter.compiled(source, change.text)):
                continue
            changed = {source.function: code}
            if by_spot_check:
                if self._passes_spot_check(changed) and self._passes_in_full(changed):
                    return _cause(source, change)
            elif (
                self._passes_in_full(changed)
                if is_evident and self.full_runs
                else self._passes(self.codes | changed, ONE_TRY)
            ):
                # The change explains nothing if the code also passes here without it.
                is_needed = not self._passes(self.codes, WHOLE_CHECK // 10)
                return _cause(source, change) if is_needed else None
        return None

    def _is_subject(self, source: Source) -> bool:
        """True for a function that the check was given, or a method of a class that it was."""
        owner = source.function.__qualname__.partition(".")[0]
        return any(getattr(subject, "__name__", None) == owner for subject in self.subjects)

    def _passes_spot_check(self, changed: dict[FunctionType, CodeType]) -> bool:
        def ask(*subjects: object) -> bool:
            return bool(self.check.spot_check and self.check.spot_check(self.states, *subjects))

        with self._running(self.codes | changed, ONE_TRY):
            return probe(replace(self.check, probe=ask), self.subjects).get("data") is True

    def _passes_in_full(self, changed: dict[FunctionType, CodeType]) -> bool:
        steps = self.steps
        passes = self._passes(self.codes | changed, WHOLE_CHECK)
        if steps - self.steps > ONE_TRY:  # it costs a run, and not all the steps that are left
            self.steps, self.full_runs = steps - ONE_TRY // 2, self.full_runs - 1
        return passes

    def _passes(self, codes: dict[FunctionType, CodeType], most: int) -> bool:
        with self._running(codes, most):
            evidence = probe(self.check, self.subjects)
        self.steps -= PER_CHARACTER * len(json.dumps(evidence))
        try:
            verdict = judge(self.check, evidence, 1).verdict
        except Exception:
            return False
        # A pass by another convention than the lesson's is one mistake making up for another.
        return self.meter.left >= 0 and verdict.share == 1 and not verdict.departs

    @contextmanager
    def _running(self, codes: dict[FunctionType, CodeType], most: int) -> Iterator[None]:
        self.meter.left = most
        with ExitStack() as stack:
            stack.enter_context(self.reach.isolated())
            for function, code in codes.items():
                stack.enter_context(replaced(function, "__code__", code))
            yield
        self.steps -= most - self.meter.left


def _in_order(sources: list[Source], line: str) -> Iterator[tuple[Source, Change, bool]]:
    """The evident mistakes, then every change to the line that raised, then the rest by group."""

    def raised(source: Source, change: Change) -> bool:
        return source.lines[change.node.lineno - 1].strip()[:200] == line

    evident, *others = GROUPS
    yield from ((source, change, True) for source in sources for change in evident(source))
    for only_raised in (True, False) if line else (False,):
        for group in others:
            for source in sources:
                for change in group(source):
                    if not only_raised or raised(source, change):
                        yield source, change, False


def _cause(source: Source, change: Change) -> Cause:
    line = source.lines[change.node.lineno - 1].strip().replace("`", "'")
    line, name = line if len(line) <= 160 else f"{line[:156]} ...", source.function.__name__
    where = f"the line `{line}`" + ("" if name == "<lambda>" else f" of `{name}`")
    return replace(change.cause, text=change.cause.text.replace("{line}", where))
