"""`nbgrader autograde` and `generate_feedback`, and their buttons, as `course` does them."""

import contextlib
import fnmatch
from collections.abc import Iterator

from nbgrader.converters import Autograde, GenerateFeedback, NbGraderException
from nbgrader.converters.base import BaseConverter
from traitlets.config import LoggingConfigurable

from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.standings import read_term
from course_utils.settings import CourseGrader


def course_of(part: LoggingConfigurable) -> Course:
    """The course that a converter, an exchange or the formgrader is working in."""
    return Course(part.config, part.coursedir, CourseGrader(config=part.config))  # type: ignore[attr-defined]


def autograde(converter: Autograde) -> None:
    course, needs_a_person = course_of(converter), False
    if not course.settings.enabled:
        BaseConverter.start(converter)
        return
    from course_utils.sandbox.server import Server
    from course_utils.term.grade import Request, grade

    with _failing_as_nbgrader(converter):
        for assignment in _assignments(course):
            with Server() as server:
                students = _students(course, course.students("submitted", assignment))
                if not converter.create_student:
                    _refuse_unknown(course, students)
                # The button always forces, and nbgrader has no way to ask for figures again.
                render = converter.force and _has_figures(course, assignment, students)
                named = [] if course.directory.student_id == "*" else students
                request = Request(assignment, named, force=converter.force, render=render)
                summary = grade(course, request, server)
            report = converter.log.error if summary.needs_a_person else converter.log.info
            report("%s", "\n".join(summary.lines()))
            needs_a_person |= summary.needs_a_person
    if needs_a_person:
        raise NbGraderException("Some submissions need a person to look at them.")


def generate_feedback(converter: GenerateFeedback) -> None:
    course = course_of(converter)
    if not course.settings.enabled:
        BaseConverter.start(converter)
        return
    from course_utils.term.feedback import write_feedback

    with _failing_as_nbgrader(converter):
        for assignment in _assignments(course):
            students = None
            if course.directory.student_id != "*":
                students = _students(course, list(read_term(course, [assignment])[0].students))
                _refuse_unknown(course, students)
            written = write_feedback(course, assignment, students)
            converter.log.info("%s", "\n".join(written.lines()))


@contextlib.contextmanager
def _failing_as_nbgrader(converter: BaseConverter) -> Iterator[None]:
    try:
        yield
    except (CourseError, OSError) as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from error


def _assignments(course: Course) -> list[str]:
    wanted = course.directory.assignment_id
    return fnmatch.filter(course.assignments(), wanted) or [course.assignment(wanted)]


def _students(course: Course, everyone: list[str]) -> list[str]:
    wanted = course.directory.student_id
    return [wanted] if wanted in everyone else fnmatch.filter(everyone, wanted) or [wanted]


def _refuse_unknown(course: Course, students: list[str]) -> None:
    with course.gradebook() as book:
        if unknown := set(students) - {student.id for student in book.students}:
            raise CourseError(f"Not in the gradebook: {', '.join(sorted(unknown))}")


def _has_figures(course: Course, assignment: str, students: list[str]) -> bool:
    (standings,) = read_term(course, [assignment])
    return any(each.record.rendered for s, each in standings.students.items() if s in students)
