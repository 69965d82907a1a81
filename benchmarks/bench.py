"""A scratch course, and a stopwatch for the commands that are run in it."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Assignment, BaseCell, Grade, SubmittedAssignment, SubmittedNotebook

from course_utils.course import Course
from course_utils.term.setup import init
from course_utils.term.simulate import simulate

BIN = Path(sys.executable).parent
Scores = dict[str, dict[str, float | None]]


def automatic_scores(course: Course, assignment: str) -> Scores:
    """Each student's automatic score on each graded cell, by nbgrader's own relationships."""
    scores: Scores = {}
    with course.gradebook() as book:
        query = book.db.query(SubmittedAssignment.student_id, BaseCell.name, Grade.auto_score)
        query = query.select_from(Grade).join(Grade.cell).join(Grade.notebook)
        query = query.join(SubmittedNotebook.assignment).join(SubmittedAssignment.assignment)
        for student, cell, score in query.filter(Assignment.name == assignment):
            scores.setdefault(student, {})[cell] = score
    return scores


@dataclass
class Bench:
    root: Path
    assignment: str
    peak_mb: float = 0  # The resident memory of the last command's largest process.

    def time(self, *commands: str) -> float:
        """Seconds from starting these commands, side by side, until the last has ended."""
        path = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
        with tempfile.TemporaryFile("w+") as log:
            start = time.perf_counter()
            running = [
                subprocess.Popen(
                    command,
                    shell=True,
                    cwd=self.root,
                    env=os.environ | path,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                )
                for command in (f"exec {command}" for command in commands)
            ]
            ends = [os.wait4(process.pid, 0) for process in running]
            seconds = time.perf_counter() - start
            if any(status for _, status, _ in ends):
                log.seek(0)
                raise SystemExit(f"{commands} failed:\n{log.read()[-3000:]}")
        self.peak_mb = ends[0][2].ru_maxrss / 1024
        return seconds

    def scores(self) -> Scores:
        return automatic_scores(Course.open(self.root), self.assignment)

    def copy(self, name: str, students: slice = slice(None), stock: bool = False) -> "Bench":
        """An ungraded copy with some of the class. With `stock`, nbgrader has no configuration."""
        root = self.root.with_name(name)
        shutil.copytree(self.root, root, ignore=shutil.ignore_patterns("submitted"))
        copy = Bench(root, self.assignment)
        if stock:
            (root / "nbgrader_config.py").write_text("")
            (root / "gradebook.db").unlink()
            copy.register()
        copy.admit(self, students)
        return copy

    def admit(self, other: "Bench", students: slice) -> None:
        """Take in some of another course's submissions."""
        for folder in sorted((other.root / "submitted").iterdir())[students]:
            shutil.copytree(folder, self.root / "submitted" / folder.name, copy_function=os.link)

    def register(self) -> None:
        """Both graders start from a gradebook that knows the assignment, as after its release."""
        self.time(f"nbgrader generate_assignment {self.assignment} --force")


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="course-benchmark-") as folder:
        yield Path(folder, "course")


def simulated(root: Path, assignment: str, students: int) -> Bench:
    (name,) = init(root, [assignment])
    simulate(Course.open(root), name, students)
    bench = Bench(root, name)
    bench.register()
    return bench


def require_equal(ours: Scores, theirs: Scores) -> None:
    """Every student whom the other grader graded has the same points in every cell."""
    differing = [student for student in theirs if ours.get(student) != theirs[student]]
    if differing or not theirs:
        raise SystemExit(f"The points differ for {differing}.")
