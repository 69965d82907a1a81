"""`course grade` on courses that know nothing of ours, beside stock nbgrader."""

import json
import shutil
from pathlib import Path

import nbgrader
import pytest

from course_utils.sandbox.confine import unavailable
from course_utils.term.simulate import answered
from tests.support import Classroom, code

EXAMPLE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def part(name, source, kind="code", **role):
    defaults = {
        "grade": False,
        "solution": False,
        "locked": False,
        "task": False,
        "schema_version": 3,
    }
    cell = code(source) if kind == "code" else {"cell_type": kind, "source": source}
    return cell | {"id": name, "metadata": {"nbgrader": defaults | {"grade_id": name} | role}}


def answer(name, header, body):
    return part(
        name, f"{header}\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION", solution=True
    )


def check(name, source, points):
    return part(name, source, grade=True, locked=True, points=points)


CELLS = [
    part(
        "imports",
        "import numpy as np\nfrom helper import SCALE\nDATA = open('data/n.txt').read()",
        locked=True,
    ),
    answer("double", "def double(x):", "return SCALE * x"),
    check(
        "test-double",
        "assert double(int(DATA)) == 42\n### BEGIN HIDDEN TESTS\nassert double(-31337) == -62674\n### END HIDDEN TESTS",
        2,
    ),
    answer("square", "def square(x):", "return x * x"),
    check("test-square", "sum(square(n) == n * n for n in range(4)) / 2", 2),
    part("why", "Because.", "markdown", grade=True, solution=True, points=1),
    part("draw", "Draw it.", "markdown", task=True, locked=True, points=3),
    code("import matplotlib.pyplot as plt\nplt.plot([0, 1]);") | {"id": "figure"},
]
RIGHT = {"test-double": 2, "test-square": 2, "why": None, "draw": None}


def ordinary(root, assignment="ps", cells=CELLS, metadata=KERNEL):
    source = root / "source" / assignment
    (source / "data").mkdir(parents=True)
    (source / "data" / "n.txt").write_text("21")
    (source / "helper.py").write_text("SCALE = 2")
    (source / "work.ipynb").write_text(
        json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})
    )
    room = Classroom(root, assignment)
    room.configure(
        "c = get_config()",
        "c.Execute.timeout = 2",
        f"c.CourseGrader.unconfined = {bool(unavailable())}",
    )
    room.run("nbgrader", "generate_assignment", assignment)
    return room


def work(room, **bodies):
    bodies = {"double": "return 2 * x", "square": "return x * x"} | bodies
    return answered(
        room.blank(),
        {name: f"def {name}(x):\n    {body}" for name, body in bodies.items()},
        "It is so.",
    )


def both_graders(room):
    room.run("nbgrader", "autograde", room.assignment, "--Execute.timeout=60")
    stock = room.scores()
    with room.course.gradebook() as book:
        for student in stock:
            book.remove_submission(room.assignment, student)
    shutil.rmtree(room.root / "autograded")
    room.run("course", "grade", room.assignment)
    return stock, room.scores()


def test_well_behaved_work_earns_what_stock_nbgrader_gives(tmp_path):
    room = ordinary(tmp_path)
    room.submit("right", work(room))
    room.submit("right", b"SCALE = 100", "helper.py")
    room.submit("partly", work(room, double="return 42", square="return 2 * x"))
    room.submit("blank", room.blank())
    stock, ours = both_graders(room)
    assert ours == stock
    assert ours["right"] == RIGHT and ours["partly"] == RIGHT | {"test-double": 0, "test-square": 1}
    assert "image/png" in (tmp_path / "autograded/right/ps/work.ipynb").read_text()
    room.run("course", "feedback", "ps")
    assert "31337" not in (tmp_path / "feedback/partly/ps/work.html").read_text()


@pytest.mark.parametrize(
    "assignment", ["ps1", pytest.param("ps1_autotest", marks=pytest.mark.full)]
)
def test_nbgraders_own_example_course(assignment, tmp_path):
    shutil.copytree(EXAMPLE / "source", tmp_path / "source")
    shutil.copy(EXAMPLE / "autotests.yml", tmp_path)
    room = Classroom(tmp_path, assignment)
    room.configure(
        "c = get_config()",
        "c.IncludeHeaderFooter.header = 'source/header.ipynb'",
        f"c.CourseGrader.unconfined = {bool(unavailable())}",
    )
    room.run("nbgrader", "generate_assignment", assignment)
    if assignment == "ps1":
        shutil.copytree(EXAMPLE / "submitted", tmp_path / "submitted")
    else:
        for path in (tmp_path / "release" / assignment).glob("*.ipynb"):
            master = json.loads((tmp_path / "source" / assignment / path.name).read_bytes())
            roles = [
                (c["metadata"].get("nbgrader", {}), "".join(c["source"])) for c in master["cells"]
            ]
            answers = {role["grade_id"]: text for role, text in roles if role.get("solution")}
            room.submit("solved", answered(json.loads(path.read_bytes()), answers), path.name)
            room.submit("blank", path.read_bytes(), path.name)
    stock, ours = both_graders(room)
    assert ours == stock
    assert len({json.dumps(scores, sort_keys=True) for scores in ours.values()}) == 2


