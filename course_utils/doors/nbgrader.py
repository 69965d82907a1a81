"""What `nbgrader_config.py` calls to put this course's parts into stock nbgrader."""

import fnmatch
import shutil
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseAssignment
from nbgrader.preprocessors import ClearHiddenTests, SaveCells
from traitlets.config import Config

from course_utils.authoring.current import build_first, refuse_outdated
from course_utils.authoring.generate import ClearBuildMarks
from course_utils.authoring.kit import kit_for
from course_utils.authoring.shorter import LeaveOut
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.cells import SyncCells
from course_utils.settings import CourseGrader
from course_utils.term.stock import stock_autograde


def configure(c: Config) -> None:
    c.CourseGrader.enabled = True
    c.CourseDirectory.solution_directory = "solutions"
    generating = [
        SyncCells if p is SaveCells else p for p in GenerateAssignment.preprocessors.default()
    ]
    c.GenerateAssignment.preprocessors = [LeaveOut, *generating, ClearBuildMarks]
    c.GenerateFeedback.preprocessors = [HideTests, *GenerateFeedback.preprocessors.default()]
    c.ExchangeFactory.release_assignment = ReleaseWithKit
    c.ExchangeFactory.collect = CollectLinksAsLinks
    # Preprocessors come too late: nbgrader has by then skipped a renamed notebook, and given up on
    # a damaged one. It has no earlier hook that can stand in for its loop.
    Autograde.start = _autograde


def _autograde(converter: Autograde) -> None:
    settings = CourseGrader(config=converter.config)
    if not settings.enabled:
        stock_autograde(converter)
        return
    from course_utils.sandbox.server import Server
    from course_utils.term.grade import Request, grade

    directory = converter.coursedir
    course, needs_a_person = Course(converter.config, directory, settings), False
    try:
        matching = fnmatch.filter(course.assignments(), directory.assignment_id)
        for assignment in matching or [course.assignment(directory.assignment_id)]:
            with Server() as server:
                students = _students(course, assignment, converter)
                summary = grade(
                    course, Request(assignment, students, force=converter.force), server
                )
            report = converter.log.error if summary.needs_a_person else converter.log.info
            report("%s", "\n".join(summary.lines()))
            needs_a_person |= summary.needs_a_person
    except (CourseError, OSError) as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from error
    if needs_a_person:
        raise NbGraderException("Some submissions need a person to look at them.")


def _students(course: Course, assignment: str, converter: Autograde) -> list[str]:
    wanted, everyone = course.directory.student_id, course.students("submitted", assignment)
    students = [wanted] if wanted in everyone else fnmatch.filter(everyone, wanted) or [wanted]
    if not converter.create_student:
        with course.gradebook() as book:
            if unknown := set(students) - {student.id for student in book.students}:
                raise CourseError(f"Not in the gradebook: {', '.join(sorted(unknown))}")
    return [] if wanted == "*" else students


class ReleaseWithKit(ExchangeReleaseAssignment):
    """Puts the kit beside the notebook in the exchange, so that it is committed only once."""

    def init_src(self) -> None:
        course = Course(self.config, self.coursedir, CourseGrader(config=self.config))
        names = [name for name in course.assignments() if name == self.coursedir.assignment_id]
        try:
            refuse_outdated(course, names)
            build_first(course, names, self.log.info)
        except CourseError as error:
            self.fail(str(error))
        super().init_src()

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        super().do_copy(src, dest, log)
        for name, path in kit_for(Path(src)).items():
            Path(dest, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(dest, name))


class CollectLinksAsLinks(ExchangeCollect):
    """nbgrader would copy what a link points to, and the instructor can read the solutions."""

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        if Path(src).is_symlink():
            self.log.error("%s is a link, and was not collected", src)
        elif any(path.is_symlink() for path in Path(src).rglob("*")):
            shutil.copytree(src, dest, symlinks=True)
        else:
            super().do_copy(src, dest, log)


class HideTests(ClearHiddenTests):
    """Removes hidden tests from feedback, and every output made once one of them had run."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        seen = False
        for cell in nb.cells:
            if cell.cell_type == "code":
                if cell.metadata.get("nbgrader", {}).get(
                    "grade"
                ) and not cell.metadata.nbgrader.get("solution"):
                    seen |= self._remove_hidden_test_region(cell)
                if seen:
                    cell.outputs = []
        return nb, resources
