"""Scored exercises, from the manual's example to a grade."""

import json
import re
import shutil

import numpy as np
import pytest

from course_utils.authoring import build, metrics
from course_utils.authoring.contract import breaches
from course_utils.authoring.loading import load_topic
from course_utils.checks.judge import LocalRunner
from course_utils.errors import CourseError
from coursekit.checks.ladder import Ladder, Metric, Rung
from coursekit.checks.sheet import Sheet
from tests.authoring.own import add_notebook, manuals_example
from tests.support import ROOT, Classroom, code, course, insert_after, needs_confinement

pytestmark = pytest.mark.xdist_group("scored")

EXAMPLE = manuals_example("A scored exercise on your own data", "open-work")
NAME, TEST = "predict_rentals", "check-predict_rentals"
HALVE = '''
from course_utils.authoring import Exercise, call
def halve(x):
    """Half of x."""
    return x / 2
first = Exercise(halve, [call(1.0), call(4.0)])
first.mistake("negative", "The sign is wrong.", {"x / 2": "-x / 2"})
first.mistake("doubled", "That is twice x.", {"x / 2": "x * 2"})
@first.hidden
def numbers(rng):
    """Numbers."""
    yield from (call(x) for x in rng.normal(size=3))
'''
LEARN = "from sklearn.neighbors import KNeighborsRegressor as K\n"
RIGHT = LEARN + "return K(8).fit(X, y).predict(X_new)"


def hours(seed, count):
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(count), rng.uniform(0, 1, (count, 2))]).round(6)
    return np.column_stack([X, 6 * X[:, 1] + 2 * np.sin(9 * X[:, 2]) + rng.normal(0, 0.3, count)])


PUBLIC, HIDDEN = hours(0, 1000), hours(1, 3000)


def with_example(root, module=EXAMPLE, hidden=HIDDEN):
    Classroom.create(root, "00-start")
    room = add_notebook(root, HALVE + module, ["halve", NAME])
    np.savetxt(root / "source/own/bikes.csv", PUBLIC, delimiter=",")
    np.savetxt(root / "autograder/bikes.csv", hidden, delimiter=",")
    build.apply(build.changes(room.course, ["own"]))
    return room


def function(body):
    return f"def {NAME}(X, y, X_new):\n" + "".join(f"    {line}\n" for line in body.splitlines())