def test_accidents_that_stock_nbgrader_gets_wrong(tmp_path):
    room = ordinary(tmp_path)
    room.submit(
        "warns", work(room, double="import sys; np.log(0); print(x, file=sys.stderr); return 2 * x")
    )
    room.submit("crashes", work(room, double="import os; os._exit(1)"))
    room.submit("hangs", work(room, double="while True: pass"))
    room.submit(
        "hides errors",
        work(room, double="return 0\nget_ipython().showtraceback = lambda *a, **k: None"),
    )
    damaged = {name: work(room) for name in ("duplicated", "no tests", "no metadata", "reversed")}
    damaged["duplicated"]["cells"] *= 2
    damaged["no tests"]["cells"] = [
        c for c in damaged["no tests"]["cells"] if "test" not in c["id"]
    ]
    damaged["no metadata"]["cells"] = [
        c | {"metadata": {}, "id": ""} for c in damaged["no metadata"]["cells"]
    ]
    damaged["reversed"]["cells"].reverse()
    for student, notebook in damaged.items():
        room.submit(student, notebook)
    assert not room.grade().needs_a_person
    lost = dict.fromkeys(["crashes", "hangs", "hides errors"], RIGHT | {"test-double": 0})
    assert room.scores() == dict.fromkeys(["warns", *damaged], RIGHT) | lost


def test_what_a_tests_last_value_and_its_stderr_mean(tmp_path):
    endings = {"numpy": "np.float64(0.5)", "false": "double(1) == 2", "negative": "double(1) - 1.0"}
    endings["stderr"] = "import sys\nif double(1) != 2: print('wrong', file=sys.stderr)"
    room = ordinary(
        tmp_path, cells=CELLS[:2] + [check(name, source, 1) for name, source in endings.items()]
    )
    room.submit("wrong", work(room, double="return 0"))
    room.grade()
    assert room.scores()["wrong"] == {"numpy": 0.5, "false": 0, "negative": 0, "stderr": 0}


def test_a_test_that_the_solution_fails_is_charged_to_nobody(tmp_path):
    room = ordinary(tmp_path, cells=[*CELLS, check("broken", "assert dubble(1) == 2", 5)])
    room.submit("right", work(room))
    assert "work, broken: 1 submission" in room.run("course", "grade", "ps", status=3)
    assert room.scores()["right"] == RIGHT | {"broken": None}


def test_nbgraders_late_plugin_and_excluded_files_are_honoured(tmp_path):
    room = ordinary(tmp_path)
    room.configure(
        "c.LateSubmissionPlugin.penalty_method = 'zero'",
        "c.Autograde.exclude_overwriting = {'ps': ['helper.py']}",
    )
    with room.course.gradebook() as book:
        book.update_or_create_assignment("ps", duedate="2027-01-01 00:00:00 UTC")
    room.submit("late", work(room, double="return SCALE * x"))
    room.submit("late", b"SCALE = 3", "helper.py")
    room.submit("late", b"2027-01-02 00:00:00 UTC", "timestamp.txt")
    room.grade()
    assert room.scores()["late"]["test-double"] == 0
    with room.course.gradebook() as book:
        assert book.find_submission("ps", "late").late_submission_penalty == 2


def test_another_language_goes_to_nbgraders_executor(tmp_path):
    # The kernel is still Python's, so that the test needs no other. The notebook says otherwise.
    room = ordinary(
        tmp_path,
        metadata={"kernelspec": KERNEL["kernelspec"] | {"language": "R"}},
        cells=[
            check(
                "t",
                "import ipykernel; assert type(get_ipython()).__name__ == 'ZMQInteractiveShell'",
                1,
            )
        ],
    )
    room.configure("c.Execute.timeout = 60")
    room.submit("someone", room.blank())
    assert "nbgrader's executor ran it, unconfined" in room.run("course", "grade", "ps")
    assert room.scores() == {"someone": {"t": 1}}


def test_nbgraders_feedback_leaks_no_hidden_test_with_our_configuration(tmp_path):
    room = ordinary(tmp_path)
    room.configure("from course_utils.doors.nbgrader import configure", "configure(c)")
    room.submit("prints", work(room, double="print(x); return 42"))
    room.run("nbgrader", "autograde", "ps")
    assert "31337" in (tmp_path / "autograded/prints/ps/work.ipynb").read_text()
    room.run("nbgrader", "generate_feedback", "ps")
    assert "31337" not in (tmp_path / "feedback/prints/ps/work.html").read_text()
