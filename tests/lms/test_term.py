"""A term of two assignments, in a course that the first release marked.

Avocet and Bittern are a team in both, with 23 of 23 in 01_minimax.
"""

import csv
import json
import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from course_kit import mark_by_hand, nbgrader
from lms_examples import save
from marked_examples import table, unzipped

from autograder.course import adjustments, groups, receipts
from autograder.course.folder import Course
from autograder.course.grades import final_grades
from autograder.lms.history import History
from ttt._support.errors import UserError

TOP = Path(__file__).parents[2]
FIRST, SECOND = "00_board", "01_minimax"
ALONE = 'teams = [["avocet"]]'
pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    with zipfile.ZipFile(TOP / "tests" / "samples" / "course-1-marked.zip") as archive:
        archive.extractall(tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    return Path.cwd()


def set_up(late="", first="", second="", days=(0, 0)):
    """Add to the course file, and date Avocet's two uploads so many days late."""
    text = Path("course.toml").read_text().replace("[late]", f"[late]\n{late}")
    for name, more in ((FIRST, first), (SECOND, second)):
        text = text.replace(f"[assignments.{name}]", f"[assignments.{name}]\n{more}")
    save(Path("course.toml"), text)
    for name, due, n in zip((FIRST, SECOND), ("01-24", "01-31"), days, strict=True):
        if n is None:
            filed = receipts.load(Path.cwd(), name)
            late_upload = receipts.Receipt("canvas", "avocet", "", late=True)
            receipts.save(Path.cwd(), name, filed | {"avocet": late_upload})
        elif n:
            day = f"01-{24 + n}" if due == "01-24" else f"02-{n:02}"
            save(Path("submitted/avocet", name, "timestamp.txt"), f"2030-{day} 18:00:00 UTC")


def team():
    grades = final_grades(Path.cwd(), SECOND).grades
    return grades["avocet"], grades["bittern"]


def page(student):
    return Path("feedback", student, SECOND, f"{SECOND}.html").read_text("utf-8")


def test_the_terms_sheet_has_the_releases_own_grades(ttt_command):
    before = {name: table(f"exports/{name}.csv") for name in (FIRST, SECOND)}
    ttt_command("export", "--all")
    rows = table("exports/term.csv")
    assert list(rows["avocet"])[:4] == ["student", FIRST, SECOND, "total"]
    for student, row in rows.items():
        scores = {name: before[name][student]["score"] for name in before}
        assert {name: row[name] for name in before} == scores
        assert bool(row["total"]) == all(scores.values())
        assert all(name in row["note"] for name, score in scores.items() if not score)
    assert float(rows["avocet"]["total"]) == float(rows["avocet"][FIRST]) + 23
    ttt_command("export", "--all", "--missing-as-zero")
    rows = table("exports/term.csv")
    assert (rows["curlew"][FIRST], rows["curlew"]["total"]) == ("0", "8.77")
    assert rows["dunlin"][SECOND] == rows["dunlin"]["total"] == ""


def test_no_zero_is_given_during_an_extension_or_before_collecting(ttt_command):
    set_up(first="extensions = { curlew = 2999-01-01 }")
    ttt_command("export", FIRST, "--missing-as-zero")
    rows = table(f"exports/{FIRST}.csv")
    assert (rows["curlew"]["score"], rows["egret"]["score"]) == ("", "0")
    shutil.rmtree(f"submitted/avocet/{FIRST}")
    assert f"not in the total: {FIRST}" in ttt_command("export", "--all", "--missing-as-zero")
    row = table("exports/term.csv")["avocet"]
    assert (row[FIRST], row["total"], row["max_total"]) == ("", "23", "23")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Student,ID,SIS Login ID,Section,Board (1),Lab 2: Minimax (2)", ",7{n},{id},A,,"),
        ("Username,Board Points Grade,Minimax Points Grade,End-of-Line Indicator", "#{id},,,#"),
        ("Username,Board [Total Pts: 0 Score] |1,Minimax [Total Pts: 23 Score] |2", "{id},,"),
        ("Username,Assignment: Board (Real),Assignment: Minimax (Real)", "{id},-,-"),
    ],
)
def test_the_term_goes_into_each_lms_sheet(ttt_command, header, row):
    lines = [header, *(row.format(n=n, id=s) for n, s in enumerate(["curlew", "dunlin"]))]
    given = save(Path("../in.csv"), "\n".join(lines))
    ttt_command("export", "--all", "--into", given, "--output", "out.csv", "--missing-as-zero")
    _, curlew, dunlin = Path("out.csv").read_text().splitlines()
    assert curlew == re.sub(",-?,-?(,#)?$", r",0,8.77\1", lines[1])
    assert dunlin == re.sub(",-?,(-?(,#)?)$", r",0,\1", lines[2])


