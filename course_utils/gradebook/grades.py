"""The one writer of grades: a transaction a submission, in nbgrader's own tables."""

from datetime import datetime
from typing import Any

import nbformat
from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import Column, MetaData, String, Table, bindparam, func, insert, select, update

from course_utils.authoring.generate import resources_for
from course_utils.course import Course
from course_utils.grading.records import Marked, Result

STUDENTS, SUBMISSIONS, NOTEBOOKS, GRADES, COMMENTS = (
    model.__table__
    for model in (
        api.Student,
        api.SubmittedAssignment,
        api.SubmittedNotebook,
        api.Grade,
        api.Comment,
    )
)
# It travels with the gradebook, so that an assistant's clone notices that its secret is another.
SECRETS = Table(
    "course_secret",
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("digest", String(32)),
)


class Ledger:
    def __init__(self, course: Course, book: api.Gradebook, assignment: str) -> None:
        self.course, self.engine, self.assignment = course, book.engine, assignment
        record = book.find_assignment(assignment)
        self.assignment_id, self.due = record.id, record.duedate
        self.notebook_ids = {notebook.name: notebook.id for notebook in record.notebooks}
        self.graded = {
            n.name: {c.name: c.id for c in n.grade_cells + n.task_cells} for n in record.notebooks
        }
        self.commented = {
            n.name: {c.name: c.id for c in n.solution_cells + n.task_cells}
            for n in record.notebooks
        }
        book.db.rollback()

    def totals(self) -> dict[str, float]:
        """The points of each student who has a submission, manual marks included."""
        query = (
            select(SUBMISSIONS.c.student_id, func.sum(api.Grade.score))
            .select_from(SUBMISSIONS.join(NOTEBOOKS).join(GRADES))
            .where(SUBMISSIONS.c.assignment_id == self.assignment_id)
            .group_by(SUBMISSIONS.c.student_id)
        )
        with self.engine.connect() as db:
            return {student: round(total, 6) for student, total in db.execute(query)}

    def secret_digest(self) -> str | None:
        with self.engine.begin() as db:
            SECRETS.create(db, checkfirst=True)
            return db.scalar(select(SECRETS.c.digest).filter_by(assignment=self.assignment))

    def set_secret_digest(self, digest: str) -> None:
        with self.engine.begin() as db:
            db.execute(SECRETS.delete().filter_by(assignment=self.assignment))
            db.execute(insert(SECRETS), {"assignment": self.assignment, "digest": digest})

    def record(
        self,
        student: str,
        timestamp: datetime | None,
        result: Result,
        answers: dict[str, dict[str, str]],
    ) -> None:
        """`answers` holds the digests of the answers that any manual marks were given for."""
        with self.engine.begin() as db:
            _find_or_add(db, STUDENTS, id=student)
            submission = _find_or_add(
                db, SUBMISSIONS, assignment_id=self.assignment_id, student_id=student
            )
            db.execute(update(SUBMISSIONS).filter_by(id=submission), {"timestamp": timestamp})
            for name, marked in result.notebooks.items():
                notebook = _find_or_add(
                    db, NOTEBOOKS, notebook_id=self.notebook_ids[name], assignment_id=submission
                )
                self._record_notebook(db, name, notebook, marked, answers.get(name, {}))
        if {"LateSubmissionPlugin", "AssignLatePenalties"} & self.course.config.keys():
            self._apply_nbgrader_penalties(student)

    def _record_notebook(
        self, db: Any, name: str, notebook: str, marked: Marked, answers: dict[str, str]
    ) -> None:
        old = _rows(db, GRADES, notebook, self.graded[name])
        rewritten = {
            cell for cell, digest in marked.answers.items() if answers.get(cell, digest) != digest
        }
        grades = {}
        for cell, score in marked.scores.items():
            row = old.get(self.graded[name][cell])
            if row is None or row.manual_score is None:
                unmarked = score is None
            else:  # A manual mark stays. It needs another look only if the work under it is new.
                changed = cell in rewritten or (bool(rewritten) and row.auto_score != score)
                unmarked = row.needs_manual_grade or changed
            grades[self.graded[name][cell]] = {"auto_score": score, "needs_manual_grade": unmarked}
        _save(db, GRADES, notebook, old, grades)
        comments = {
            cell_id: {"auto_comment": "No response." if cell in marked.blank else None}
            for cell, cell_id in self.commented[name].items()
        }
        _save(db, COMMENTS, notebook, _rows(db, COMMENTS, notebook, self.commented[name]), comments)

    def _apply_nbgrader_penalties(self, student: str) -> None:
        for path in self.course.masters(self.assignment) if self.due else []:
            resources = resources_for(self.course, path, self.assignment)
            resources["nbgrader"]["student"] = student
            AssignLatePenalties(config=self.course.config).preprocess(
                nbformat.v4.new_notebook(), resources
            )


def _find_or_add(db: Any, table: Table, **key: str) -> str:
    found = db.scalar(select(table.c.id).filter_by(**key))
    return str(found or db.execute(insert(table), key).inserted_primary_key[0])


def _rows(db: Any, table: Table, notebook: str, cells: dict[str, str]) -> dict[str, Any]:
    # nbgrader's only index here starts with the cell, so the query names the cells too.
    query = select(table).where(
        table.c.cell_id.in_(cells.values()), table.c.notebook_id == notebook
    )
    return {row.cell_id: row for row in db.execute(query)}


def _save(db: Any, table: Table, notebook: str, old: dict[str, Any], new: dict[str, Any]) -> None:
    if added := [
        v | {"cell_id": c, "notebook_id": notebook} for c, v in new.items() if c not in old
    ]:
        db.execute(insert(table), added)
    if changed := [v | {"row": old[c].id} for c, v in new.items() if c in old]:
        db.execute(update(table).where(table.c.id == bindparam("row")), changed)
