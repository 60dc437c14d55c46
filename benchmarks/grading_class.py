"""Grading a class: `ttt grade` beside plain nbgrader or another version, and as a class grows.

    python benchmarks/grading_class.py peer [--students 100] [--lessons 03_menace 01_minimax]
    python benchmarks/grading_class.py follow [--students 100] [--lessons 03_menace 01_minimax]
    python benchmarks/grading_class.py scale [--sizes 300 3000]
    python benchmarks/grading_class.py against --checkout DIR [--students 100] [--lessons ...]

Needs Linux, where every descendant's CPU time can be counted. Exits with 1 if a target is missed.
"""

import argparse
import compileall
import ctypes
import json
import os
import random
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from autograder.course import gradebook
from autograder.course.folder import Assignment
from autograder.grading import setup
from autograder.paths import reference_files
from autograder.quality.gallery import Answer, answers

WALL_TARGETS = {"03_menace": 6, "01_minimax": 3}
PR_SET_CHILD_SUBREAPER = 36

LIGHT = """\
# %% [markdown]
# # A light lesson

# %% kind="given" name="setup"
import ttt

# %% kind="answer" name="utility"
def utility(state):
    ### BEGIN SOLUTION
    return {"X": 1, "O": -1, None: 0}[state.winner]
    ### END SOLUTION

# %% kind="check"
ttt.check("utility", utility, points=2)

# %% [markdown] kind="question" name="why" points=2
# Why is a draw worth 0?
"""

# Each version makes its class with its own lessons, gallery and copy of this file.
MAKE_CLASS = """\
import random, sys
from pathlib import Path
from grading_class import Answer, answers, hand_in, setup

root, lesson, students, kind = sys.argv[1:]
assignment, rng = setup.create(Path(root), [lesson]).assignment(lesson), random.Random(0)
wrong = [one for one in answers(lesson) if one.cause and one.cause != "endless_loop"]
for number in range(int(students)):
    is_wrong = kind != "all right" and number % 3 == 2
    answer = rng.choice(wrong) if is_wrong else Answer(lesson, "the reference")
    hand_in(assignment, number, answer.sources())
"""
GRADE_CLASS = """\
import ctypes, os, sys
from pathlib import Path
from grading_class import PR_SET_CHILD_SUBREAPER, measure

ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
print(measure(Path(sys.argv[1]), f"autograder grade {sys.argv[2]} --jobs 2").cpu)
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float  # of the commands and all their descendants
    memory: float  # the most that a command's own process held, in MB


def measure(folder: Path, *commands: str) -> Cost:
    """Run `python -m` commands in turn."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    cpu, start, memory = _cpu(), time.perf_counter(), 0
    for command in commands:
        with tempfile.TemporaryFile() as log:
            process = psutil.Popen(
                [sys.executable, "-m", *command.split()],
                cwd=folder,
                env=os.environ | threads | {"PATH": path},
                stdout=log,
                stderr=subprocess.STDOUT,
            )
            while process.poll() is None:
                memory = max(memory, _peak(process.pid))
                time.sleep(0.05)
            if process.returncode:
                log.seek(0)
                sys.exit(f"{command} failed:\n{log.read().decode()[-3000:]}")
    wall = time.perf_counter() - start
    with suppress(ChildProcessError):
        while True:
            os.wait()  # orphans are ours, and count once they are waited for
    return Cost(wall, _cpu() - cpu, memory / 1024)


def _cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _peak(pid: int) -> int:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
    return 0


