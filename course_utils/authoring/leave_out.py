"""Reading `c.CourseGrader.leave_out`: which names and tags it holds for an assignment."""

import difflib
from collections.abc import Iterable
from pathlib import Path

from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.layout import topic_path
from coursekit.notebook.cells import Cell, Role, Unreadable, read_cells

SETTING = "c.CourseGrader.leave_out"
KINDS = {"challenge", "debugging", "library"}  # "*" may name these in a course that has none.


def labels(cell: Cell) -> set[str]:
    """What the setting may call this cell."""
    is_work = cell.role.is_editable or cell.role is Role.TASK
    return {*cell.tags, cell.grade_id} if is_work else {*cell.tags}


def is_left_out(cell: Cell, entries: set[str]) -> bool:
    """A cell that serves several kinds of exercise, as their heading does, goes with the last."""
    kinds = labels(cell) & KINDS
    return bool((labels(cell) - KINDS) & entries or (kinds and kinds <= entries))


def left_out(course: Course, assignment: str) -> set[str]:
    """The entries that bear on an assignment. One that would do nothing is refused."""
    entries: set[str] = set()
    for key, names in course.settings.leave_out.items():
        try:
            covered = course.assignments(None if key == "*" else [key])
        except CourseError as error:
            raise CourseError(f"{SETTING}: {error}") from error
        if assignment in covered:
            _refuse_unknown(course, covered, set(names) - KINDS if key == "*" else set(names))
            entries.update(names)
    for path in course.masters(assignment) if entries else []:
        if not topic_path(course.root, path.stem).exists() and (hit := entries & _labels([path])):
            raise CourseError(
                f"{SETTING} cannot take {min(hit)!r} out of {assignment}: {path.name} is an "
                "ordinary nbgrader notebook, where nothing says which tests go with an answer. "
                "Delete the cells from the master instead."
            )
    return entries


def _refuse_unknown(course: Course, assignments: list[str], names: set[str]) -> None:
    known = _labels(path for each in assignments for path in course.masters(each)) if names else ()
    for name in sorted(names.difference(known)):
        where = "any assignment" if assignments[1:] else assignments[0]
        close = difflib.get_close_matches(name, known, n=1)
        raise CourseError(
            f"{SETTING} has {name!r}, which is not an exercise, a written question or a cell tag "
            f"in {where}." + (f" Did you mean {close[0]!r}?" if close else "")
        )


def _labels(masters: Iterable[Path]) -> set[str]:
    found: set[str] = set()
    for path in masters:
        try:
            found.update(*map(labels, read_cells(path.read_bytes())))
        except Unreadable as error:
            raise CourseError(f"{path} is not a readable notebook: {error}") from error
    return found
