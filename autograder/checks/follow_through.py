"""Follow-through marking: a failed check is tried again, with stand-ins for earlier wrong pieces.

This is the judge's side. It runs none of the student's code: it asks for trials, and decides from
their evidence. A trial does not depend on what ran before it, so neither does a score.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

from autograder.checks.failures import Evidence
from autograder.checks.faulty_line.asking import clues_in, with_faulty_line
from autograder.checks.pieces import FULL, Piece, StandIns, lesson_of
from autograder.checks.registry import Check, built_in
from autograder.checks.report import Verdict, in_words
from ttt._support.common_mistakes import NOT_WRITTEN, Cause


@dataclass(frozen=True)
class Trial:
    """A request to the student's side. Its evidence lists some pieces, under "pieces"."""

    check: str
    subjects: tuple[str, ...]  # expressions, as in a check cell
    stand_ins: tuple[str, ...] = ()  # the pieces to replace; the evidence lists those called
    variant: bool = False  # use the stand-ins for the other convention, where there is one
    survey: bool = False  # run nothing, and list the earlier pieces that the subjects can call
    # With some steps to spend, it is a search for a faulty line, and these are its Clues.
    steps: int = 0
    boards: tuple[str, ...] = ()
    line: str = ""


Ask = Callable[[Trial], Evidence]


@dataclass(frozen=True)
class _Outcome:
    """How a check went, and the wrong earlier pieces that it ran into."""

    verdict: Verdict
    pieces: frozenset[str] = frozenset()


class Marker:
    """Follow-through for one state of a student's work. It asks for no trial twice."""

    ask: Ask

    def __init__(self, judge: Callable[[Check, Evidence], Verdict], follows: bool = True) -> None:
        """Unless it `follows`, it changes no score, and only looks for faulty lines."""
        self.judge, self.follows = judge, follows
        self.outcomes: dict[Trial, _Outcome] = {}
        self.surveys: dict[Trial, frozenset[str]] = {}

    def verdict(self, check: Check, subjects: tuple[str, ...], first: Verdict, ask: Ask) -> Verdict:
        """The final verdict on a check, given the one on the work as it stands."""
        if built_in().get(check.name) is not check:
            return first
        self.ask, trial = ask, Trial(check.name, subjects)
        self.outcomes[trial] = _Outcome(first)
        if not _is_wrong(first) or check.open_ended:
            return first
        if not (lesson := lesson_of(check)):
            return self._with_faulty_line(first, trial)
        wrong, departing = self._wrong_pieces(lesson, trial), self._departing(lesson, trial)
        if not wrong and not departing:
            return self._with_faulty_line(first, trial)
        if not self.follows:  # a change here could only make up for the earlier piece
            return first
        retry = self._with_stand_ins(lesson, trial, wrong)
        names = [piece.name for piece in lesson.pieces if piece.name in retry.pieces]
        verdict = _combined(first, retry.verdict, names, lesson.checks[check.name])
        if verdict.waits_for:
            return _with_departures(verdict, departing)
        if verdict.summary != retry.verdict.summary:
            return verdict
        return self._with_faulty_line(
            verdict, replace(trial, stand_ins=tuple(p.name for p in wrong))
        )

    def _with_faulty_line(self, verdict: Verdict, trial: Trial) -> Verdict:
        if not (clues := clues_in(verdict)):
            return verdict
        return with_faulty_line(verdict, self.ask(replace(trial, **asdict(clues))))

    def _reached(self, lesson: StandIns, trial: Trial) -> list[Piece]:
        """The earlier pieces that a trial's subjects can call."""
        earlier = lesson.before(trial.check)
        if earlier and trial not in self.surveys:
            self.surveys[trial] = _listed_pieces(self.ask(replace(trial, survey=True)))
        return [piece for piece in earlier if piece.name in self.surveys[trial]]

    def _wrong_pieces(self, lesson: StandIns, trial: Trial) -> list[Piece]:
        """Those of them that are attempted and wrong."""
        return [piece for piece in self._reached(lesson, trial) if self._faults(lesson, piece)]

    def _departing(self, lesson: StandIns, trial: Trial) -> dict[str, str]:
        """Those that pass by another convention than the lesson's, each with how it differs."""
        return {
            piece.name: how
            for piece in self._reached(lesson, trial)
            if piece.variant
            for check in piece.checks[:1]
            if (how := self._outcome(Trial(check, lesson.subjects(check))).verdict.departs)
        }

    def _faults(self, lesson: StandIns, piece: Piece) -> frozenset[str]:
        """Nothing, unless the piece is wrong on its own merits; then it, and those it ran into."""
        for check in piece.checks:
            trial = Trial(check, lesson.subjects(check))
            others = [other for other in lesson.judged_by(check) if other is not piece]
            # Where it can be avoided, do not run into an earlier piece again: it may never end.
            wrong = [] if trial in self.outcomes else self._wrong_pieces(lesson, trial)
            if wrong and not _is_wrong(self._with_stand_ins(lesson, trial, wrong, others).verdict):
                continue
            outcome = self._outcome(trial)
            if _is_wrong(outcome.verdict) or (others and outcome.verdict.share < 1):
                wrong = self._wrong_pieces(lesson, trial)
                outcome = self._with_stand_ins(lesson, trial, wrong, others)
            if _is_wrong(outcome.verdict):
                return outcome.pieces | {piece.name}
        return frozenset()

    def _with_stand_ins(
        self, lesson: StandIns, trial: Trial, wrong: Sequence[Piece], others: Sequence[Piece] = ()
    ) -> _Outcome:
        """`others` share the check with the piece in question, so they must not spoil it."""
        names = tuple(piece.name for piece in (*wrong, *others))
        outcome = self._outcome(replace(trial, stand_ins=names))
        if _is_wrong(outcome.verdict) and any(piece.variant for piece in wrong):
            other = self._outcome(replace(trial, stand_ins=names, variant=True))
            outcome = other if other.verdict.share == 1 else outcome
        departing = self._departing(lesson, trial) if _is_wrong(outcome.verdict) else {}
        if departing:  # another convention is blamed only if the lesson's own makes all well
            again = self._outcome(replace(trial, stand_ins=(*names, *departing)))
            outcome = again if again.verdict.share == 1 else outcome
        called = (piece for piece in wrong if piece.name in outcome.pieces)
        faults = frozenset(name for piece in called for name in self._faults(lesson, piece))
        return _Outcome(outcome.verdict, faults | (outcome.pieces & set(departing)))

    def _outcome(self, trial: Trial) -> _Outcome:
        if trial not in self.outcomes:
            evidence = self.ask(trial)
            verdict = self.judge(built_in()[trial.check], evidence)
            self.outcomes[trial] = _Outcome(verdict, _listed_pieces(evidence))
        return self.outcomes[trial]


