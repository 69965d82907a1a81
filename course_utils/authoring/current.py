"""Making sure that what goes out to students is what the masters now say."""

from collections.abc import Callable, Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from course_utils.authoring import build, freshness
from course_utils.authoring.generate import generate, read_master
from course_utils.checks.definition import without_markers
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.wording import listed


def build_first(course: Course, assignments: list[str], say: Callable[[str], None]) -> None:
    """Build those of the assignments that have tests in `autograder/`, if they need it."""
    ours = [name for name in assignments if course.topics([name])]
    if not (touched := freshness.touched(course, ours)):
        return
    try:
        changes = build.changes(course, touched)
    except CourseError as error:
        raise CourseError(f"The course must be built first, and that fails. {error}") from error
    build.apply(changes)
    freshness.record(course, touched)
    steps = ("source", "release", "solution")
    if built := [
        name
        for name in touched
        if any(path.is_relative_to(course.path(step, name)) for step in steps for path in changes)
    ]:
        say(f"Built {listed(built)} first, since the course or the package had changed.")


def refuse_outdated(course: Course, assignments: list[str], solutions: bool = False) -> None:
    """Refuse an ordinary assignment that was edited after it was generated.

    It is not built unasked: stock nbgrader grades by the cells that `generate_assignment` put in
    the gradebook, and those would no longer be the cells that students have.
    """
    for name in assignments:
        if course.topics([name]) or not course.path("release", name).exists():
            continue
        for source in _outdated_release(course, name):
            raise CourseError(
                f"{source} has changed since {name} was generated. "
                f"Run `nbgrader generate_assignment {name} --force`, or `course build {name}`."
            )
        for master in course.masters(name) if solutions else []:
            solved = course.path("solution", name) / master.name
            if solved.exists() and _newer(master, solved) and _answers(master) != _answers(solved):
                raise CourseError(f"{solved} has older answers. Run `course build {name}`.")


def _outdated_release(course: Course, assignment: str) -> Iterator[Path]:
    """Age alone proves nothing in a fresh clone, nor does content once autotests are salted."""
    source, release = course.path("source", assignment), course.path("release", assignment)
    for name, path in build.support_files(course, source).items():
        copy = release / name
        if not copy.exists() or (_newer(path, copy) and path.read_bytes() != copy.read_bytes()):
            yield path
    headers = list(course.path("source", ".").glob("*.ipynb"))
    for master in course.masters(assignment):
        copy = release / master.name
        if not copy.exists():
            yield master
        elif edited := [path for path in (master, *headers) if _newer(path, copy)]:
            _, released = generate(course, assignment, master, read_master(master))
            if _content(released) != _content(read_master(copy)):
                yield edited[0]


def _newer(path: Path, than: Path) -> bool:
    return path.stat().st_mtime_ns > than.stat().st_mtime_ns


def _content(notebook: NotebookNode) -> list[object]:
    return [(c.source, c.get("attachments"), c.metadata.get("nbgrader")) for c in notebook.cells]


def _answers(path: Path) -> list[str]:
    return [without_markers(cell.source) for cell in read_master(path).cells if is_solution(cell)]
