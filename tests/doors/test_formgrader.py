"""The formgrader's buttons and its list of submissions agree with the commands."""

import pytest
from nbgrader.apps.api import NbGraderAPI

from course_utils.gradebook.decisions import excuse
from course_utils.gradebook.groups import save_groups
from course_utils.term.feedback import write_feedback
from tests.support import code
from tests.term.returning import LATE, START, came_from, page_of, small_class


@pytest.fixture
def room(tmp_path):
    room = small_class(tmp_path, "late_percent_per_day = 10", 'timezone = "America/Chicago"')
    room.configure(f"c.Exchange.root = {str(tmp_path)!r}")
    return room


def formgrader(room):
    course = room.course
    return NbGraderAPI(course.directory, config=course.config)


def graded(room):
    return {row["student"]: row["autograded"] for row in formgrader(room).get_submissions(START)}


def test_generate_feedback_writes_the_commands_pages(room):
    def pages():
        return {path: path.read_bytes() for path in room.root.glob("feedback/*/*/*.html")}

    for student in ("ada", "bob"):
        room.submit(student, room.solved())
    room.submit("ada", LATE, "timestamp.txt")
    room.grade()
    assert formgrader(room).generate_feedback(START, "ada")["success"]
    assert len(pages()) == 1 and "came off for being 3 days late" in page_of(room, "ada")
    assert "Wrote 2 pages" in formgrader(room).generate_feedback(START)["log"]
    by_button = pages()
    write_feedback(room.course, START)
    assert pages() == by_button
    assert "Not in the gradebook: zed" in formgrader(room).generate_feedback(START, "zed")["log"]


def test_autograde_keeps_rendered_figures(room):
    notebook = room.solved()
    notebook["cells"].append(code("import matplotlib.pyplot as plt\nplt.plot([1, 2]);"))
    room.submit("ada", notebook)
    path = room.course.path("autograded", START, "ada") / room.master.name
    room.grade(render=True)
    figures = path.read_text().count("image/png")
    assert "1 graded" in formgrader(room).autograde(START, "ada")["log"]
    assert path.read_text().count("image/png") == figures > 0


def test_graded_means_that_the_present_hand_in_is(room):
    times = {"bob": b"2027-01-15 10:00:00 +0100", "cy": b"2027-01-15 11:30 PM", "dee": b"soon"}
    for student in ("ada", "eve", "fay", "gus", *times):
        room.submit(student, room.solved())
    for student, time in times.items():
        room.submit(student, time, "timestamp.txt")
    came_from(room, "ada", "canvas", "a_1_11_")
    save_groups(room.course, START, {"eve": "Owls", "fay": "Owls"})
    excuse(room.course, START, "gus")
    assert not any(graded(room).values())
    assert formgrader(room).get_submission(START, "bob")["timestamp"] == "2027-01-15T09:00:00"
    room.grade()
    expected = dict.fromkeys(["ada", "bob", "cy", "eve", "gus"], True) | {"dee": False}
    assert graded(room) == expected
    for student in ("ada", "gus"):
        room.submit(student, room.blank())
    assert graded(room) == expected | {"ada": False, "gus": False}
    room.configure("c.CourseGrader.enabled = False")
    assert formgrader(room).get_autograded_students(START) == {"ada", "eve", "gus"}
