"""A course that knows nothing of ours."""

import json

from course_utils.sandbox.confine import unavailable
from course_utils.term.simulate import answered
from tests.support import Classroom, code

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
