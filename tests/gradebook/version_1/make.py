"""Writes `course.tar.xz`: a course that was made, graded and marked with format version 1.

Run it with the Python of an environment that has commit 5953b9b installed, and only if the course
needs more in it. `expected/` in the archive holds what that version exported and scored.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from benchmarks.bench import automatic_scores
from course_utils.course import Course

NAME, QUESTION = "03-regression", "choosing-hyperparameters"
OWN = '''

def spread(x: np.ndarray) -> float:
    """The largest value minus the smallest."""
    return float(np.max(x) - np.min(x))


own = Exercise(spread, [call(np.array([3.0, 8.0, 1.0])), call(np.array([2.0, 6.0]))])
own.mistake("largest only", "That is the largest value alone.", {" - np.min(x)": ""})
own.mistake("ends", "The values are not sorted.", "return float(x[-1] - x[0])")


@own.hidden
def unsorted(rng: Rng) -> Cases:
    """Values in no order."""
    for n in (3, 10, 30):
        yield call(rng.normal(size=n))
'''


def run(*command, allowed=(0,)):
    program = Path(sys.executable).with_name(command[0])
    assert subprocess.run([program, *command[1:]]).returncode in allowed


def cell(name, **role):
    flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    empty = {"cell_type": "code", "source": "", "outputs": [], "execution_count": None}
    return empty | {"id": name, "metadata": {"nbgrader": flags | {"grade_id": name} | role}}


def without_figures(path):
    """They would be most of the archive."""
    notebook = json.loads(path.read_bytes())
    for each in notebook["cells"]:
        if "outputs" in each:
            each["outputs"] = [o for o in each["outputs"] if "image/png" not in o.get("data", {})]
    path.write_text(json.dumps(notebook, indent=1))


def make(scratch):
    os.chdir(scratch)
    run("course", "init", "course", "--only", "03")
    os.chdir("course")
    for path in Path("autograder").glob("*.py"):
        if path.stem not in ("__init__", "regression"):
            path.unlink()
    with open("autograder/regression.py", "a") as module:
        module.write(OWN)
    with open("nbgrader_config.py", "a") as config:
        config.write("c.CourseGrader.late_percent_per_day = 10\n")
    master = Path("source", NAME, "regression.ipynb")
    notebook = json.loads(master.read_bytes())
    own = [cell("spread", solution=True), cell("check-spread", grade=True, locked=True, points=4)]
    notebook["cells"][-1:-1] = own
    master.write_text(json.dumps(notebook))
    run("course", "build")
    without_figures(Path("solutions", NAME, master.name))
    run("nbgrader", "db", "assignment", "add", NAME, "--duedate", "2027-01-14 00:00:00 UTC")

    run("course", "simulate", "03", "--students", "7")
    for number, folder in enumerate(sorted(Path("submitted").iterdir())):
        (folder / NAME / "simulated.txt").unlink()
        shutil.copytree(folder / NAME, Path(scratch, "download", f"s{number}"))
    shutil.rmtree("submitted")
    Path(scratch, "download/s5", master.name).write_text('{"cells": [')
    run("course", "collect", "03", "../download")
    run("course", "grade", "03", allowed=[3])
    course = Course.open()
    with course.gradebook() as book:
        marks = [(s, QUESTION, 2.5) for s in ("s0", "s1", "s2", "s3", "s6")]
        for student, name, score in [*marks, ("s1", "check-fit_line", 0.5)]:
            grade = book.find_grade(name, master.stem, NAME, student)
            grade.manual_score, grade.needs_manual_grade = score, False
        book.find_comment(QUESTION, master.stem, NAME, "s0").manual_comment = "Nearly there."
        book.db.commit()
    run("course", "extend", "03", "s2", "--days", "1")
    Path("submitted/s6", NAME, master.name).write_text("%PDF")  # Graded, and then set aside.
    run("course", "grade", "03", allowed=[3])

    shutil.copytree(Path("release", NAME), mine := Path("my-work", NAME))
    run(
        "python",
        "-c",
        "import pathlib, course_utils.learning.workspace as w; w.prepare(pathlib.Path())",
    )
    shutil.copy(Path("submitted/s0", NAME, master.name), mine)

    os.mkdir("../expected")
    run("course", "export", "--to", "../expected/grades.csv")
    Path("../expected/scores.json").write_text(json.dumps(automatic_scores(course, NAME)))


def anonymous(entry):
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return None if "__pycache__" in entry.name else entry


if __name__ == "__main__":
    target = Path(__file__).resolve().with_name("course.tar.xz")
    with tempfile.TemporaryDirectory() as scratch:
        make(scratch)
        with tarfile.open(target, "w:xz") as archive:
            for name in ("course", "expected"):
                archive.add(Path(scratch, name), name, filter=anonymous)
