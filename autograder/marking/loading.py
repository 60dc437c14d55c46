"""`ttt.load`: the grader's plan for a file, without its checks, games and experiments."""

import ast
import hashlib
import linecache
import re
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from autograder.marking.belonging import belongs
from autograder.marking.dependencies import Dependencies
from autograder.marking.find_lessons import known_lessons
from autograder.marking.lesson import Lesson
from autograder.marking.model import Master
from autograder.marking.plan import Plan
from autograder.marking.repair import repair
from autograder.marking.steps import Step, steps_of
from autograder.marking.work_cells import WorkCell
from autograder.notebook.imports import module_texts
from autograder.notebook.reading import Document, read_path
from ttt._support.errors import UserError
from ttt._support.guard import Failure, parse_quietly, quiet

_DEFS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_NO_LESSON = Lesson(Master("", {"cells": []}))
_MAGIC = re.compile(r"(?m)^(\s*)(?:[\w, ]+= *)?get_ipython\(\)\..*")


class MissingAnswer(UserError, AttributeError):
    """A name that the loaded file does not define."""


@dataclass(frozen=True)
class Program:
    """What `load` runs. Being text, it can be hashed or sent to a worker."""

    title: str
    pieces: tuple[str, ...]  # statements, in the file's order
    order: tuple[int, ...]  # the indices of those that run, in the plan's order
    modules: tuple[tuple[str, str], ...] = ()  # the name and text of the student's own modules
    packages: tuple[tuple[str, str], ...] = ()  # likewise, those that their packages bring

    def run(self) -> Any:
        """A new module. A statement that fails costs only what it defines."""
        name = f"answers_{self._digest}"
        module = sys.modules[name] = ModuleType(name)
        failures = [f"\nPart of it failed to run. {one}" for one in self.run_in(vars(module))]

        def missing(name: str) -> NoReturn:
            raise MissingAnswer(f"{self.title} does not define {name}.{''.join(failures[:3])}")

        vars(module)["__getattr__"] = missing
        return module

    def run_in(self, namespace: dict[str, Any]) -> list[Failure]:
        """Run the statements silently, and return the failures of those that raised."""
        failures, digest = [], self._digest
        for index in self.order:
            text, filename = self.pieces[index], f"<{self.title} {digest} {index}>"
            linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
            try:
                with quiet():
                    exec(compile(text, filename, "exec", dont_inherit=True), namespace)
            except (Exception, SystemExit) as error:
                failures.append(Failure.of(error))
        return failures

    @property
    def _digest(self) -> str:
        return hashlib.sha256(ascii(self).encode()).hexdigest()[:12]


def load(path: str | Path) -> Any:
    """A module that holds a file's given and answer cells, and the definitions in added cells."""
    return read_program(Path(path)).run()


def read_program(path: Path, document: Document | None = None) -> Program:
    """The program in a notebook, a lesson file or a plain module, which may be already read."""
    if document is None:
        document = read_path(path)
        if "google.colab" in sys.modules:
            _refuse_blank_copy(path, document)
    lesson = _NO_LESSON
    with suppress(UserError, OSError):  # a damaged course must not stop a file from loading
        name = document.about("ttt", "lesson") or path.stem
        masters = sorted(known_lessons(path.parent).masters, key=lambda master: master.name != name)
        lesson = next((x for x in map(Lesson, masters) if belongs(x, document)), lesson)
    found = program(document, lesson)
    modules = module_texts(found.pieces, path.parent, packages=False)
    rest = (module for module in module_texts(found.pieces, path.parent) if module not in modules)
    return replace(found, modules=modules, packages=tuple(rest))


def _refuse_blank_copy(path: Path, document: Document) -> None:
    """Colab saves a notebook to Google Drive, so its file here stays as it was handed out."""
    answers = [cell.source for cell in document.cells if cell.kind == "answer"]
    if answers and all("raise NotImplementedError" in source for source in answers):
        raise UserError(
            f"{path.name} here is the blank copy from the course's zip: Colab keeps your own in "
            "Google Drive. Open yours and choose File > Download > Download .ipynb. Then, under "
            f"Files on the left of this page, upload it into {path.absolute().parent}, "
            "in place of the blank one."
        )


def program(document: Document, lesson: Lesson = _NO_LESSON) -> Program:
    """Without a lesson to compare it with, a file's cells are taken for what they say they are."""
    steps = steps_of(lesson, _cells(lesson, document), document.is_script)
    graph = _WithoutGames(lesson, steps)
    kept = _kept(graph)
    for step in kept:
        if not (step.statement.is_definition or step.statement.key.startswith("ttt.check(")):
            step.on_demand = False  # but a stub that an answer replaces still does not run
    index = {step: number for number, step in enumerate(kept)}
    order = tuple(index[step] for step in Plan(graph).steps if step in index)
    return Program(document.name, tuple(map(_plain_python, kept)), order)


