"""A course that was made and graded with format version 1 opens whole, with no step by its user."""

import json
import os
import shutil
import tarfile
from pathlib import Path

import pytest

from course_utils.learning.workspace import prepare
from course_utils.sandbox.confine import unavailable
from coursekit.notebook.cells import Role, read_cells
from tests.support import QUESTION, REGRESSION, ROOT, Classroom


@pytest.fixture
def room(tmp_path):
    with tarfile.open(Path(__file__).with_name("version_1") / "course.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    room = Classroom(tmp_path / "course", REGRESSION)
    room.configure(f"c.CourseGrader.unconfined = {bool(unavailable())}")
    return room


@pytest.fixture
def reworded(tmp_path):
    """The environment of a later package, in which 03's answers are other code."""
    for name in ("course_utils", "coursekit"):
        shutil.copytree(ROOT / name, tmp_path / "package" / name)
    reference = tmp_path / "package/course_utils/reference/regression.py"
    text = reference.read_text().replace("X @ w + b", "b + X.dot(w)").replace("dx", "gap")
    reference.write_text(text.replace("first / (1 +", "first / (2 +"))
    return os.environ | {"PYTHONPATH": str(tmp_path / "package")}


def answers(path):
    return [cell.source for cell in read_cells(path.read_bytes()) if cell.role is Role.ANSWER]


def test_it_exports_regrades_and_builds_as_it_did(room, reworded, tmp_path):
    def course(*command, status=0):
        return room.run("course", *command, env=reworded, status=status)

    def exported():
        course("export", "--to", "grades.csv")
        return (room.root / "grades.csv").read_text("utf-8-sig")

    where = "import course_utils.reference.regression as r; print(open(r.__file__).read())"
    assert "X.dot(w)" in room.run("python", "-c", where, env=reworded)
    expected = (tmp_path / "expected/grades.csv").read_text("utf-8-sig")
    assert all(word in expected for word in ("s2,,graded", "s4,,unmarked", "s6,,set-aside"))
    assert exported() == expected
    shutil.rmtree(room.root / "autograded")
    assert exported() == expected
    course("feedback", "03")
    assert (
        "Nearly there." in (room.root / "feedback/s0" / REGRESSION / "regression.html").read_text()
    )

    made_with = answers(room.master)
    course("build")
    assert answers(room.master) == made_with and "X @ w + b" in made_with[0]
    said = course("grade", "03", "--force", status=3)
    assert "5 graded" in said and "changed" not in said.replace("unchanged", "")
    scores = json.loads((tmp_path / "expected/scores.json").read_bytes())
    assert room.scores() == scores | {"s6": dict.fromkeys(scores["s6"])}  # It is set aside.
    assert exported() == expected


def test_its_marks_are_flagged_when_their_work_changes(room):
    for student, old, new in [
        ("s0", "made-up answer", "new answer"),
        ("s1", "def fit_line", "pass\\ndef fit_line"),
    ]:
        path = room.root / "submitted" / student / REGRESSION / room.master.name
        path.write_text(path.read_text().replace(old, new))
    again = {key for key, seen in room.grade().waiting.items() if seen and key[0] != "s6"}
    assert again == {("s0", ("regression", QUESTION)), ("s1", ("regression", "check-fit_line"))}


def test_a_learners_notebook_is_checked_and_carried_over(room):
    mine = room.root / "my-work" / REGRESSION / room.master.name
    work, progress = answers(mine), room.run("course", "check", status=1).splitlines()[0]
    assert "#" in progress and "of 13" in progress
    room.master.write_text(
        room.master.read_text().replace("Richer households", "Wealthier households")
    )
    room.run("course", "build")
    assert prepare(room.root, update=True)[0] == []
    assert [text.rstrip() for text in answers(mine)] == [text.rstrip() for text in work]
    assert (
        "Wealthier households" in mine.read_text() and "Richer households" not in mine.read_text()
    )
    assert room.run("course", "check", status=1).splitlines()[0] == progress