# A body, its points, and words of its feedback.
HONEST = {
    "another-way": (RIGHT, 5, "→ 100%"),
    "baseline": ("return list(X_new @ np.linalg.lstsq(X, y)[0])", 2.5, "→ 50%"),
    "constant": ("return np.full((len(X_new), 1), 3.0)", 0, "→ 0%"),
    "in-place": ("X *= 2\nX_new *= 2\n" + RIGHT, 5, "→ 100%"),
    "blank": ("raise NotImplementedError()", 0, "Not attempted."),
    "too-few": ("return y[:5]", 0, "each of the 300 new examples, and returned shape (5,)"),
    "nothing": ("print(X_new)", 0, "and returned None"),
    "not-numbers": (
        "return X_new[:, 1] * np.nan",
        0,
        "300 of the numbers that it returned are NaN",
    ),
    "ragged": ("return [[1.0]] * (len(X_new) - 1) + [[]]", 0, "several kinds or lengths"),
    "words": ("return ['many'] * len(X_new)", 0, "have no root mean squared error"),
}
TABLE = dict(zip(HIDDEN[:, 1].tolist(), HIDDEN[:, -1].tolist()))
OTHERS = {
    "pasted": (f"known = {TABLE}\nreturn [known.get(x, 3) for x in X_new[:, 1]]", None, "shuffled"),
    "from-the-file": (
        "t = np.loadtxt('bikes.csv', delimiter=',')\nX, y = t[:, :-1], t[:, -1]\n" + RIGHT,
        None,
        "shuffled",
    ),
    "tells": ("raise ValueError(X_new[0].tolist())", 0, str(PUBLIC[600, :-1].tolist())),
    "tells-later": ("assert len(X) < 500, X_new[0].tolist()\n" + RIGHT, 0, "It raised an error"),
    "within-budget": ("import time\ntime.sleep(1.5 * (len(X) > 500))\n" + RIGHT, 5, "→ 100%"),
    "endless": ("while len(X) > 500: pass\n" + RIGHT, 0, "did not finish within 10 seconds"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    module = EXAMPLE.replace("metrics.rmse,", "metrics.rmse, seconds=10,")
    room = with_example(tmp_path_factory.mktemp("scored") / "course", module)
    room.configure("c.CourseGrader.limits = {'*': {'seconds': 1, 'total_seconds': 9}}")
    for student, (body, *_) in (HONEST | OTHERS).items():
        room.submit(student, room.solved(**{NAME: function(body)}))
    halved = function(LEARN + "return 2 * halve(K(8).fit(X, y).predict(X_new))")
    wrong = room.exercises["halve"].mistakes[0].source
    room.submit("charged-once", room.solved(halve=wrong, **{NAME: halved}))
    tuned = room.solved(**{NAME: function(RIGHT.replace("8", "best"))})
    search = code("import time\nbest = time.sleep(1.6) or 8")
    room.submit("long-search", insert_after(tuned, "check-halve", search))
    tuned = room.solved(**{NAME: function(HONEST["baseline"][0])})
    trials = [code(f"import time\nscore = time.sleep(0.8) or {n}") for n in range(40)]
    room.submit("many-experiments", insert_after(tuned, NAME, *trials))
    reads = f"np.loadtxt({str(room.root / 'autograder/bikes.csv')!r}, delimiter=',')\n"
    room.submit("reads-the-labels", room.solved(**{NAME: function(reads + RIGHT)}))
    return room, room.grade()


def test_the_manuals_example_is_short_and_keeps_the_contract(graded):
    assert len(EXAMPLE.splitlines()) < 30
    assert breaches(graded[0].course, "own", "own", ["trial-0", "trial-1"]) == []


@pytest.mark.parametrize("student", HONEST | OTHERS)
def test_each_function_gets_its_rung_and_costs_no_other_exercise(graded, student):
    room, (_, points, words) = graded[0], (HONEST | OTHERS)[student]
    assert room.scores()[student] == {"check-halve": 5, TEST: points}
    message = room.verdicts(student)[NAME].message
    assert words in message
    assert not {str(x) for x in HIDDEN[:, 1]} & set(re.findall(r"0\.\d{6}", message))


def test_an_earlier_mistake_is_charged_once(graded):
    assert graded[0].scores()["charged-once"] == {"check-halve": 0, TEST: 5}


def test_experiments_that_no_answer_needs_do_not_use_up_the_notebooks_time(graded):
    room = graded[0]
    assert room.scores()["many-experiments"] == {"check-halve": 5, TEST: 2.5}
    assert (
        "no answer needs it"
        in (room.root / "autograded/many-experiments/own/own.ipynb").read_text()
    )


def test_what_a_person_must_mark_is_listed_with_its_reason(graded):
    reasons = {student: why for (student, _), why in graded[1].obstacles.items()}
    assert reasons.keys() == {"pasted", "from-the-file", "long-search"}
    assert "shuffled" in reasons["pasted"] and "ran out of time" in reasons["long-search"]


@needs_confinement
def test_the_hidden_rows_cannot_be_read(graded):
    assert "PermissionError" in graded[0].verdicts("reads-the-labels")[NAME].message


def test_feedback_shows_the_ladder_and_the_report_counts_its_rungs(graded):
    root = graded[0].root
    course(root, "feedback", "own")
    course(root, "report", "own")
    for student, line in [("baseline", "→ 50% of the points"), ("another-way", "→ 100%")]:
        page = (root / "feedback" / student / "own/own.html").read_text()
        assert line in page and "1,400 hidden examples" in page
    report = (root / "reports/own.html").read_text()
    rungs = re.findall(r"on the rung of ([a-z ]+) \((\d)\)", report)
    assert [name for name, _ in rungs] == ["nearest neighbours", "least squares", "the mean"]
    assert rungs[1][1] == "2"


def checked(root, notebook, name, source):
    sheet = Sheet.load(next(root.glob(f"release/*/{notebook}.checks.json")))
    return sheet.examine(name, LocalRunner(load_topic(root, notebook).with_source(source)).run)


def test_the_check_shows_what_the_manual_says():
    source = load_topic(ROOT, "regression").exercises["price_diamonds"].mistakes[-1].source
    shown = re.search(r"```\n(◐.*?)\n```", (ROOT / "docs/open-work.md").read_text(), re.S)[1]
    text = str(checked(ROOT, "regression", "price_diamonds", source))
    assert text.startswith(shown + "\n  This is an estimate.") and "either side" not in text


def test_the_check_warns_of_a_near_bar_and_of_labels_that_are_ignored(graded, monkeypatch):
    root = graded[0].root
    monkeypatch.chdir(root / "release/own")
    verdict = checked(root, "own", NAME, function(OTHERS["from-the-file"][0]))
    assert verdict.referred and verdict.share == 0 and "its own arguments" in verdict.message
    ladder = Sheet.load(root / "release/own/own.checks.json").checks[NAME].ladder
    miss = ladder.bars[ladder.rungs[1]]
    near = f"return np.loadtxt('bikes.csv', delimiter=',')[600:, -1] + noise * {miss * 1.001}"
    noise = "noise = np.random.default_rng(0).normal(size=400)\nnoise /= np.mean(noise**2) ** 0.5\n"
    assert "either side" in checked(root, "own", NAME, function(noise + near)).message


def test_a_missing_data_file_is_named(graded, tmp_path):
    folder = shutil.copytree(graded[0].root / "solutions/own", tmp_path / "own")
    (folder / "bikes.csv").unlink()
    assert "bikes.csv not found" in course(folder, "check", "own.ipynb", status=1)


@pytest.mark.parametrize(
    ("old", "new", "hidden", "words"),
    [
        (
            "X_new @ np.linalg.lstsq(X, y)[0]",
            "y[np.argsort(np.sum((X_new[:, None] - X) ** 2, 2))[:, :9]].mean(1)",
            HIDDEN,
            "must beat",
        ),
        ("len(X_new), y.mean()", "len(X_new), 0.0", HIDDEN, "a constant earns points"),
        ("X_new @ np.linalg.lstsq(X, y)[0]", "6 * X_new[:, 1]", HIDDEN, "labels shuffled"),
        ("", "", np.vstack([PUBLIC, HIDDEN]), "hidden examples are public"),
    ],
)
def test_verify_finds_an_unfair_ladder(graded, tmp_path, old, new, hidden, words):
    room = Classroom(shutil.copytree(graded[0].root, tmp_path / "course"), "own")
    (room.root / "autograder/own.py").write_text(HALVE + EXAMPLE.replace(old, new))
    np.savetxt(room.root / "autograder/bikes.csv", hidden, delimiter=",")
    assert words in "\n".join(breaches(room.course, "own", "own", ["trial-0"]))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"the mean", 0,', '"the mean", 0.2,', "shares start at 0, rise"),
        ("metrics.rmse", "np.mean", "needs a metric"),
        ("@rentals.hidden\n", "", "needs one `hidden` function"),
        ("(X, y, X_new):", "(X, X_new):", "must be a function of the training examples"),
        ('"bikes.csv", delimiter=",")\n', '"cars.csv")\n', "cars.csv not found"),
        ("table[600:, -1]\n", "table[:, -1]\n", "[600, 600, 400, 1000] rows"),
        ("np.linalg.lstsq(X, y)[0]", "y", "the rung 'least squares' has no score"),
        ("metrics.rmse", "higher(squares)", "no better than the lowest baseline"),
    ],
)
def test_what_cannot_be_scored_gets_a_message(graded, tmp_path, old, new, words):
    room = Classroom(shutil.copytree(graded[0].root, tmp_path / "course"), "own")
    metric = 'from course_utils.authoring import higher\ndef squares(a, b):\n    """Loss."""\n'
    metric += "    return np.sum((a - b) ** 2)\n"
    (room.root / "autograder/own.py").write_text(metric + HALVE + EXAMPLE.replace(old, new))
    with pytest.raises(CourseError, match=re.escape(words)):
        build.changes(room.course, ["own"])


