"""A master as it is assigned: without what the course leaves out, or with that given solved."""

import copy
import re
from typing import Any

from nbformat import NotebookNode, from_dict
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor

from course_utils.authoring.leave_out import SETTING, is_left_out, left_out
from course_utils.checks.definition import without_markers
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.settings import CourseGrader
from coursekit.notebook.cells import GIVEN_SOLVED, Cell, Role
from coursekit.notebook.code import names_in
from coursekit.notebook.outline import TEST_PREFIX

QUESTION = re.compile(r"^\*\*Question\b.*", re.MULTILINE | re.DOTALL)
QUOTED = re.compile(r"(?<=`)\w+(?=[`(])")
EXAMPLE = re.compile(r"^\s*(?:>>>|\.\.\.) (.*)", re.MULTILINE)


class LeaveOut(NbGraderPreprocessor):
    """`shortened`, as the first step of `nbgrader generate_assignment`."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        config = self.config
        course = Course(config, CourseDirectory(config=config), CourseGrader(config=config))
        return shortened(course, resources["nbgrader"]["assignment"], nb), resources


def shortened(course: Course, assignment: str, master: NotebookNode) -> NotebookNode:
    """A copy without what is left out, or the master itself if nothing is."""
    entries, cells = left_out(course, assignment), [Cell.read(cell) for cell in master.cells]
    names = {_exercise(cell) for cell in cells if is_left_out(cell, entries)} - {""}
    unwanted = {
        at for at, c in enumerate(cells) if is_left_out(c, entries) or _exercise(c) in names
    }
    if not unwanted:
        return master
    if not any(cell.role.has_points for at, cell in enumerate(cells) if at not in unwanted):
        raise CourseError(
            f"{SETTING} leaves nothing to do in a notebook of {assignment}. "
            "Keep at least one exercise or question."
        )
    gone, notebook, kept = _unneeded(cells, unwanted), copy.deepcopy(master), []
    for at, (cell, node) in enumerate(zip(cells, notebook.cells)):
        if at not in gone:
            kept.append(_given(node) if at in unwanted and cell.role is Role.ANSWER else node)
        elif cell.role.is_editable and at > 0 and at - 1 not in gone:
            kept[-1:] = _lead_in(kept[-1], cell)
    notebook.cells = kept
    return notebook


def _exercise(cell: Cell) -> str:
    """An answer and its test go together."""
    return cell.grade_id.removeprefix(TEST_PREFIX) if cell.role in (Role.ANSWER, Role.TEST) else ""


def _unneeded(cells: list[Cell], unwanted: set[int]) -> set[int]:
    """The places of those that no remaining cell needs, even through another."""
    kept = [cell for at, cell in enumerate(cells) if at not in unwanted]
    code = [names_in(cell.source) for cell in kept if cell.is_code]
    read = {name for names in code for name in names.read}
    # Demonstrations reuse names such as `X`, so one stays only for a name that no other binds.
    unbound = read.difference(*(names.bound for names in code))
    # A docstring that refers to an exercise would make no sense without it.
    for cell in kept:
        if cell.role is Role.ANSWER:
            read.update(QUOTED.findall(cell.source))
            read.update(*(names_in(line).read for line in EXAMPLE.findall(cell.source)))

    def is_needed(cell: Cell) -> bool:
        if cell.role is Role.ANSWER:
            return cell.grade_id in read
        supplies = cell.is_code and not cell.role.has_points
        return supplies and bool(names_in(cell.source).bound & unbound)

    needed = {at for at in unwanted if is_needed(cells[at])}
    return _unneeded(cells, unwanted - needed) if needed else unwanted


def _given(answer: NotebookNode) -> NotebookNode:
    """It keeps its grade id, by which a notebook from another release is matched with this one."""
    answer.source = f"{GIVEN_SOLVED}\n{without_markers(answer.source)}"
    answer.metadata.nbgrader.update(solution=False, locked=True)
    return answer


def _lead_in(before: NotebookNode, dropped: Cell) -> list[NotebookNode]:
    """What becomes of the cell that led up to a dropped answer.

    A question goes with its answer. Any other text teaches too, so it stays, with a note.
    """
    is_question = dropped.role is Role.WRITTEN
    if is_question and before.cell_type == "markdown" and QUESTION.search(before.source):
        before.source = QUESTION.sub("", before.source).rstrip()
        return [before] if before.source else []
    what = "This question" if is_question else f"The exercise here, `{dropped.grade_id}`,"
    note = {"cell_type": "markdown", "metadata": {}, "source": f"*{what} is left out of this lab.*"}
    return [before, from_dict(note | ({"id": f"no-{dropped.id}"[:64]} if dropped.id else {}))]
