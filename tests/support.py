"""A course to test in, driven as an instructor drives it."""

import contextlib
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from typer.testing import CliRunner

from benchmarks.bench import automatic_scores
from course_utils.authoring.loading import load_topic
from course_utils.cli import app
from course_utils.course import Course
from course_utils.gradebook.standings import read_standings
from course_utils.sandbox.confine import unavailable
from course_utils.sandbox.server import Server
from course_utils.term.grade import Request, grade
from course_utils.term.setup import init
from course_utils.term.simulate import answered

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent
REGRESSION, QUESTION = "03-regression", "choosing-hyperparameters"
# An exercise that no other calls, and the two halves of a right answer to it.
NAME = "decaying_steps"
HEADER = f"def {NAME}(first, patience, count):\n"
RETURN = "    return first / (1 + np.arange(count) / patience)\n"
ASSIGNMENTS = sorted(path.parent.name for path in ROOT.glob("source/*/*.ipynb"))
DOORS = ["course grade", "nbgrader autograde"]
needs_confinement = pytest.mark.skipif(bool(unavailable()), reason=unavailable() or "confined")


def slow(*cases):
    """Cases of a test that only `make test-full` runs."""
    return [pytest.param(case, marks=pytest.mark.full) for case in cases]


def sampled(cases, *quick):
    """All of them for `make test-full`, and those named for `make test` too."""
    return [*quick, *slow(*(case for case in cases if case not in quick))]


def in_rounds(assignments, many):
    """Each assignment under `many` secrets for `make test-full`, and every third under one too."""
    thorough = [pytest.param(name, many, marks=pytest.mark.full) for name in assignments]
    return [*((name, 1) for name in assignments[::3]), *thorough]


def run(*command, cwd, status=0, **options):
    """What a command printed. It must exit with `status`."""
    program = BIN / command[0] if (BIN / command[0]).exists() else command[0]
    done = subprocess.run(
        [program, *map(str, command[1:])],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        **options,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def code(source):
    return {
        "cell_type": "code",
        "metadata": {},
        "source": source,
        "outputs": [],
        "execution_count": None,
    }


def grade_id(cell):
    return cell["metadata"].get("nbgrader", {}).get("grade_id")


def index_of(notebook, name):
    return next(at for at, cell in enumerate(notebook["cells"]) if grade_id(cell) == name)


@dataclass
class Classroom:
    root: Path
    assignment: str

    @classmethod
    def create(cls, root, assignment):
        init(root, [assignment])
        return cls.at(root, assignment)

    @classmethod
    def at(cls, root, assignment):
        room = cls(root, assignment)
        if unavailable():
            room.configure("c.CourseGrader.unconfined = True")
        return room

    @property
    def course(self):
        return Course.open(self.root)

    @property
    def master(self):
        return next((self.root / "source" / self.assignment).glob("*.ipynb"))

    @property
    def exercises(self):
        return load_topic(self.root, self.master.stem).exercises

    def configure(self, *lines):
        with (self.root / "nbgrader_config.py").open("a") as file:
            print(*lines, sep="\n", file=file)

    def run(self, *command, **options):
        return run(*command, cwd=self.root, **options)

    def blank(self):
        return json.loads((self.root / "release" / self.assignment / self.master.name).read_bytes())

    def solved(self, **changed):
        """The release with every answer in it, except those `changed`. "" leaves the stub."""
        answers = {name: exercise.source for name, exercise in self.exercises.items()} | changed
        return answered(self.blank(), answers, "My written answer.")

    def mixed(self):
        """In turn: right, the first known mistake, right, the last known mistake, and blank."""
        choices = {
            name: [e.source, e.mistakes[0].source, e.source, e.mistakes[-1].source, ""][at % 5]
            for at, (name, e) in enumerate(self.exercises.items())
        }
        return self.solved(**choices)

    def submit(self, student, notebook, name=None):
        path = self.root / "submitted" / student / self.assignment / (name or self.master.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode())
        return path

    def grade(self, **options):
        with Server() as server:
            return grade(self.course, Request(self.assignment, **options), server)

    def scores(self):
        return automatic_scores(self.course, self.assignment)

    def full_marks(self):
        """What `scores` gives a solved notebook. A written answer waits for a person."""
        roles = [cell["metadata"].get("nbgrader", {}) for cell in self.blank()["cells"]]
        return {
            r["grade_id"]: None if r["solution"] else r["points"] for r in roles if r.get("grade")
        }

    def written(self):
        """The points of each written question."""
        roles = [cell["metadata"].get("nbgrader", {}) for cell in self.blank()["cells"]]
        return {r["grade_id"]: r["points"] for r in roles if r.get("grade") and r["solution"]}

    def standing(self, student):
        return read_standings(self.course, self.assignment).students[student]

    def verdicts(self, student):
        return self.standing(student).record.verdicts[self.master.stem]

    def mark(self, student, cell, score, comment=None, extra_credit=None):
        """Give a manual mark, as the formgrader does."""
        with self.course.gradebook() as book:
            where = cell, self.master.stem, self.assignment, student
            record = book.find_grade(*where)
            record.manual_score, record.needs_manual_grade = score, False
            record.extra_credit = extra_credit
            if comment:
                book.find_comment(*where).manual_comment = comment
            book.db.commit()


def note(source, **extra):
    return {"cell_type": "markdown", "metadata": {}, "source": source} | extra


def insert_after(notebook, name, *cells):
    at = index_of(notebook, name) + 1
    notebook["cells"][at:at] = cells
    return notebook


def letters(text):
    """What is left of a text however it was quoted, escaped or wrapped."""
    return re.sub(r"\\n|[\W_]", "", text)


def course(root, *arguments, status=0):
    """What `course` prints, run in this process to save its start-up."""
    with contextlib.chdir(root):
        done = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output
