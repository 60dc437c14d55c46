import codecs
import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lms_examples import AMY, CLASS, JANE, JOSE, LESSON, SYSTEMS, Student, save, sheet

from autograder.course.spreadsheet import as_text
from autograder.lms.columns import grade_column
from autograder.lms.gradesheet import read_gradesheet
from autograder.lms.sheet import read_sheet, with_cells
from ttt._support.errors import UserError

WESTERN = [JANE, JOSE, AMY]


def rewritten(text, change=str, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(map(change, row) for row in csv.reader(io.StringIO(text)))
    return out.getvalue()


def with_header(text, change):
    header, _, rest = text.partition("\n")
    return f"{change(header)}\n{rest}"


SAVES = {
    "semicolons and decimal commas": lambda t: rewritten(
        t, lambda cell: cell.replace(".", ",") if cell[:1].isdigit() else cell, delimiter=";"
    ),
    "a sep line": lambda t: "sep=;\r\n" + rewritten(t, delimiter=";"),
    "byte-order mark": lambda t: t.encode("utf-8-sig"),
    "UTF-16 with tabs": lambda t: rewritten(t, delimiter="\t").encode("utf-16"),
    "UTF-16 without a mark": lambda t: t.encode("utf-16-be"),
    "Windows": lambda t: t.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": lambda t: t.replace("\n", "\r"),
    "blank rows": lambda t: "\n" + t.replace("\n", "\n,,,\n\n"),
    "a title": lambda t: "Grades, autumn term\nName,AI 101\n\n" + t,
    "upper case": lambda t: with_header(t, str.upper),
    "padding": lambda t: rewritten(t, lambda cell: f" {cell}\u00a0"),
    "columns reversed": lambda t: "".join(
        rewritten(",".join(f'"{cell}"' for cell in row[::-1])) for row in csv.reader(io.StringIO(t))
    ),
    "pasted with a fence": lambda t: f"```\n{t}```\n",
    "an empty first column": lambda t: "".join(f",{line}\n" for line in t.splitlines()),
}


def read(tmp_path, content):
    return read_gradesheet(save(tmp_path / "sheet.csv", content), LESSON)


def meaning(found):
    column = grade_column(found, LESSON)
    return found.system, [person for _, person in found.students], column.out_of


@pytest.mark.parametrize("how", SAVES)
@pytest.mark.parametrize("system", [*SYSTEMS, "plain"])
def test_a_sheet_means_the_same_however_it_was_saved(tmp_path, system, how):
    text = sheet(system, WESTERN, out_of=12.5)
    clean = meaning(read(tmp_path, text))
    assert (clean[0], clean[2]) == (system, None if system == "plain" else 12.5)
    assert [p.number for p in clean[1]] == ["" if system == "moodle" else s.number for s in WESTERN]
    found = read(tmp_path, SAVES[how](text))
    assert meaning(found) == clean

    column, (row, _) = grade_column(found, LESSON).index, found.students[1]
    before = (tmp_path / "sheet.csv").read_bytes()
    assert with_cells(found.sheet, {}) == before
    after = read(tmp_path, with_cells(found.sheet, {row.line: {column: "7,25"}})).sheet
    for old, new in zip(found.sheet.records, after.records, strict=True):
        if old is row:
            assert new.cells == (*old.cells[:column], "7,25", *old.cells[column + 1 :])
        else:
            assert new.raw == old.raw


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Zoë Müller", "François Strauß", "João Gonçalves"]),
        ("cp1250", ["Michał Dąbrowski", "Łukasz Żółć", "Małgorzata Wiśniewska"]),
        ("cp1251", ["Иван Петров", "Мария Смирнова", "Ольга Кузнецова"]),
        ("cp932", ["山田 太郎", "佐藤 さくら", "鈴木 ひろし"]),
    ],
)
def test_windows_code_pages(tmp_path, encoding, names):
    students = [Student(*name.split(), f"u{n}", f"0{n}", n) for n, name in enumerate(names)]
    found = read(tmp_path, sheet("plain", students).encode(encoding))
    assert [person.name for _, person in found.students] == names


