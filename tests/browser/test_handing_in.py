"""The end of a lesson in JupyterLab: what is packed, scored and printed is what the page shows.

The tests share one page, and each goes on from the one before.
"""

import json
import zipfile

import pytest

from autograder.commands.lab import _worked
from ttt.experiments import runs_file
from ttt.experiments.runs import Run, Settings

pytestmark = pytest.mark.browser

PANEL = "window.jupyterapp.shell.currentWidget"
KERNEL = f"{PANEL}.sessionContext.session?.kernel"
LESSON = "02_tabular"
TEAM = (
    "### Your team\n| Name | Student number | Section |\n|-|-|-|\n| Na | 2021/12345 | X |\n\n"
    "**Own work**: yes\n\n**Help received**: none"
)
PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle r="40"/></svg>'


@pytest.fixture(scope="module")
def folder(lab):
    """The worked lesson, with no try-it cells but the last two."""
    folder = lab.folder / "handing_in"
    folder.mkdir()
    path = folder / f"{LESSON}.ipynb"
    notebook = json.loads(_worked(LESSON)[path.name])
    notebook["cells"] = [
        cell
        for cell in notebook["cells"]
        if cell["metadata"].get("ttt", {}).get("kind") != "try" or cell in notebook["cells"][-3:]
    ]
    notebook["cells"][1]["source"] = TEAM
    path.write_text(json.dumps(notebook))
    return folder


@pytest.fixture(scope="module")
def page(lab, folder):
    return lab.open(f"{folder.name}/{LESSON}.ipynb")


def edit(page, old, new):
    """Change the first cell that holds some text, and do not save."""
    page.evaluate(
        f"""([old, now]) => {{
            const cell = {PANEL}.model.sharedModel.cells.find(c => c.source.includes(old));
            cell.source = cell.source.replace(old, () => now);
        }}""",
        [old, new],
    )


def run(page, text, wait=True):
    """Run the last code cell that holds some text, and return its output."""
    page.evaluate(
        f"""async ([text, wait]) => {{
            const cells = {PANEL}.model.sharedModel.cells;
            {PANEL}.content.deselectAll();
            {PANEL}.content.activeCellIndex =
                cells.findLastIndex(c => c.cell_type == "code" && c.source.includes(text));
            const running = jupyterapp.commands.execute("notebook:run-cell");
            if (wait) await running;
        }}""",
        [text, wait],
    )
    return page.locator(
        ".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell.jp-mod-active .jp-OutputArea"
    )


def says(output, text):
    from playwright.sync_api import expect

    expect(output).to_contain_text(text)