def test_a_total_is_not_written_over_an_excused_part_and_no_column_is_guessed(ttt_command):
    text = "Username,Board,Second,Total\nbittern,EX,,\ncurlew,,,\negret,3,,\n"
    command = ["export", "--all", "--into", save(Path("../in.csv"), text), "--missing-as-zero"]
    assert f"{SECOND}: NOT WRITTEN" in ttt_command(*command)
    with pytest.raises(UserError, match="would hold both"):
        ttt_command(*command, "--column", f"{SECOND}=Board")
    ttt_command(*command, "--column", f"{SECOND}=Second")
    lines = Path("exports/term_filled.csv").read_text().splitlines()
    assert lines[1:] == ["bittern,EX,23,", "curlew,0,8.77,8.77", "egret,3,,"]


def test_each_member_uses_their_own_slip_days_and_every_export_agrees(root, ttt_command):
    set_up("slip_days = 3", ALONE, days=(2, 2))
    mark = ["adjust", SECOND, "bittern", "--points", "-3", "--reason", "<b>Q2</b>", "--by", "Ada"]
    ttt_command(*mark)
    ttt_command("export", "--all")
    ttt_command("export", SECOND)
    nbgrader(root, "export", "--assignment", SECOND)
    with open("grades.csv", encoding="utf-8") as file:
        theirs = {row["student_id"]: row for row in csv.DictReader(file)}
    term, one = table("exports/term.csv"), table(f"exports/{SECOND}.csv")
    for student, score, left in (("avocet", "18", "0"), ("bittern", "20", "1")):
        assert term[student][SECOND] == one[student]["score"] == score
        assert float(theirs[student]["score"]) == float(score)
        assert term[student]["slip_days_left"] == one[student]["slip_days_left"] == left
        assert f">{score} of 23<" in page(student) and f"have {left} of 3 left" in page(student)
        assert re.search(r"Adjusted by -3 \(Ada, .*&lt;b&gt;Q2", page(student))


@pytest.mark.parametrize(
    ("late", "second", "scores"),
    [
        ("", "", [16.1, 16.1]),
        ("slip_days = 5", "max_slip_days = 1", [18.4, 18.4]),
        ("slip_days = 5", "last_day = 2030-02-02", [0, 0]),
        ("slip_days = 5", "last_day = 2030-02-03", [23, 23]),
        ("max_days_late = 2", "", [0, 0]),
        ("", "last_day = 2030-02-01\nextensions = { bittern = 2030-02-03 }", [23, 23]),
        ('extensions_cover = "student"', "extensions = { bittern = 2030-02-03 }", [16.1, 23]),
    ],
)
def test_work_that_is_three_days_late(late, second, scores):
    set_up(late, second=second, days=(0, 3))
    assert [grade.score for grade in team()] == scores


def test_an_accommodation_moves_every_due_date_and_adds_slip_days():
    set_up('extensions_cover = "student"', days=(2, 3))
    with open("course.toml", "a") as file:
        file.write("\n[accommodations]\navocet = { extra_days = 2, extra_slip_days = 1 }\n")
    assert [(g.score, g.cost.used) for g in team()] == [(23, 1), (16.1, 0)]


def test_an_unknown_time_blanks_only_the_later_grades_that_depend_on_it(ttt_command):
    set_up("slip_days = 3", ALONE, days=(None, 0))
    ttt_command("export", SECOND)
    assert team()[0].score == 23 and "between 0 and 3 of 3 left" in page("avocet")
    save(Path("submitted/avocet", SECOND, "timestamp.txt"), "2030-02-02 18:00 UTC")
    avocet, bittern = team()
    assert (avocet.score, bittern.score) == (None, 23) and f"ttt times {FIRST}" in avocet.note
    ttt_command("times", FIRST, save(Path("../t.csv"), "Login,Time\navocet,2030-01-26 09:00"))
    assert team()[0].score == 20.7
    shutil.rmtree(f"submitted/avocet/{FIRST}")
    assert "has not been collected" in team()[0].note


def test_a_moodle_group_does_not_read_a_members_own_page(root, ttt_command):
    label = "Red_9_assignsubmission_file"
    receipts.save(root, SECOND, {"avocet": receipts.Receipt("moodle", label, "")})
    groups.save(root, SECOND, {"red": ["avocet", "bittern"]})
    save(Path("submitted/avocet", SECOND, "timestamp.txt"), "2030-01-02 18:00 UTC")
    ttt_command("adjust", SECOND, "avocet", "--points", "-2", "--reason", "Private.", "--alone")
    ttt_command("export", SECOND)
    pages = unzipped(Path(f"exports/{SECOND}_feedback.zip").read_bytes())
    assert b"23 of 23" in pages[f"{label}/feedback.html"]
    assert [n for n in pages if b"Private." in pages[n]] == ["attach_by_hand/avocet-feedback.html"]


