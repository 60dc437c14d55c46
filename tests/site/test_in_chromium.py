"""The site as a student meets it: in Chromium, under a sub-path, with no network."""

import json
import re
import shutil
from pathlib import Path

import pytest
from accessibility import serious_findings
from course_kit import gradebook, ttt
from site_kit import Student

from autograder.grading import setup
from autograder.lessons.source import worked
from autograder.paths import SOLUTIONS

pytestmark = [pytest.mark.slow, pytest.mark.browser]

SAMPLE = Path(__file__).parents[1] / "samples" / "backup-1.json"
TEAM = (
    "### Your team\n| Name | Student number | Section |\n|-|-|-|\n| Zoë Example | 12345 | A |\n\n"
    "**Own work**: yes\n\n**Help received**: none"
)
ALWAYS_FOR_X = """# Answer (utility)
def utility(state):
    return {"X": 1, "O": 0, None: 0}[state.winner]"""
ENDLESS = """# Answer (minimax)
class Minimax(Agent):
    def getMove(self, state):
        while True:
            pass"""
GIVES_UP = ENDLESS.replace("while True:\n            pass", "return state.moves[0]")


@pytest.fixture(autouse=True)
def closing(offline):
    yield
    for context in offline.contexts:
        context.close()


def answers(lesson):
    """The source of each answer cell of a worked lesson, by its first line."""
    cells = worked(SOLUTIONS / f"{lesson}.py").cells
    return {c.source.partition("\n")[0]: c.source for c in cells if c.source.startswith("# Answer")}


def play_a_game(card):
    from playwright.sync_api import expect

    empty = card.locator(".ttt-square").filter(has_not_text=re.compile("[XO]"))
    expect(status := card.locator(".ttt-status")).to_contain_text("Your move")
    while status.inner_text().startswith("Your move"):
        left = empty.count()
        empty.first.click()
        expect(empty).not_to_have_count(left)
        expect(card.locator(".ttt-busy")).to_have_count(0)
    return status.inner_text()


def test_from_the_address_to_a_grade(offline, host, tmp_path):
    student = Student(offline, f"{host}/course/")
    page = student.page
    assert "kept only in this browser" in page.locator("#ttt-bar").inner_text()
    assert "ERROR" not in student.run_all()
    student.select("ttt.play()")
    assert re.search("(?i)win|won|draw", play_a_game(page.locator(".ttt-card").first))
    assert serious_findings(page, "#ttt-bar") == []
    student.shoot("start")

    student.open("01_minimax.ipynb")
    student.write("### Your team", TEAM)
    student.run("# Given (setup)")
    student.write("# Answer (utility)", ALWAYS_FOR_X)
    student.run("# Answer (utility)")
    wrong = student.run('ttt.check("utility"')
    assert "Likely cause" in wrong
    assert "1 of 1" not in wrong
    student.shoot("wrong")

    student.write("# Answer (minimax)", ENDLESS)
    student.run("# Answer (minimax)")
    stopped = student.run('ttt.check("minimax"')
    assert "It had to be stopped." in stopped
    assert "In getMove" in stopped

    for header, source in (answers("01_minimax") | {"# Answer (minimax)": GIVES_UP}).items():
        student.write(header, source)
    page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")  # it saves by itself
    student.reload()
    student.open("01_minimax.ipynb")
    assert GIVES_UP in [cell["source"] for cell in student.cells()]

    progress = student.run("ttt.progress(")
    earned, most = re.search(r"earns (\S+) of (\S+) auto", progress).groups()
    assert "asks for the kernel" not in progress
    assert 0 < float(earned) < float(most)
    student.write("### Your team", TEAM.replace("12345", "54321"))  # and hand in before it saves
    packed = student.run("ttt.hand_in(")
    assert "Packed, but not complete: 01_minimax_54321.zip" in packed
    archive = student.download("Download 01_minimax_54321.zip", tmp_path)
    student.command("apputils:change-theme", theme="JupyterLab Dark")
    page.wait_for_selector('body[data-jp-theme-name="JupyterLab Dark"]')
    page.wait_for_selector("#jupyterlab-splash", state="detached")
    student.select("ttt.hand_in(")
    assert serious_findings(page, "#ttt-bar, .ttt-download") == []
    student.shoot("hand_in")

    course = setup.create(tmp_path / "course", [SOLUTIONS / "01_minimax.py"])
    (folder := course.assignment("01_minimax").submitted("54321")).mkdir(parents=True)
    shutil.copy(archive, folder)
    [row] = json.loads(ttt(course.root, "grade", "01_minimax", "--json").stdout)
    [note] = row["notes"]  # nothing that the site writes into a notebook needs a repair
    assert note.startswith("The work was found in 01_minimax_54321.zip")
    with gradebook(course.root) as book:
        assert book.find_submission("01_minimax", "54321").score == float(earned)


