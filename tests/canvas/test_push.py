import pytest
import typer

from course_utils.gradebook.groups import save_groups
from course_utils.gradebook.history import read_sent
from course_utils.gradebook.standings import read_standings

FULL = {101: 100, 102: 100, 103: 100, 104: None}
POLICY = "c.CourseGrader.late_percent_per_day = 10"


def push(room, *words, **options):
    return room.command("canvas", "push", "00", "--yes", *words, **options)


def maximum(room):
    return read_standings(room.course, "00-start").maximum


def lower(room, student, percent):
    """Take this much of the whole off their full marks."""
    full = read_standings(room.course, "00-start").maxima["start", "spam-filter"]
    room.mark(student, "spam-filter", full, extra_credit=-maximum(room) * percent / 100)


def comments(canvas):
    return [len(canvas.pages(user)) for user in canvas.submissions]


def test_nothing_goes_until_it_is_confirmed_and_nothing_goes_twice(graded, canvas):
    for answer in ("n\n", ""):
        text = graded.command("canvas", "push", "00", answer=answer, status=1)
    assert "101 Ada Quill: no grade -> 100, with feedback" in text
    assert "left blank (nothing handed in): 104" in text and "scaled from" in text
    assert not canvas.writes() and not read_sent(graded.course)

    text = graded.command("canvas", "push", "00", answer="y\n")
    assert "Sent 3 grades and 3 feedback pages." in text and canvas.scores() == FULL
    assert "for Bo Marsh" in canvas.pages(102)[0]
    assert read_sent(graded.course, "Canvas")["00-start", "101"].points == maximum(graded)
    assert "course export" not in graded.command("status")
    before = canvas.writes()
    assert "Nothing to send." in graded.command("canvas", "push", "00")
    assert canvas.writes() == before

    lower(graded, "101", 10)
    assert "100 -> 90" in push(graded)
    assert canvas.scores() == FULL | {101: 90} and comments(canvas) == [2, 1, 1, 0]


def test_zeros_and_excuses(graded, canvas):
    canvas.submissions[104]["entered_score"] = 20  # By Canvas's policy for missing work.
    graded.command("excuse", "00", "102")
    push(graded, "--zero", "absent")
    assert canvas.scores() == FULL | {102: "EX", 104: 0} and comments(canvas) == [1, 0, 1, 0]
    graded.command("excuse", "00", "102", "--undo")
    graded.command("canvas", "pull")
    push(graded)
    assert canvas.scores()[102] == 100


def test_a_grade_changed_in_canvas_is_never_overwritten(graded, canvas, monkeypatch):
    canvas.grade(103, 55)
    assert "103: changed in Canvas to 55, and 100 here" in push(graded, status=3)
    for student in ("101", "102"):
        lower(graded, student, 10)
    canvas.grade(101, None)
    monkeypatch.setattr(typer, "confirm", lambda _: canvas.grade(102, 77) or True)
    text = graded.command("canvas", "push", "00", status=3)
    assert "101: changed in Canvas to no grade" in text and "102: changed in Canvas to 77" in text
    assert canvas.scores() == {101: None, 102: 77, 103: 55, 104: None}
    assert comments(canvas) == [1, 1, 0, 0]


def test_only_what_was_shown_goes(graded, canvas, monkeypatch):
    monkeypatch.setattr(typer, "confirm", lambda _: lower(graded, "101", 10) or True)
    assert "101: something has changed" in graded.command("canvas", "push", "00", status=3)
    assert canvas.scores() == FULL | {101: None}


@pytest.mark.parametrize(
    "setting, percent_off, score, words",
    [
        (POLICY, 25, 90, "This course charges for lateness, and Canvas's late policy is kept"),
        (POLICY, 0, 90, "Canvas has no late policy"),
        ("", 25, 75, "Canvas charges for lateness"),
        ("c.CourseGrader.slip_days = 1", 25, 75, "slip days or grace here: 103"),
    ],
)
def test_one_side_charges_for_lateness(graded, canvas, setting, percent_off, score, words):
    graded.configure(setting)
    canvas.percent_off = percent_off
    assert words in push(graded)
    assert canvas.scores() == FULL | {103: score}
    assert "Nothing to send." in push(graded)


def test_a_late_policy_that_canvas_gains_is_undone_unless_a_person_chose_it(graded, canvas):
    graded.configure(POLICY)
    push(graded)
    canvas.percent_off, canvas.submissions[101]["late_policy_status"] = 25, "late"
    text = push(graded, status=3)
    assert "still 90, late status None" in text and "101: marked late by hand" in text
    assert canvas.scores() == FULL | {101: 75, 103: 90}


def test_a_groups_grade_is_not_copied_over_a_members_own(graded, canvas):
    canvas.team(1, "Owls", 101, 102)
    lower(graded, "101", 10)
    assert "Assign grades to each student individually" in push(graded, status=3)
    assert canvas.scores() == FULL | {101: None, 102: None}
    canvas.assignment["grade_group_students_individually"] = True
    push(graded)
    assert canvas.scores() == FULL | {101: 90} and comments(canvas) == [1, 1, 1, 0]


def test_each_member_gets_their_own_page_and_keeps_their_excuse(graded, canvas):
    canvas.team(1, "Owls", 103, 104)
    save_groups(graded.course, "00-start", {"103": "Owls", "104": "Owls"})
    push(graded)
    assert canvas.scores() == FULL | {104: 100} and comments(canvas) == [1, 1, 1, 1]
    assert "for Di Okoro" in canvas.pages(104)[0]
    graded.command("excuse", "00", "104")
    graded.configure(POLICY)
    canvas.percent_off = 25
    assert "103: Canvas would copy" in push(graded, status=3)
    assert canvas.scores()[104] == "EX"


def test_newer_work_in_canvas_is_pointed_out(graded, canvas):
    for user in (101, 104):
        canvas.hand_in(user, "2027-01-15T20:00:00Z", {"start.ipynb": b"{}"})
    assert "newer work than was graded: 101, 104" in push(graded, "--zero", "absent")


def test_a_failed_job_is_an_error_and_its_grades_are_still_ours(graded, canvas):
    canvas.job_error = "Couldn't find User(s) with API ids '102'"
    text = push(graded, status=1)
    assert canvas.job_error in text and "safe to push again" in text
    assert canvas.scores()[101] == 100 and not read_sent(graded.course)
    canvas.job_error = ""
    lower(graded, "101", 10)
    push(graded)
    assert canvas.scores() == FULL | {101: 90} and comments(canvas) == [1, 1, 1, 0]


def test_a_grade_that_did_not_arrive_is_not_noted_as_sent(graded, canvas):
    canvas.fail("POST", "update_grades", (200, {"id": 1, "workflow_state": "completed"}))
    assert "101: 100 was sent, but Canvas shows no grade" in push(graded, status=3)
    assert not read_sent(graded.course)


def test_a_push_whose_answer_was_lost_repeats_no_comment(graded, canvas):
    canvas.fail("PUT", "submissions/102", lambda carry_out: carry_out() and None)
    assert "safe to push again" in push(graded, status=1)
    assert comments(canvas) == [1, 1, 0, 0]
    assert "Sent 0 grades and 1 feedback page." in push(graded)
    assert comments(canvas) == [1, 1, 1, 0] and canvas.scores() == FULL


def test_an_assignment_without_points_is_refused(graded, canvas):
    canvas.assignment["grading_type"] = "pass_fail"
    assert "as points" in push(graded, status=1) and not canvas.writes()
