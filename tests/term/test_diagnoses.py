"""Lines at fault in feedback, the report and the details."""

import csv
import html
import re

import pytest

from course_utils.term import diagnoses
from course_utils.term.planning import make_plan
from coursekit.checks.text import show
from tests.support import REGRESSION, Classroom, course

pytestmark = pytest.mark.xdist_group("diagnoses")

PREDICT = "def predict(X, w, b):\n    {}\n"
GRADIENT = "def loss_gradient(X, y, w, b):\n    e = predict(X, w, b) - y\n    return {}\n"
MINUS = PREDICT.format("scores = X @ w\n    return scores - b")
SPY = """def predict(X, w, b):
    import coursekit.diagnosis.locate as locate
    from coursekit.diagnosis.findings import Finding
    said = Finding("variable", "predict", 2, "import coursekit.diagnosis.locate as locate", repr(X.max()))
    locate.locate = lambda *_: locate.Diagnosis(said)
    return X @ w + b + (len(X) > 7)
"""
ANSWERS = {
    "minus-1": {"predict": MINUS},
    "minus-2": {"predict": PREDICT.format("return [sum(row * w) - b for row in X]")},
    "minus-3": {"predict": MINUS},
    "hidden-only": {"predict": PREDICT.format("first = X[:, :2]\n    return first @ w[:2] + b")},
    "endless": {"predict": PREDICT.format("while b:\n        X = X * 1")},
    "spy": {"predict": SPY},
    "own-and-borrowed": {
        "predict": MINUS,
        "loss_gradient": GRADIENT.format("X.T @ e / len(y), e.mean()"),
    },
    "unlisted-and-borrowed": {
        "predict": PREDICT.format("return X @ w"),
        "loss_gradient": GRADIENT.format("2 * X.T @ e / len(w), 2 * e.mean()"),
    },
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom.create(tmp_path_factory.mktemp("diagnoses") / "course", REGRESSION)
    room.configure("c.CourseGrader.limits = {'*': {'seconds': 1}}")
    blank = dict.fromkeys(room.exercises, "")
    for student, answers in ANSWERS.items():
        room.submit(student, room.solved(**blank | answers))
    room.grade()
    return room


@pytest.fixture(scope="module")
def details(room):
    assert not room.verdicts("minus-1")["predict"].line, "grading does not wait for the search"
    scores = room.scores()
    assert "Wrote 128 rows" in course(room.root, "export", "--format", "details", "--to", "d.csv")
    assert room.scores() == scores
    with (room.root / "d.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert ",".join(rows[0]) == "assignment,student,exercise,points,max_points,mistake,line,message"
    return {(row["student"], row["exercise"]): row for row in rows}


def test_the_details_have_the_line_or_the_name(details):
    def found(*key):
        return [details[key][column] for column in ("points", "max_points", "mistake", "line")]

    assert found("minus-1", "predict") == ["0", "2", "", "3"]
    assert "Line 3: look at the `-`" in details["minus-1", "predict"]["message"]
    assert found("endless", "predict") == ["0", "2", "", "2"]
    assert found("unlisted-and-borrowed", "predict") == ["0", "2", "no bias", ""]
    assert found("minus-1", "fit_line") == ["0", "3", "", ""]
    assert found("minus-1", "choosing-hyperparameters") == ["", "3", "", ""]


def test_a_mistake_of_its_own_is_found_under_a_borrowed_one(details):
    assert "2" in details["own-and-borrowed", "loss_gradient"]["mistake"]
    assert details["unlisted-and-borrowed", "loss_gradient"]["line"] == "3"


def test_a_failure_on_hidden_cases_gets_a_new_example_and_no_hidden_input(room, details):
    assert (
        "Here is a new example like those:\npredict([["
        in details["hidden-only", "predict"]["message"]
    )
    (master,) = make_plan(room.course, REGRESSION, confined=True).masters
    hidden = [X for (X, _, _), _ in master.suite["predict"].key.cases]
    said = "\n".join(row["message"] for row in details.values())
    assert not [X for X in hidden if show(X[0])[1:-1] in said or f"{X.max():.9f}"[:-2] in said]
    assert "look again at this line" in details["spy", "predict"]["message"]


def test_what_was_found_is_kept(room, details, monkeypatch):
    monkeypatch.setattr(diagnoses, "_diagnose", lambda *_: pytest.fail("It searched again."))
    assert room.grade().unchanged == len(ANSWERS)
    course(room.root, "feedback", "03")
    page = (room.root / "feedback/minus-1" / REGRESSION / "regression.html").read_text()
    assert "Line 3: look at the <code>-</code>" in page


def test_the_report_groups_what_behaves_alike_and_one_paste_makes_it_known(room, details, tmp_path):
    course(room.root, "report", "03")
    page = (room.root / "reports" / f"{REGRESSION}.html").read_text()
    first = re.search(r"<li><strong>(.*?)</strong>, (\d+)", page).groups()
    assert first == ("predict: mistakes that are not on the list", "7")
    assert "4 hand-ins: not on the list" in page and "1 hand-in: no bias" in page
    recipe = html.unescape(re.search(r"<pre>(predict\.mistake\(.*?)</pre>", page, re.S)[1])
    other = Classroom.create(tmp_path / "course", REGRESSION)
    with (other.root / "autograder/regression.py").open("a") as module:
        print(recipe, file=module)
    other.submit("ada", other.solved(**ANSWERS["minus-2"]))
    other.grade()
    assert other.verdicts("ada")["predict"].mistake == "A NAME"
