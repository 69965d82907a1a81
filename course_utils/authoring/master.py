"""Filling a master's answer, test and given cells from its topic."""

import copy
import os
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked, is_solution

from course_utils.checks.definition import functions_of, source_of
from course_utils.checks.fresh import further_cases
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


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def is_given(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_locked(cell) and not is_grade(cell)


def filled(master: NotebookNode, topic: Topic) -> NotebookNode:
    """The master with its generated cells up to date, and no outputs."""
    master = copy.deepcopy(master)
    cells = {grade_id(cell): cell for cell in master.cells if cell.cell_type == "code"}
    check_layout(master, topic)
    for name, exercise in topic.exercises.items():
        _fill(cells[name], exercise.definition.marked, exercise.answer, topic)
        if exercise.starter:
            cells[name].metadata["course"]["starter"] = exercise.released.rstrip()
        test = cells[TEST_PREFIX + name]
        points = test.metadata.nbgrader.points
        test.source = TEST_CELL.format(name=name, topic=topic.name, points=points)
    for name, cell in cells.items():
        if name.startswith(GIVEN_PREFIX):
            helper = (topic.namespace() | topic.given).get(name.removeprefix(GIVEN_PREFIX))
            if not any(functions_of(helper)):
                raise CourseError(f"The cell {name} names no function beside the answers.")
            _fill(cell, source_of(helper).rstrip(), helper, topic)
    for cell in master.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return master


def sheet_of(released: NotebookNode, topic: Topic) -> dict[str, Any]:
    """The contents of the notebook's `.checks.json`."""
    checks = public_checks(topic)
    for name, cases in further_cases(topic, checks).items():
        checks[name]["further"] = cases
    return Sheet.data([Cell.read(cell) for cell in released.cells], checks)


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


def _fill(cell: NotebookNode, source: str, origin: Any, topic: Topic) -> None:
    """Put generated code in a cell, unless that would throw away someone's edit."""
    built = cell.metadata.get("course", {}).get("built")
    if cell.source.strip() and cell_digest(cell.source) not in (built, cell_digest(source)):
        raise CourseError(
            f"The cell {grade_id(cell)!r} was edited in the master, and building would overwrite "
            f"it. {_how_to_keep(cell, origin, topic)}. Then empty the cell and build again. "
            "To drop the change, just empty the cell."
        )
    cell.source = source
    cell.metadata["course"] = {"built": cell_digest(source)}


def _how_to_keep(cell: NotebookNode, origin: Any, topic: Topic) -> str:
    file, name = next(functions_of(origin)).__code__.co_filename, origin.__name__
    if os.path.exists(file):
        return f"To keep the change, make it in {file}"
    use = f", and give it to `Exercise` in place of `answers.{name}`" if is_solution(cell) else ""
    return f"To keep the change, copy the function into autograder/{topic.name}.py{use}"
