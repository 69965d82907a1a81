"""What a push would change in Canvas, and whom it must leave alone."""

import contextlib
import json
from collections.abc import Collection
from dataclasses import dataclass, field

from course_utils.canvas.api import Api, Json, NotFound, moment
from course_utils.canvas.matching import groups_of, match_assignments, match_students, students_of
from course_utils.canvas.memory import recall
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.files import digest
from course_utils.gradebook.decisions import STRANGERS, strangers
from course_utils.gradebook.history import read_sent
from course_utils.gradebook.made_up import refuse_a_mixed_class
from course_utils.gradebook.standing import Standing
from course_utils.term.export import Exported, graded_term
from course_utils.term.feedback import write_feedback

DESTINATION, EXCUSED = "Canvas", "excused"
Grade = float | str | None  # In Canvas's points, or excused, or none.


@dataclass(frozen=True)
class Change:
    user: int
    name: str
    points: float | None  # On our own scale.
    old: Grade
    new: Grade
    waive: bool  # Whether to stop Canvas from charging for lateness.
    comment: str  # Empty if Canvas has these pages already.
    pages: dict[str, bytes]

    @property
    def is_needed(self) -> bool:
        return self.old != self.new or self.waive or bool(self.comment)


@dataclass
class Preview:
    assignment: str
    path: str
    note: str  # Kept with each grade, to say later what Canvas was given for it.
    report: Exported
    changes: dict[str, Change] = field(default_factory=dict)  # Also of those who need none.
    left: dict[str, str] = field(default_factory=dict)  # Why a student's grade cannot go.


def grade_in(submission: Json) -> Grade:
    """As it was entered, before any deduction. What Canvas gives missing work has no grader."""
    if submission["excused"]:
        return EXCUSED
    score = submission["entered_score"]
    return None if score is None or submission["grader_id"] is None else round(score, 2)


def worded(grade: Grade) -> str:
    return "no grade" if grade is None else grade if isinstance(grade, str) else f"{grade:g}"


def preview(course: Course, api: Api, assignment: str, zero: Collection[str]) -> Preview:
    refuse_a_mixed_class(course, adding_real=True)
    (standings,) = graded_term(course, [assignment])
    write_feedback(course, assignment)
    theirs = match_assignments(course, api, [assignment])[assignment]
    if theirs["grading_type"] not in ("points", "percent", "letter_grade"):
        raise CourseError(f"In Canvas, set {assignment} to display its grade as points.")
    everyone, path = standings.students, f"assignments/{theirs['id']}"
    ids = match_students(course, students_of(api), {s: e.person for s, e in everyone.items()})
    groups = [] if theirs["grade_group_students_individually"] else groups_of(api, theirs)
    maximum = theirs["points_possible"] or standings.maximum
    scale = maximum / standings.maximum if standings.maximum else 1
    report = Exported(zero, course.has_late_policy)
    report.lists[STRANGERS] += strangers(course)
    result = Preview(assignment, path, json.dumps([theirs["id"], scale]), report)
    we_charge = bool(course.settings.late_percent_per_day or course.has_late_plugin)
    we_charge |= any(each.penalty for each in everyone.values())
    they_charge = _has_late_policy(api)
    report.notes += [
        f'{assignment} goes to "{theirs["name"]}", '
        + (f"scaled from {standings.maximum:g} to " if scale != 1 else "out of ")
        + f"{maximum:g} points.",
        LATENESS[we_charge, they_charge],
        "Students see new grades and comments "
        + ("once you post them in Canvas." if theirs.get("post_manually") else "at once."),
    ]
    given = _given(course, assignment, theirs["id"])
    rows = api.every(f"{path}/submissions", include=["submission_comments"])
    submissions = {ids[row["user_id"]]: row for row in rows if row["user_id"] in ids}
    report.lists["In Canvas, but not pulled yet"] += sorted(submissions.keys() - everyone.keys())
    for student, each in everyone.items():
        if not (row := submissions.get(student)):
            report.lists["Not assigned this in Canvas"] += [student] * each.has_scores
            continue
        points = report.points(each, assignment)
        if points is None and each.status != "excused":
            continue
        old, new = grade_in(row), _scaled(points, scale)
        charged = bool(row["late"] and (they_charge or row["points_deducted"]))
        waive = charged and we_charge and each.has_scores and each.days_late is not None
        if old != new and old not in given.get(student, [None]):
            result.left[student] = f"changed in Canvas to {worded(old)}, and {worded(new)} here"
        elif waive and row["late_policy_status"] == "late":
            result.left[student] = "marked late by hand in Canvas, which would charge as well"
        else:
            folder = course.path("feedback", assignment, student)
            pages = {f"feedback-{p.name}": p.read_bytes() for p in sorted(folder.glob("*.html"))}
            comment = _comment(assignment, pages, row)
            name = each.name
            result.changes[student] = Change(
                row["user_id"], name, points, old, new, waive, comment, pages
            )
            _warn(each, row, they_charge and not we_charge, report)
    for group in groups:
        members = [ids[user] for user in group["members"] if ids.get(user) in submissions]
        _mind_copying(result, group["name"], {s: grade_in(submissions[s]) for s in members})
    return result


