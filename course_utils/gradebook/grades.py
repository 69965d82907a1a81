"""The one writer of grades: a transaction a submission."""

import json
from datetime import datetime, timedelta
from typing import Any

import nbformat
from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import Connection, Table, bindparam, func, insert, select, update

from course_utils.course import Course
from course_utils.gradebook.history import log
from course_utils.gradebook.record import Record
from course_utils.gradebook.schema import (
    COMMENTS,
    DECISIONS,
    GRADES,
    NOTEBOOKS,
    RECORDS,
    SECRETS,
    STUDENTS,
    SUBMISSIONS,
    put,
)
from course_utils.grading.result import NotebookResult, Result

CellKey = tuple[str, str]  # A notebook and a grade id.
Moves = dict[str, tuple[float | None, float | None]]  # Automatic scores, as they were and are.


class Grades:
    """One assignment's. Call `refresh` when its cells have changed."""

    def __init__(self, course: Course, book: api.Gradebook, assignment: str) -> None:
        self.course, self.book, self.assignment = course, book, assignment
        self.engine = book.engine
        self.refresh()

    def refresh(self) -> None:
        row = self.book.update_or_create_assignment(self.assignment)
        self.assignment_id, self.due = row.id, row.duedate
        self.notebook_ids = {notebook.name: notebook.id for notebook in row.notebooks}
        self.graded = {
            n.name: {c.name: c.id for c in n.grade_cells + n.task_cells} for n in row.notebooks
        }
        self.commented = {
            n.name: {c.name: c.id for c in n.solution_cells + n.task_cells} for n in row.notebooks
        }
        self.extensions = {  # Those that were granted before there was a submission to hold them.
            each.student: each.until - self.due if each.until and self.due else timedelta(each.days)
            for each in self.book.db.execute(
                select(DECISIONS).filter_by(assignment=self.assignment)
            )
            if each.days or (each.until and self.due)
        }
        self.book.db.rollback()

    def totals(self) -> dict[str, float]:
        """The points of each student who has a submission, manual marks included."""
        query = self._of_grades(func.sum(api.Grade.score)).group_by(SUBMISSIONS.c.student_id)
        with self.engine.connect() as db:
            return {student: round(total, 6) for student, total in db.execute(query)}

    def timestamps(self) -> dict[str, datetime | None]:
        query = select(SUBMISSIONS.c.student_id, SUBMISSIONS.c.timestamp)
        with self.engine.connect() as db:
            return dict(db.execute(query.filter_by(assignment_id=self.assignment_id)).all())

    def waiting(self) -> dict[tuple[str, CellKey], bool]:
        """Each student's cells that wait for a person, and whether a person has been there."""
        keys = {id: (n, name) for n, cells in self.graded.items() for name, id in cells.items()}
        touched = GRADES.c.manual_score.is_not(None) | GRADES.c.auto_score.is_not(None)
        query = self._of_grades(GRADES.c.cell_id, touched).where(GRADES.c.needs_manual_grade)
        with self.engine.connect() as db:
            return {(student, keys[id]): bool(seen) for student, id, seen in db.execute(query)}

    def secret_digest(self) -> str | None:
        with self.engine.connect() as db:
            return db.scalar(select(SECRETS.c.digest).filter_by(assignment=self.assignment))

    def set_secret_digest(self, digest: str) -> None:
        with self.engine.begin() as db:
            put(db, SECRETS, {"assignment": self.assignment, "digest": digest})

    def record(self, student: str) -> Record:
        query = select(RECORDS.c.record, RECORDS.c.details)
        with self.engine.connect() as db:
            row = db.execute(query.filter_by(assignment=self.assignment, student=student)).first()
        return Record.read(*map(json.loads, row)) if row else Record()

    def store_records(self, records: dict[str, Record]) -> None:
        with self.engine.begin() as db:
            keys = {s: {"assignment": self.assignment, "student": s} for s in records}
            put(db, RECORDS, *(keys[student] | each.columns() for student, each in records.items()))

    def store(
        self, student: str, timestamp: datetime | None, result: Result, old: Record, new: Record
    ) -> None:
        with self.engine.begin() as db:
            _find_or_add(db, STUDENTS, id=student)
            key = {"assignment": self.assignment, "student": student}
            put(db, RECORDS, key | new.columns())
            owner = {"assignment_id": self.assignment_id, "student_id": student}
            if result.set_aside:
                if old.set_aside != result.set_aside or old.plan != new.plan:
                    _withdraw(db, owner)
                if old.set_aside != result.set_aside:
                    log(db, self.assignment, student, f"set aside: {result.set_aside}")
                return
            row = _find_or_add(db, SUBMISSIONS, **owner)
            # Work that another grader graded has no record, and only its time can tell.
            is_new = new.submission != old.submission if old.plan else timestamp != row.timestamp
            extension = row.extension or self.extensions.get(student)
            if (timestamp, extension) != (row.timestamp, row.extension):
                times = {"timestamp": timestamp, "extension": extension}
                db.execute(update(SUBMISSIONS).filter_by(id=row.id), times)
            moves = Moves()
            for name, each in result.notebooks.items():
                ids = {"notebook_id": self.notebook_ids[name], "assignment_id": row.id}
                before = old.work.get(name, {}) if is_new else None
                notebook = _find_or_add(db, NOTEBOOKS, **ids).id
                moves |= self._store_notebook(db, name, notebook, each, before)
            if is_new or moves or not old.plan:
                log(db, self.assignment, student, _story(result, moves, is_new, bool(old.plan)))
        self.apply_nbgrader_penalties(student)

    def _store_notebook(
        self,
        db: Connection,
        name: str,
        notebook: str,
        result: NotebookResult,
        before: dict[str, str] | None,
    ) -> Moves:
        """`before` is the work that any marks were given for, or None if it is this same work."""
        graded, commented = self.graded[name], self.commented[name]
        grades = _rows(db, GRADES, notebook, graded)
        comments = _rows(db, COMMENTS, notebook, commented)
        values, moves, remarked = {}, Moves(), False
        for cell in result.work or result.scores:
            rewritten = before is not None and before.get(cell) != result.work.get(cell, "")
            # An answer has no score, so a comment on it bears on the test that comes next.
            comment = comments.get(commented.get(cell, ""))
            remarked |= bool(rewritten and comment and comment.manual_comment)
            if cell in result.scores:
                score, row = result.scores[cell], grades.get(graded[cell])
                moved = row is None or row.auto_score != score
                stale = rewritten or (before is not None and moved)
                waits = remarked or _waits(row, score, stale, moved)
                values[graded[cell]] = {"auto_score": score, "needs_manual_grade": waits}
                remarked = False
                moves |= {cell: (row.auto_score, score)} if row and moved else {}
        _save(db, GRADES, notebook, grades, values)
        blanks: dict[str, dict[str, Any]] = {
            id: {"auto_comment": "No response." if cell in result.blank else None}
            for cell, id in commented.items()
        }
        _save(db, COMMENTS, notebook, comments, blanks)
        return moves

    def _of_grades(self, *columns: Any) -> Any:
        query = select(SUBMISSIONS.c.student_id, *columns)
        query = query.select_from(SUBMISSIONS.join(NOTEBOOKS).join(GRADES))
        return query.where(SUBMISSIONS.c.assignment_id == self.assignment_id)

    def apply_nbgrader_penalties(self, student: str) -> None:
        """For nbgrader's own pages and export. Ours work the penalty out afresh."""
        for notebook in self.notebook_ids if self.due and self.course.has_late_plugin else []:
            resources = self.course.resources(self.assignment, notebook)
            resources["nbgrader"]["student"] = student
            AssignLatePenalties(config=self.course.config).preprocess(
                nbformat.v4.new_notebook(), resources
            )


