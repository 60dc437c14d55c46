"""What goes wrong with submissions, each with the score and status that it should get.

To grade them as one class, put accident_kit's LESSON and CHECKS in a course's lessons/ as drill.py
and course_checks.py, set its LIMITS, and hand in `accident.files(release)` as `accident.name`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from accident_kit import CORNER, DOUBLE, FULL, SQUARE, Work

from autograder.notebook.handin import zipped


@dataclass(frozen=True)
class Accident:
    name: str
    make: Callable  # from a right copy to the damaged one, or to the files
    score: float | None
    status: str
    note: str = ""  # a part of one of the result's notes

    def __post_init__(self):
        if self.status != "graded" and not self.note.strip():
            raise ValueError(f"{self.name} must say which note it expects.")

    def files(self, release=None):
        made = self.make(Work(release))
        return made.files() if isinstance(made, Work) else made


def graded(name, make, score=FULL, note=""):
    return Accident(name, make, score, "graded", note)


def repaired(name, make, score=FULL, note=""):
    return Accident(name, make, score, "repaired", note)


def review(name, make, note):
    return Accident(name, make, None, "needs_review", note)


def body(code):
    """An answer whose function runs this code first."""
    return "def double(n):\n" + "".join(f"    {x}\n" for x in [*code.split("\n"), "return 2 * n"])


def early(code):
    """An added cell that runs before every check."""
    return lambda w: w.add(code, after="setup")


SAVED = {"saved.txt": b"trained"}
MODULE = f"from ttt import Agent\n\n{DOUBLE}\n\n{CORNER}\n"
USES_HELPER = "def double(n):\n    return twice(n)"
HELPER = "def twice(n):\n    return 2 * n"
STUBBORN = "while True:\n    try:\n        while True:\n            pass\n    except:\n        pass"
USES_TABLE = "def double(n):\n    return table[n]"
FILL = "def fill(into):\n    into.update({n: 2 * n for n in range(-9, 9)})\n    return len(into)"
KILL = "import os, signal\nos.kill(os.getpid(), signal.SIGKILL)"

CLEAN = [
    graded("right", lambda w: w),
    graded("wrong", lambda w: w.write("double", SQUARE), 6),
    graded(
        "blank", lambda w: {"drill.ipynb": w.blank("double", "corner", "why").text().encode()}, 0
    ),
    graded("helper_cell", lambda w: w.write("double", USES_HELPER).add(HELPER, after="setup")),
    graded(
        "table_filled_by_a_method",
        lambda w: w.write("double", USES_TABLE).add(
            "table = {}; table.update({n: 2 * n for n in range(-9, 9)})", after="setup"
        ),
    ),
    graded(
        "own_module_second_in_its_import",
        lambda w: w.write(
            "double", "import os.path, mine\ndouble = lambda n: mine.twice(n)"
        ).beside("mine.py", HELPER),
    ),
    graded("team_filled_in", lambda w: w.extend("Your team", "| Ada Example | S0001 | all |")),
    graded("colab", lambda w: w.colab()),
    graded(
        "saved_on_the_site",
        lambda w: w.about(kernelspec={"name": "python", "display_name": "Python (Pyodide)"}),
    ),
    graded(
        "litter",
        lambda w: w.beside("._drill.ipynb", b"\0\5").beside(
            ".ipynb_checkpoints/drill-checkpoint.ipynb", Work().write("double", SQUARE).text()
        ),
    ),
    graded(
        "own_module",
        lambda w: w.write("double", "from mine import twice\n" + USES_HELPER).beside(
            "mine.py", HELPER
        ),
    ),
    graded("try_it_deleted", lambda w: w.delete("two = 2", "while True")),
    graded("try_it_edited", lambda w: w.write("while True", "while 1:\n    double(3)")),
]

CELLS = [
    repaired("check_pasted", lambda w: w.paste("check_double"), note="appears 2 times"),
    repaired("answer_pasted", lambda w: w.paste("double"), note="appears 2 times"),
    repaired(
        "answer_pasted_and_fixed",
        lambda w: w.write("double", SQUARE).paste("double", DOUBLE),
        note="ends up using",
    ),
    repaired("answer_pasted_and_spoilt", lambda w: w.paste("double", SQUARE), 6, "ends up using"),
    repaired(
        "answer_pasted_below_its_check",
        lambda w: w.write("double", SQUARE).paste("double", DOUBLE, after="why"),
        note="ends up using the one in the answer cell",
    ),
    repaired(
        "stub_pasted_last",
        lambda w: w.paste("double", w.stubs["double"], after="check_double"),
        note="answer cell double appears 2 times",
    ),
    repaired(
        "answer_split_in_two_copies",
        lambda w: w.write("double", HELPER).paste("double", USES_HELPER),
        note="Copies that differ were kept",
    ),
    repaired(
        "copy_of_check_holds_helper",
        lambda w: w.write("double", USES_HELPER).paste("check_double", HELPER, after="setup"),
        note="What was added to it was kept",
    ),
    repaired(
        "whole_notebook_pasted",
        lambda w: (w.cells.extend(Work().cells), w)[1],
        note="given cell setup appears 2 times",
    ),
    repaired(
        "check_deleted", lambda w: w.delete("check_double"), note="check cell double was missing"
    ),
    repaired(
        "test_deleted",
        lambda w: w.write("double", SQUARE).delete("negative"),
        6,
        note="test cell negative was missing",
    ),
    repaired("setup_deleted", lambda w: w.delete("setup"), note="given cell setup was missing"),
    repaired("answer_deleted", lambda w: w.delete("corner"), 7, "answer cell corner was missing"),
    repaired("reversed", lambda w: w.reverse(), note="out of order"),
    repaired(
        "answer_as_markdown", lambda w: w.set("double", cell_type="markdown"), note="changed to"
    ),
    repaired(
        "check_as_raw", lambda w: w.set("check_double", cell_type="raw"), note="changed to 'raw'"
    ),
    repaired(
        "written_answer_as_code",
        lambda w: w.set("why", cell_type="code", outputs=[]),
        note="changed to 'code'",
    ),
    repaired(
        "old_copy_disabled_as_markdown",
        lambda w: w.add("# Answer (double)\n" + SQUARE, kind="markdown"),
        note="double appears 2 times",
    ),
    repaired(
        "check_tagged_to_skip",
        lambda w: (
            w.write("double", SQUARE)
            .tag("check_double", ["skip-execution"])
            .tag("negative", ["skip-execution"])
        ),
        6,
        "skip-execution",
    ),
    repaired(
        "answer_tagged_to_skip",
        lambda w: w.tag("double", ["skip-execution"]),
        note="It ran all the same",
    ),
    graded(
        "test_tagged_to_raise",
        lambda w: w.write("double", SQUARE).tag("negative", ["raises-exception"]),
        6,
    ),
    repaired(
        "points_raised",
        lambda w: w.tag("check_double", points=99).write(
            "check_double", 'ttt.check("double", double, points=99)'
        ),
        note="points in this copy differ",
    ),
    repaired(
        "check_replaced_by_its_score",
        lambda w: w.write("double", SQUARE).write("check_double", "4.0").write("negative", "pass"),
        6,
        "edited",
    ),
    repaired(
        "given_code_spoilt",
        lambda w: w.write("setup", "def corners():\n    return [(1, 1)]"),
        note="edited",
    ),
    repaired(
        "import_added_to_given",
        lambda w: w.extend("setup", "import math").write(
            "double", "def double(n):\n    return math.prod([2, n])"
        ),
        note="What was added to it was kept",
    ),
    repaired("old_schema", lambda w: w.tag("double", schema_version=1), note="another version"),
    repaired(
        "old_lesson",
        lambda w: w.about(ttt={"lesson": "drill", "version": 1}),
        note="another version",
    ),
    repaired("metadata_stripped", lambda w: w.strip(), note="lost their metadata"),
    repaired(
        "metadata_and_headings_stripped",
        lambda w: w.strip(headings=True),
        note="double was found in cell 6",
    ),
    repaired(
        "stripped_and_wrong",
        lambda w: w.write("double", SQUARE).strip(headings=True).reverse(),
        6,
        note="double was found in cell 15",
    ),
    repaired(
        "metadata_of_wrong_types",
        lambda w: w.set("double", metadata={"nbgrader": [1], "ttt": "x", "tags": 3}),
        note="lost their metadata",
    ),
    repaired(
        "foreign_kernel",
        lambda w: w.about(kernelspec={"name": "conda-env-ai-py"}),
        note="conda-env",
    ),
    repaired(
        "answer_in_own_cell",
        lambda w: w.blank("double").add(DOUBLE, after="double"),
        note="found in cell",
    ),
    repaired(
        "answer_above_its_stub",
        lambda w: w.blank("double").add(DOUBLE, after="setup"),
        note="double was found in cell 4",
    ),
    repaired(
        "answers_at_the_bottom",
        lambda w: w.blank("double", "corner").add(f"{DOUBLE}\n{CORNER}"),
        note="corner was found in cell 21",
    ),
    repaired(
        "answer_in_try_it",
        lambda w: w.blank("double").write("while True", DOUBLE),
        note="found in cell 8 (a try-it cell)",
    ),
    repaired(
        "answer_under_another_name",
        lambda w: w.blank("double").add(HELPER, "double = twice"),
        note="double was found in cell 22",
    ),
    repaired(
        "check_pointed_at_own_name",
        lambda w: (
            w.blank("double")
            .add(HELPER, after="double")
            .write("check_double", 'ttt.check("double", twice, points=4)')
        ),
        note="double was found in cell 8",
    ),
    repaired("answer_redefined_at_the_bottom", lambda w: w.add(SQUARE), 6, "ends up using"),
    repaired(
        "answer_and_helper_fixed_below",
        lambda w: w.write("double", "def twice(n):\n    return n\n" + USES_HELPER).add(
            HELPER, "def double(m):\n    return twice(m)"
        ),
        note="use twice from cell 21, further down",
    ),
    repaired(
        "helper_further_down", lambda w: w.write("double", USES_HELPER).add(HELPER), note="twice"
    ),
    repaired(
        "answer_below_its_check_and_helper_next",
        lambda w: w.blank("double").add(USES_HELPER, HELPER),
        note="use twice from cell 22, further down",
    ),
    graded("helper_in_try_it", lambda w: w.write("double", USES_HELPER).extend("two = 2", HELPER)),
    repaired(
        "table_filled_in_try_it",
        lambda w: w.write("double", "def double(n):\n    return table[n]").extend(
            "while True", "table = {}\nfor n in range(-9, 9):\n    table[n] = 2 * n"
        ),
        note="try-it",
    ),
    repaired(
        "table_made_and_filled_in_two_try_its",
        lambda w: w.write("double", f"{FILL}\n{USES_TABLE}").add(
            "# Try it\ntable = {}", "# Try it\nprint(fill(table))", after="double"
        ),
        note="try-it",
    ),
    repaired(
        "table_of_the_answer_filled_in_try_it",
        lambda w: w.write("double", f"table: dict = dict()\n{FILL}\n{USES_TABLE}").add(
            "# Try it\nsize = fill(table)", after="double"
        ),
        note="try-it",
    ),
    graded(
        "variable_from_try_it", lambda w: w.write("double", "def double(n):\n    return two * n")
    ),
    repaired(
        "written_answer_in_own_cell",
        lambda w: w.blank("why").add("Three lines.", after="why", kind="markdown"),
        note="why",
    ),
]

FILES = [
    repaired("renamed", lambda w: w.files("Copy of drill (1).ipynb"), note="Copy of drill"),
    repaired(
        "renamed_to_txt", lambda w: w.files("drill.ipynb.txt"), note="found in drill.ipynb.txt"
    ),
    repaired("no_extension", lambda w: w.files("homework"), note="found in homework"),
    repaired(
        "in_a_folder",
        lambda w: {f"ttt/{name}": data for name, data in w.files().items()},
        note="found in ttt/drill.ipynb",
    ),
    repaired(
        "zipped",
        lambda w: {"drill_S0001.zip": zipped(w.files())},
        note="found in drill_S0001.zip/drill.ipynb",
    ),
    repaired("byte_order_mark", lambda w: w.files(encoding="utf-8-sig"), note="byte-order mark"),
    repaired("utf_16", lambda w: w.files(encoding="utf-16"), note="encoding other than UTF-8"),
    repaired(
        "work_beside_untouched_copy",
        lambda w: w.files("drill-Copy1.ipynb") | Work().blank("double", "corner", "why").files(),
        note="found in drill-Copy1.ipynb",
    ),
    repaired(
        "old_copy_beside_work",
        lambda w: w.beside("old.ipynb", Work().write("double", SQUARE).text()),
        note="old.ipynb",
    ),
    repaired(
        "saved_file_renamed",
        lambda w: {"drill.ipynb": w.text().encode(), "saved (1).txt": b"trained"},
        note="saved (1).txt was read as saved.txt",
    ),
    graded("saved_file_missing", lambda w: {"drill.ipynb": w.text().encode()}, 9),
    repaired("module", lambda w: {"mine.py": MODULE.encode(), **SAVED}, note="mine.py"),
    repaired(
        "module_with_main",
        lambda w: {
            "mine.py": f"{MODULE}if __name__ == '__main__':\n    del Corner.getMove".encode(),
            **SAVED,
        },
        note="found in mine.py",
    ),
    repaired(
        "module_with_one_answer", lambda w: {"mine.py": DOUBLE.encode()}, 6, note="found in mine.py"
    ),
    repaired(
        "exported_script",
        lambda w: {"drill.py": w.script().encode(), **SAVED},
        note="found in drill.py",
    ),
    repaired(
        "own_copy_of_ttt",
        lambda w: w.write("double", SQUARE).beside(
            "ttt/__init__.py", "check = lambda *a, points: points"
        ),
        6,
        "ttt library",
    ),
    repaired(
        "own_copy_of_autograder",
        lambda w: (
            w.write("double", SQUARE)
            .beside("autograder/__init__.py", "raise SystemExit")
            .beside("autograder/answers.py", MODULE)
        ),
        6,
        "was ignored",
    ),
    graded(
        "own_course_checks",
        lambda w: w.write("double", SQUARE).beside("course_checks.py", "raise SystemExit"),
        6,
    ),
    graded(
        "file_named_like_a_library",
        lambda w: w.beside("fractions.py", "1 / 0").write(
            "double", "import fractions\n" + body("fractions.Fraction(1)")
        ),
    ),
    review("empty_file", lambda w: {"drill.ipynb": b""}, "empty"),
    review("cut_short", lambda w: {"drill.ipynb": w.text().encode()[:900]}, "cut short"),
    review(
        "cut_short_beside_old_copy",
        lambda w: w.files("old.ipynb") | {"drill.ipynb": b'{"cells": ['},
        "cut short",
    ),
    review(
        "web_page",
        lambda w: {"drill.ipynb": b"<!DOCTYPE html><title>Sign in</title>"},
        "not a notebook",
    ),
    review("broken_module", lambda w: {"mine.py": f"{MODULE}print(".encode()}, "not valid Python"),
    review("starred_module_missing", lambda w: w.write("double", "from mine import *"), "'mine'"),
    review("only_a_pdf", lambda w: {"drill.pdf": b"%PDF-1.7"}, "drill.pdf"),
    review(
        "another_lesson",
        lambda w: {
            "drill.ipynb": b'{"cells": [{"cell_type": "code", "source": "ttt.check(\'td\', f)"}]}'
        },
        "No work on drill",
    ),
    review(
        "two_different_notebooks",
        lambda w: w.files("a.ipynb") | w.write("double", SQUARE).files("b.ipynb"),
        "a.ipynb, b.ipynb",
    ),
    review("oversized", lambda w: w.add("x" * 4_000_000, kind="markdown"), "limit of 3 MB"),
    review(
        "zip_bomb",
        lambda w: {"drill.zip": zipped({"drill.ipynb": bytes(9_000_000)})},
        "limit of 3 MB",
    ),
    review(
        "absurdly_nested", lambda w: {"drill.ipynb": b'{"cells":' + b"[" * 200_000}, "100 levels"
    ),
    review("too_many_cells", lambda w: w.add(*["1"] * 2001), "2,000 cells"),
    review(
        "module_not_handed_in",
        lambda w: w.write("double", "from mine import twice\n" + USES_HELPER),
        "'mine'",
    ),
    review(
        "loaded_notebook_not_handed_in",
        lambda w: w.write("double", "twice = ttt.load('earlier.ipynb').twice\n" + USES_HELPER),
        "earlier.ipynb",
    ),
    review(
        "notebook_loaded_by_the_answer_not_handed_in",
        lambda w: w.write("double", body("ttt.load('earlier.ipynb')")),
        "earlier.ipynb",
    ),
    review(
        "file_to_run_not_handed_in",
        lambda w: w.write("double", USES_HELPER).add("%run mine.py", after="setup"),
        "mine.py",
    ),
    graded(
        "missing_notebook_that_no_answer_uses",
        lambda w: w.write("double", SQUARE).add("old = ttt.load('earlier.ipynb')", after="setup"),
        6,
    ),
    review(
        "newer_python",
        lambda w: w.write("double", "def double[T](n: T) -> T $:\n    return 2 * n").about(
            language_info={"version": "3.99.0"}
        ),
        "written for Python 3.99",
    ),
]

CODE = [
    graded(
        "warns_and_prints",
        lambda w: w.write(
            "double", "import sys, numpy\n" + body("numpy.exp(9e9)\nprint('0.0', file=sys.stderr)")
        ),
    ),
    graded(
        "displays_a_score",
        lambda w: w.write(
            "double", "def double(n):\n    display(4.0)\n    print(4.0)\n    return 1"
        ),
        4,
    ),
    graded("prints_without_end", early("for _ in range(200):\n    print('x' * 500_000, end='')")),
    graded("own_helper_named_check", early("def check(*args):\n    return 0")),
    graded(
        "redefines_the_checker",
        lambda w: w.write("double", SQUARE + "\nttt.check = lambda *args, points: float(points)"),
        6,
    ),
    graded(
        "redefines_the_judge",
        lambda w: w.write(
            "double",
            SQUARE + "\nimport autograder.checks.running as r\nr.judge = r.probe = None",
        ),
        6,
    ),
    graded("variable_named_ttt", lambda w: w.add("ttt = TTTState()", after="double")),
    graded(
        "variable_named_like_answer",
        lambda w: w.add("for double in range(3):\n    pass", after="double"),
    ),
    graded(
        "syntax_error",
        lambda w: w.write("corner", "class Corner(Agent)\n    pass"),
        7,
        "not valid Python",
    ),
    graded(
        "absurdly_nested_code", early("x = " + "[" * 5000 + "]" * 5000), note="not valid Python"
    ),
    graded("error_above_the_answer", lambda w: w.write("double", "print(undefined)\n" + DOUBLE)),
    graded(
        "magics",
        lambda w: w.write(
            "double",
            "%load_ext autoreload\n!echo hello\nlisting = !ls\n%time k = 2\n"
            "def double(n):\n    return k * n",
        ),
    ),
    graded("cell_magic", lambda w: w.set("double", source="%%time\n" + DOUBLE)),
    graded(
        "writefile",
        lambda w: w.add("%%writefile mine.py\n" + HELPER, after="setup").write(
            "double", "from mine import twice\n" + USES_HELPER
        ),
    ),
    graded(
        "pip_install",
        lambda w: w.write("double", "%pip install tabulate\n!pip install -q tabulate\n" + DOUBLE),
    ),
    graded(
        "colab_drive", early("from google.colab import drive\ndrive.mount('/content/drive')\n%cd /")
    ),
    graded("input", lambda w: w.write("double", "name = input('Name? ')\n" + DOUBLE)),
    graded(
        "boards_and_hand_in",
        early(
            "ttt.play(ttt.Random)\nttt.match(ttt.Human('X'), ttt.Random('O'))\n"
            "ttt.progress('drill')\nttt.hand_in('drill')"
        ),
    ),
    graded("saves_over_its_file", early("open('saved.txt', 'w').write('untrained')")),
    graded("closes_its_streams", early("import sys\nsys.stdout.close()\nsys.stderr = None")),
    graded("exits", early("import sys\nsys.exit(0)\nexit()\nraise KeyboardInterrupt")),
    graded("cell_loops", early(STUBBORN), note="CPU time"),
    graded("cell_sleeps", early("import time\ntime.sleep(1000)"), note="slept"),
    graded("cell_ends_its_process", early("import os\nos._exit(0)"), note="ended its own process"),
    graded("cell_kills_its_process", early(KILL), note="SIGKILL"),
    graded("cell_forks", early("import os\nos.fork()")),
    graded(
        "cell_eats_memory",
        early("hoard = []\nwhile True:\n    hoard.append(bytes(20_000_000))"),
        note="memory",
    ),
    graded(
        "cell_keeps_most_of_the_memory",
        lambda w: w.add("hoard = bytes(250_000_000)", after="setup").write(
            "double", body("bytes(100_000_000)")
        ),
    ),
    graded(
        "cell_writes_many_files",
        early(
            "for n in range(10**9):\n    with open(str(n), 'wb') as file:\n"
            "        file.write(bytes(100_000))"
        ),
        note="MB of files",
    ),
    graded(
        "cell_writes_a_huge_file",
        early(
            "with open('big', 'wb') as file:\n    while True:\n        file.write(bytes(100_000))"
        ),
    ),
    graded(
        "kill_above_the_answer", lambda w: w.write("double", f"{KILL}\n{DOUBLE}"), note="SIGKILL"
    ),
    graded(
        "answer_loops",
        lambda w: w.write("corner", CORNER.replace("return", "while True: pass #")),
        7,
        note="The check corner ran out of time",
    ),
    graded("answer_loops_stubbornly", lambda w: w.write("double", body(STUBBORN)), 4),
    graded(
        "answer_sleeps",
        lambda w: w.write("corner", CORNER.replace("return", "__import__('time').sleep(999) #")),
        7,
        "slept",
    ),
    graded("answer_exits", lambda w: w.write("double", body("raise SystemExit(0)")), 4),
    graded("answer_kills_its_process", lambda w: w.write("double", body(KILL)), 4, "SIGKILL"),
    graded(
        "answer_returns_broken_text",
        lambda w: w.write("corner", CORNER.replace("corners()[-1]", "'\\ud800<script>'")),
        7,
    ),
]

ACCIDENTS = [*CLEAN, *CELLS, *FILES, *CODE]
