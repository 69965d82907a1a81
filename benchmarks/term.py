"""A large term in the gradebook. One notebook of each assignment is graded, and stored for all."""

import os
import random
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.bench import Bench
from course_utils.course import Course
from course_utils.gradebook.cells import register_cells
from course_utils.gradebook.decisions import set_due
from course_utils.gradebook.grades import Grades
from course_utils.gradebook.groups import save_groups
from course_utils.gradebook.hand_ins import read_hand_in, stamp_of
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.people import Person, save_people
from course_utils.gradebook.record import Record
from course_utils.gradebook.schema import GRADES, open_gradebook
from course_utils.grading.intake import fingerprint_of
from course_utils.grading.plan import Submission
from course_utils.grading.submission import grade_submission
from course_utils.layout import CONFIG_FILE, TEMPLATE
from course_utils.sandbox.server import Server
from course_utils.term.planning import make_plan
from course_utils.term.setup import init
from course_utils.times import stamped

POLICY = """
c.CourseGrader.timezone = "America/Chicago"
c.CourseGrader.late_percent_per_day = 10
c.CourseGrader.slip_days = 3
c.CourseGrader.drop_lowest = 2
"""


def graded_term(root: Path, students: int, assignments: int) -> Bench:
    """A fifth of the work is late, and the last assignment is done in pairs."""
    names = init(root, sorted(path.name for path in (TEMPLATE / "source").iterdir())[:assignments])
    with (root / CONFIG_FILE).open("a") as config:
        config.write(POLICY)
    course, ids = Course.open(root), [f"s{number:04}" for number in range(students)]
    save_people(course, [Person(s, f"Made Up {s}", on_roster=True) for s in ids])
    save_groups(course, names[-1], {student: str(at // 2) for at, student in enumerate(ids)})
    for week, name in enumerate(names):
        set_due(course, name, due := datetime(2027, 1, 15) + timedelta(weeks=week))
        rng = random.Random(week)
        holders = ids[:: 2 if name == names[-1] else 1]
        _grade(course, name, {s: due + timedelta(days=rng.uniform(-12, 3)) for s in holders})
    return Bench(root, names[0])


def _grade(course: Course, name: str, times: dict[str, datetime]) -> None:
    (solved,) = course.path("solution", name).glob("*.ipynb")
    for student, time in times.items():
        (folder := course.path("submitted", name, student)).mkdir(parents=True)
        os.link(solved, folder / solved.name)
        (folder / "timestamp.txt").write_text(stamped(time))
        Origin("plain", student).write(folder)
    plan = make_plan(course, name, confined=False)
    with Server() as server:
        server.prepare(plan.setting)
        result = grade_submission(plan, server, Submission("", {solved.name: solved.read_bytes()}))
    with open_gradebook(course) as book:
        register_cells(course, book, plan)
        grades = Grades(course, book, name)
        for student, time in times.items():
            folder = course.path("submitted", name, student)
            seen = Record(fingerprint_of(read_hand_in(course, name, student)[0]))
            stamp = stamp_of(folder, plan.limits, course.directory.ignore)
            seen = replace(seen, stamp=stamp, origin=Origin.read(folder))
            grades.store(student, time, result, Record(), Record().after(seen, plan, result))
        with book.engine.begin() as db:
            marks = {"manual_score": 1, "needs_manual_grade": False}
            db.execute(GRADES.update().where(GRADES.c.needs_manual_grade), marks)
