"""Marking without a process, as a browser must; and faults that are ours."""

import gc
import json
import os
import random
import sys
import threading
from dataclasses import replace
from functools import partial

import pytest
from course_kit import RIGHT, WRONG, answered, make_course

import ttt
from autograder.checks.registry import find
from autograder.checks.running import judge, probe
from autograder.marking import mark, run
from autograder.sandbox.in_process import InProcess
from autograder.sandbox.limits import Limits

HELPED = RIGHT | {"double": "from helper import double"}
LOOPS = RIGHT | {"utility": "def utility(state):\n    while True: pass"}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("course") / "course").assignment("tiny")


@pytest.fixture(autouse=True)
def small_heap():
    """Collecting what earlier tests left in this process could use up a short limit."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture
def here(monkeypatch):
    monkeypatch.setattr(run, "Watched", InProcess)


def marked(tiny, answers, extra=(), **files):
    files = {f"{name}.py": text.encode() for name, text in files.items()}
    limits = Limits(cell_seconds=1, check_scale=0.15)  # a new copy of the library starts cold
    return mark(tiny.master, {"tiny.ipynb": answered(tiny, answers, extra), **files}, limits)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answers", "extra", "score"),
    [(RIGHT, (), 7), (WRONG, (), 4), (LOOPS, (), 5), (RIGHT, [("code", "while True: pass")], 7)],
)
def test_it_gives_the_graders_result(tiny, monkeypatch, answers, extra, score):
    graders = marked(tiny, answers, extra)
    monkeypatch.setattr(run, "Watched", InProcess)
    ours = marked(tiny, answers, extra)
    assert ours.score == graders.score == score
    assert (ours.notes, ours.reports) == (graders.notes, graders.reports)


@pytest.mark.slow
def test_neither_side_sees_what_the_other_did(tiny, here, tmp_path, monkeypatch):
    (tmp_path / "helper.py").write_text("def double(n): return 0")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend("")
    stale = __import__("helper")
    monkeypatch.setattr(ttt.TTTState, "winner", None)

    def kernel():
        modules = [sys.modules[name] for name in ("ttt", "helper", "__main__")]
        return modules, ttt.play, input, sys.stdout, os.getcwd(), sys.path[:], random.getstate()

    before = kernel()
    meddling = [("code", "import os, sys\nttt.Random.extra = 1\nos.chdir('..')\nsys.path.pop(0)")]
    assert marked(tiny, HELPED, meddling, helper="def double(n): return 2 * n").score == 7
    assert kernel() == before
    assert sys.modules.pop("helper") is stale
    assert not hasattr(ttt.Random, "extra")


def test_a_check_that_cannot_start_a_thread_does_not_blame_the_student(monkeypatch):
    def refuse(*arguments, **options):
        raise RuntimeError("can't start new thread")

    starter = "_start_joinable_thread" if sys.version_info >= (3, 13) else "_start_new_thread"
    refuse.__code__ = refuse.__code__.replace(co_filename=threading.__file__)
    monkeypatch.setattr(threading, starter, refuse)
    text = judge(find("utility"), probe(find("utility"), [lambda state: 0]), 1).text()
    assert "It could not be checked here." in text
    assert "not in your code" in text


def test_a_missing_module_is_the_fault_of_whoever_imports_it():
    def theirs(state):
        import no_such_module  # noqa: F401

    ours = replace(find("utility"), probe=__import__)
    assert "not in your code" in judge(ours, probe(ours, ["no_such_module"]), 1).text()
    check = find("utility")
    assert "It raised an exception." in judge(check, probe(check, [theirs]), 1).text()


@pytest.mark.slow
def test_a_fault_in_a_check_leaves_the_grade_blank(tiny, monkeypatch):
    class Lacking(InProcess):
        def ask(self, request, seconds):
            with self._entered():
                sys.modules["autograder.checks.running"].seeded = partial(os.read, -1)
            return super().ask(request, seconds)

    monkeypatch.setattr(run, "Watched", Lacking)
    result = marked(tiny, RIGHT)
    assert result.score is None
    assert "The check itself failed here (OSError" in result.notes[0]


@pytest.mark.slow
@pytest.mark.skipif(sys.version_info >= (3, 14), reason="this Python reads what the site's does")
def test_work_from_the_site_is_known_to_be_for_a_newer_python(tiny):
    source = "def utility(state: Later):\n    return {'X': 1, 'O': -1}.get(state.winner, 0)"
    notebook = json.loads(answered(tiny, RIGHT | {"utility": source}))
    for cell in notebook["cells"]:
        cell |= {"execution_count": 1} if cell["cell_type"] == "code" else {}
    notebook["metadata"]["language_info"]["version"] = "3.8"
    notebook["metadata"]["kernelspec"]["display_name"] = "Python (Pyodide)"
    result = mark(tiny.master, {"tiny.ipynb": json.dumps(notebook).encode()})
    assert result.score is None
    assert "the student 3.14" in result.notes[0]
