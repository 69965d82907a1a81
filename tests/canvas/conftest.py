import contextlib
import json
import shutil

import pytest
from typer.testing import CliRunner

from course_utils.canvas import api, transport
from course_utils.cli import app
from course_utils.errors import CourseError
from course_utils.gradebook.standings import read_standings
from tests.canvas.stand_in import TOKEN, Canvas
from tests.support import Classroom

ON_TIME, LATE = "2027-01-15T12:00:00Z", "2027-01-16T12:00:00Z"


class Linked(Classroom):
    def link(self, canvas):
        self.configure(
            f"c.CourseGrader.canvas_url = {canvas.site.url!r}", "c.CourseGrader.canvas_course = 7"
        )
        return self

    def command(self, *words, status=0, answer=None):
        """What `course` would print. It runs in this process, which saves its start."""
        with contextlib.chdir(self.root):
            done = CliRunner().invoke(app, words, input=answer)
        if not isinstance(done.exception, CourseError | SystemExit | None):
            raise done.exception
        text = done.output + (
            str(done.exception) if isinstance(done.exception, CourseError) else ""
        )
        assert done.exit_code == status, text
        assert TOKEN not in text
        return text


@contextlib.contextmanager
def a_class():
    with contextlib.closing(Canvas()) as canvas, pytest.MonkeyPatch.context() as patch:
        patch.setenv("CANVAS_TOKEN", TOKEN)
        patch.setattr(api, "POLL_SECONDS", 0)
        patch.setattr(transport, "WAITS", [0.01] * 3)
        canvas.enrol(101, "Ada Quill", email="ada@example.edu")
        canvas.enrol(102, "Bo Marsh", email="bo@example.edu")
        canvas.enrol(103, "Cy Ferré", 2, sis_user_id="0077")
        canvas.enrol(104, "Di Okoro", 2)
        yield canvas


@pytest.fixture
def canvas():
    with a_class() as canvas:
        yield canvas
        assert TOKEN not in str(canvas.store.seen)


@pytest.fixture(scope="session")
def empty(tmp_path_factory):
    return Linked.create(tmp_path_factory.mktemp("canvas") / "course", "00-start")


def copied(room, folder):
    return Linked(shutil.copytree(room.root, folder / "course"), room.assignment)


@pytest.fixture
def room(empty, canvas, tmp_path):
    return copied(empty, tmp_path).link(canvas)


def hand_in_all(canvas, notebook):
    for user, time in [(101, ON_TIME), (102, ON_TIME), (103, LATE)]:
        canvas.hand_in(user, time, {"start.ipynb": notebook})


@pytest.fixture(scope="session")
def graded_once(empty, tmp_path_factory):
    room = copied(empty, tmp_path_factory.mktemp("graded"))
    with a_class() as canvas:
        hand_in_all(canvas, json.dumps(room.solved()).encode())
        room.link(canvas).command("canvas", "pull")
    room.grade(jobs=1)
    for student in ("101", "102", "103"):
        room.mark(
            student,
            "spam-filter",
            read_standings(room.course, "00-start").maxima["start", "spam-filter"],
        )
    return room


@pytest.fixture
def graded(graded_once, canvas, tmp_path):
    """Three have full marks, of whom 103 is a day late, and 104 handed in nothing."""
    hand_in_all(canvas, b"{}")
    return copied(graded_once, tmp_path).link(canvas)
