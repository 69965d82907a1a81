"""What each student is told, and how it reaches them through a platform's zip."""

import io
import json

import nbformat
import pytest
from markdown_it import MarkdownIt

from course_utils.gradebook.decisions import set_days_late
from course_utils.gradebook.groups import save_groups
from course_utils.gradebook.people import Person, accommodate, save_people
from course_utils.term.feedback import write_feedback
from course_utils.term.report import write_report
from tests.grading.ordinary import KERNEL, answer, check, ordinary, work
from tests.support import code, index_of
from tests.term.returning import LATE, START, came_from, page_of, small_class, unzipped, words

POLICY = "late_percent_per_day = 10", "slip_days = 1"
MARKUP = "# </pre>\n\n# <script>alert(1)</script> ![](//x) $x$\r\r```\n\n[link](javascript:1)"


def returned(room, *students):
    written = write_feedback(room.course, START, list(students))
    return "\n".join(written.lines()), unzipped(written.archive) if written.archive else {}


def line(said, beginning):
    (found,) = (each for each in said.splitlines() if each.startswith(beginning))
    return found


def test_canvas_gets_files_that_open_under_their_names_and_the_rest_are_named(tmp_path):
    room = small_class(tmp_path)
    notebook = room.solved()
    notebook["cells"].append(code(MARKUP))
    replies = {"ada": "a_1_11_", "bob": "b_2_12_work.zip", "cy": "c_3_13_notes.pdf"}
    for student in [*replies, "dee", "eve"]:
        room.submit(student, notebook)
    for student, reply_to in replies.items():
        came_from(room, student, "canvas", reply_to)
    came_from(room, "dee", "plain")
    room.grade()
    said, zipped = returned(room)
    assert line(said, "Not in the zip").endswith(": cy, dee, eve") and "Wrote 5 pages" in said
    assert list(zipped) == ["a_1_11_feedback.ipynb", "b_2_12_work.zip"]
    inner = unzipped(io.BytesIO(zipped["b_2_12_work.zip"]))
    assert words(inner["feedback.html"]) == page_of(room, "bob")

    sent = json.loads(zipped["a_1_11_feedback.ipynb"])
    nbformat.validate(sent)
    assert words(json.dumps(sent)) == page_of(room, "ada")
    assert " ".join(MARKUP.split()) in page_of(room, "ada")
    (cell,) = sent["cells"]
    assert [token.type for token in MarkdownIt().parse(cell["source"])] == ["html_block"]
    assert "<script" not in cell["source"] and "$" not in cell["source"]
    assert returned(room, "bob")[1].keys() == zipped.keys(), "the zip stays the whole class's"


def test_moodles_worksheet_goes_first_and_no_stale_zip_is_left(tmp_path):
    room = small_class(tmp_path)
    room.submit("ada", room.solved())
    came_from(room, "ada", "moodle", "Ada_7_assignsubmission_file_/")
    room.grade()
    step = line(room.run("course", "feedback", "00"), "Next")
    assert f"--format moodle` first, and feedback/{START}.zip second" in step
    room.submit("ada", room.blank())
    said, _ = returned(room)
    assert line(said, "No page until").endswith(": ada") and "Next" not in said
    assert not list((room.root / "feedback").rglob("*.*"))


def test_work_that_is_set_aside_is_told_why_and_nothing_private(tmp_path):
    room = small_class(tmp_path)
    master = json.loads(room.master.read_bytes())
    setup = master["cells"][index_of(master, "setup")]
    setup["source"] = "".join(setup["source"]) + "\nraise RuntimeError('the ' + 'password')"
    room.master.write_text(json.dumps(master))
    room.submit("ada", room.solved())
    room.submit("bob", b"{")
    room.submit("cy", room.solved())
    room.submit("dee", room.blank())
    save_groups(room.course, START, {"cy": "Owls", "dee": "Owls"})
    for student in ("ada", "bob", "cy", "dee"):
        came_from(room, student, "blackboard")
    assert "the password" in room.grade().set_aside["ada"]
    said, zipped = returned(room)
    assert line(said, "Set aside").endswith(": ada, bob, cy, dee")
    ada, bob, cy, dee = pages = [words(page) for page in zipped.values()]
    assert all("no grade yet" in page and "points" not in page for page in pages)
    assert "may not be your doing" in ada and "password" not in ada
    assert "start.ipynb cannot be read" in bob
    assert all("different work" in page and "course attempt" not in page for page in (cy, dee))


