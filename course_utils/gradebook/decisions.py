"""What the instructor decides of an assignment: its due date, and exceptions for one student."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import select, update

from course_utils.course import Course
from course_utils.gradebook.grades import Grades
from course_utils.gradebook.history import log
from course_utils.gradebook.schema import DECISIONS, STUDENTS, SUBMISSIONS, open_gradebook, put
from course_utils.times import shown, stamped

STRANGERS = "Given an extension or excuse, but not in the course under that id"


def set_due(course: Course, assignment: str, due: datetime) -> None:
    with open_gradebook(course) as book:
        if book.update_or_create_assignment(assignment).duedate == due:
            return
        book.update_or_create_assignment(assignment, duedate=due)
        grades = Grades(course, book, assignment)
        with book.engine.begin() as db:
            log(db, assignment, "", f"due date set to {shown(due, course.settings.zone)}")
        for student in grades.totals():
            grades.apply_nbgrader_penalties(student)


def extend(
    course: Course, assignment: str, student: str, days: float = 0, until: datetime | None = None
) -> None:
    """Give so many more days in all, or a deadline of their own. With neither, withdraw it."""
    with open_gradebook(course) as book:
        grades, key = (
            Grades(course, book, assignment),
            {"assignment": assignment, "student": student},
        )
        with book.engine.begin() as db:
            old = db.execute(select(DECISIONS).filter_by(**key)).first()
            put(db, DECISIONS, key | {"days": days, "until": until})
            # nbgrader has a place for it only once there is a submission.
            theirs = update(SUBMISSIONS).filter_by(
                assignment_id=grades.assignment_id, student_id=student
            )
            span = until - grades.due if until and grades.due else timedelta(days=days)
            graded = db.execute(theirs, {"extension": span or None}).rowcount
            if not old or (old.days, old.until) != (days, until):
                to = shown(until, course.settings.zone) if until else f"{days:g} more days"
                log(db, assignment, student, f"extension set to {to}")
        if graded:
            grades.apply_nbgrader_penalties(student)


def excuse(course: Course, assignment: str, student: str, excused: bool = True) -> None:
    _decide(
        course, assignment, student, "excused" if excused else "no longer excused", excused=excused
    )


def set_days_late(course: Course, assignment: str, student: str, days: int, files: str) -> None:
    """It holds for the hand-in whose digest is `files`, and not for a later one."""
    text = f"counted as {days} days late, by the instructor"
    _decide(course, assignment, student, text, days_late=days, late_files=files)


def decided(course: Course, assignment: str) -> tuple[dict[str, str], dict[str, str]]:
    """The extensions and the excuses that the gradebook holds, by student."""
    with open_gradebook(course) as book:
        rows = book.db.execute(select(DECISIONS).filter_by(assignment=assignment)).all()
        # nbgrader's own commands grant them too.
        by_days = [s.student_id for s in book.assignment_submissions(assignment) if s.extension]
    extensions = dict.fromkeys(by_days + [row.student for row in rows if row.days], "more days")
    extensions |= {row.student: stamped(row.until) for row in rows if row.until}
    return extensions, {row.student: "excused" for row in rows if row.excused}


def strangers(course: Course) -> list[str]:
    """Those with an extension or excuse who are not in the course, as after a slip of the pen."""
    with open_gradebook(course) as book:
        granted = (DECISIONS.c.days > 0) | DECISIONS.c.until.is_not(None) | DECISIONS.c.excused
        unknown = DECISIONS.c.student.not_in(select(STUDENTS.c.id))
        return sorted(set(book.db.scalars(select(DECISIONS.c.student).where(granted, unknown))))


def _decide(course: Course, assignment: str, student: str, text: str, **values: Any) -> None:
    with open_gradebook(course) as book, book.engine.begin() as db:
        put(db, DECISIONS, {"assignment": assignment, "student": student} | values)
        log(db, assignment, student, text)
