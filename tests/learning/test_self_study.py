"""A learner's own copies, their progress, and the last cell of a notebook."""

import json
import zipfile

import pytest

from course_utils.learning.workspace import prepare
from course_utils.term.handout import write_handout
from coursekit.checks.sheet import Sheet
from coursekit.display import Notice
from coursekit.saved import compare_with_saved
from coursekit.worked import worked_solution
from tests.support import REGRESSION


@pytest.fixture
def mine(room):
    prepare(room.root)
    return room.root / "my-work" / REGRESSION / "regression.ipynb"


def correct_the_release(room):
    release = room.root / "release" / REGRESSION / "regression.ipynb"
    release.write_text(release.read_text().replace("Ernst Engel", "Dr Engel"))


def test_an_untouched_copy_follows_the_release(room, mine):
    assert (
        "(03-regression/regression.ipynb)" in (room.root / "my-work/start-here.ipynb").read_text()
    )
    correct_the_release(room)
    assert prepare(room.root)[0] == [] and "Dr Engel" in mine.read_text()


def test_work_is_never_overwritten_and_can_be_carried_over(room, mine):
    work = json.dumps(room.solved())
    mine.write_text(work)
    assert prepare(room.root)[0] == []
    correct_the_release(room)
    assert prepare(room.root)[0] == [REGRESSION] and mine.read_text() == work
    assert prepare(room.root, update=True)[0] == prepare(room.root)[0] == []
    assert "Dr Engel" in mine.read_text() and "return X @ w + b" in mine.read_text()
    assert (
        room.root / "my-work/03-regression.before-update-1/regression.ipynb"
    ).read_text() == work


def test_check_shows_progress_and_what_to_do_next(room, mine):
    assert "0 of 12 exercises pass" in room.run("course", "check")
    mine.write_text(
        json.dumps(room.solved(fit_line=room.exercises["fit_line"].mistakes[0].source, descend=""))
    )
    said = room.run("course", "check", "03", status=1)
    assert "##x##.######" in said and "✗ fit_line" in said and "distances from their means" in said
    shown = room.run("course", "check", "03", "--solution", "predict")
    assert "return X @ w + b" in shown and "def fit_line" not in shown


def test_a_handout_has_no_worked_solution(room, tmp_path):
    with zipfile.ZipFile(write_handout(room.course, REGRESSION)) as archive:
        archive.extractall(tmp_path / "a" / "b" / "handout")
    with pytest.raises(Notice, match="A handout has none"):
        worked_solution(tmp_path / "a/b/handout/regression.ipynb", "predict")


def test_the_last_cell_catches_a_deleted_helper_and_an_unsaved_change(room, mine, tmp_path):
    sheet = Sheet.load(mine.with_suffix(".checks.json"))
    mine.write_text(json.dumps(room.solved()))
    text, status = compare_with_saved(mine, sheet, {})
    assert status == "passed" and "12 of 12 checks pass" in text

    leaning = (
        "def decaying_steps(first, patience, count):\n    return helper(first, patience, count)\n"
    )
    mine.write_text(json.dumps(room.solved(decaying_steps=leaning)))
    live = tmp_path / "live.py"
    live.write_text(
        "import numpy as np\nhelper = lambda f, p, n: f / (1 + np.arange(n) / p)\n"
        + leaning
        + "def predict(X, w, b):\n    return b + X @ w\n"
    )
    namespace = {}
    exec(compile(live.read_text(), live, "exec"), namespace)
    text, status = compare_with_saved(mine, sheet, namespace)
    assert status == "failed" and "11 of 12" in text
    assert (
        "Did you delete a cell" in text and "differs from what you last ran for: predict." in text
    )
