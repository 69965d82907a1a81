"""Groups, dates and their exceptions, as each student's standing shows them."""

import shutil

import pytest

from course_utils.errors import CourseError
from course_utils.gradebook.groups import EVERY, choose_holder, save_groups
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.people import Person, save_people
from course_utils.term.setup import init
from tests.support import Classroom, course

START, PROBABILITY = "00-start", "01-probability"


@pytest.fixture
def room(tmp_path):
    init(tmp_path, [START, PROBABILITY])
    room = Classroom.at(tmp_path, START)
    room.configure("c.CourseGrader.timezone = 'Europe/Berlin'")
    course(tmp_path, "due", "00", "2027-01-15 23:59")
    return room


def hand_in(room, student, time="", notebook=None, late=False):
    folder = room.submit(student, notebook or room.solved()).parent
    if time:
        room.submit(student, time.encode(), "timestamp.txt")
    if late:
        Origin("canvas", student, late=True).write(folder)


def grade_and_mark(room, *students):
    summary = room.grade()
    for name, points in room.written().items():
        for student in students:
            room.mark(student, name, points)
    return summary


def test_a_group_is_graded_and_marked_once_and_has_its_latest_deadline(room):
    room.configure("c.CourseGrader.late_percent_per_day = 10")
    save_people(room.course, [Person(s, on_roster=True) for s in ("ada", "bo", "cy", "di")])
    save_groups(room.course, EVERY, {"ada": "A", "bo": "A", "cy": "C", "di": "C"})
    course(room.root, "accommodate", "ada", "--days", 1)
    for student in ("bo", "cy", "di"):
        hand_in(room, student, "2027-01-17 12:00")
    assert sorted(grade_and_mark(room, "bo", "cy").graded) == ["bo", "cy"]
    assert [room.standing(s).points for s in ("ada", "bo", "cy", "di")] == [10.8, 10.8, 9.6, 9.6]

    hand_in(room, "di", "2027-01-18 12:00", room.blank())
    assert "handed in different work" in room.grade().set_aside["cy"]
    assert room.standing("cy").status == room.standing("di").status == "set-aside"
    choose_holder(room.course, START, "cy")
    assert room.standing("di").points == 9.6 and room.standing("ada").holder == "bo"
    save_groups(room.course, START, {})
    room.grade()
    assert [room.standing(s).status for s in ("ada", "di")] == ["absent", "graded"]
    assert room.standing("di").points == 0 and room.standing("bo").points == 9.6


def test_in_groups_made_for_the_assignment_the_latest_hand_in_counts(room):
    save_groups(room.course, START, {"ada": "A", "bo": "A"})
    hand_in(room, "ada", "2027-01-10 12:00", room.blank())
    hand_in(room, "bo", "2027-01-11 12:00")
    assert grade_and_mark(room, "bo").graded == ["bo"] and room.standing("ada").points == 12


def test_work_that_is_late_by_an_unknown_time_waits_and_so_do_the_slip_days_after_it(room):
    room.configure("c.CourseGrader.late_percent_per_day = 10", "c.CourseGrader.slip_days = 2")
    later = Classroom(room.root, PROBABILITY)
    course(room.root, "due", "01", "2027-01-22 23:59")
    hand_in(room, "ada", late=True)
    hand_in(later, "ada", "2027-01-24 09:00")
    for each in (room, later):
        grade_and_mark(each, "ada")
    said = course(room.root, "export", "--to", "grades.csv")
    assert "Wrote 0 grades" in said and "depend on how late 00-start was" in said
    assert "course late 00-start --days N" in course(room.root, "status")
    assert "ada" in course(room.root, "late", "00", "--days", 1)
    assert (room.standing("ada").points, later.standing("ada").points) == (12, 56.7)

    hand_in(room, "ada", notebook=room.mixed(), late=True)  # The decision was about other work.
    room.grade()
    assert room.standing("ada").held


def test_nbgraders_late_plugin_follows_extensions_dates_and_marks(room):
    room.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    hand_in(room, "ada", "2027-01-16 12:00")
    grade_and_mark(room, "ada")

    def points():
        with room.course.gradebook() as book:
            return room.standing("ada").points, book.find_submission(
                START, "ada"
            ).late_submission_penalty

    assert points()[0] == 0
    course(room.root, "extend", "00", "ada", "--until", "2027-01-16 13:00")
    assert points() == (12, 0)
    course(room.root, "extend", "00", "ada", "--days", 0)
    assert points() == (0, 12)
    course(room.root, "due", "00", "2027-01-20 23:59")
    assert points() == (12, 0)


def test_a_typed_time_is_read_in_the_courses_zone_or_set_aside(room):
    times = {"a": "2027-01-15 11:30 PM", "b": "2027-01-15 23:30 -0100", "c": "2027-01-15 23:30 PST"}
    for student, time in times.items():
        hand_in(room, student, time)
    assert "PST" in room.grade().set_aside["c"]
    assert [room.standing(student).days_late for student in "ab"] == [0, 1]
    room.configure("c.CourseGrader.timezone = 'America/Los_Angeles'")
    assert sorted(room.grade().graded) == ["a", "c"] and room.standing("a").days_late == 1


def test_a_changed_file_is_noticed_and_a_copied_course_is_not_ungraded(room, tmp_path_factory):
    path = room.submit("ada", room.solved())
    room.grade()
    copy = Classroom(shutil.copytree(room.root, tmp_path_factory.mktemp("x") / "copy"), START)
    assert copy.standing("ada").status == "unmarked"
    before = path.stat()
    path.write_text(path.read_text().replace("My written", "Me written"))
    shutil.os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert room.standing("ada").status == "ungraded"


def test_a_student_is_found_by_any_name_and_a_misspelling_is_refused(room):
    assert "no roster to check" in course(room.root, "extend", "00", "1001", "--days", 1)
    assert "not in the course under that id: 1001" in course(room.root, "status")
    people = [Person("1001", "Zoë Muñoz", "zm@example.edu", on_roster=True)]
    save_people(room.course, [*people, Person("7", "Sam Lee"), Person("8", "Sam Lee")])
    for name in ("ZM@example.edu", "zoë muñoz", "01001"):
        assert "1001 now has 2 more days" in course(room.root, "extend", "00", name, "--days", 2)
    for name, why in [("zn@example.edu", "Did you mean 'zm@"), ("Sam Lee", "any of 7, 8")]:
        with pytest.raises(CourseError, match=why):
            course(room.root, "accommodate", name, "--days", 1)


def test_exports_to_a_platform_keep_its_cells_and_its_limits(room):
    save_people(
        room.course, [Person("ada", email="a@example.edu"), Person("bo", email="b@example.edu")]
    )
    hand_in(room, "ada")
    room.grade()
    room.mark("ada", *next(iter(room.written().items())), extra_credit=5)
    course(room.root, "excuse", "00", "bo")
    head = "Identifier,Full name,Email address,Grade,Maximum Grade,Feedback comments\n"
    rows = (
        "Participant 1,A,a@example.edu,{},24.00,- see me\nParticipant 2,B,b@example.edu,,24.00,\n"
    )
    (room.root / "in.csv").write_text(head + rows.format(""))
    said = course(
        room.root, "export", "00", "--format", "moodle", "--roster", "in.csv", "--to", "out.csv"
    )
    assert (room.root / "out.csv").read_text() == head + rows.format("24.00")
    assert (
        "capped, as Moodle takes no extra credit: 1" in said
        and "to excuse on Moodle by hand: bo" in said
    )
