"""What the formgrader's list of submissions says of each, from the student's standing.

nbgrader goes by `timestamp.txt` alone, which Canvas does not give and which it can misread.
"""

from datetime import datetime
from typing import Any

from nbgrader.apps.api import NbGraderAPI

from course_utils.course import Course
from course_utils.doors.converters import course_of
from course_utils.gradebook.groups import read_groups
from course_utils.gradebook.hand_ins import read_hand_in
from course_utils.gradebook.standing import Standing
from course_utils.gradebook.standings import read_term
from course_utils.grading.intake import fingerprint_of
from course_utils.grading.result import SetAside

_stock_autograded = NbGraderAPI.get_autograded_students
_stock_timestamp = NbGraderAPI.get_submitted_timestamp
_stock_submissions = NbGraderAPI.get_submissions


def autograded_students(api: NbGraderAPI, assignment_id: str) -> set[str]:
    if not (course := _ours(api, assignment_id)):
        return set(_stock_autograded(api, assignment_id))
    (standings,) = read_term(course, [assignment_id])
    # The marking pages are made from autograded/, and Autograde brings it back.
    there = set(course.students("autograded", assignment_id))
    return {
        student
        for student, each in standings.students.items()
        if student in there and each.holder == student and _is_graded(course, assignment_id, each)
    }


def submitted_timestamp(api: NbGraderAPI, assignment_id: str, student_id: str) -> datetime | None:
    if not (course := _ours(api, assignment_id)):
        time: datetime | None = _stock_timestamp(api, assignment_id, student_id)
        return time
    try:
        return read_hand_in(course, assignment_id, student_id)[1]
    except SetAside:
        return None


def submissions(api: NbGraderAPI, assignment_id: str) -> list[dict[str, Any]]:
    """A group has one row. A partner's copy is never graded, so it would wait for ever."""
    groups = read_groups(course, assignment_id) if (course := _ours(api, assignment_id)) else {}
    partners = {student for student, group in groups.items() if group.holder not in ("", student)}
    return [row for row in _stock_submissions(api, assignment_id) if row["student"] not in partners]


def _ours(api: NbGraderAPI, assignment: str) -> Course | None:
    course = course_of(api)
    return course if course.settings.enabled and course.masters(assignment) else None


def _is_graded(course: Course, assignment: str, standing: Standing) -> bool:
    if standing.status != "excused":
        return standing.has_scores
    try:  # That status hides what became of the work.
        files, _ = read_hand_in(course, assignment, standing.student)
    except SetAside:
        return False
    return standing.record.submission == fingerprint_of(files)
