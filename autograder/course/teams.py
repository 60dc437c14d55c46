"""Whose submission counts for whom, read from the team cells however the work arrived."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from autograder.course import fingerprints, groups, receipts, settings
from autograder.course import roster as rosters
from autograder.course.claims import Claim, TeamReader, identify, may_mean, own_row
from autograder.course.deadlines import EXCHANGE_FILES, TIMESTAMP, read_timestamp
from autograder.course.names import alike, name_key
from autograder.course.roster import Person, Roster
from autograder.notebook.reading import list_folder
from autograder.notebook.team_cell import Member
from ttt._support.errors import UserError

_SETTLE = "Settle it with `teams` in course.toml."
_ANONYMOUS = (
    "Marking is anonymous, so nothing says which participants are the teammates that were named. "
    "Reveal the students' identities in Moodle, and give the new worksheet as --into. "
    "Or list the participants under `teams` in course.toml."
)


@dataclass
class Teams:
    """An assignment's teams. Work is filed, graded and marked once, under its owner."""

    roster: Roster
    owner: dict[str, str] = field(default_factory=dict)  # student -> whose folder counts
    disputed: dict[str, str] = field(default_factory=dict)  # student -> why none counts
    notes: list[str] = field(default_factory=list)
    sharing: dict[str, list[str]] = field(default_factory=dict)  # owner -> who shares the grade
    claims: dict[str, frozenset[str]] = field(default_factory=dict)  # folder -> whom it is for
    doubts: dict[str, str] = field(default_factory=dict)  # student -> why they may have work
    former: dict[str, str] = field(default_factory=dict)  # dropped student -> whose folder counted
    typed: dict[str, Claim] = field(default_factory=dict)  # folder -> what its team cell says

    def members(self, student: str) -> tuple[str, ...]:
        """Everyone who shares this student's work, the student and any who were dropped too."""
        has_work = student in self.owner or student in self.former
        return tuple(
            self.sharing.get(self.folder_of(student), [student]) if has_work else [student]
        )

    def folder_of(self, student: str) -> str:
        """Whose folder holds this student's work, or would if they handed any in."""
        return self.owner.get(student) or self.former.get(student, student)

    def is_wanted(self, folder: str) -> bool:
        """False if this folder's work is only for students who were dropped."""
        return not self.roster.dropped.issuperset(self.claims.get(folder, [folder]))

    def leave_out_dropped(self) -> None:
        """Done once the teams are settled, so that a drop changes nobody else's grade."""
        dropped = self.roster.dropped
        self.former = {one: self.owner.pop(one) for one in dropped & self.owner.keys()}
        self.disputed = {one: why for one, why in self.disputed.items() if one not in dropped}
        self.sharing = {one: team for one, team in self.sharing.items() if not dropped >= {*team}}

    def together(self, a: str, b: str) -> bool:
        """Are they on one team, or does each say so?"""
        mutual = a in self.claims.get(b, ()) and b in self.claims.get(a, ())
        return mutual or b in self.members(a)


def submitted_files(folder: Path) -> dict[str, Path]:
    """A submission's own files by relative name, as far as they can be listed."""
    files = list_folder(folder, strict=False)
    return {name: path for name, path in files.items() if name not in EXCHANGE_FILES}