def packed(folder):
    with zipfile.ZipFile(folder / f"{LESSON}_202112345.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.slow
def test_run_all_ends_ready_and_shows_no_raw_marks(lab, page, folder):
    says(page.locator(".jp-Notebook"), f"✓ Ready to hand in: {LESSON}_202112345.zip")
    says(page.locator(".jp-Notebook"), f"✓ {LESSON}.ipynb earns 21 of 21")
    assert list(packed(folder)) == [f"{LESSON}.ipynb"]
    scheme = page.locator("blockquote", has_text="Mark scheme").first
    scheme.scroll_into_view_if_needed()
    lab.shoot(page, "mark_scheme")
    prose = "".join(
        page.locator(".jp-RenderedMarkdown").evaluate_all("x => x.map(e => e.textContent)")
    )
    assert "MARK SCHEME" not in prose

    report = run(page, "ttt.check(")
    says(report, "✓")
    assert report.locator(".jp-OutputArea-child:visible").count() == 1
    saved = page.evaluate(f"{PANEL}.content.activeCell.model.toJSON().outputs.at(-1)")
    assert float(saved["data"]["text/plain"]) > 0, "nbgrader reads the score from this"

    lab.add(page, 'def blank(state): raise NotImplementedError\nttt.check("utility", blank)')
    says(
        page.locator(".jp-OutputArea", has_text="is not written yet").locator("code").first, "blank"
    )
    page.evaluate(f"{PANEL}.model.sharedModel.deleteCell({PANEL}.model.cells.length - 1)")


def test_unsaved_changes_are_scored_and_packed(lab, page, folder):
    (folder / "figures").mkdir()
    (folder / "figures" / "my tree.svg").write_bytes(PICTURE)
    edit(page, "On my machine", "![tree](figures/my%20tree.svg) Unsaved words")
    says(run(page, "ttt.hand_in("), "✓ Ready to hand in")
    files = packed(folder)
    assert b"Unsaved words" in files[f"{LESSON}.ipynb"] and files["figures/my tree.svg"] == PICTURE

    edit(page, "assert played ==", "assert played or played ==")
    page.set_viewport_size({"width": 700, "height": 900})
    output = run(page, "ttt.progress(")
    says(output, "does NOT score the same in mixed_test")
    assert "with all its checks" not in output.inner_text()  # that was shown only while it ran
    table, room = output.locator("table").bounding_box(), output.bounding_box()
    assert table["x"] + table["width"] <= room["x"] + room["width"]
    lab.shoot(output, "progress")
    page.set_viewport_size({"width": 1280, "height": 800})


def test_after_save_as_and_a_rename_the_open_notebook_is_packed(lab, page, folder):
    page.evaluate(f"{PANEL}.context.save()")
    page.evaluate("jupyterapp.commands.execute('docmanager:save-as'); 0")
    page.locator(".jp-Dialog input").fill(f"{folder.name}/{LESSON}_v2.ipynb")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    is_ready = f"{PANEL}?.context?.path.endsWith('_v2.ipynb') && {KERNEL}?.status == 'idle'"
    page.wait_for_function(is_ready, polling=200)
    page.evaluate(f"kernel.shutdown(); window.kernel = {KERNEL}; 0")
    page.evaluate(f"{PANEL}.context.rename('final.ipynb')")
    page.wait_for_function(f"{PANEL}.sessionContext.path.endsWith('final.ipynb')")
    edit(page, "Unsaved words", "Final words")
    says(run(page, "ttt.hand_in("), f"Its {LESSON}.ipynb is your final.ipynb")
    assert b"Final words" in packed(folder)[f"{LESSON}.ipynb"]
    assert b"Final words" not in (folder / f"{LESSON}.ipynb").read_bytes()


def test_in_a_fresh_kernel_that_cannot_ask_the_page_the_student_is_asked(lab, page, folder):
    page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    lab.add(page, "import sys; sys.modules['ipylab.commands'] = None")
    edit(page, "Final words", "Last words")
    output = run(page, "ttt.hand_in(", wait=False)
    says(output, "Press Ctrl+S")
    page.keyboard.press("Control+s")
    says(output, "✓ Ready to hand in")
    assert b"Last words" in packed(folder)[f"{LESSON}.ipynb"]
    lab.shoot(output, "hand_in")

    lab.add(page, "from autograder.notebook import saved; saved.WAIT = 0.5")
    output = run(page, "ttt.hand_in(")
    says(output, "! Packed, but perhaps not as you see it")
    lab.shoot(output, "hand_in_unconfirmed")
    lab.add(page, "del sys.modules['ipylab.commands']; saved.WAIT = 60")


def test_the_paper_is_the_unsaved_page_with_its_pictures_and_formulas(lab, page, folder):
    text = (
        "### Paper: Abstract\nA title\n\nUnsaved $ \\alpha $ and $\\tfrac{1}{2}$.\n\n"
        "$$f = \\begin{cases} 1 & x > 0 \\\\ 0 & \\text{else} \\end{cases}$$\n\n"
        '<img src="figures/my tree.svg" width="30">'
    )
    page.evaluate(
        f"""source => {{
            const notebook = {PANEL}.model.sharedModel;
            notebook.deleteCellRange(2, notebook.cells.length);
            notebook.addCell({{cell_type: "markdown", source}});
            {PANEL}.model.setMetadata("ttt", {{lesson: "05_experiments"}});
        }}""",
        text,
    )
    lab.add(page, "from ttt import experiments; experiments.export_paper()")
    says(page.locator(".jp-Notebook:visible"), "✓ Wrote")
    paper = page.context.new_page()
    paper.goto((folder / "05_paper.html").as_uri())
    assert "Unsaved" in paper.inner_text("body") and "\\" not in paper.inner_text("body")
    assert "Saving" not in paper.inner_text("body") and paper.locator("math").count() == 3
    assert paper.evaluate("[...document.images].map(image => image.naturalWidth)") == [40]
    lab.shoot(paper, "own_paper")
    paper.close()


def test_the_paper_names_a_stopped_sweep_and_redraws_an_own_figure(lab, page, folder):
    path = folder / runs_file.RUNS
    first = Run("alpha", "supplied", Settings(20, 4, 0.1, 0.5, 0.5), 0, 1.0, 0.5, 0.5, 9)
    runs_file.write(path, [first])
    own = "print('Mean', *[round(x[0], 3) for x in experiments.losses('alpha').values()])"
    lab.add(page, own)
    notebook = page.locator(".jp-Notebook:visible")
    says(notebook, "Mean 0.5")

    again = first._replace(loss_x=0.25, loss_o=0.25, planned=12)
    runs_file.write(path, [again, again._replace(seed=1)])
    lab.add(page, "experiments.export_paper()")
    warning = "The sweep alpha is unfinished: it has 2 of 12 runs."
    says(notebook.locator(".jp-OutputArea").last, warning)
    paper = page.context.new_page()
    paper.goto((folder / "05_paper.html").as_uri())
    text = paper.inner_text("body")
    paper.close()
    assert warning in text and "Mean 0.25" in text and "Mean 0.5" not in text
