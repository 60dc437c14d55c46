"""The product as a stranger installs it: in a new environment, away from the checkout."""

import os
import re
import subprocess
import sys
import time
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.slow
USE_EVERY_DEPENDENCY = [
    "course/test_course_feedback.py",
    "experiments/test_paper.py",
    "experiments/test_sweep.py",
    "lessons/test_release.py",
    "lms/test_settings.py",
    "lms/test_sheets.py",
    "marking/test_confinement.py",
    "menace/test_menace_lab.py",
    "td/test_td_checks.py",
    "ui",
]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=1200, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def try_commands(source, folder, constraints=ROOT / "constraints.txt"):
    venv.create(folder / "env", with_pip=True)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "pip", "install", "-q", "-c", constraints, source)
    private = {f"JUPYTER_{name}_DIR": str(folder / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    here = {"cwd": folder, "env": os.environ | private | {"PATH": os.defpath, "BROWSER": "true"}}

    assert "Perfect" in run(scripts / "ttt", "play", "perfect", input="1 1\nq\n", **here)
    assert "needs_review" in run(scripts / "ttt", "demo", "class", **here)
    assert list(folder.glob("class/feedback/*/*/*.html"))

    with open(folder / "log", "wb") as log:
        lab = subprocess.Popen([scripts / "ttt", "lab"], stdout=log, stderr=log, **here)
    try:
        deadline = time.monotonic() + 120
        while b"is running at" not in (said := (folder / "log").read_bytes()):
            assert lab.poll() is None and time.monotonic() < deadline, said.decode()
            time.sleep(0.2)
    finally:
        lab.terminate()
        lab.wait(60)
    copied = {path.name for path in folder.glob("ttt-work/*.ipynb")}
    assert copied == {path.name for path in ROOT.glob("notebooks/*.ipynb")}
    return scripts


def test_from_a_wheel(tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    tracked = run(
        "git", "ls-files", "ttt", "autograder", "solutions", "notebooks", cwd=ROOT
    ).split()
    packed = [name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name]
    assert {name.removeprefix("autograder/bundled/") for name in packed} == set(tracked)
    try_commands(wheel, tmp_path)


def test_from_a_git_url(tmp_path):
    try_commands(f"git+{ROOT.as_uri()}", tmp_path)


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="the lowest versions have no wheels for it")
def test_with_the_lowest_versions_that_it_asks_for(tmp_path):
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    lowest = [re.sub(r">=([\d.]+)(,<[\d.]+)?", r"==\1", need) for need in needs]
    assert [need for need in lowest if "==" not in need.partition(";")[0]] == []
    (tmp_path / "lowest.txt").write_text("\n".join(lowest), encoding="utf-8")
    scripts = try_commands(f"--editable={ROOT}", tmp_path, tmp_path / "lowest.txt")
    run(scripts / "pip", "install", "-q", "-c", tmp_path / "lowest.txt", "hypothesis")
    tests = [ROOT / "tests" / name for name in USE_EVERY_DEPENDENCY]
    path = os.pathsep.join([str(scripts), os.environ["PATH"]])
    command = [scripts / "pytest", "-q", "-m", "not slow and not browser", *tests]
    run(*command, cwd=tmp_path, env=os.environ | {"PATH": path})


def test_a_windows_checkout_changes_no_file(tmp_path):
    run("git", "clone", "-q", "--config", "core.autocrlf=true", ROOT, tmp_path)
    for line in run("git", "ls-files", "--eol", cwd=tmp_path).splitlines():
        stored, written = line.split()[:2]
        assert stored.removeprefix("i/") == written.removeprefix("w/"), line