LATENESS = {
    (True, True): "This course charges for lateness, and Canvas's late policy is kept from doing "
    "so: late work's status there becomes None.",
    (True, False): "This course charges for lateness. Canvas has no late policy.",
    (
        False,
        True,
    ): "Canvas charges for lateness, by its late policy. This course takes nothing off.",
    (False, False): "Neither this course nor Canvas charges for lateness.",
}


def _has_late_policy(api: Api) -> bool:
    with contextlib.suppress(NotFound):
        return api.call("GET", "late_policy")["late_policy"]["late_submission_deduction_enabled"]
    return False


def _scaled(points: float | None, scale: float) -> Grade:
    return EXCUSED if points is None else round(points * scale, 2)


def _given(course: Course, assignment: str, id: int) -> dict[str, list[Grade]]:
    """What Canvas may hold for each student if nobody else has touched their grade."""
    given = recall(course, assignment).sending
    for (name, student), row in read_sent(course, DESTINATION).items():
        if name == assignment and (note := json.loads(row.note))[0] == id:
            given.setdefault(student, []).append(_scaled(row.points, note[1]))
    return given


def _comment(assignment: str, pages: dict[str, bytes], submission: Json) -> str:
    """It names the pages' digest, so that Canvas itself is the record of which have arrived."""
    opening = f"Feedback on {assignment} is attached. Download it and open it in a browser."
    text = f"{opening} (Version {digest(b''.join(pages.values()))[:8]})"
    earlier = {
        each["id"]: each["comment"]
        for each in submission["submission_comments"]
        if each["comment"].startswith(opening) and each.get("attachments")
    }
    return text if pages and not (earlier and earlier[max(earlier)] == text) else ""


def _warn(each: Standing, row: Json, canvas_charges: bool, report: Exported) -> None:
    time = moment(row["submitted_at"])
    if time and (each.status == "absent" or (each.handed_in and each.handed_in < time)):
        report.lists["Canvas has newer work than was graded"].append(each.student)
    late = None if each.days_late is None else each.days_late > each.slip_days
    if canvas_charges and each.has_scores and late not in (None, row["late"]):
        heading = (
            "Late here, but Canvas will not charge"
            if late
            else "Canvas will charge, despite an extension, slip days or grace here"
        )
        report.lists[heading].append(each.student)


def _mind_copying(result: Preview, group: str, held: dict[str, Grade]) -> None:
    """Canvas gives one member's grade to all who are not excused, so all must be due the same."""
    changes = {s: result.changes[s] for s in held if s in result.changes}
    due = {
        changes[s].new if s in changes else EXCUSED if held[s] == EXCUSED else None for s in held
    }
    graded = {s: change for s, change in changes.items() if change.new != EXCUSED}
    differ = len(due - {EXCUSED}) > 1 and any(c.old != c.new for c in graded.values())
    # A late status is copied even to the excused, and ends their excuse.
    if differ or (len(due) > 1 and any(change.waive for change in graded.values())):
        for student in graded:
            del result.changes[student]
            result.left[student] = (
                f"Canvas would copy this grade to all of {group}, whose grades differ. "
                'Tick "Assign grades to each student individually" in the assignment there'
            )
