"""A zero or a choice between files needs evidence. Without it a person decides, and is told why."""

import json
import platform
from dataclasses import replace

import nbformat
import pytest
from accident_kit import CORNER, DOUBLE, FULL, LIMITS, SQUARE, WHY, Work, built, master, own
from accidents import HELPER, MODULE, SAVED, USES_HELPER, body, graded, repaired, review

from autograder.checks.registry import find
from autograder.course import scoring_code
from autograder.grading import job
from autograder.marking import Master, mark
from autograder.marking.judge import report_on
from autograder.marking.lesson import Lesson
from autograder.marking.local import jobs_for
from autograder.marking.our_faults import errors_in
from autograder.marking.recognise import graded_document, recognise
from autograder.marking.repair import repair
from autograder.marking.unanswered import maybe_elsewhere
from autograder.notebook.errors import Ungradable
from autograder.notebook.handin import zipped
from autograder.paths import NOTEBOOKS
from ttt._support.errors import UserError

HERE = platform.python_version()
COPY = "drill-Copy1.ipynb"
NOT_HERE = "from typing import from_the_future"
DECORATED = f"{NOT_HERE}\n@from_the_future\n{DOUBLE}"
NO_NAME = ImportError("cannot import name 'from_the_future' from 'typing' (C:\\typing.py)")
SLOW_TABLE = "table = {n: 2 * n for n in range(-9, 9) if all(iter(lambda: 1, 0))}"


def blank():
    return Work().blank("double", "corner", "why")


def wrong():
    return Work().write("double", SQUARE)


COPIES = [
    repaired(
        "no_answer_under_the_lessons_name",
        lambda w: w.files(COPY) | blank().extend("two = 2", "print(1)").files(),
        note=f"found in {COPY}",
    ),
    repaired(
        "early_draft_under_the_lessons_name",
        lambda w: w.files(COPY) | Work().blank("corner").files(),
        note=f"{COPY} was graded",
    ),
    repaired(
        "written_answer_only_in_the_copy",
        lambda w: w.files(COPY) | Work().blank("why").files(),
        note=f"{COPY} was graded",
    ),
    repaired(
        "draft_beside_the_hand_in_zip",
        lambda w: {"a.zip": zipped(w.files())} | Work().blank("corner").files(),
        note="a.zip/drill.ipynb was graded",
    ),
    repaired(
        "notebook_beside_its_own_zip",
        lambda w: {"a.zip": zipped(w.files())} | w.files("drill (1).ipynb"),
        note="found in drill (1).ipynb",
    ),
    repaired(
        "module_beside_a_notebook_without_answers",
        lambda w: blank().add("print(1)").beside("mine.py", MODULE),
        note="mine.py was graded",
    ),
    repaired(
        "worse_copy_beside_flawed_work",
        lambda w: wrong().files() | Work().write("double", "double = lambda n: 1").files(COPY),
        6,
        "drill.ipynb was graded",
    ),
    review(
        "better_copy_beside_flawed_work",
        lambda w: wrong().files() | w.files(COPY),
        f"earns 6, but {COPY} was handed in too and would earn 10",
    ),
    review(
        "better_helper_in_the_copy",
        lambda w: (
            w.write("double", USES_HELPER).add(HELPER).files(COPY)
            | Work().write("double", USES_HELPER).add("def twice(n):\n    return n").files()
        ),
        "would earn 10",
    ),
    review(
        "answers_split_between_copies",
        lambda w: w.blank("why").files() | Work().blank("corner").files(COPY),
        f"Different work is in {COPY}, drill.ipynb",
    ),
    review(
        "damaged_copy_beside_flawed_work",
        lambda w: wrong().beside(COPY, w.text()[:900]),
        f"{COPY} was handed in too and could not be graded",
    ),
    review("no_answers_beside_a_pdf", lambda w: blank().beside("mine.pdf", "%PDF"), "mine.pdf"),
    review("no_answers_beside_a_7z", lambda w: blank().beside("mine.7z", "7z"), "mine.7z"),
    review(
        "better_saved_file_under_another_name",
        lambda w: w.beside("saved.txt", "untrained").beside("saved (1).txt", "trained"),
        "saved (1).txt was handed in too and would earn 10",
    ),
    graded("worse_saved_file_under_another_name", lambda w: wrong().beside("saved2.txt", "no"), 6),
    graded("zip_of_data", lambda w: wrong().beside("data.zip", zipped({"a.csv": b"1"})), 6),
]

