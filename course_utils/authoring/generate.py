"""A master put through the course's own `generate_assignment` preprocessors, in memory."""

import contextlib
import copy
import logging
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor, SaveCells
from traitlets.utils.importstring import import_item

from course_utils.authoring.shorter import LeaveOut, shortened
from course_utils.course import Course
from course_utils.errors import CourseError


class ClearAnswers(ClearSolutions):
    """Where the build has left starter code with an answer, students get that and not a stub."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        cell, resources = super().preprocess_cell(cell, resources, index)
        cell.source = cell.metadata.get("course", {}).get("starter", cell.source)
        return cell, resources


class ClearBuildMarks(NbGraderPreprocessor):
    """Drop what `course build` keeps with the cells of a master."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        cell.metadata.pop("course", None)
        return cell, resources


def read_master(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from error


def generate(
    course: Course, assignment: str, path: Path, master: NotebookNode, whole: bool = False
) -> tuple[NotebookNode, NotebookNode]:
    """The notebook as the gradebook records it (stubs and hidden tests), and as it is released.

    With `whole`, it is as it would be if the course left nothing out.
    """
    converter = GenerateAssignment(
        coursedir=course.directory,
        config=copy.deepcopy(course.config),
        log=logging.getLogger(__name__),
    )
    notebook = recorded = copy.deepcopy(master if whole else shortened(course, assignment, master))
    resources = course.resources(assignment, path.stem)
    for entry in converter.preprocessors:
        kind = import_item(entry) if isinstance(entry, str) else entry
        if issubclass(kind, LeaveOut):  # Done above, also in a course that lists its own steps.
            continue
        if issubclass(kind, SaveCells):
            recorded = copy.deepcopy(notebook)
            continue
        try:
            with contextlib.chdir(course.root):  # Headers and autotests are found from there.
                notebook, resources = kind(parent=converter)(notebook, resources)
        except Exception as error:
            raise CourseError(f"nbgrader cannot generate {path}: {error}") from error
    return recorded, notebook