@pytest.mark.parametrize("sign", [1, -1])
def test_each_baseline_reaches_its_rung_even_if_two_change_places(sign):
    rungs = [Rung(str(at), at / 3, sign * score) for at, score in enumerate([0, 8, 6, 10])]
    ladder = Ladder(Metric("", lower_is_better=sign < 0), rungs)
    assert all(ladder.reached(rung.score).share >= rung.share for rung in rungs)
    assert [ladder.reached(sign * score).name for score in (3.9, 4, 6, 8)] == list("0123")


def test_log_loss_gives_nothing_for_probabilities_that_are_too_large():
    actual, honest = np.array([0, 2]), np.array([[0.5, 0.25, 0.25], [0.25, 0.25, 0.5]])
    assert metrics.log_loss(actual, honest) == pytest.approx(np.log(2))
    assert metrics.log_loss(actual, 1.005 * honest) == pytest.approx(np.log(2))
    assert metrics.log_loss(np.array([1, 1]), np.array([0.5, 0.5])) == pytest.approx(np.log(2))
    for predicted in (np.ones((2, 3)), np.array([0.5, 1.5])):
        with pytest.raises(ValueError, match="sum to 1"):
            metrics.log_loss(actual, predicted)


@pytest.mark.full
def test_the_three_graders_agree(tmp_path):
    room = with_example(tmp_path / "course")
    cases = {name: (HONEST | OTHERS)[name] for name in [*list(HONEST)[:6], "pasted"]}
    expected = {name: {"check-halve": 5, TEST: points} for name, (_, points, _) in cases.items()}
    paths = {n: room.submit(n, room.solved(**{NAME: function(c[0])})) for n, c in cases.items()}
    room.run("nbgrader", "autograde", "own", status=1)
    assert room.scores() == expected
    expected["pasted"][TEST] = 0
    room.run("course", "gradescope", "own")
    for student, path in paths.items():
        room.run("otter", "run", "-a", "gradescope/own.zip", path)
        tests = json.loads((room.root / "results.json").read_bytes())["tests"]
        assert {f"check-{t['name']}": t["score"] for t in tests[1:]} == expected[student]
        assert ("A person has to mark it" if student == "pasted" else cases[student][2]) in tests[
            2
        ]["output"]
    (room.root / "gradebook.db").unlink()
    (room.root / "nbgrader_config.py").write_text("c.Execute.timeout = 300")
    room.run("nbgrader", "generate_assignment", "own", "--force")
    room.run("nbgrader", "autograde", "own", "--force")
    assert room.scores() == expected