def _cells(lesson: Lesson, document: Document) -> list[WorkCell]:
    """The repaired cells, except that given and answer cells stay as the student has them."""
    repaired = repair(lesson, document)[0]
    # A deleted given cell is treated like a deleted answer cell: it runs only on demand.
    cells = [
        WorkCell("answer", p.source) for p in repaired if p.kind == "given" and not p.submitted
    ]
    for submitted in document.cells:
        parts = [cell for cell in repaired if cell.submitted is submitted]
        if submitted.kind in ("given", "answer") or (
            lesson is _NO_LESSON and submitted.kind != "own"
        ):
            parts = [WorkCell(submitted.kind, submitted.source, None, submitted)]
        for part in parts:
            part.source = re.sub(r"(?m)^%%\w.*", "pass", part.source)  # as in `%%time`
            if part.kind in ("given", "answer") and part.kind != submitted.kind:
                part.kind = "own"
        cells += [part for part in parts if part.kind != "figure"]
    cells += [cell for cell in repaired if cell.kind == "check" and not cell.submitted]
    if not any(cell.kind == "check" and cell.submitted for cell in cells):  # a plain module
        names = re.findall(r"(?m)^class (\w+)", "\n".join(document.code))
        cells += [WorkCell("test", name) for name in names]  # as if each class had a check
    return cells


class _WithoutGames(Dependencies):
    """The grader runs `train(SIZE)` in case it changes SIZE. Loading wants better evidence."""

    def counts(self, changer: Step, name: str, binder: Step | None) -> bool:
        if binder and binder.statement.text.startswith("import "):
            return False  # `np.append(...)` does not change `np`
        fills = name in self.tables and (
            self.is_unfilled(binder) or name in self.reach(changer.statement)[1]
        )
        return (fills or name in changer.statement.changes) and super().counts(
            changer, name, binder
        )

    @cached_property
    def tables(self) -> set[str]:
        """The names that a check reads but, unlike a cache, does not fill for itself."""
        checks = (self.reach(s.statement) for s in self.steps if s.cell.is_scored)
        return {name for reads, changed in checks for name in reads - changed}


def _kept(graph: Dependencies) -> list[Step]:
    """What the checks need, given and answer cells, added definitions, and what these use.

    Stored sweep results carry a digest of these statements, so a change here makes them stale.
    """
    steps = [step for step in graph.steps if not step.cell.is_scored]
    trees = {
        step: parse_quietly(step.statement.text).body[0]
        for step in steps
        if not step.statement.error
    }
    kept = {
        s for s in steps if s.cell.submitted and (s.needed or s.cell.kind in ("given", "answer"))
    }
    # A broken cell is kept too, since its error explains a missing name.
    kept |= {s for s in steps if s.cell.kind == "own" and _is_definition(trees.get(s))}
    sets = {step: _sets(step, trees[step], graph) for step in trees if step not in kept}
    more = kept
    while more:
        used = {name for step in more & trees.keys() for name in _uses(step, trees[step])}
        more = {step for step in sets.keys() - kept if sets[step] & used}
        kept |= more
    return [step for step in steps if step in kept]


def _is_definition(tree: ast.stmt | None) -> bool:
    match tree:
        case ast.Try(body):  # try: import this, except: import that
            return all(map(_is_definition, body))
        case None | ast.Assign(value=ast.Lambda()):
            return True
    return isinstance(tree, (*_DEFS, ast.Import, ast.ImportFrom))


def _uses(step: Step, tree: ast.stmt) -> frozenset[str]:
    if isinstance(tree, ast.ClassDef):  # so that `Mine.depth = 2` is kept
        return step.statement.reads | {tree.name}
    return step.statement.reads if isinstance(tree, _DEFS) else _names(tree, ast.Load)


def _sets(step: Step, tree: ast.stmt, graph: Dependencies) -> frozenset[str]:
    """The names that an added statement assigns to or fills, or that a restored one supplies."""
    statement = step.statement
    if not step.cell.submitted and step.needed:
        return statement.binds
    if step.cell.kind != "own" or statement.binds & graph.answers.keys():
        return frozenset()
    if isinstance(tree, ast.Assign | ast.AnnAssign | ast.AugAssign):
        return _names(tree, ast.Store)
    if isinstance(tree, ast.For) and (filled := _names(tree, ast.Store, ast.Subscript)):
        return filled
    # `WORTH.update(a=1)` is taken, but `results.append(train())` is an experiment.
    is_slow = any(graph.defines(s, name) for name in statement.reads for s in graph.binders[name])
    return frozenset() if is_slow else statement.changes


def _names(tree: ast.stmt, context: type, kind: type = ast.expr) -> frozenset[str]:
    """The names that are loaded or stored, such as `table` in `table[state].value = 0`."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, kind) and isinstance(getattr(node, "ctx", None), context):
            while isinstance(node, ast.Attribute | ast.Subscript):
                node = node.value
            if isinstance(node, ast.Name):
                names.add(node.id)
    return frozenset(names)


def _plain_python(step: Step) -> str:
    """A statement without magics, except that `%time size = 9` keeps an assignment in use."""
    text = step.statement.text
    if "get_ipython" not in step.cell.source:
        timed = re.fullmatch(r"get_ipython\(\)\.run_line_magic\('time', (.*)\)", text)
        if timed and step.needed and step.statement.binds:
            return str(ast.literal_eval(timed[1]))
        text = _MAGIC.sub(r"\1pass", text)
    is_future = "from __future__" in step.cell.source
    return f"from __future__ import annotations\n{text}" if is_future else text