def _is_wrong(verdict: Verdict) -> bool:
    """True for a failure, unless it comes from something that is not written yet."""
    return verdict.share < 1 and all(cause.id != NOT_WRITTEN.id for cause in verdict.causes)


def _listed_pieces(evidence: Evidence) -> frozenset[str]:
    listed = evidence.get("pieces")
    return frozenset(map(str, listed)) if isinstance(listed, list) else frozenset()


def _combined(first: Verdict, retry: Verdict, names: list[str], most: float) -> Verdict:
    """One verdict from the two runs, which never earns less than the first."""
    if not names:
        return first
    share, pieces = max(first.share, most * retry.share), _quoted(names)
    is_one = len(names) == 1
    tried = f"with a stand-in for {pieces}" if is_one else f"with stand-ins for {pieces}"
    if retry.share == 1:
        details = [f"It passed {tried}."]
        if most < FULL:
            details.append(
                "The agent as it stands is not right, so it cannot earn every point yet."
            )
        summary = f"Right, once {pieces} {'is' if is_one else 'are'} fixed."
        return Verdict(share, summary, tuple(details), waits_for=tuple(names))
    if retry.share < first.share or not _is_wrong(retry):
        return first.with_detail(f"It uses {_fails(names)}")
    why = "which fails its own check" if is_one else "which fail their own checks"
    detail = f"This is what happens {tried}, {why}. So there is something to fix here too."
    return replace(retry, share=share).with_detail(detail)


def _with_departures(verdict: Verdict, departing: dict[str, str]) -> Verdict:
    for name in verdict.waits_for:
        if name in departing:
            text = f"`{name}` does not follow the lesson: {departing[name]}"
            if verdict.share == 1:
                verdict = verdict.with_detail(text)
            else:
                verdict = replace(verdict, causes=(Cause("other_convention", text),))
    return verdict


def _fails(names: list[str]) -> str:
    if len(names) == 1:
        return f"{_quoted(names)}, which fails its own check. Fix that first."
    return f"{_quoted(names)}, which fail their own checks. Fix those first."


def _quoted(names: list[str]) -> str:
    return in_words(f"`{name}`" for name in names)
