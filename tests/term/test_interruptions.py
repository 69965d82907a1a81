"""The instructor's accidents: a killed run, two at once, a full disk, another secret."""

import errno
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from course_utils.errors import CourseError
from course_utils.term import grade as batch
from course_utils.term.simulate import simulate
from tests.support import BIN, QUESTION, REGRESSION, Classroom


def start(room, *options, **settings):
    command = [BIN / "course", "grade", REGRESSION, *options]
    return subprocess.Popen(
        command,
        cwd=room.root,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        **settings,
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def gradebook(room):
    with room.course.gradebook() as book:
        return {
            each.student.id: (
                each.timestamp,
                {
                    g.name: (g.auto_score, g.manual_score, g.needs_manual_grade)
                    for g in each.notebooks[0].grades
                },
                {c.name: c.comment for c in each.notebooks[0].comments},
            )
            for each in book.assignment_submissions(REGRESSION)
        }


@pytest.mark.parametrize(
    ("students", "kills"), [(30, 3), pytest.param(200, 9, marks=pytest.mark.full)]
)
def test_killed_at_random_it_ends_as_one_clean_run_does(room, tmp_path, students, kills):
    first = simulate(room.course, REGRESSION, students)[0]
    room.grade(students=[first])
    room.mark(first, QUESTION, 2.5, "Good.")
    shutil.rmtree(room.root / "autograded")
    clean = Classroom(shutil.copytree(room.root, tmp_path / "clean"), REGRESSION)
    clean.grade()

    scratch, rng = tmp_path / "scratch", random.Random(0)
    scratch.mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}

    def done():
        return len(list(room.root.glob(f"autograded/*/{REGRESSION}")))

    def survivors():
        return [
            p
            for p in psutil.process_iter(["environ"])
            if str(scratch) in (p.info["environ"] or {}).get("TMPDIR", "")
        ]

    ways = [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGKILL), (os.killpg, signal.SIGINT)]
    for number in range(kills):
        goal = done() + rng.randint(1, students // (3 * kills))
        process = start(room, env=environment)
        wait_until(lambda goal=goal: done() >= goal)
        time.sleep(rng.random() / 20)
        kill, how = ways[number % 3]
        kill(process.pid, how)
        assert process.wait() != 0
        wait_until(lambda: not survivors())
        assert not list(scratch.glob("course-grader-*"))
    room.run("course", "grade", REGRESSION)
    assert gradebook(room) == gradebook(clean)
    assert gradebook(room)[first][1][QUESTION] == (None, 2.5, False)
    assert gradebook(room)[first][2][QUESTION] == "Good."
    assert not list(room.root.glob("autograded/*/.*"))


def test_two_runs_at_once_leave_one_right_gradebook(room):
    simulate(room.course, REGRESSION, 8)
    runs = [start(room, "--force") for _ in range(2)]
    assert [each.wait() for each in runs] == [0, 0]
    together = gradebook(room)
    room.grade(force=True)
    assert len(together) == 8 and gradebook(room) == together


def test_a_full_disk_stops_the_run_and_the_next_run_finishes_it(room, monkeypatch):
    room.submit("someone", room.solved())

    def full(self, data):
        raise OSError(errno.ENOSPC, "No space left on device", str(self))

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space left"):
        patch.setattr(Path, "write_bytes", full)
        room.grade()
    assert room.scores() == {}
    assert room.grade().graded == ["someone"]


def test_another_secret_is_noticed(room):
    room.submit("someone", room.solved())
    room.grade()
    (room.root / ".course-secret").unlink()
    with pytest.raises(CourseError, match="Copy .course-secret from the course that graded it"):
        room.grade()
    assert room.grade(force=True).graded == ["someone"]
    assert room.grade().unchanged == 1


def test_a_broken_hidden_test_is_the_courses_fault(room):
    room.submit("someone", room.solved())
    with (room.root / "autograder/regression.py").open("a") as module:
        module.write(
            '\n@predict.hidden\ndef bad(rng):\n    """Bad."""\n    yield call(np.ones((2, 2)), np.ones(3), 0)\n'
        )
    said = room.run("course", "grade", REGRESSION, status=1)
    assert "The test of predict is broken" in said and "Traceback" not in said
    assert not (room.root / "autograded").exists()


def test_without_confinement_grading_refuses_unless_told(room, monkeypatch):
    room.configure("c.CourseGrader.unconfined = False")
    room.submit("someone", room.solved())
    monkeypatch.setattr(batch, "unavailable", lambda: "there is no Landlock")
    with pytest.raises(CourseError, match="--unconfined"):
        room.grade()
    assert room.grade(unconfined=True).graded == ["someone"]
