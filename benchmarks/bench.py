"""A scratch course, and a stopwatch for the commands that are run in it."""

import argparse
import contextlib
import json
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

from course_utils.authoring.assigned import assigned_topic
from course_utils.checks.scored import Scored
from course_utils.cli.common import NEEDS_A_PERSON
from course_utils.course import Course
from course_utils.term.setup import init
from course_utils.term.simulate import answered, simulate

BIN = Path(sys.executable).parent
WEIGH = (
    "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss, file=open('peak', 'w'))"
)
Options = argparse.Namespace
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
    busy: float = 0  # The processor time of all the last command's processes.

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
            if {os.waitstatus_to_exitcode(status) for _, status, _ in ends} - {0, NEEDS_A_PERSON}:
                log.seek(0)
                raise SystemExit(f"{commands} failed:\n{log.read()[-3000:]}")
        self.busy = sum(usage.ru_utime + usage.ru_stime for _, _, usage in ends)
        return seconds

    def time_and_memory(self, command: str) -> tuple[float, float]:
        """With the MB of its largest process. A child of ours would start from our own figure."""
        seconds = self.time(f'python -c "{WEIGH}" {command}')
        return seconds, int((self.root / "peak").read_text()) / 1024

    def best(self, command: str) -> float:
        return min(self.time(command) for _ in range(3))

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


def simulated(root: Path, assignment: str, students: int, trained: bool = False) -> Bench:
    """A made-up class. Everyone has solved the scored challenges, or everyone left them blank."""
    (name,) = init(root, [assignment])
    simulate(course := Course.open(root), name, students)
    (topic,) = course.topics([name])
    stubs = sources(course.path("release", name) / f"{topic[1]}.ipynb")
    scored = {
        exercise.name: exercise.source if trained else stubs[exercise.name]
        for exercise in assigned_topic(course, *topic).asked.values()
        if isinstance(exercise, Scored)
    }
    for path in root.glob("submitted/*/*/*.ipynb") if scored else []:
        notebook = answered(json.loads(path.read_bytes()), scored)
        path.write_text(json.dumps(notebook))
    bench = Bench(root, name)
    bench.register()
    return bench


def sources(path: Path) -> dict[str, str]:
    """The text of each answer cell of a notebook, by its id."""
    roles = [(c["metadata"].get("nbgrader", {}), c) for c in json.loads(path.read_bytes())["cells"]]
    return {role["grade_id"]: "".join(c["source"]) for role, c in roles if role.get("solution")}


def row(label: str, ours: float, theirs: float | None = None, note: str = "") -> None:
    versus = f"{theirs:8.2f} s {theirs / ours:6.1f} times" if theirs else ""
    print(f"{label:<52} {ours:7.2f} s {versus} {note}".rstrip(), flush=True)


def race(bench: Bench, label: str) -> tuple[float, float]:
    """The times of `course grade` and of unmodified nbgrader, each on the whole class."""
    stock = bench.copy("stock", stock=True)
    fast = bench.time(f"course grade {bench.assignment}")
    slow = stock.time(f"nbgrader autograde {bench.assignment}")
    require_equal(bench.scores(), stock.scores())
    row(label, fast, slow)
    return fast, slow


def require_equal(ours: Scores, theirs: Scores) -> None:
    """Every student whom the other grader graded has the same points in every cell.

    Where a missing module is no fault of theirs, we give no score and nbgrader gives 0.
    """

    def points(scores: Scores, student: str) -> dict[str, float]:
        return {cell: score or 0 for cell, score in scores.get(student, {}).items()}

    differing = [student for student in theirs if points(ours, student) != points(theirs, student)]
    if differing or not theirs:
        raise SystemExit(f"The points differ for {differing}.")