def _story(result: Result, moves: Moves, is_new: bool, again: bool) -> str:
    total = sum(score or 0 for each in result.notebooks.values() for score in each.scores.values())
    what = "graded" if not again else "new work graded" if is_new else "graded again"
    changes = "".join(
        f"; {cell} from {' to '.join('no score' if each is None else f'{each:g}' for each in move)}"
        for cell, move in moves.items()
    )
    return f"{what}: {total:g} automatic points{changes}"


def _waits(row: Any, score: float | None, stale: bool, moved: bool) -> bool:
    """Whether a cell needs a person. What one did stays, but needs another look under new work."""
    if row is None:
        return score is None
    if stale and (row.manual_score is not None or row.extra_credit):
        return True
    if row.manual_score is None and (stale or moved):
        return score is None
    return bool(row.needs_manual_grade)


def _withdraw(db: Connection, owner: dict[str, str]) -> None:
    """Work that is set aside has no grade, so nbgrader must not show an earlier attempt's."""
    submission = select(SUBMISSIONS.c.id).filter_by(**owner).scalar_subquery()
    notebooks = select(NOTEBOOKS.c.id).where(NOTEBOOKS.c.assignment_id == submission)
    theirs = GRADES.c.notebook_id.in_(notebooks) & GRADES.c.manual_score.is_(None)
    db.execute(update(GRADES).where(theirs), {"auto_score": None, "needs_manual_grade": True})


def _find_or_add(db: Connection, table: Table, **key: str) -> Any:
    query = select(table).filter_by(**key)
    if not (found := db.execute(query).first()):
        db.execute(insert(table), key)
    return found or db.execute(query).one()


def _rows(db: Connection, table: Table, notebook: str, cells: dict[str, str]) -> dict[str, Any]:
    # nbgrader's only index here starts with the cell, so the query names the cells too.
    query = select(table).where(
        table.c.cell_id.in_(cells.values()), table.c.notebook_id == notebook
    )
    return {row.cell_id: row for row in db.execute(query)}


def _save(
    db: Connection, table: Table, notebook: str, old: dict[str, Any], new: dict[str, Any]
) -> None:
    if added := [
        v | {"cell_id": c, "notebook_id": notebook} for c, v in new.items() if c not in old
    ]:
        db.execute(insert(table), added)
    if changed := [v | {"row": old[c].id} for c, v in new.items() if c in old]:
        db.execute(update(table).where(table.c.id == bindparam("row")), changed)
