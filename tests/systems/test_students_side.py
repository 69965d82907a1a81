"""What a student does, on whichever system runs this.

Grading's modules do not load on Windows, so this needs nothing from the other tests. There, run
`pytest --noconftest -m "full or not full" tests/systems/test_students_side.py`.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from course_utils.learning.workspace import prepare

ROOT = Path(__file__).resolve().parents[2]
COURSE = Path(sysconfig.get_path("scripts"), "course")
NOTEBOOK = "03-regression/regression.ipynb"


def said(*command, cwd, status=0):
    env = os.environ | {"PYTHONIOENCODING": "utf-8"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def study(folder, assignments):
    """A learner's folder, in which these are solved."""
    root = folder / "Zoë's course"
    (root / "source").mkdir(parents=True)
    for name in assignments:
        shutil.copytree(ROOT / "release" / name, root / "release" / name)
    prepare(root)
    for name in assignments:
        shutil.copytree(ROOT / "solutions" / name, root / "my-work" / name, dirs_exist_ok=True)
    return root


@pytest.fixture
def root(tmp_path):
    return study(tmp_path, ["03-regression"])


def test_a_mistake_is_named_and_carried_over(root):
    mine, fresh = root / "my-work" / NOTEBOOK, root / "release" / NOTEBOOK
    mine.write_bytes(mine.read_bytes().replace(b"return X @ w + b", b"return X @ w"))
    assert "The bias `b` is missing" in said(COURSE, "check", "3", cwd=root, status=1)
    said(sys.executable, "-m", "coursekit.carry", mine, fresh, cwd=root)
    assert "The bias `b` is missing" in said(COURSE, "check", fresh, cwd=root, status=1)


@pytest.mark.full
def test_a_solved_notebook_runs_and_is_ready_to_hand_in(root):
    mine = root / "my-work" / NOTEBOOK
    notebook = json.loads(mine.read_bytes())
    for cell in notebook["cells"]:
        cell |= {"outputs": []} if "outputs" in cell else {}
    mine.write_text(json.dumps(notebook))
    execute = "from nbclient.cli import main; main()"
    said(sys.executable, "-c", execute, "--inplace", mine.name, cwd=mine.parent)
    outputs = [o for c in json.loads(mine.read_bytes())["cells"] for o in c.get("outputs", [])]
    assert "It is ready to hand in" in "".join(outputs[-1]["data"]["text/plain"])
    assert any("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.full
def test_every_solution_passes_its_checks(tmp_path):
    names = [path.name for path in (ROOT / "release").iterdir() if path.is_dir()]
    lines = said(COURSE, "check", cwd=study(tmp_path, names)).splitlines()
    passed, _, asked, *_ = lines[-1].split()
    assert passed == asked and len(lines) == len(names) + 2
