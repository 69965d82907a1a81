"""Keeping the gradebook's list of an assignment's cells the same as its master's."""

import csv
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Comment, Grade, Gradebook, MissingEntry, SubmittedNotebook
from nbgrader.preprocessors import SaveCells

from course_utils.course import Course
from course_utils.grading.master import Master
from course_utils.grading.plan import Plan
from course_utils.spreadsheet import as_text

DROPPED_MARKS = "dropped-marks.csv"


class SyncCells(SaveCells):
    """nbgrader's SaveCells, which also adds and drops cells once there are submissions."""

    def _create_notebook(self, nb: NotebookNode) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except MissingEntry:
            notebook = None
        if notebook is not None and notebook.submissions:
            for kind in ("grade", "solution", "task", "source"):
                self._sync(notebook, kind)
        super()._create_notebook(nb)

    def _sync(self, notebook: Any, kind: str) -> None:
        book, wanted = self.gradebook, getattr(self, f"new_{kind}_cells")
        existing = {cell.name: cell for cell in getattr(notebook, f"{kind}_cells")}
        for name in existing.keys() - wanted.keys():
            rows = [
                r
                for model in (Grade, Comment)
                for r in book.db.query(model).filter_by(cell_id=existing[name].id)
            ]
            self._keep_copy(rows)
            for row in [*rows, existing[name]]:
                book.db.delete(row)
        for name in [name for name in wanted if name not in existing]:
            add = getattr(book, f"add_{kind}_cell")
            cell = add(name, self.notebook_id, self.assignment_id, **wanted[name])
            models = {"grade": [Grade], "solution": [Comment], "task": [Grade, Comment]}.get(
                kind, []
            )
            for submitted in (
                book.db.query(SubmittedNotebook).filter_by(notebook_id=notebook.id).all()
            ):
                book.db.add_all(
                    model(cell_id=cell.id, notebook_id=submitted.id) for model in models
                )
        book.db.commit()

    def _keep_copy(self, rows: list[Any]) -> None:
        """What a person wrote on a dropped cell has no place left in the gradebook."""
        fields = ("manual_score", "extra_credit", "manual_comment")
        kept = [
            [self.assignment_id, row.student.id, row.name, field, as_text(str(value))]
            for row in rows
            for field in fields
            if (value := getattr(row, field, None)) is not None
        ]
        if kept:
            path = Path(self.config.CourseDirectory.get("root", "."), DROPPED_MARKS)
            with path.open("a", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(kept)
            self.log.warning("Manual marks on the dropped cell %s are kept in %s", kept[0][2], path)


def register_cells(course: Course, book: Gradebook, plan: Plan) -> None:
    """Record each notebook, as `nbgrader generate_assignment` would, if it is new or changed."""
    for master in plan.masters:
        if _recorded(book, plan.assignment, master) != _wanted(master):
            book.db.rollback()
            notebook = nbformat.from_dict({"cells": master.recorded, "metadata": master.metadata})
            SyncCells(config=course.config).preprocess(
                notebook, course.resources(plan.assignment, master.name)
            )
    book.db.expire_all()


def _recorded(book: Gradebook, assignment: str, master: Master) -> dict[str, Any] | None:
    try:
        notebook = book.find_notebook(master.name, assignment)
    except MissingEntry:
        return None
    points = {cell.name: cell.max_score for cell in [*notebook.grade_cells, *notebook.task_cells]}
    return {cell.name: (cell.checksum, points.get(cell.name)) for cell in notebook.source_cells}


def _wanted(master: Master) -> dict[str, Any]:
    flags = {name: cell["metadata"]["nbgrader"] for name, cell in master.slots.items()}
    return {name: (each.get("checksum"), each.get("points")) for name, each in flags.items()}