def hand_in(assignment: Assignment, number: int, sources: dict[str, str]) -> None:
    """File a made-up student's notebook, with code and prose that no other has."""
    notebook = json.loads(assignment.release.read_bytes())
    for cell in notebook["cells"]:
        about = cell["metadata"].get("nbgrader", {})
        if about.get("grade_id") in sources:
            header = "".join(cell["source"]).split("\n")[0]
            cell["source"] = f"{header}\n{sources[about['grade_id']]}\n\n\nMINE = {number}"
        elif about.get("solution"):
            cell["source"] = f"Student {number} thinks that the answer is *quite* clear. " * 6
    folder = assignment.submitted(f"s{number:05}")
    folder.mkdir(parents=True)
    (folder / assignment.release.name).write_text(json.dumps(notebook), encoding="utf-8")
    for name, content in reference_files(assignment.name).items():
        (folder / name).write_bytes(content)


def auto_scores(root: Path) -> list[tuple[str, str, float | None]]:
    query = """SELECT student_id, name, auto_score FROM grade
        JOIN base_cell ON base_cell.id = cell_id
        JOIN submitted_notebook AS copy ON copy.id = grade.notebook_id
        JOIN submitted_assignment AS work ON work.id = copy.assignment_id ORDER BY 1, 2"""
    with closing(sqlite3.connect(root / gradebook.FILE)) as db:
        return db.execute(query).fetchall()


def peer(folder: Path, lesson: str, students: int) -> bool:
    """Two in three students are right; the others have a mistake from the gallery."""
    assignment, rng = setup.create(folder / "ours", [lesson]).assignment(lesson), random.Random(0)
    wrong = [one for one in answers(lesson) if one.cause and one.cause != "endless_loop"]
    for number in range(students):
        answer = rng.choice(wrong) if number % 3 == 2 else Answer(lesson, "the reference")
        hand_in(assignment, number, answer.sources())
    for name in ("source", "submitted"):
        shutil.copytree(assignment.root / name, folder / "stock" / name)
    shutil.copy(assignment.root / "course.toml", folder / "stock")
    (folder / "stock" / "nbgrader_config.py").write_text("c.Execute.timeout = 600\n")
    measure(folder / "stock", f"nbgrader generate_assignment {lesson}")

    steps = (f"nbgrader {step} {lesson}" for step in ("autograde", "generate_feedback"))
    stock = measure(folder / "stock", *steps)
    ours = measure(assignment.root, f"autograder grade {lesson} --jobs 2")
    with gradebook.opened(assignment.root) as db:
        own = db.execute("SELECT sum(seconds) FROM ttt_result").fetchone()[0]

    print(f"{lesson}, {students} students; a notebook's own work is {own / students:.3f} CPU-s")
    for name, cost in (("nbgrader", stock), ("ttt grade", ours)):
        extra = (cost.cpu - own) / students
        print(f"  {name:10} {cost.wall:7.1f} s wall, {extra:.3f} CPU-s each beyond that work")
    cpu, wall = (stock.cpu - own) / (ours.cpu - own), stock.wall / ours.wall
    same = auto_scores(assignment.root) == auto_scores(folder / "stock")
    target = WALL_TARGETS.get(lesson, 1)
    print(
        f"  CPU 1/{cpu:.1f} (target 1/10); wall {wall:.1f}x (target {target}x); same scores: {same}"
    )
    return cpu >= 10 and wall >= target and same


def follow(folder: Path, lesson: str, students: int) -> bool:
    """Follow-through should cost a right class nothing, and one with a third wrong under 50%."""
    wrong = [one for one in answers(lesson) if one.cause and one.cause != "endless_loop"]
    met = True
    for kind, chosen, target in (("all right", [], 1.05), ("a third wrong", wrong, 1.5)):
        costs = []
        for setting in ("false", "true"):
            root, rng = folder / f"{kind} {setting}", random.Random(0)
            assignment = setup.create(root, [lesson]).assignment(lesson)
            (root / "course.toml").write_text(f"follow_through = {setting}\n")
            for number in range(students):
                is_wrong = chosen and number % 3 == 2
                answer = rng.choice(chosen) if is_wrong else Answer(lesson, "the reference")
                hand_in(assignment, number, answer.sources())
            costs.append(measure(root, f"autograder grade {lesson} --jobs 2").cpu)
        off, on = costs
        print(
            f"{lesson}, {students} students, {kind}: {off:.1f} CPU-s without follow-through, "
            f"{on:.1f} with; {on / off:.2f}x (target {target}x)"
        )
        met &= on / off <= target
    return met