def test_numbers_keep_zeros_that_a_spreadsheet_protected(tmp_path):
    found = read(tmp_path, 'ID,Name\n="007",A\n\'008,B\n009,C\n')
    assert [person.number for _, person in found.students] == ["007", "008", "009"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header row"),
        ("Matrikel;Vorname\n1;Jo\n", "no header row.*English.*Matrikel"),
        ("ID,Name\n", "no students"),
        ("ID,Name\n1.23457E+11,Jo\n", "line 2: a spreadsheet has rounded an id"),
        ("ID,Name\n1,Jo\n1,Al\n", "lines 2 and 3 give two people the number '1'"),
        ("Name,ID\nDoe, Jane,1\n", "line 2: there are more cells"),
        ('ID,Name\n1,"Jo\n2,Al\n3,Bo\n', "line 2: a quotation mark is never closed"),
        ("ID,Name\n1,J\0o and a long name\n", "not text"),
        (b"PK\3\4....", "Save the sheet as CSV"),
        (codecs.BOM_UTF16_LE + b"a", "not text"),
    ],
)
def test_a_sheet_that_cannot_be_read_says_why(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, content)


def test_a_column_that_takes_no_points_is_refused(tmp_path):
    with pytest.raises(UserError, match="out of 'Yes', which is not a number"):
        grade_column(read(tmp_path, sheet("moodle").replace("10.00,", "Yes,")), LESSON)


def test_the_column_is_never_guessed(tmp_path):
    found = read(tmp_path, sheet("canvas", CLASS).replace("Essay", "Lab 1: Minimax"))
    with pytest.raises(UserError, match=r"several columns.*--column.*Lab 1: Minimax \(4320\)"):
        grade_column(found, LESSON)
    assert grade_column(found, LESSON, "minimax").header == "Minimax (4321)"
    with pytest.raises(UserError, match="no column for 03_menace"):
        grade_column(found, "03_menace")
    with pytest.raises(UserError, match="no column for 00_board"):
        grade_column(
            read(tmp_path, sheet("canvas").replace("Essay", "Discussion board")), "00_board"
        )


@pytest.mark.parametrize(
    ("text", "number", "login"),
    [
        ("Student,ID,Section\nJane Doe,S01,A", "S01", ""),
        ("id,first_name,last_name\njdoe,Jane,Doe", "", "jdoe"),
        ("Student,Grade\n00101,", "00101", ""),
        ("Student,Grade\njdoe,", "", "jdoe"),
        ("LastName,FirstName,ID,SIS User ID,Section\nDoe,Jane,501,S01,A", "S01", ""),
    ],
)
def test_what_an_id_column_holds(tmp_path, text, number, login):
    [(_, person)] = read(tmp_path, text).students
    assert (person.number, person.login) == (number, login)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text('=+-@\t\r\n ;,"a'))
def test_text_never_becomes_a_formula(text):
    out = io.StringIO()
    csv.writer(out).writerow([as_text(text), "x"])
    for delimiter in ",;\t":
        for row in csv.reader(io.StringIO(out.getvalue()), delimiter=delimiter):
            assert not any(cell.strip().startswith(tuple("=+-@")) for cell in row)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text('a,"\n é', max_size=4), min_size=3, max_size=3), st.integers(0, 2))
def test_filling_a_cell_changes_that_cell_alone(tmp_path_factory, cells, column):
    out = io.StringIO()
    csv.writer(out).writerows([["ID", "b", "c", "d"], [*cells, "end"]])
    path = save(tmp_path_factory.mktemp("fill") / "s.csv", out.getvalue())
    filled = with_cells(read_sheet(path, lambda row: "ID" in row, ""), {2: {column: "9.5"}})
    cells[column] = "9.5"
    assert list(csv.reader(io.StringIO(filled.decode(), newline="")))[1] == [*cells, "end"]


@pytest.mark.parametrize("title", ["P1: Minimax", "PA2 - Minimax", "Minimax (Problem set 3b)"])
def test_a_column_is_found_behind_its_number(tmp_path, title):
    text = sheet("canvas").replace("Minimax", title).replace("Essay", "Q1: Minimax")
    assert grade_column(read(tmp_path, text), LESSON).header == f"{title} (4321)"
