"""Keeping answers out of the files that a site copies from beside the masters."""

import re

from nbgrader.utils import is_solution

from course_utils.authoring.build import support_files
from course_utils.authoring.generate import read_master
from course_utils.course import Course
from course_utils.errors import CourseError
from coursekit.checks.sheet import SUFFIX

REGION = re.compile(r"BEGIN SOLUTION.*?\n(.*?)^[^\n]*END SOLUTION", re.DOTALL | re.MULTILINE)
MARKERS = ["BEGIN SOLUTION", "BEGIN HIDDEN TESTS"]
SHORTEST = 25  # A shorter answer may be in any file by chance.


def refuse_answers_in_support(course: Course, assignment: str) -> None:
    """nbgrader releases every such file as it is, even a backup or an export of the master."""
    support = support_files(course, course.path("release", assignment))
    if not (support := {name: path for name, path in support.items() if not name.endswith(SUFFIX)}):
        return
    cells = [cell for path in course.masters(assignment) for cell in read_master(path).cells]
    answers = [
        text for c in cells if is_solution(c) for text in REGION.findall(c.source) or [c.source]
    ]
    telling = [_letters(text) for text in answers if len("".join(text.split())) > SHORTEST]
    telling = [*filter(None, telling), *map(_letters, MARKERS)]
    for name, path in support.items():
        text = _letters(path.read_bytes().decode(errors="ignore"))
        if any(answer in text for answer in telling):
            raise CourseError(
                f"{name} holds an answer or a hidden test, and the site would publish it. Move it "
                f"out of {course.path('source', assignment)}, whose files all go to students."
            )


def _letters(text: str) -> str:
    """What is left of a text however it was quoted, escaped or wrapped."""
    return re.sub(r"\\n|\W", "", text)
