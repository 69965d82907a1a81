"""nbgrader's own executor, for notebooks whose kernel is not Python."""

from nbgrader.converters import Autograde, NbGraderException
from nbgrader.converters.base import BaseConverter
from nbgrader.coursedir import CourseDirectory

from course_utils.course import Course
from course_utils.errors import CourseError

stock_autograde = BaseConverter.start  # Autograde inherits it, until our configuration steps in.


def run_stock(course: Course, assignment: str, students: list[str], force: bool) -> None:
    for student in students or ["*"]:
        directory = CourseDirectory(config=course.config, root=str(course.root))
        directory.assignment_id, directory.student_id = assignment, student
        try:
            stock_autograde(Autograde(coursedir=directory, config=course.config, force=force))
        except NbGraderException as error:
            raise CourseError(f"nbgrader's executor failed: {error}") from error
