"""What passes in a real Jupyter kernel, after Restart and Run All, earns its points."""

import json
import random
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.utils import determine_grade
from traitlets.config import Config

from coursekit.checks.sheet import Sheet
from coursekit.saved import examine_cells, saved_cells
from tests.grading.habits import HABITS, write_notebook, wrongly
from tests.grading.ordinary import answer, check, ordinary, part
from tests.support import ASSIGNMENTS, REGRESSION, Classroom, code, grade_id, slow

FUNCTIONS = {f"times_{n}": f"def times_{n}(x):\n    return {n} * x\n" for n in range(2, 12)}
# As many real ones do, the hidden tests leave their own names behind.
TEST = """\
assert {name}(1) == {n}
### BEGIN HIDDEN TESTS
for scale in (0, -3):
    data = {name}(scale)
    assert data == {n} * scale
### END HIDDEN TESTS"""


def in_jupyter(room, student, folder):
    """The notebook, run as its student would in the folder that they were given."""
    shutil.copytree(room.root / "release" / room.assignment, folder)
    for name, text in student.files.items():
        (folder / name).write_text(text)
    notebook = nbformat.reads(json.dumps(student.notebook), 4)
    notebook.cells = [cell for cell in notebook.cells if cell.source != "check.saved()"]
    local = Config(
        {"KernelManager": {"transport": "ipc", "ip": str(folder.parent / folder.name[-4:])}}
    )
    NotebookClient(notebook, allow_errors=True, timeout=300, config=local).execute(cwd=folder)
    return [cell for cell in notebook.cells if (grade_id(cell) or "").startswith("check-")]


def write_class(room, answers, seeds):
    students = {}
    for seed in seeds:
        student = students[f"s{seed:03}"] = write_notebook(
            room.blank(), answers, random.Random(seed)
        )
        room.submit(f"s{seed:03}", student.notebook)
        for name, text in student.files.items():
            room.submit(f"s{seed:03}", text.encode(), name)
    assert not room.grade().needs_a_person
    return students


def compare(room, students, answers, passed):
    """`passed` holds the tests that each student saw pass."""
    scores, full, tried = room.scores(), room.full_marks(), set()
    for name, student in students.items():
        habits = dict(zip((f"check-{exercise}" for exercise in answers), student.habits))
        short = {
            test: habits[test].__name__ for test in passed[name] if scores[name][test] != full[test]
        }
        assert not short, name
        assert not [test for test in habits if habits[test] is wrongly and scores[name][test]], name
        tried.update(habits[test] for test in passed[name])
    return tried


def guided(assignment, seeds, tmp_path):
    room = Classroom.create(tmp_path / "course", assignment)
    answers = {name: exercise.source for name, exercise in room.exercises.items()}
    students, passed = write_class(room, answers, seeds), {}
    sheet = Sheet.load(room.master.with_suffix(".checks.json"))
    for name, student in students.items():
        passed[name] = [
            grade_id(cell)
            for cell in in_jupyter(room, student, tmp_path / name)
            if any(o.get("data", {}).get("text/plain", "").startswith("✓") for o in cell.outputs)
        ]
        # The student's own check of the saved file agrees.
        folder = shutil.copytree(
            room.root / "submitted" / name / assignment, tmp_path / f"own-{name}"
        )
        verdicts = examine_cells(saved_cells(folder / room.master.name), sheet, folder)
        assert {f"check-{v.name}" for v in verdicts if v.share == 1} >= set(passed[name]), name
    return compare(room, students, answers, passed)


@pytest.mark.parametrize("seeds", [range(2), *slow(range(2, 4))])
def test_this_course(seeds, tmp_path):
    assert len(guided(REGRESSION, seeds, tmp_path)) >= 8


@pytest.mark.full
def test_this_course_with_every_habit(tmp_path):
    assert guided(REGRESSION, range(4, 24), tmp_path) == set(HABITS) - {wrongly}


@pytest.mark.full
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_assignment(assignment, tmp_path):
    assert guided(assignment, [100 + int(assignment[:2])], tmp_path)


@pytest.mark.full
@pytest.mark.parametrize("seeds", [range(10), range(10, 70)])
def test_an_ordinary_assignment(seeds, tmp_path):
    cells = [part("setup", "import math", locked=True)]
    for name, source in FUNCTIONS.items():
        header, body = source.split("\n    ")
        test = TEST.format(name=name, n=name.partition("_")[2])
        cells += [answer(name, header, body), check(f"check-{name}", test, 1)]
        cells.append(code(f"path = {name}(3)\npath") | {"id": f"try-{name}"})
    room = ordinary(tmp_path / "course", cells=cells)
    room.configure("c.Execute.timeout = 30")
    students = write_class(room, FUNCTIONS, seeds)
    passed = {
        name: [
            grade_id(c) for c in in_jupyter(room, student, tmp_path / name) if determine_grade(c)[0]
        ]
        for name, student in students.items()
    }
    assert compare(room, students, FUNCTIONS, passed) == set(HABITS) - {wrongly}
