"""When each student's work on one assignment was due, and how late it came, if that is known."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypeVar

from autograder.course import receipts, settings
from autograder.course.deadlines import TIMESTAMP, Lateness, read_timestamp
from autograder.course.settings import Accommodation
from autograder.course.teams import Teams, time_of

T = TypeVar("T")

_UNFINISHED = "ttt collect was stopped while filing this work. Run it again on the same download."
_FOREVER = 10**6  # days


@dataclass(frozen=True)
class Timing:
    """One student's hand-in. If its time is unknown, `doubt` says why."""

    due: datetime | None = None
    time: datetime | None = None
    days: int | None = None
    possible: tuple[Lateness, ...] = (Lateness(),)
    doubt: str = ""
    faulty: bool = False  # the doubt needs a person even if lateness costs nothing


class Clock:
    """The timing of everyone in the course on one assignment. It needs no marks."""

    def __init__(
        self,
        root: Path,
        assignment: str,
        found: Teams,
        sheet_times: Mapping[str, datetime] | None = None,
    ) -> None:
        self.root, self.assignment, self.teams = root, assignment, found
        self.sheet_times = sheet_times or {}
        self.options = settings.load(root)
        self.late, self.dates = self.options.late, self.options.assignment(assignment)
        self.has_last_day = bool(self.dates.last_day) or self.late.max_days_late is not None
        self.receipts = receipts.load(root, assignment)
        self.notes: list[str] = []
        self.extensions = self._latest(self.dates.extensions, f"extensions of {assignment}")
        self.handed_in = self._latest(self.dates.handed_in, f"handed_in of {assignment}")
        self.accommodations = self._accommodations()
        self.unsettled = dict(found.disputed)  # student -> why it is not clear what work counts
        for marker in receipts.unfinished(root, assignment).glob("*"):
            self.unsettled |= dict.fromkeys(found.members(marker.name), _UNFINISHED)
        self._untimed: set[str] = set()
        self.timings = {student: self._timing(student) for student in found.roster.current()}
        if self._matters and self.dates.due is None:
            self.notes.append(f"{assignment} has no due date in {settings.FILE}: nobody is late.")
        if self._untimed:
            self.notes.append(
                f"{len(self._untimed)} submissions came without a time and count as on time. "
                f"For any that was late, {self._advice('its')}"
            )

    @property
    def is_collected(self) -> bool:
        return bool(self.teams.owner or self.teams.claims)

    @property
    def _matters(self) -> bool:
        return self.late.policy != "none" or self.has_last_day

    def budget(self, student: str) -> int:
        """This student's slip days for the whole term."""
        extra = self.accommodations.get(student, Accommodation()).extra_slip_days
        return self.late.slip_days + extra if self.options.has_slip_days else 0

    def unknown(self, student: str, doubt: str, at_least: int = 0) -> Timing:
        """A timing that may be anything. Past the student's budget, two cases stand for all."""
        cases = [self._lateness(days) for days in range(at_least, self.budget(student) + 2)]
        cases.append(Lateness(_FOREVER, self.has_last_day))
        return Timing(self._due(student), None, at_least or None, tuple(cases), doubt)

    def _named(self, values: Mapping[str, T], what: str) -> Iterator[tuple[str, T]]:
        """The entries of a table in the course file, with each student's id for their name."""
        roster, where = self.teams.roster, f"{what} in {settings.FILE}"
        for name, value in values.items():
            if roster.closed or roster.meant_by(name):
                yield roster.one(name, where).id, value
            else:
                self.notes.append(f"{name!r} in {where} is nobody known so far.")

    def _latest(self, times: Mapping[str, datetime], what: str) -> dict[str, datetime]:
        """Of two times for one person, the later counts."""
        return dict(sorted(self._named(times, what)))

    def _accommodations(self) -> dict[str, Accommodation]:
        """Of two entries for one person, the larger numbers count."""
        found: dict[str, Accommodation] = {}
        for student, new in self._named(self.options.accommodations, "[accommodations]"):
            old = found.get(student, new)
            found[student] = Accommodation(
                max(old.extra_days, new.extra_days), max(old.extra_slip_days, new.extra_slip_days)
            )
        return found

    def _due(self, student: str) -> datetime | None:
        if (due := self.dates.due) is None:
            return None
        covered = self.teams.members(student) if self.late.extensions_cover == "team" else [student]
        extra = max(self.accommodations.get(one, Accommodation()).extra_days for one in covered)
        moved = due.astimezone(self.options.timezone) + timedelta(days=extra) if extra else due
        return max(moved.astimezone(UTC), *(self.extensions.get(one, due) for one in covered))

    def _lateness(self, days: int, after_last_day: bool = False) -> Lateness:
        most = self.late.max_days_late
        return Lateness(days, after_last_day or (most is not None and days > most))

    def _days(self, time: datetime, due: datetime) -> int:
        return self.late.days_late(time, due, self.options.timezone)

    def _timing(self, student: str) -> Timing:
        due, owner = self._due(student), self.teams.owner.get(student)
        if student in self.unsettled:
            return self.unknown(student, self.unsettled[student])
        if owner is None:
            return Timing(due)
        try:
            time = self._time(owner)
        except ValueError as reason:
            return replace(self.unknown(student, str(reason)), faulty=True)
        if due is None:
            return Timing(None, time)
        if time is None:
            return self._without_time(student, owner, due) if self._matters else Timing(due)
        days, last = self._days(time, due), self.dates.last_day
        after_last_day = bool(days and last and self._days(time, last))
        return Timing(due, time, days, (self._lateness(days, after_last_day),))

    def _time(self, owner: str) -> datetime | None:
        members = self.teams.members(owner)
        if told := [self.handed_in[one] for one in members if one in self.handed_in]:
            return max(told)
        try:
            time = read_timestamp(self.root / "submitted" / owner / self.assignment / TIMESTAMP)
        except ValueError as error:
            raise ValueError(f"Its {TIMESTAMP} cannot be read: {error}.") from None
        listed = self.sheet_times.get(owner)
        moodle = owner in self.receipts and self.receipts[owner].system == "moodle"
        if moodle and time and listed and listed > time:
            raise ValueError("The worksheet shows a newer submission. Download and collect again.")
        return time

    def _without_time(self, student: str, owner: str, due: datetime) -> Timing:
        receipt = self.receipts.get(owner)
        system, advice = receipt.system if receipt else "plain", self._advice(f"{owner}'s")
        if system == "moodle":
            doubt = "Its time is in Moodle's worksheet: give that as --into or --roster."
            return self.unknown(student, doubt)
        if receipt and receipt.late:
            surely = not self.late.grace_minutes and due == self.dates.due
            doubt = f"Canvas says that it was late, but not how late: {advice}"
            return self.unknown(student, doubt, at_least=int(surely))
        if system == "canvas":
            return Timing(due, None, 0)
        earlier = map(time_of, receipts.replaced(self.root, self.assignment, owner).glob("*"))
        if any(one and self._days(one, due) for one in earlier):
            doubt = f"It came without a time, in place of work that was late: {advice}"
            return self.unknown(student, doubt)
        self._untimed.add(owner)
        return Timing(due)

    def _advice(self, whose: str) -> str:
        return (
            f"give {whose} time with `ttt times {self.assignment} SHEET`, "
            f"or under `handed_in` in {settings.FILE}."
        )