def test_training_in_the_laboratory(offline, host):
    from playwright.sync_api import expect

    student = Student(offline, f"{host}/course/lab/index.html?path=03_menace.ipynb")
    student.page.set_viewport_size({"width": 1280, "height": 1800})
    for header, source in answers("03_menace").items():
        student.write(header, source)
    student.command("docmanager:save")
    assert "failed" not in student.run("ttt.resume(")
    student.add("menace.laboratory(Menace)  # mine")
    card = student.page.locator(".ttt-card")

    def press(title):
        card.get_by_role("button", name=title, exact=True).click()

    press("Perfect")
    expect(card.locator(".ttt-curve")).to_contain_text("This plot cannot be drawn")
    play_a_game(card)
    expect(card.locator(".ttt-learned")).to_contain_text("What it learned")
    press("Save")
    expect(card).to_contain_text("menace_X.json")
    student.shoot("laboratory")
    assert student.add('menace.load("menace_X.json", Menace).record.games') == "501"

    # A file that is deleted in the page is gone for the kernel too, which must not wait for it.
    student.page.evaluate("jupyterapp.serviceManager.contents.delete('menace_X.json')")
    assert student.add('os.path.exists("menace_X.json")') == "False"
    recursion = "import functools\nf = functools.cache(lambda n: max(f(n + 1) for _ in [1]))\nf(0)"
    assert "RecursionError" in student.add(recursion)


def test_work_is_kept_apart_backed_up_and_never_replaced(offline, host, site, tmp_path):
    lesson, mine = "01_minimax.ipynb", "# Answer (utility)\n# my ε"
    other = shutil.copytree(site, site.with_name(tmp_path.name))
    student = Student(offline, f"{host}/{other.name}/lab/index.html?path={lesson}")
    student.put("helper.py", "ε = 1\n")
    student.write("# Answer (utility)", mine)
    backup = student.download("Back up", tmp_path)
    saved = json.loads(backup.read_bytes())["files"]
    assert {file["path"] for file in saved} == {lesson, "helper.py"}

    def sources(name=None):
        return [
            cell["source"] for cell in (student.get(name)["cells"] if name else student.cells())
        ]

    for name in (lesson, "02_tabular.ipynb"):  # the instructor publishes a newer site
        newer = json.loads((other / "files" / name).read_bytes())
        newer["cells"][0]["source"] = "# Newer"
        (other / "files" / name).write_text(json.dumps(newer), encoding="utf-8")
    student.reload()
    assert mine in sources()
    assert sources("02_tabular.ipynb")[0] == "# Newer"

    student.visit(f"{host}/course/lab/index.html?path={lesson}")  # another course on the same host
    assert mine not in sources()
    assert student.get("helper.py") is None
    assert student.restore(backup) == "Restored 2 files."
    assert mine in sources()
    assert student.get("helper.py") == "ε = 1\n"
    assert student.restore(backup) == "Restored 0 files. Already here: 2 files."

    student.write("# Answer (utility)", "# later work")
    for _ in range(2):
        assert "beside it, as 01_minimax_from_backup.ipynb." in student.restore(backup)
    assert "# later work" in sources(lesson)
    assert mine in sources("01_minimax_from_backup.ipynb")
    student.shoot("restored")

    sample = SAMPLE.read_text(encoding="utf-8")
    for text, said in [
        (sample[:-20], "is not a backup, or is damaged"),
        (json.dumps(newer), "drag it into the file list"),
        (sample.replace('"version":1', '"version":2'), "newer site"),
        (sample.replace("notes/plan.md", "../plan.md"), "is damaged"),
    ]:
        backup.write_text(text, encoding="utf-8")
        assert said in student.restore(backup)
    assert student.restore(SAMPLE) == "Restored 3 files."
    assert student.add('open("notes/plan.md").read(), open("dot.png", "rb").read()') == (
        r"('Try λ = 0.3\n', b'\x89PNG')"
    )
    for encoding in ("utf-8-sig", "utf-16"):
        backup.write_text(json.dumps(json.loads(sample), indent=1), encoding, newline="\r\n")
        assert "Already here: 3 files" in student.restore(backup)
