"""Stock nbgrader in the course directory, and the same points through its doors."""

import os
import shutil

import pytest

from course_utils.layout import secret_of
from tests.support import ASSIGNMENTS, REGRESSION, Classroom, run, sampled

# Stands in for an environment without the reference: importing it fails, in kernels too.
NO_REFERENCE = "raise ImportError('course_utils is not installed')"


@pytest.mark.full
def test_a_whole_round_through_the_exchange(room, tmp_path):
    exchange, home, blocker = (tmp_path / name for name in ("exchange", "student", "blocker"))
    for folder in (exchange, home, blocker):
        folder.mkdir()
    (blocker / "course_utils.py").write_text(NO_REFERENCE)
    shared = [
        f"c.Exchange.root = {str(exchange)!r}",
        f"c.Exchange.cache = {str(tmp_path / 'cache')!r}",
    ]
    room.configure(*shared)
    (home / "nbgrader_config.py").write_text(
        "\n".join(["c.CourseDirectory.course_id = 'machine-learning'", *shared])
    )

    def student(*command):
        return run(*command, cwd=home, env=os.environ | {"PYTHONPATH": str(blocker)})

    release = {path: path.read_bytes() for path in (room.root / "release").rglob("*.*")}
    room.run("nbgrader", "generate_assignment", REGRESSION, "--force")
    assert {path: path.read_bytes() for path in (room.root / "release").rglob("*.*")} == release
    room.run("nbgrader", "release_assignment", REGRESSION)
    student("nbgrader", "fetch_assignment", REGRESSION)
    fetched = home / REGRESSION / "regression.ipynb"
    assert (fetched.parent / "coursekit/data/files/engel.csv").exists()
    assert not (fetched.parent / "coursekit/data/reviews.py").exists()
    said = student("nbgrader", "validate", fetched)
    assert "VALIDATION FAILED" in said and "predict: not attempted" in said
    shutil.copy(room.root / "solutions" / REGRESSION / fetched.name, fetched)
    assert "Success!" in student("nbgrader", "validate", fetched)
    student("nbgrader", "submit", REGRESSION)
    room.run("nbgrader", "collect", REGRESSION)
    room.run("nbgrader", "autograde", REGRESSION)
    ((name, scores),) = room.scores().items()
    assert scores == room.full_marks()
    for enabled in (False, True):
        room.configure(f"c.CourseGrader.enabled = {enabled}")
        room.run("nbgrader", "generate_feedback", REGRESSION)
        for path in (room.root / "feedback").rglob("*.*"):
            assert not [
                w
                for w in ("course_utils", "HIDDEN TESTS", secret_of(room.root))
                if w in path.read_text()
            ]
    room.run("nbgrader", "release_feedback", REGRESSION)
    student("nbgrader", "fetch_feedback", REGRESSION)
    assert f"for {name}" in next(fetched.parent.glob("feedback/*/regression.html")).read_text()


def test_work_from_elsewhere_has_no_common_name_in_the_exchange(room, tmp_path):
    exchange = tmp_path / "exchange"
    exchange.mkdir()
    room.configure(f"c.Exchange.root = {str(exchange)!r}")
    for student in ("ada", "bob"):
        room.submit(student, room.solved())
    room.grade()
    room.run("course", "feedback", "03")
    room.run("nbgrader", "release_feedback", REGRESSION)
    assert len(list(exchange.rglob("*.html"))) == 2


def test_a_link_in_the_exchange_is_not_followed(room, tmp_path):
    handed_in = (
        tmp_path
        / "machine-learning/inbound"
        / f"someone+{REGRESSION}+2027-01-15 10:00:00.000000 UTC+a"
    )
    handed_in.mkdir(parents=True)
    (handed_in / "regression.ipynb").symlink_to(
        room.root / "solutions" / REGRESSION / "regression.ipynb"
    )
    room.configure(f"c.Exchange.root = {str(tmp_path)!r}")
    room.run("nbgrader", "collect", REGRESSION)
    assert "is a link" in room.grade().set_aside["someone"]


@pytest.mark.parametrize("assignment", sampled(ASSIGNMENTS, REGRESSION))
def test_nbgraders_unmodified_preprocessors_give_the_same_points(assignment, tmp_path):
    room = Classroom.create(tmp_path / "course", assignment)
    for student, notebook in {
        "solved": room.solved(),
        "blank": room.blank(),
        "mixed": room.mixed(),
    }.items():
        room.submit(student, notebook)
    room.grade()
    ours = room.scores()
    assert ours["solved"] == room.full_marks() != ours["mixed"] != ours["blank"]
    (room.root / "gradebook.db").unlink()
    room.run("nbgrader", "autograde", assignment)
    assert room.scores() == ours
    (room.root / "gradebook.db").unlink()
    (room.root / "nbgrader_config.py").write_text("c.Execute.timeout = 300")
    room.run("nbgrader", "generate_assignment", assignment, "--force")
    room.run("nbgrader", "autograde", assignment, "--force")
    assert room.scores() == ours