OURS = [
    review(
        "newer_library", lambda w: w.write("double", DECORATED).python("3.99.1"), "student 3.99"
    ),
    review("colabs_library", lambda w: w.write("double", DECORATED).colab(), "from_the_future"),
    graded(
        "misspelt_import_on_the_same_python",
        lambda w: w.write("double", DECORATED).python(HERE),
        4,
        "failed (ImportError",
    ),
    graded(
        "import_that_failed_for_the_student_too",
        lambda w: w.write("double", DECORATED).ran("double", NO_NAME),
        4,
        "from_the_future is not defined",
    ),
    review(
        "newer_function",
        lambda w: w.write("double", "import math\n" + body("math.novel(n)")).python("3.99.1"),
        "has no attribute 'novel'",
    ),
    review(
        "older_numpy",
        lambda w: w.write("double", "import numpy\n" + body("numpy.float_(n)")).python(HERE),
        "another version of Python or of a package",
    ),
    review(
        "newer_method",
        lambda w: w.write("double", body("n.novel()")).ran("check_double", 4.0),
        "shows 4 points for double, but here the code raised AttributeError",
    ),
    review(
        "newer_keyword",
        lambda w: w.write("double", "k = int('2', novel=1)\ndouble = lambda n: k * n").ran(
            "double"
        ),
        "ran for the student, but not here",
    ),
    graded("saved_score_earns_nothing", lambda w: wrong().ran("check_double", 4.0), 6),
    review(
        "newer_syntax_that_ran",
        lambda w: w.write("double", body("n $ 1")).ran("double").python("3.99.1"),
        "written for Python 3.99",
    ),
    graded(
        "syntax_error_on_a_newer_python",
        lambda w: w.write("double", body("f'{'")).ran("double", SyntaxError()).python("3.99.1"),
        4,
        "not valid Python",
    ),
    review(
        "process_pool",
        lambda w: w.write("double", "import multiprocessing\n" + body("multiprocessing.Pool(2)")),
        "grading does not allow",
    ),
    review(
        "asks_for_a_setting",
        lambda w: w.write("double", "k = int(input())\ndouble = lambda n: k * n"),
        "EOFError",
    ),
    review(
        "own_table_not_handed_in",
        lambda w: w.write("double", "k = int(open('k.txt').read())\ndouble = lambda n: k * n"),
        "k.txt, which was not handed in",
    ),
    review(
        "table_takes_too_long",
        lambda w: w.write("double", "double = lambda n: table[n]").add(SLOW_TABLE, after="setup"),
        "needs cell 4, which was stopped",
    ),
    review(
        "faster_machine",
        lambda w: w.write("corner", CORNER.replace("return", "while True: pass #")).ran(
            "check_corner", 3.0
        ),
        "had to be stopped",
    ),
    graded(
        "unused_package_under_capture",
        lambda w: w.write("double", body("math.sqrt(4)")).add(
            "%%capture\n!pip install absent\nimport absent\nimport math", after="setup"
        ),
    ),
    review(
        "package_under_a_named_capture",
        lambda w: w.write("double", body("math.sqrt(4)")).add(
            "%%capture shown\nimport absent\nimport math", after="setup"
        ),
        "'absent'",
    ),
    review(
        "package_in_a_try",
        lambda w: w.write("double", body("absent.f()")).add(
            "try:\n    import absent\nexcept ImportError:\n    print('no')", after="setup"
        ),
        "could not import absent",
    ),
    graded(
        "own_module_named_like_an_installed_package",
        lambda w: w.write("double", "from notebook import twice\n" + USES_HELPER).beside(
            "notebook.py", HELPER
        ),
    ),
]

