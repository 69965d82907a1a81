"""What the grading machine lacks is never charged to a student."""

import os

import pytest

from tests.grading.ordinary import CELLS, RIGHT, check, ordinary, part, work
from tests.support import HEADER, NAME, RETURN, code, insert_after

USES = {
    "at the top": f"!pip install absent_pkg\nimport absent_pkg\n{HEADER}    absent_pkg.go()\n{RETURN}",
    "inside": f"{HEADER}    from absent_pkg import go\n{RETURN}",
    "as a decorator": f"from absent_pkg import same\n@same\n{HEADER}{RETURN}",
    "by a star": f"from absent_pkg import *\n{HEADER}    go()\n{RETURN}",
}


def test_a_missing_package_is_named_and_tried_again_once_it_is_there(room):
    for student, source in USES.items():
        room.submit(student, room.solved(**{NAME: source}))
    unused = room.solved(**{NAME: f"{HEADER}    return undefined"})
    room.submit("unused", insert_after(unused, "setup", code("from google.colab import drive")))
    said = room.run("course", "grade", "03", status=3)
    assert "imports `absent_pkg`, which is neither installed nor handed in: 4 submissions" in said
    lost = room.full_marks() | {f"check-{NAME}": 0}
    assert room.scores() == dict.fromkeys(USES, lost | {f"check-{NAME}": None}) | {"unused": lost}

    room.mark("inside", f"check-{NAME}", 2)
    assert "3 graded (0 after repair), 2 unchanged" in room.grade().lines()[0]
    (room.master.parent / "absent_pkg.py").write_text("def go(): pass\ndef same(f): return f")
    assert not room.grade().needs_a_person
    assert room.scores() == dict.fromkeys(USES, room.full_marks()) | {"unused": lost}


def test_in_an_ordinary_assignment_too(tmp_path):
    room = ordinary(tmp_path)
    notebook = work(room)
    notebook["cells"][1]["source"] = "import absent_pkg\n" + notebook["cells"][1]["source"]
    room.submit("someone", notebook)
    assert "`absent_pkg`" in "".join(room.grade().lines())
    assert room.scores()["someone"] == RIGHT | {"test-double": None}


def test_a_test_that_needs_a_variable_says_so_and_can_be_given_it(tmp_path, monkeypatch):
    needs = [
        part("where", "import os\nWHERE = os.environ['DATA_DIR']", locked=True),
        check("t", "assert WHERE", 1),
    ]
    room = ordinary(tmp_path, cells=[*CELLS, *needs])
    room.submit("someone", work(room))
    monkeypatch.setitem(os.environ, "DATA_DIR", "somewhere")
    assert "after an earlier cell raised KeyError: 'DATA_DIR'" in "".join(room.grade().lines())
    room.configure("c.CourseGrader.environment = ['DATA_DIR']")
    assert not room.grade().needs_a_person and room.scores()["someone"]["t"] == 1


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("predict", "-> np.ndarray:", "-> np.ndarray"),
        ("standardise", "def standardise", "def standardize"),
    ],
)
def test_an_answer_that_was_never_defined_is_charged_once(room, name, old, new):
    room.submit("someone", room.solved(**{name: room.exercises[name].source.replace(old, new)}))
    room.grade()
    assert room.scores()["someone"] == room.full_marks() | {f"check-{name}": 0}


def test_what_an_old_linux_cannot_allow_is_left_for_a_person(room):
    room.submit("someone", room.solved(**{NAME: f"{HEADER}    raise OSError(18, 'Cross-device')"}))
    assert "this old Linux" in "".join(room.grade().lines())
    assert room.scores()["someone"] == room.full_marks() | {f"check-{NAME}": None}


def test_answers_in_a_file_follow_the_same_rules(room):
    answers = {name: exercise.source for name, exercise in room.exercises.items()}
    answers["predict"] = room.exercises["predict"].mistakes[0].source
    answers["fit_line"] = "def fit_line(x, y): return np.polyfit(x, y, 1)"
    module = "\n".join(
        ["import numpy as np\nfrom collections.abc import Callable", *answers.values()]
    )
    for student, line in [("imports", "from mine import {}"), ("runs", "%run mine.py")]:
        room.submit(student, room.solved(**{name: line.format(name) for name in answers}))
        room.submit(student, module.encode(), "mine.py")
    room.grade()
    lost = room.full_marks() | {"check-predict": 0, "check-fit_line": 0}
    assert room.scores() == {"imports": lost, "runs": lost}
