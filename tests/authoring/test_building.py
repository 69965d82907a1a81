"""`course build`, and changing a course after it has been graded."""

import json
import re

import pytest

from course_utils.authoring import build, freshness
from course_utils.authoring.contract import breaches
from course_utils.authoring.drift import same_outputs
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.grading import guided
from course_utils.term.setup import init
from coursekit.carry import carry
from tests.grading.ordinary import check, part
from tests.support import ASSIGNMENTS, REGRESSION, ROOT, Classroom, code, grade_id, index_of

QUESTION = "choosing-hyperparameters"


def snapshot(root):
    folders = ("source", "release", "solutions")
    return {
        p: (p.read_bytes(), p.stat().st_mtime_ns) for f in folders for p in (root / f).rglob("*.*")
    }


def edit(path, change):
    notebook = json.loads(path.read_bytes())
    change(notebook)
    path.write_text(json.dumps(notebook))


def add_the_manuals_exercise(room):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/exercises.md").read_text(), re.S)[1]
    with (room.root / "autograder/regression.py").open("a") as module:
        module.write(re.sub(r"(?m)^   ", "", example))
    cells = [part("spread", "", solution=True), check("check-spread", "", 4)]
    edit(room.master, lambda notebook: notebook["cells"].extend(cells))


def test_what_is_committed_is_what_a_build_makes():
    assert list(build.changes(Course.open(ROOT), ASSIGNMENTS)) == []


@pytest.mark.full
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_committed_outputs_are_what_the_notebook_prints(assignment):
    assert list(build.changes(Course.open(ROOT), [assignment], rerun=True)) == []


def test_an_unchanged_course_is_left_alone_and_drift_is_reported(room):
    solution = room.root / "solutions" / REGRESSION / "regression.ipynb"
    noisy = (
        solution.read_text()
        .replace("w = 0.485, b = 147.5", "w = 0.486, b = 147.5")
        .replace("iVBORw0KGgo", "AAAAAAAAAAA")
    )
    solution.write_text(noisy)
    before = snapshot(room.root)
    assert "up to date" in room.run("course", "build", "--force")
    assert snapshot(room.root) == before
    room.master.write_text(room.master.read_text().replace("Ernst Engel", "E. Engel"))
    before = snapshot(room.root)
    assert "Out of date: release/03-regression/regression.ipynb" in room.run(
        "course", "build", "--check", status=1
    )
    assert snapshot(room.root) == before
    assert "Wrote release/03-regression/regression.ipynb" in room.run("course", "build")
    assert freshness.touched(room.course, [REGRESSION]) == []
    (room.root / "autograder/regression.py").touch()
    assert freshness.touched(room.course, [REGRESSION]) == [REGRESSION]


@pytest.mark.parametrize(
    ("new", "same"),
    [("loss 0.124 3e-12", True), ("loss 0.126 1e-12", False), ("gain 0.123 1e-12", False)],
)
def test_outputs_differ_only_beyond_the_last_digit(new, same):
    assert same_outputs([{"text": "loss 0.123 1e-12"}], [{"text": new}]) is same


def test_an_answer_edited_in_the_master_is_not_overwritten(room):
    room.master.write_text(
        room.master.read_text().replace("return X @ w + b", "return X.dot(w) + b")
    )
    with pytest.raises(CourseError, match="'predict' was edited in the master"):
        build.changes(room.course, [REGRESSION])


def test_a_failed_build_changes_nothing(room):
    edit(room.master, lambda notebook: notebook["cells"].insert(2, code("1 / 0") | {"id": "bad"}))
    before = snapshot(room.root)
    assert "ZeroDivisionError" in room.run("course", "build", status=1)
    assert snapshot(room.root) == before