def against(folder: Path, lesson: str, students: int, checkout: Path) -> bool:
    """Both versions take turns on one core, so a machine whose speed drifts slows both alike."""
    homes, met = [Path(__file__).resolve().parents[1], checkout.resolve()], True

    def in_each(code: str, *arguments: str) -> list[str]:
        processes = [
            subprocess.Popen(
                [sys.executable, "-P", "-c", code, folder / f"{kind} {number}", *arguments],
                env=os.environ | {"PYTHONPATH": f"{home}{os.pathsep}{home / 'benchmarks'}"},
                stdout=subprocess.PIPE,
            )
            for number, home in enumerate(homes)
        ]
        printed = [process.communicate()[0].decode() for process in processes]
        if any(process.returncode for process in processes):
            sys.exit("One of the versions failed.")
        return printed

    for home in homes:  # as an installation has them
        for package in ("ttt", "autograder"):
            compileall.compile_dir(home / package, quiet=1)
    for kind, target in (("all right", 1), ("a third wrong", 1.5)):
        in_each(MAKE_CLASS, lesson, str(students), kind)
        ours, theirs = map(float, in_each(GRADE_CLASS, lesson))
        print(
            f"{lesson}, {students} students, {kind}: {ours:.1f} CPU-s here, {theirs:.1f} in "
            f"{checkout}; {ours / theirs:.2f}x (target {target}x)",
            flush=True,
        )
        met &= ours / theirs <= target
    return met


def scale(folder: Path, sizes: list[int]) -> bool:
    """Time per student, and the parent's memory, should not grow by more than a quarter."""
    (lesson := folder / "light.py").write_text(LIGHT, encoding="utf-8")
    costs = []
    for size in sizes:
        assignment = setup.create(folder / str(size), [lesson]).assignment("light")
        for number in range(size):
            table = {"X": 1, "O": -1 if number % 3 else 0, None: 0}
            code = f"def utility(state):\n    return {table}[state.winner]"
            hand_in(assignment, number, {"utility": code})
        cost, again = (measure(assignment.root, "autograder grade light --jobs 2") for _ in "12")
        full = sum(score == 2 for _, _, score in auto_scores(assignment.root))
        assert full == sum(number % 3 > 0 for number in range(size))
        costs.append(cost)
        print(
            f"{size:5} students: {cost.wall:6.1f} s wall ({cost.wall / size * 1000:.0f} ms each), "
            f"{cost.cpu / size:.3f} CPU-s each, parent {cost.memory:.0f} MB; "
            f"again, with nothing changed, {again.wall:.1f} s"
        )
    first, last = costs[0], costs[-1]
    in_proportion = last.wall / sizes[-1] <= 1.25 * first.wall / sizes[0]
    return in_proportion and last.memory <= 1.25 * first.memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    trials = ["peer", "follow", "scale", "against"]
    parser.add_argument("what", nargs="?", choices=trials, help="default: the first three")
    parser.add_argument("--checkout", type=Path, help="another version, for `against`")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--lessons", nargs="+", default=list(WALL_TARGETS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[300, 3000])
    options = parser.parse_args()
    if (options.what == "against") != bool(options.checkout):
        parser.error("`against` and --checkout go together")
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory() as folder:
        met = [
            trial(Path(folder, trial.__name__, lesson), lesson, options.students)
            for trial in (peer, follow)
            if options.what in (None, trial.__name__)
            for lesson in options.lessons
        ]
        for lesson in options.lessons if options.checkout else ():
            met.append(against(Path(folder, lesson), lesson, options.students, options.checkout))
        if options.what in (None, "scale"):
            met.append(scale(Path(folder), options.sizes))
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