def teams(root: Path, assignment: str, roster: Roster | None = None) -> Teams:
    """The teams of an assignment. A student whom two different submissions claim is disputed."""
    result = Teams(roster or rosters.load(root))
    reader, filed = TeamReader(root, assignment), receipts.load(root, assignment)
    folders, typed = {}, result.typed
    for student in sorted(result.roster.people):
        folder = root / "submitted" / student / assignment
        try:
            if folder.is_dir():
                folders[student], typed[student] = folder, Claim()
                files = submitted_files(folder)
                typed[student] = reader.read(files)
                if not all(os.access(path, os.R_OK) for path in [folder, *files.values()]):
                    result.notes.append(f"{folder} cannot all be read, so its team may be missing.")
            elif folder.parent.is_dir():
                os.listdir(folder.parent)  # some Pythons' is_dir hides the error
        except OSError as error:
            result.doubts[student] = f"{folder} cannot be read: {error.strerror}."
    for student in folders:
        _learn_number(student, typed[student].members, result.roster)
    rulings = _rulings(root, assignment, result.roster)
    listed = groups.load(root, assignment)
    senders_of: dict[frozenset[str], list[str]] = defaultdict(list)
    for student in folders:
        group = groups.behind(filed[student].label, listed) if student in filed else []
        team = rulings.get(student) or _team(student, typed[student], group, result).difference(
            rulings
        )
        senders_of[team or frozenset([student])].append(student)
    size = settings.load(root).team_size_of(assignment)
    _settle(senders_of, rulings, folders, filed, size, result)
    if any(
        result.roster.people[student].is_anonymous and len(typed[student].members) > 1
        for student in folders.keys() - rulings.keys()
    ):
        for person in result.roster.people.values():
            if person.is_anonymous and person.account(f"moodle:{assignment}"):
                result.doubts[person.id] = _ANONYMOUS
    for student, reason in result.doubts.items():
        if student not in result.owner and student not in rulings:
            result.disputed.setdefault(student, reason)
    result.leave_out_dropped()
    return result


def _settle(
    senders_of: Mapping[frozenset[str], list[str]],
    rulings: Mapping[str, frozenset[str]],
    folders: Mapping[str, Path],
    filed: Mapping[str, receipts.Receipt],
    size: int,
    result: Teams,
) -> None:
    """Give each student the one submission that counts for them, or the reason why none does."""
    offers: dict[str, list[str]] = defaultdict(list)
    for team, senders in senders_of.items():
        everyone = team.union(senders)
        result.claims |= dict.fromkeys(senders, everyone)
        owner = _counted({s: folders[s] for s in senders}, filed)
        if len(senders) > len(team):
            reason = (
                f"{' and '.join(senders)} all say they are {' and '.join(sorted(team))}. {_SETTLE}"
            )
            result.disputed |= dict.fromkeys(everyone, reason)
        elif owner is None:
            reason = (
                f"{' and '.join(senders)} handed in different work for one team, and nothing says "
                "which came last. Take the one that does not count out of submitted/."
            )
            result.disputed |= dict.fromkeys(everyone, reason)
        elif len(senders) > 1:
            result.notes.append(f"{' and '.join(senders)} each handed in; {owner}'s counts.")
        if len(team) > size and senders[0] not in rulings:
            reason = f"{senders[0]}'s team has {len(team)} members; team_size is {size}. {_SETTLE}"
            result.disputed |= dict.fromkeys(everyone, reason)
        for student in everyone:
            offers[student].append(owner or senders[0])
    for student, owners in sorted(offers.items()):
        if len(owners) > 1:
            whose = " and by ".join(f"{owner}'s submission" for owner in owners[:5])
            result.disputed[student] = (
                f"Conflicting claims: {student} is claimed by {whose}. {_SETTLE}"
            )
        elif student not in result.disputed:
            result.owner[student] = owners[0]
            result.sharing.setdefault(owners[0], []).append(student)


def _rulings(root: Path, assignment: str, roster: Roster) -> dict[str, frozenset[str]]:
    """The teams that the course file lays down, by member."""
    where = f"the teams of {assignment} in {settings.FILE}"
    rulings: dict[str, frozenset[str]] = {}
    for names in settings.load(root).assignment(assignment).teams:
        for name in names:
            if not roster.closed and not roster.meant_by(name):
                roster.put(Person(number=name))
        team = frozenset(roster.one(name, where).id for name in names)
        if twice := team & rulings.keys():
            raise UserError(f"{min(twice)} is twice in {where}.")
        rulings |= dict.fromkeys(team, team)
    return rulings


