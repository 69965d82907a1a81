"""A course made by `course init` keeps its answers, whatever becomes of the installed ones."""

import ast
import functools
import json
import os
import re
import shutil
import sys

import numpy as np
import pytest

from course_utils.authoring import build, owned
from course_utils.authoring.loading import load_topic
from course_utils.checks.suite import make_suite
from course_utils.errors import CourseError
from course_utils.site.build import build_site
from course_utils.term.setup import init
from coursekit.checks.codec import encode
from coursekit.notebook.code import cell_digest, names_in
from tests.authoring.own import add_notebook
from tests.authoring.test_building import edit, snapshot
from tests.support import ASSIGNMENTS, REGRESSION, ROOT, Classroom, grade_id, index_of, run, sampled

ANSWER, REWORDED = "return X @ w + b", "return b + X.dot(w)"


def reworded(source):
    """The same functions in other words, so that no known mistake's edit fits."""
    return re.sub(r"\breturn ", "return  ", ast.unparse(ast.parse(source)).replace(" @ ", "@"))


@functools.cache
def reworded_reference():
    paths = (ROOT / "course_utils/reference").glob("*.py")
    return {path.name: reworded(path.read_text("utf-8")) for path in paths}


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A reworded copy of the reference, in place of the one that a course falls back on."""
    (folder := tmp_path / "package/reference").mkdir(parents=True)
    for name, source in reworded_reference().items():
        (folder / name).write_text(source, "utf-8")
    monkeypatch.setattr(owned, "PACKAGE", folder.parent)
    return folder


def fingerprints(root, notebook="regression"):
    return {n: test.fingerprint for n, test in make_suite(load_topic(root, notebook), "s").items()}


@pytest.fixture(scope="module")
def shipped():
    return fingerprints(ROOT)


def append(room, text):
    with (room.root / f"autograder/{room.master.stem.replace('-', '_')}.py").open("a") as module:
        module.write(f"\n{text}\n")


def set_cell(room, name, source, built=False):
    def change(notebook):
        found = notebook["cells"][index_of(notebook, name)]
        found["source"] = source
        if built:
            found["metadata"]["course"] = {"built": cell_digest(source)}

    edit(room.master, change)


def cell(room, name):
    notebook = json.loads(room.master.read_bytes())
    return "".join(notebook["cells"][index_of(notebook, name)]["source"])


@pytest.mark.parametrize("assignment", sampled(ASSIGNMENTS, *ASSIGNMENTS[::3]))
def test_the_masters_alone_give_the_repositorys_tests(assignment, tmp_path, installed):
    room = Classroom.create(tmp_path / "course", assignment)
    path = installed / f"{room.master.stem.replace('-', '_')}.py"
    path.write_text(" = ".join([*names_in(path.read_text("utf-8")).bound, "None"]))
    before = snapshot(room.root)
    assert fingerprints(room.root, room.master.stem) == fingerprints(ROOT, room.master.stem)
    assert snapshot(room.root) == before


def test_commands_and_the_test_cell_work_with_a_reworded_package(room, tmp_path):
    package = shutil.copytree(ROOT / "course_utils", tmp_path / "update/course_utils")
    answers = package / "reference/regression.py"
    answers.write_text(reworded(answers.read_text()).replace("def fit_line", "def fit_a_line"))
    updated = {"env": os.environ | {"PYTHONPATH": str(package.parent)}}
    assert "up to date" in room.run("course", "build", **updated)
    script = (
        "import sys, course_utils.doors.cell as door\n"
        f"def predict(X, w, b): {REWORDED}\n"
        "print(door.score('regression', 'predict', 2, globals()), door.__file__)\n"
        "print([name for name in ('nbgrader', 'matplotlib') if name in sys.modules])"
    )
    said = run(sys.executable, "-c", script, cwd=room.master.parent, **updated)
    assert said == f"2.0 {package}/doors/cell.py\n[]\n"


def test_the_installed_reference_is_put_back(room):
    import course_utils.reference.regression as before

    assert room.exercises["predict"].answer is not before.predict
    from course_utils.reference import regression as after

    assert after is before is sys.modules["course_utils.reference.regression"]


@pytest.mark.parametrize("typed", [f"def predict(X, w, b):\n    {REWORDED} + 1", "def predict(:"])
def test_an_edit_by_hand_stops_the_build_and_not_the_grading(room, installed, shipped, typed):
    built = cell(room, "predict")
    set_cell(room, "predict", typed)
    assert fingerprints(room.root) == shipped
    with pytest.raises(CourseError, match=r"into autograder/regression.py.*`answers.predict`"):
        build.changes(room.course, [REGRESSION])
    set_cell(room, "predict", "")
    build.apply(build.changes(room.course, [REGRESSION]))
    assert cell(room, "predict") == built


@pytest.mark.parametrize("removed", [False, True])
def test_a_dropped_exercise_does_not_depend_on_its_answer(room, installed, shipped, removed):
    gone = ("held_out_error", "check-held_out_error")
    edit(room.master, lambda n: n.update(cells=[c for c in n["cells"] if grade_id(c) not in gone]))
    append(room, "del held_out_error")
    if removed:
        (installed / "regression.py").unlink()
    assert fingerprints(room.root) == {n: f for n, f in shipped.items() if n not in gone}


def test_what_the_course_lacks_comes_from_the_package(room, installed):
    set_cell(room, "predict", "")
    shutil.rmtree(room.root / "solutions")
    assert "return  X@w + b" in room.exercises["predict"].source
    append(room, "typo = Exercise(answers.predcit, [call(1)])")
    with pytest.raises(CourseError, match="`predcit` is in neither this course's master nor"):
        load_topic(room.root, "regression")


def test_a_master_may_be_renamed_moved_and_then_edited(room, installed):
    (folder := room.root / "source/week-3").mkdir()
    room.master.rename(folder / "lines.ipynb")
    (room.root / "autograder/regression.py").rename(room.root / "autograder/lines.py")
    set_cell(Classroom(room.root, "week-3"), "predict", "")
    sources = {n: e.source for n, e in load_topic(ROOT, "regression").exercises.items()}
    assert {n: e.source for n, e in load_topic(room.root, "lines").exercises.items()} == sources


def test_the_folders_may_have_other_names(room, installed, shipped):
    set_cell(room, "predict", "")
    for step, folder in [("source", "source"), ("solution", "solutions")]:
        (room.root / folder).rename(room.root / f"my {step}")
        room.configure(f"c.CourseDirectory.{step}_directory = 'my {step}'")
    assert fingerprints(room.root) == shipped


def test_a_new_version_of_a_master_is_seen_at_once(room):
    assert ANSWER in room.exercises["predict"].source
    new = cell(room, "predict").replace(ANSWER, REWORDED)
    set_cell(room, "predict", new, built=True)
    assert REWORDED in room.exercises["predict"].source


def test_a_read_only_cell_runs_only_as_far_as_the_answers_need(room, shipped, capsys):
    extra = (
        "\n%matplotlib inline\nfrom helper import SCALE\nprint(open('no.csv').read())\nN = 1 / 0"
    )
    set_cell(room, "setup", cell(room, "setup") + extra)
    assert fingerprints(room.root) == shipped and capsys.readouterr().out == ""


def test_an_edit_is_kept_by_doing_what_the_refusal_says(room, installed):
    edited = cell(room, "predict").replace(ANSWER, f"{ANSWER}  # Ours.")
    set_cell(room, "predict", edited)
    module = room.root / "autograder/regression.py"
    start = re.compile(r"predict = Exercise\(\s*answers.predict,")
    module.write_text(start.sub(f"{edited}\npredict = Exercise(predict,", module.read_text(), 1))
    build.apply(build.changes(room.course, [REGRESSION]))
    assert "# Ours." in (room.root / "solutions" / REGRESSION / room.master.name).read_text()
    assert build.changes(room.course, [REGRESSION]) == {}


def test_a_replaced_answer_does_not_change_the_cases_of_other_exercises(tmp_path):
    room = Classroom.create(tmp_path / "course", "20-few-labels")

    def cases():
        groups = [
            g for name, e in room.exercises.items() if name != "memberships" for g in e.groups
        ]
        return encode([list(group(np.random.default_rng(0))) for group in groups])

    before, own = cases(), 'def memberships(n):\n    """Mine."""\n    return n\n'
    append(room, f"{own}\nmemberships = Exercise(memberships, [call(1)])")
    set_cell(room, "memberships", own, built=True)
    assert room.exercises["memberships"].source == own and cases() == before


def test_own_functions_win_over_their_copies_in_the_master(room, installed):
    module = (
        "from course_utils.authoring import Exercise, call\n"
        "from course_utils.reference import regression as answers\n"
        "from numpy import eye, ones\n"
        "def scale():\n    return 2\n"
        'def twice(x):\n    """Twice."""\n    return scale() * x\n'
        "twice = Exercise(twice, [call(1)])\n"
        "predict = Exercise(answers.predict, [call(eye(2), ones(2), 1.0)])\n"
    )
    own = add_notebook(room.root, module, ["twice", "predict"], given=["scale"])
    build.apply(build.changes(own.course, ["own"]))
    assert ANSWER in cell(own, "predict") and "return 2" in cell(own, "given-scale")
    (room.root / "autograder/own.py").write_text(module.replace("return 2", "return 30"))
    assert load_topic(room.root, "own").namespace()["twice"](1) == 30


def test_a_given_function_may_be_replaced(tmp_path):
    room = Classroom.create(tmp_path / "course", "18-dimensionality")
    append(room, "def unit_rows(X):\n    return 'mine'")
    assert load_topic(room.root, "dimensionality").namespace()["unit_rows"](0) == "mine"


def test_a_module_may_borrow_a_function_of_the_same_name_from_another_topic(tmp_path, installed):
    init(tmp_path / "course", ["00", "03"])
    room = Classroom(tmp_path / "course", REGRESSION)
    set_cell(Classroom(room.root, "00-start"), "setup", "def predict(): return 'of 00'")
    append(room, "from course_utils.reference.start import predict as other")
    assert room.exercises["predict"].groups[0].__globals__["other"]() == "of 00"
    assert ANSWER in room.exercises["predict"].source


def test_the_sites_reference_shows_the_courses_own_answers(room):
    solved = room.root / "solutions" / REGRESSION / "regression.ipynb"
    solved.write_text(solved.read_text().replace(ANSWER, "return ours"))
    build_site(room.course, [REGRESSION], room.root / "site", answers=True)
    page = (room.root / "site" / REGRESSION / "regression.api.html").read_text()
    assert ">ours<" in page and "course_utils" not in page