def test_the_contract_notices_what_it_promises_to(room):
    with (room.root / "autograder/regression.py").open("a") as module:
        module.write('\npredict.mistake("right", "Hint.", {"X @ w": "X.dot(w)"})\n')
        module.write('@fit_line.hidden\ndef same(rng):\n    """Same."""\n    yield call(Y1, Y1)\n')
    (room.root / "release" / REGRESSION / "notes.txt").write_text(room.exercises["descend"].source)
    found = "\n".join(breaches(room.course, REGRESSION, "regression", ["s"]))
    for breach in (
        "'right' earns full points",
        "'right' passes the public check",
        "a constant passes",
        "descend: students receive",
    ):
        assert breach in found


@pytest.mark.full
def test_changes_in_mid_term(room, tmp_path, monkeypatch):
    lucky = "def decaying_steps(first, patience, count):\n    return (first / (1 + np.arange(count) / patience))[:30]"
    old = room.submit("lucky", room.solved(decaying_steps=lucky))
    edit(old, lambda notebook: notebook["cells"].insert(9, code("MINE = 1")))
    room.submit("right", room.solved())
    room.grade()
    room.mark("right", QUESTION, 2, "Fine.")
    room.mark("right", "check-held_out_error", 1)
    judged, judge = [], guided.judge
    monkeypatch.setattr(
        guided,
        "judge",
        lambda suite, names, *rest: judged.append(names) or judge(suite, names, *rest),
    )
    module = room.root / "autograder/regression.py"

    def regrade():
        judged.clear()
        build.apply(build.changes(room.course, [REGRESSION]))
        return "\n".join(room.grade(jobs=1).lines())

    module.write_text(
        module.read_text().replace("for count in (2, 7, 30)", "for count in (2, 7, 31)")
    )
    said = regrade()
    assert judged == [["decaying_steps"]] * 2
    assert "lucky: 53 to 51.8" in said and "right:" not in said

    edit(
        room.master,
        lambda n: n["cells"][index_of(n, "check-predict")]["metadata"]["nbgrader"].update(points=5),
    )
    assert "right: 53 to 56" in regrade() and judged == [[], []]

    add_the_manuals_exercise(room)
    regrade()
    assert judged == [["spread"]] * 2 and room.scores()["right"]["check-spread"] == 0
    assert breaches(room.course, REGRESSION, "regression", ["trial-0"]) == []

    module.write_text(module.read_text() + "\ndel held_out_error\n")
    gone = ("held_out_error", "error_on")
    edit(
        room.master,
        lambda n: n.update(
            cells=[c for c in n["cells"] if not any(w in "".join(c["source"]) for w in gone)]
        ),
    )
    assert "right: 56 to 55" in regrade()
    assert (
        "right,check-held_out_error,manual_score,1.0"
        in (room.root / "dropped-marks.csv").read_text()
    )
    room.run("nbgrader", "generate_assignment", REGRESSION, "--force")
    with room.course.gradebook() as book:
        mark = book.find_grade(QUESTION, "regression", REGRESSION, "right")
        assert (mark.score, mark.needs_manual_grade) == (2, False)
        assert book.find_comment(QUESTION, "regression", REGRESSION, "right").comment == "Fine."

    new = tmp_path / "regression.ipynb"
    new.write_text(json.dumps(room.blank()))
    assert QUESTION in carry(old, new).answers
    cells = json.loads(new.read_bytes())["cells"]
    assert [cell["source"] for cell in cells if grade_id(cell) == "decaying_steps"] == [lucky]
    assert "MINE = 1" in [cell["source"] for cell in cells]


def test_a_fault_in_one_of_several_assignments_is_named_and_nothing_is_written(tmp_path):
    init(tmp_path, ["00", "03"])
    room = Classroom(tmp_path, REGRESSION)
    start = next(tmp_path.glob("source/00-start/*.ipynb"))
    edit(start, lambda notebook: notebook["cells"].pop(0))
    (tmp_path / "autograder/regression.py").write_text("import nothing_of_the_kind")
    before = snapshot(tmp_path)
    said = room.run("course", "build", status=1)
    assert said.startswith("Error: autograder/regression.py does not load")
    assert snapshot(tmp_path) == before