def _learn_number(student: str, typed: tuple[Member, ...], roster: Roster) -> None:
    """Where there is no roster, a sender's own row says what their student number is."""
    sender = roster.people[student]
    if not (roster.closed or sender.number):
        own = own_row(typed, sender)
        if own and own.number and roster.find(own.number) in ([], [sender]):
            name, section = own.name or sender.name, own.section
            roster.put(replace(sender, name=name, number=own.number, section=section))


def _team(student: str, claim: Claim, group: Sequence[str], result: Teams) -> frozenset[str]:
    """Whom a submission is for: its sender, and those in its team cell who can be identified."""
    roster = result.roster
    sender = roster.people[student]
    own = own_row(claim.members, sender) if sender.name else None
    team = {one for member in claim.members if (one := _member(member, own, sender, result))}
    for member in claim.others:
        if isinstance(person := identify(member, roster), Person):
            result.doubts[person.id] = (
                f"{student}'s submission names {person}, but not in the one team cell that counts: "
                f"it has several files or cells that disagree. {_SETTLE}"
            )
    for one in group:
        result.doubts[one] = f"{student}'s team cell leaves out {one} of the same group. {_SETTLE}"
    if not claim.members:
        team = {one for one in group if one in roster.people}
    if group and sender.enrolled and student not in {*group, *team}:
        # The first release took a group's number for a participant's.
        result.disputed[student] = (
            f"Another Moodle group's work is filed under {student}. Collect the download again."
        )
        return frozenset(team)
    if sender.is_anonymous:  # A later worksheet may have revealed who it is.
        team |= {p.id for a in sender.accounts for p in roster.by("account", a) if p != sender}
    # A sender known only by a login or a group's name is one of them, though nothing says which.
    unknown = not (sender.enrolled or sender.number) and (own or group or not sender.name)
    return frozenset(team if team and (unknown or sender.is_anonymous) else team | {student})


def _member(member: Member, own: Member | None, sender: Person, result: Teams) -> str:
    """The id of the student on one row of a team cell. Empty, with a note, if that is in doubt."""
    roster = result.roster
    person = identify(member, roster)
    holders, named = roster.find(member.number), roster.by("name", member.name)
    if isinstance(person, Person):
        differs = member.name and person.name and not alike(member.name, person.name)
        if differs and person != sender and person not in named:
            result.notes.append(f"{sender.id} names '{member}', taken by number for {person}.")
        return person.id
    if member == own and name_key(member.name) == name_key(sender.name):
        return sender.id  # A mistake in one's own number harms nobody.
    if holders == [sender] and not named:
        return sender.id  # Nor does a nickname.
    if not (roster.closed or holders) and member.number:  # a teammate is known by the number typed
        return roster.put(Person(name=member.name, number=member.number, section=member.section)).id
    if holders or not sender.is_anonymous:
        result.notes.append(f"{sender.id} names '{member}', who {person}. {_SETTLE}")
        result.doubts |= {one.id: result.notes[-1] for one in may_mean(member, roster)}
    return ""


def _counted(folders: Mapping[str, Path], filed: Mapping[str, receipts.Receipt]) -> str | None:
    """Which of a team's submissions counts: the first copy of its latest work, if that is known."""
    if len(folders) == 1:
        return next(iter(folders))
    work = {student: fingerprints.of_work(folder) for student, folder in folders.items()}
    times = {student: time_of(folder) for student, folder in folders.items()}
    order = {student: time.timestamp() for student, time in times.items() if time}
    if len(order) < len(folders):
        order = {s: filed[s].order for s in folders if s in filed and filed[s].order}
    if len(order) < len(folders):
        order = dict.fromkeys(folders, 0)
    latest = {work[s] for s in folders if order[s] == max(order.values())}
    copies = [student for student in folders if work[student] in latest]
    return min(copies, key=order.__getitem__) if len(latest) == 1 else None


def time_of(folder: Path) -> datetime | None:
    """When the work in this folder was handed in, if that can be read."""
    try:
        return read_timestamp(folder / TIMESTAMP)
    except ValueError:
        return None