def test_an_adjustment_is_listed_undone_and_never_counted_twice(root, ttt_command):
    adjust = ["adjust", SECOND, "avocet", "--by", "Ada", "--reason", "Q2.", "--points"]
    assert "bittern: 21 of 23" in ttt_command(*adjust, "-2")
    for points, message in (("-2", "already has"), ("20", "make it 41"), ("nan", "make it nan")):
        with pytest.raises(UserError, match=message):
            ttt_command(*adjust, points)
    assert "-2 by Ada" in ttt_command("adjust", SECOND, "bittern")
    assignment = Course(root).assignment(SECOND)
    cell = next(name for name, one in assignment.cells.items() if not one.automatic)
    mark_by_hand(assignment, "avocet", **{cell: 0})
    assert all(g.score is None and "--undo 1" in g.note for g in team())
    ttt_command("adjust", "--undo", 1, "--by", "Bo")
    assert team()[0].score == 23 - assignment.cells[cell].points
    assert re.search(r"undone .* by Bo", ttt_command("adjust"))


def test_an_adjustment_asks_for_a_name_where_there_is_no_login(ttt_command, monkeypatch):
    monkeypatch.setattr("getpass.getuser", lambda: {}["uid not found"])
    with pytest.raises(UserError, match="needs --by"):
        ttt_command("adjust", SECOND, "avocet", "--points", "-1", "--reason", "Q2.")


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("roster", "people"),
        ("dropped", "students"),
        ("adjustments", "adjustments"),
        ("exported", "sheets"),
        (f"{SECOND}/receipts", "students"),
        (f"{SECOND}/groups", "groups"),
    ],
)
def test_a_damaged_record_is_named_and_left_alone(ttt_command, name, key):
    path = Path("collected", f"{name}.json")
    for content in ({}, {key: 3}, {key: [[1]]}):
        text = json.dumps({"format": f"ttt-{path.stem}", "version": 1, **content})
        save(path, text)
        with pytest.raises(UserError, match=f"{path.name} is damaged"):
            ttt_command("export", SECOND)
        assert path.read_text() == text


def test_only_changes_are_exported_and_no_file_of_them_is_written_over(ttt_command):
    into = ["--into", save(Path("../in.csv"), "Username,Minimax\navocet,\ncurlew,\n")]
    ttt_command("export", "--all", *into)
    assert "No new grade" in ttt_command("export", "--all", *into, "--changed")
    ttt_command("adjust", SECOND, "curlew", "--points", "1", "--reason", "Q1.")
    ttt_command("export", "--all")  # A look at the plain sheet uploads nothing.
    for _ in range(2):
        ttt_command("export", "--all", *into, "--changed")
    sheet, pages = sorted(Path("exports").glob("*changed*"), reverse=True)
    assert sheet.read_text() == "Username,Minimax\ncurlew,9.57\n"
    assert len(unzipped(pages.read_bytes())) == 1


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    "command",
    [
        ["adjust", SECOND, "curlew", "--points", "1", "--reason", "Q1."],
        ["times", SECOND, "../t.csv"],
        ["export", FIRST, "--changed"],
    ],
)
def test_a_command_stopped_at_any_write_can_be_run_again(root, ttt_command, monkeypatch, command):
    save(Path("../t.csv"), "Login,Time\navocet,2030-01-26 09:00\negret,2030-01-26 09:00")
    replace, outcomes = os.replace, []
    for stop in range(20):
        monkeypatch.chdir(shutil.copytree(root, root.with_name(f"copy{stop}")))
        writes = iter(range(stop))

        def dying(source, target, writes=writes):
            if next(writes, None) is None:
                raise Killed
            replace(source, target)

        try:
            with monkeypatch.context() as patch:
                patch.setattr(os, "replace", dying)
                ttt_command(*command)
            finished = True
        except Killed:
            finished = False
            ttt_command(*command)
        newest = max(Path("exports").glob("*changed*.csv"), default=None)
        grades = final_grades(Path.cwd(), SECOND).grades.values()
        outcomes.append(([(g.score, g.handed_in) for g in grades], newest and newest.read_bytes()))
        if finished:
            break
    assert finished and stop > 0 and all(one == outcomes[-1] for one in outcomes)


def test_the_stored_formats_of_version_1_open(root):
    for name in ("adjustments", "exported"):
        shutil.copy(TOP / "tests" / "samples" / f"{name}-1.json", f"collected/{name}.json")
    assert [one.points for one in adjustments.in_force(root, SECOND)] == [1.5]
    assert final_grades(root, SECOND).grades["curlew"].raw == 12.46
    assert History(root, "filled", True).last(SECOND, "avocet") == "23"
    save(root / adjustments.FILE, json.dumps({"format": "ttt-adjustments", "version": 1}))
    with pytest.raises(UserError, match="damaged"):
        final_grades(root, SECOND)
