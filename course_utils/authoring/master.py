"""Filling a master's answer, test and given cells from its topic."""

import copy
import inspect
import re
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked, is_solution

from course_utils.checks.exercise import Exercise
from course_utils.checks.suite import public_checks
from course_utils.checks.topic import Topic
from course_utils.errors import CourseError
from coursekit.checks.sheet import Sheet
from coursekit.notebook.cells import Cell
from coursekit.notebook.code import cell_digest
from coursekit.notebook.outline import GIVEN_PREFIX, TEST_PREFIX

TEST_CELL = """\
check("{name}")
### BEGIN HIDDEN TESTS
import course_utils.doors.cell

course_utils.doors.cell.score("{topic}", "{name}", {points:g}, globals())
### END HIDDEN TESTS"""
MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION *(\n|\Z)", re.MULTILINE)


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def is_given(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_locked(cell) and not is_grade(cell)


def without_markers(source: str) -> str:
    return MARKER.sub("", source).rstrip()


def filled(master: NotebookNode, topic: Topic) -> NotebookNode:
    """The master with its generated cells up to date, and no outputs."""
    master = copy.deepcopy(master)
    cells = {grade_id(cell): cell for cell in master.cells if cell.cell_type == "code"}
    check_layout(master, topic)
    for name, exercise in topic.exercises.items():
        _fill(cells[name], _answer_cell(exercise), exercise.answer)
        test = cells[TEST_PREFIX + name]
        points = test.metadata.nbgrader.points
        test.source = TEST_CELL.format(name=name, topic=topic.name, points=points)
    for name, cell in cells.items():
        if name.startswith(GIVEN_PREFIX):
            helper = topic.namespace().get(name.removeprefix(GIVEN_PREFIX))
            if not inspect.isfunction(helper):
                raise CourseError(f"The cell {name} names no function beside the answers.")
            _fill(cell, inspect.getsource(helper).rstrip(), helper)
    for cell in master.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return master


def sheet_of(released: NotebookNode, topic: Topic) -> dict[str, Any]:
    """The contents of the notebook's `.checks.json`."""
    return Sheet.data([Cell.read(cell) for cell in released.cells], public_checks(topic))


def check_layout(master: NotebookNode, topic: Topic) -> None:
    """Refuse a master whose answer and test cells are not those of its topic, in order."""
    code = [cell for cell in master.cells if cell.cell_type == "code"]
    answers = [grade_id(cell) for cell in code if is_solution(cell) and not is_grade(cell)]
    tests = [grade_id(cell) for cell in code if is_grade(cell) and not is_solution(cell)]
    names = list(topic.exercises)
    for kind, found, wanted in [
        ("answer", answers, names),
        ("test", tests, [TEST_PREFIX + name for name in names]),
    ]:
        if missing := [name for name in wanted if name not in found]:
            problem = f"has no {kind} cell with the id {missing[0]!r}"
        elif extra := [name for name in found if name not in wanted]:
            problem = f"has the {kind} cell {extra[0]!r}, which is no exercise's"
        elif found != wanted:
            problem = f"has its {kind} cells in another order than the exercises"
        else:
            continue
        raise CourseError(f"The master for autograder/{topic.name}.py {problem}.")


def _answer_cell(exercise: Exercise) -> str:
    return f"{exercise.header}    ### BEGIN SOLUTION\n{exercise.body}    ### END SOLUTION"


def _fill(cell: NotebookNode, source: str, origin: Any) -> None:
    """Put generated code in a cell, unless that would throw away someone's edit."""
    built = cell.metadata.get("course", {}).get("built")
    if cell.source.strip() and cell_digest(cell.source) not in (built, cell_digest(source)):
        raise CourseError(
            f"The cell {grade_id(cell)!r} was edited in the master, and building would overwrite "
            f"it. Move the change to {inspect.getsourcefile(origin)}, or empty the cell to drop it."
        )
    cell.source = source
    cell.metadata["course"] = {"built": cell_digest(source)}