@pytest.fixture(scope="module")
def owls(tmp_path_factory):
    """Ada hands in for herself and Bob, three days late. Dee hands in nothing."""
    room = small_class(tmp_path_factory.mktemp("owls"), *POLICY)
    save_groups(room.course, START, {"ada": "Owls", "bob": "Owls"})
    name, exercise = next(iter(room.exercises.items()))
    for student in ("ada", "cy"):
        room.submit(student, room.solved(**{name: exercise.mistakes[0].source}))
    room.submit("ada", LATE, "timestamp.txt")
    return room


@pytest.mark.parametrize("platform", ["canvas", "moodle", "gradescope"])
def test_every_member_gets_feedback_and_a_shared_file_tells_of_no_one(owls, platform):
    reply_to = {"canvas": "owls_1_11_", "moodle": "Owls_4_assignsubmission_file_/"}.get(
        platform, ""
    )
    came_from(owls, "ada", platform, reply_to)
    owls.grade()
    accommodate(owls.course, "bob", 0)
    said, zipped = returned(owls)
    earned = owls.standing("bob").earned
    for student, name in [("ada", "Ada Okoye"), ("bob", "Bob Lindqvist")]:
        page = page_of(owls, student)
        assert f"for {name}, in the group Owls {earned * 0.8:g} of" in page
        assert "3 days late, and you spent 1 slip day on it" in page and "def " in page
        assert f"{earned * 0.2:g} came off for the remaining 2 days" in page
    if not reply_to:
        assert words(zipped["bob/feedback-start.html"]) == page_of(owls, "bob")
        return
    (shared,) = map(words, zipped.values())
    assert f"for the group Owls {earned:g} of" in shared and "before any late penalty" in shared
    assert line(said, "One file").endswith(": Owls") and line(said, "Not in").endswith(": cy")
    accommodate(owls.course, "bob", 2)
    assert returned(owls)[1] == zipped
    assert "1 slip day on it. Nothing came off" in page_of(owls, "bob")


def test_points_that_are_held_say_so(tmp_path):
    room = small_class(tmp_path, *POLICY)
    room.submit("ada", room.solved())
    came_from(room, "ada", "canvas", "a_LATE_1_11_", late=True)
    room.grade()
    said, zipped = returned(room)
    assert line(said, "Told that").endswith(": ada")
    assert "These points are not final" in words(*zipped.values())
    set_days_late(room.course, START, "ada", 0, room.standing("ada").record.submission)
    said, zipped = returned(room)
    assert "not final" not in said + words(*zipped.values())


def test_the_report_counts_a_group_once_and_knows_the_roster(owls):
    owls.grade()
    assert "Sections" not in words(write_report(owls.course, START).read_text())
    sections = {"ada": "Mon", "bob": "Mon", "dee": "Tue"}
    save_people(owls.course, [Person("gone"), *(Person(s, section=n) for s, n in sections.items())])
    report = write_report(owls.course, START).read_text()
    name, exercise = next(iter(owls.exercises.items()))
    assert f"{name}: {exercise.mistakes[0].name}, 2 hand-ins" in words(report)
    assert "3 of 4 students graded" in words(report) and "gone" not in report
    assert "Nothing handed in: 1 student Dee Marsh (dee, Tue)" in words(report)
    rows = words(report.replace("</td>", " | "))
    assert "Mon | 2 of 2 | 0 |" in rows and "Tue | 0 of 1 | 1 | | No section | 1 of 1" in rows


def test_canvas_gets_one_file_on_all_of_an_assignments_notebooks(tmp_path):
    room = ordinary(tmp_path)
    room.submit("ada", work(room))
    cells = [answer("half", "def half(x):", "return x / 2"), check("test-half", "half(2)", 1)]
    second = {"cells": cells, "metadata": KERNEL, "nbformat": 4, "nbformat_minor": 5}
    room.master.with_name("more.ipynb").write_text(json.dumps(second))
    came_from(room, "ada", "canvas", "a_1_11_")
    room.grade()
    written = write_feedback(room.course, "ps")
    (sent,) = map(words, unzipped(written.archive).values())
    assert "more.ipynb This notebook was not handed in. work.ipynb ✓ test-double" in sent
    own = words((tmp_path / "feedback/ada/ps/work.html").read_text())
    assert written.pages == 2 and "test-double" in own and "more.ipynb" not in own