LOST = [
    graded(
        "reset",
        lambda w: w.add("%reset -f", after="check_double"),
        7,
        "Cell 8, at `%reset -f`, removes Agent",
    ),
    graded("reset_at_the_top", lambda w: w.add("%reset -f", after="# Drill")),
    graded(
        "globals_cleared",
        lambda w: w.add("globals().pop('corners')", after="setup"),
        7,
        "Cell 4, at `globals().pop('corners')`, removes corners",
    ),
    graded(
        "helper_deleted",
        lambda w: w.write("double", f"{HELPER}\n{USES_HELPER}").add("del twice", after="double"),
        4,
        "Cell 7, at `del twice`, removes twice",
    ),
    graded(
        "builtin_replaced",
        lambda w: w.write("double", body("len([])")).add("len = 4", after="setup"),
        4,
        "Cell 4, at `len = 4`, replaces Python's own len",
    ),
    graded(
        "given_name_replaced",
        lambda w: w.add("corners = corners()", after="setup"),
        7,
        "Cell 4, at `corners = corners()`, replaces the lesson's corners",
    ),
    graded(
        "helper_replaced",
        lambda w: w.write("double", USES_HELPER).add(HELPER, "twice = 2", after="setup"),
        4,
        "Cell 5, at `twice = 2`, replaces the earlier twice",
    ),
]


def each(accidents):
    return pytest.mark.parametrize("accident", accidents, ids=lambda accident: accident.name)


@each([*COPIES, *OURS, *LOST])
def test_score_status_and_note(accident):
    result = mark(master(), accident.files(), LIMITS)

    assert (result.score, result.status) == (accident.score, accident.status), result.notes
    assert accident.note in "\n".join(result.notes)
    assert accident.note or not result.notes
    assert "SECRET" not in repr((result.notes, result.reports))
    reports = "\n".join(report.text() for report in result.reports.values())
    if accident not in COPIES and accident.note != "not valid Python":
        assert accident.note in reports
        assert "misspelt" not in reports
    if result.file:
        assert graded_document(Lesson(master()), accident.files(), LIMITS).name == result.file


def recorded(files):
    files = files.files() if isinstance(files, Work) else files
    lesson = replace(master(), notebook=nbformat.reads(built()[1].decode(), as_version=4))
    return job.run(lesson, files, LIMITS, scoring_code.digest(), "no-course")


@pytest.mark.parametrize(
    ("damage", "place"),
    [
        (lambda w: w.add(WHY, after="The end", kind="markdown"), "cell 17"),
        (lambda w: w.add("Three lines.", after="setup", kind="raw"), "cell 4"),
        (lambda w: w.extend("Write `double`", WHY), "cell 4"),
        (lambda w: w.extend("two = 2", f"# {WHY}"), "cell 5"),
        (lambda w: w.extend("check_corner", "# three lines"), "cell 10"),
        (lambda w: w.add(f"print('{WHY}')"), "cell 21"),
        (lambda w: w.beside("answers.pdf", "%PDF"), "answers.pdf"),
        (lambda w: {"a.zip": zipped(w.beside("why.docx", "PK").files())}, "a.zip/why.docx"),
        (lambda w: {"drill.py": w.script().encode(), **SAVED}, "drill.py"),
    ],
)
def test_a_blank_answer_that_may_be_elsewhere_is_left_for_the_marker(damage, place):
    graded = recorded(damage(Work().blank("why")))
    assert graded.result.score == FULL
    assert "why" not in graded.scores and "why" not in graded.blank
    assert f"the answer may be in {place}." in graded.result.notes[-1]


@pytest.mark.parametrize(
    "change",
    [
        lambda w: w,
        lambda w: w.strip(),
        lambda w: w.extend("Your team", "| Ada Example | S0001 | all |"),
        lambda w: w.extend("double", "# It is the same as adding n to itself.").add("print(two)"),
        lambda w: w.beside("timestamp.txt", "2026").beside("old.ipynb", blank().text()),
    ],
)
def test_an_answer_that_is_nowhere_gets_zero(change):
    graded = recorded(change(Work().blank("why")))
    assert graded.scores["why"] == 0 and "why" in graded.blank


