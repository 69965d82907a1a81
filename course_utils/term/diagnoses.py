"""Finding the lines at fault, when feedback, the report or the details first need them."""

from dataclasses import replace

from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.grades import Grades
from course_utils.gradebook.hand_ins import read_hand_in
from course_utils.gradebook.record import Record
from course_utils.gradebook.schema import open_gradebook
from course_utils.gradebook.standing import Standings
from course_utils.gradebook.standings import read_standings
from course_utils.grading.diagnose import diagnose_submission, is_unexplained
from course_utils.grading.intake import fingerprint_of
from course_utils.grading.plan import Plan, Submission
from course_utils.grading.result import SetAside
from course_utils.parallel import side_by_side
from course_utils.sandbox.confine import unavailable
from course_utils.sandbox.server import Server
from course_utils.term.planning import make_plan
from coursekit.replay.floor import Verdicts


def diagnosed(course: Course, assignment: str) -> tuple[Standings, str]:
    """The standings, with a diagnosis of each wrong answer, or the reason why there is none."""
    standings = read_standings(course, assignment)
    graded = {each.holder: each.record for each in standings.students.values() if each.has_scores}
    if not (students := [student for student, record in graded.items() if _is_waiting(record)]):
        return standings, ""
    try:
        _diagnose(course, assignment, students)
    except CourseError as error:
        return standings, f"The lines at fault were not looked for. {error}"
    return read_standings(course, assignment), ""


def _is_waiting(record: Record) -> bool:
    return any(is_unexplained(v) for each in record.verdicts.values() for v in each.values())


def _diagnose(course: Course, assignment: str, students: list[str]) -> None:
    confined = not course.settings.unconfined
    if confined and (reason := unavailable()):
        raise CourseError(f"That runs student code, which cannot be confined here: {reason}.")
    with Server() as server, course.lock("grading"), open_gradebook(course) as book:
        plan = make_plan(course, assignment, confined, diagnosing=True, server=server)
        grades = Grades(course, book, assignment)
        records = {student: grades.record(student) for student in students}
        tests = {master.name: master.fingerprints for master in plan.masters}
        if any(record.tests != tests for record in records.values()):
            raise CourseError(f"Its tests have changed. Run `course grade {assignment}` first.")
        server.prepare(plan.setting)
        found = side_by_side(lambda s: _verdicts(course, plan, server, s, records[s]), students)
        for student, verdicts in zip(students, found):
            grades.store_records({student: replace(records[student], verdicts=verdicts)})


def _verdicts(
    course: Course, plan: Plan, server: Server, student: str, record: Record
) -> dict[str, Verdicts]:
    try:
        files, _ = read_hand_in(course, plan.assignment, student)
    except SetAside:
        return record.verdicts
    if fingerprint_of(files) != record.submission:
        return record.verdicts
    return diagnose_submission(plan, server, Submission(student, files, known=record.verdicts))
