"""Where each student stands on an assignment now: the one reading of the gradebook.

Lateness is worked out here and never stored, so a new extension or policy needs no regrade.
"""

import json
import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal

from nbgrader import api
from sqlalchemy import select

from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.grades import CellKey
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.record import Record
from course_utils.gradebook.schema import (
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    RECORDS,
    STUDENTS,
    SUBMISSIONS,
    open_gradebook,
)
from course_utils.grading.intake import fingerprint_of, read_folder
from course_utils.grading.result import SetAside
from course_utils.settings import CourseGrader

Status = Literal["graded", "unmarked", "ungraded", "set-aside", "absent"]


@dataclass
class Standing:
    student: str
    name: str = ""
    aliases: list[str] = field(default_factory=list)  # Their email address and platform id.
    status: Status = "absent"
    scores: dict[CellKey, float | None] = field(default_factory=dict)  # None until it is marked.
    comments: dict[CellKey, str] = field(default_factory=dict)
    record: Record = field(default_factory=Record)
    origin: Origin = field(default_factory=Origin)
    days_late: int = 0
    late_by_unknown_time: bool = False
    penalty: float = 0

    @property
    def earned(self) -> float:
        return sum(score or 0 for score in self.scores.values())

    @property
    def points(self) -> float:
        return round(self.earned - self.penalty, 2)

    @property
    def has_scores(self) -> bool:
        return self.status in ("graded", "unmarked")


@dataclass(frozen=True)
class Standings:
    assignment: str
    maxima: dict[CellKey, float]
    students: dict[str, Standing]

    @property
    def maximum(self) -> float:
        return sum(self.maxima.values())


def days_late(handed_in: datetime, due: datetime, policy: CourseGrader) -> int:
    """Each 24 hours begun since the deadline, or 0 within the grace period. Both are in UTC."""
    late = handed_in - due
    return (
        math.ceil(late / timedelta(days=1))
        if late > timedelta(minutes=policy.late_grace_minutes)
        else 0
    )


def graded_assignments(course: Course) -> list[str]:
    with open_gradebook(course) as book:
        names = set(book.db.scalars(select(RECORDS.c.assignment).distinct()))
        names.update(book.db.scalars(select(api.Assignment.name).join(api.Assignment.submissions)))
        names &= {each.name for each in book.assignments}
    return [name for name in course.assignments() if name in names]


def read_standings(course: Course, assignment: str) -> Standings:
    with open_gradebook(course) as book:
        try:
            entry = book.find_assignment(assignment)
        except api.MissingEntry:
            entry = None
        if entry is None or not entry.notebooks:
            raise CourseError(f"{assignment} has not been graded. Run `course grade {assignment}`.")
        marked = [(n, c) for n in entry.notebooks for c in n.grade_cells + n.task_cells]
        keys = {c.id: (n.name, c.name) for n in entry.notebooks for c in n.solution_cells}
        keys |= {cell.id: (notebook.name, cell.name) for notebook, cell in marked}
        maxima = {keys[cell.id]: cell.max_score for _, cell in marked}
        students = {
            row.id: Standing(
                row.id,
                " ".join(filter(None, [row.first_name, row.last_name])),
                [row.email, row.lms_user_id],
            )
            for row in book.db.execute(select(STUDENTS))
        }

        def rows(*columns: Any, of: Any = None) -> Any:
            source = (
                SUBMISSIONS.join(NOTEBOOKS) if of is None else SUBMISSIONS.join(NOTEBOOKS).join(of)
            )
            query = select(SUBMISSIONS.c.student_id, *columns).select_from(source)
            return book.db.execute(query.where(SUBMISSIONS.c.assignment_id == entry.id))

        for student, cell, score, unmarked in rows(
            GRADES.c.cell_id, api.Grade.score, GRADES.c.needs_manual_grade, of=GRADES
        ):
            students[student].scores[keys[cell]] = None if unmarked else score
        for student, cell, comment in rows(
            COMMENTS.c.cell_id, COMMENTS.c.manual_comment, of=COMMENTS
        ):
            if comment:
                students[student].comments[keys[cell]] = comment
        times = {}
        for student, time, extension, penalty in rows(
            SUBMISSIONS.c.timestamp, SUBMISSIONS.c.extension, NOTEBOOKS.c.late_submission_penalty
        ):
            students[student].penalty += penalty or 0  # From nbgrader's own plugin, if it has one.
            times[student] = time, extension
        due = entry.duedate
        query = select(RECORDS.c.student, RECORDS.c.record).filter_by(assignment=assignment)
        records = dict(book.db.execute(query).all())

    for student in course.students("submitted", assignment):
        students.setdefault(student, Standing(student))
    for standing in students.values():
        if standing.student in records:
            standing.record = Record.read(json.loads(records[standing.student]))
        _set_status(course, assignment, standing)
        if standing.student in times:
            _set_lateness(standing, due, *times[standing.student], course.settings)
    return Standings(assignment, maxima, dict(sorted(students.items())))


def _set_status(course: Course, assignment: str, standing: Standing) -> None:
    folder = course.path("submitted", assignment, standing.student)
    record, handed_in = standing.record, folder.is_dir()
    standing.origin = Origin.read(folder) if handed_in else record.origin
    try:
        limits, ignore = course.settings.limits_for(assignment), course.directory.ignore
        known = record.submission and handed_in
        stale = known and record.submission != fingerprint_of(read_folder(folder, limits, ignore))
    except SetAside:
        stale = True
    if record.set_aside and not stale:
        standing.status = "set-aside"
    elif stale or not standing.scores:
        standing.status = "ungraded" if handed_in else "absent"
    else:
        standing.status = "unmarked" if None in standing.scores.values() else "graded"


def _set_lateness(
    standing: Standing,
    due: datetime | None,
    time: datetime | None,
    extension: timedelta | None,
    policy: CourseGrader,
) -> None:
    if time and due:
        standing.days_late = days_late(time, due + (extension or timedelta()), policy)
        if policy.late_percent_per_day:
            percent = min(policy.late_cap_percent, standing.days_late * policy.late_percent_per_day)
            standing.penalty = standing.earned * percent / 100
    else:
        # Canvas flags what is late. From anywhere else, work with no time could be.
        timeless = due and policy.late_percent_per_day and standing.origin.platform != "canvas"
        standing.late_by_unknown_time = bool(standing.origin.late or timeless) and not extension