@pytest.mark.parametrize(
    ("first", "code", "place"),
    [
        ("1. A draw.\n\n2. It is slow.", "", "written answer cell draw_proof"),
        ("A draw.\n**Q2:** It is slow.", "", "written answer cell draw_proof"),
        ("A draw. As for question 2, it is slow.", "", "written answer cell draw_proof"),
        ("A draw.", "\n# Answer 2: it is slow", "answer cell"),
        ("Question 1. A draw for the 2 players, in\n2.5 s.", "\nq2 = 0", ""),
    ],
)
def test_an_answer_in_another_questions_cell_is_left_for_the_marker(first, code, place):
    notebook = nbformat.read(NOTEBOOKS / "01_minimax.ipynb", as_version=4)
    lesson = Lesson(Master("01_minimax", nbformat.from_dict(notebook)))
    notebook = json.loads(json.dumps(notebook))
    notebook["cells"][lesson.of("written")[0].index]["source"] = first
    notebook["cells"][lesson.of("answer")[0].index]["source"] += code
    submission = recognise(lesson, {"01_minimax.ipynb": json.dumps(notebook).encode()}, LIMITS)
    notes = maybe_elsewhere(lesson, submission, repair(lesson, submission.document)[0])
    assert list(notes) == (["faster_wins"] if place else [])
    assert all(f"may be in the {place}" in note for note in notes.values())


def test_a_written_answer_in_an_exported_script_reaches_its_cell():
    graded = recorded({"drill.py": Work().export().encode(), **SAVED})
    assert graded.result.score == FULL and "why" not in graded.scores
    cells = graded.result.notebook["cells"]
    assert [WHY in cell["source"] for cell in cells if job.grade_id(cell) == "why"] == [True]


def test_only_work_that_waits_for_the_grader_is_graded_again():
    assert job.is_worth_repeating(
        recorded(Work().write("double", body("import absent"))).result.notes
    )
    assert not job.is_worth_repeating(recorded(wrong()).result.notes)
    assert not job.is_worth_repeating(recorded({"drill.ipynb": b""}).result.notes)


def test_ttt_check_does_not_guess_which_lesson_a_zip_is_for(tmp_path):
    names = ["00_board.ipynb", "01_minimax.ipynb"]
    blanks = {name: (NOTEBOOKS / name).read_bytes() for name in names}
    begun = {
        name: text.replace(b"raise NotImplementedError()", b"pass") for name, text in blanks.items()
    }

    def lesson_of(name, files):
        (tmp_path / name).write_bytes(zipped(files))
        return [job.master.name for job in jobs_for(tmp_path / name)]

    assert lesson_of("01_minimax_S0001.zip", begun) == ["01_minimax"]
    assert lesson_of("work.zip", blanks | {names[1]: begun[names[1]]}) == ["01_minimax"]
    with pytest.raises(UserError, match="holds work on 00_board, 01_minimax"):
        lesson_of("work.zip", begun)


def minimax_lesson():
    return Master("01_minimax", json.loads((NOTEBOOKS / "01_minimax.ipynb").read_bytes()))


def test_a_missing_module_that_a_probe_caught_needs_review():
    agent = "class Minimax(Agent):\n    def getMove(self, state):\n        import not_here"
    notebook = minimax_lesson().notebook
    notebook["cells"].append(own(agent))
    result = mark(minimax_lesson(), {"01_minimax.ipynb": json.dumps(notebook).encode()})
    assert result.reports["check_minimax"].verdict.summary == "It could not be checked here."
    assert result.score is None
    assert "neither handed in nor installed (No module named 'not_here')" in result.notes[0]


def test_errors_are_found_in_packed_evidence():
    evidence = {"data": [{"error": "KeyError", "message": "a\ud800"}]}
    assert list(errors_in({"packed": json.dumps(evidence)})) == [("KeyError", "a?")]


@pytest.mark.parametrize("text", ["", "{", "[]", "[" * 10**5, 3], ids=range(5))
def test_packed_evidence_that_cannot_be_read_needs_review(text):
    assert not list(errors_in({"packed": text}))
    with pytest.raises(Ungradable, match="could not judge"):
        report_on(find("utility"), {"packed": text}, 1)
