"""Every change to a grade, and what has been sent to a platform."""

from datetime import UTC, datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Connection, event, insert, inspect, select

from course_utils.course import Course
from course_utils.gradebook.schema import HISTORY, SENT, open_gradebook, put

BY_HAND = {"manual_score": "mark", "extra_credit": "extra credit"}


def log(db: Connection, assignment: str, student: str, text: str) -> None:
    """With no `student` it bears on everyone, and with no `assignment` on all of theirs."""
    now = datetime.now(UTC).replace(tzinfo=None)
    db.execute(
        insert(HISTORY), {"time": now, "assignment": assignment, "student": student, "text": text}
    )


def read_history(course: Course, students: set[str]) -> list[Any]:
    """Rows of `time`, `assignment`, `student` and `text`, oldest first."""
    with open_gradebook(course) as book:
        query = select(HISTORY).where(HISTORY.c.student.in_(["", *students]))
        return list(book.db.execute(query.order_by(HISTORY.c.id)))


def read_sent(course: Course, destination: str = "") -> dict[tuple[str, str], Any]:
    """By assignment and student, the last row of `points` and `note` sent there, or anywhere."""
    query = select(SENT).filter_by(destination=destination) if destination else select(SENT)
    with open_gradebook(course) as book:
        rows = book.db.execute(query.order_by(SENT.c.time))
        return {(row.assignment, row.student): row for row in rows}


def note_sent(
    course: Course, destination: str, grades: dict[tuple[str, str], float | None], note: str = ""
) -> None:
    """`grades` is by assignment and student, with None for excused. `note` is the sender's own."""
    before, now = read_sent(course, destination), datetime.now(UTC).replace(tzinfo=None)
    anywhere = read_sent(course)
    with open_gradebook(course) as book, book.engine.begin() as db:
        rows, changes = [], []
        for (assignment, student), points in grades.items():
            key, old = (
                {"assignment": assignment, "student": student},
                before.get((assignment, student)),
            )
            latest = old and anywhere[assignment, student].points == points
            if not (old and latest and (old.points, old.note) == (points, note)):
                rows.append(
                    key | {"destination": destination, "points": points, "note": note, "time": now}
                )
            if not old or old.points != points:
                text = f"sent to {destination}: {'excused' if points is None else f'{points:g}'}"
                changes.append(key | {"time": now, "text": text})
        put(db, SENT, *rows)
        if changes:
            db.execute(insert(HISTORY), changes)


@event.listens_for(api.Grade, "after_update")
def _log_mark(mapper: Any, db: Connection, grade: Any) -> None:
    """The formgrader loads the course's configuration, and with it this."""
    for field, word in BY_HAND.items():
        change = inspect(grade).attrs[field].history
        if change.added and (old := [*change.deleted, None][0]) != (new := change.added[0]):
            HISTORY.create(db, checkfirst=True)
            values = ("none" if value is None else f"{float(value):g}" for value in (old, new))
            text = "{}: {} changed by hand from {} to {}".format(grade.name, word, *values)
            log(db, grade.assignment.name, grade.student.id, text)
