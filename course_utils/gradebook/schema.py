"""Our tables beside nbgrader's, and opening a gradebook of any format."""

import contextlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from nbgrader import api
from sqlalchemy import (
    Column,
    Connection,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    insert,
    inspect,
    select,
)

from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.record import Record

FORMAT = 2
STUDENTS, SUBMISSIONS, NOTEBOOKS, GRADES, COMMENTS = (
    model.__table__
    for model in (
        api.Student,
        api.SubmittedAssignment,
        api.SubmittedNotebook,
        api.Grade,
        api.Comment,
    )
)
# Ours have no foreign keys, which would stop nbgrader from removing a student or an assignment.
OURS = MetaData()
FORMATS = Table("course_format", OURS, Column("version", Integer))
# It travels with the gradebook, so that an assistant's clone notices that its secret is another.
SECRETS = Table(
    "course_secret",
    OURS,
    Column("assignment", String(128), primary_key=True),
    Column("digest", String(32)),
)
RECORDS = Table(
    "course_record",
    OURS,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("record", Text),
)


@contextlib.contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    """The course's gradebook, brought up to today's format."""
    receipts = course.root / course.directory.autograded_directory / ".receipts"
    with course.gradebook() as book:
        if receipts.exists() or not inspect(book.engine).has_table(FORMATS.name):
            with course.lock("upgrade"):
                _upgrade(course, book, receipts)
        with book.engine.connect() as db:
            if (db.scalar(select(FORMATS.c.version)) or FORMAT) > FORMAT:
                raise CourseError("A newer release of this package has used the gradebook. Update.")
        yield book


def _upgrade(course: Course, book: api.Gradebook, receipts: Path) -> None:
    with book.engine.begin() as db:
        OURS.create_all(db, [SECRETS, RECORDS])
        for path in receipts.glob("*/*.json"):
            _take_in(db, course, path.parent.name, path.stem, path.read_bytes())
        FORMATS.create(db, checkfirst=True)
        if db.scalar(select(FORMATS.c.version)) is None:
            db.execute(insert(FORMATS), {"version": FORMAT})
    shutil.rmtree(receipts, ignore_errors=True)


def _take_in(db: Connection, course: Course, assignment: str, student: str, data: bytes) -> None:
    """Format 1 kept each record as a file, a receipt, in `autograded/`."""
    key = {"assignment": assignment, "student": student}
    if db.scalar(select(RECORDS.c.student).filter_by(**key)) is not None:
        return
    try:
        old = json.loads(data)
    except ValueError:
        return
    del old["unscored"]
    origin = Origin.read(course.path("submitted", assignment, student))
    record = Record.read({"work": old.pop("answers"), "origin": vars(origin)} | old)
    db.execute(insert(RECORDS), key | {"record": record.to_json()})
