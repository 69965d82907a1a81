"""The work with no recipe: its shape in every notebook, and the fairness of every challenge."""

import json
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from course_utils.authoring.generate import read_master
from course_utils.authoring.shorter import shortened
from course_utils.checks.baselines import public_trial
from course_utils.checks.judge import LocalRunner
from course_utils.checks.scored import Scored
from course_utils.checks.suite import make_suite
from course_utils.course import Course
from coursekit.checks.sheet import Sheet
from coursekit.notebook.cells import Cell, Role, read_cells
from coursekit.notebook.code import names_in
from tests.course.readers import secrets, solution, topic_of
from tests.support import ASSIGNMENTS, ROOT, in_rounds

KINDS = {"library", "debugging", "challenge"}
LESSONS = [name for name in ASSIGNMENTS if 1 <= int(name[:2]) <= 27]


def master_of(assignment):
    return next(ROOT.glob(f"source/{assignment}/*.ipynb"))


def cells_of(assignment):
    return read_cells(master_of(assignment).read_bytes())


def challenge_of(assignment):
    """The topic, with nothing asked but its challenge."""
    (name,) = [
        c.grade_id for c in cells_of(assignment) if c.role is Role.ANSWER and "challenge" in c.tags
    ]
    topic = topic_of(assignment)
    return name, replace(topic, left_out=frozenset(topic.exercises) - {name})


@pytest.mark.parametrize("assignment", LESSONS)
def test_each_lesson_has_open_work_worth_three_tenths_of_it(assignment):
    raw = json.loads(master_of(assignment).read_bytes())["cells"]
    points = [(c["metadata"].get("nbgrader", {}).get("points", 0), Cell.read(c).tags) for c in raw]
    assert sum(p for p, tags in points if KINDS & {*tags}) >= 0.3 * sum(p for p, _ in points)
    kinds = {
        tag: c.grade_id for c in cells_of(assignment) if c.role is Role.ANSWER for tag in c.tags
    }
    assert {"challenge", "debugging"} <= kinds.keys()
    bug = topic_of(assignment).exercises[kinds["debugging"]].starter
    assert 8 <= len([line for line in "".join(bug.bodies).splitlines() if line.strip()]) <= 25


@pytest.mark.parametrize("assignment", LESSONS)
def test_leaving_the_open_work_out_leaves_no_trace_of_it(assignment):
    course = Course.open(ROOT)
    course.settings.leave_out = {
        assignment: sorted(KINDS & {t for c in cells_of(assignment) for t in c.tags})
    }
    whole = cells_of(assignment)
    kept = [
        *map(Cell.read, shortened(course, assignment, read_master(master_of(assignment))).cells)
    ]
    assert kept == [cell for cell in whole if not KINDS & {*cell.tags}]
    assert not [cell for cell in kept if "## On your own" in cell.source]
    # The conclusion must say the same with the section as without it.
    last = max(at for at, cell in enumerate(whole) if KINDS & {*cell.tags})
    ours = [names_in(c.source).bound for c in whole if c.is_code and KINDS & {*c.tags}]
    rebound = set().union(*ours)
    for cell in whole[last + 1 :]:
        if cell.is_code:
            rebound -= names_in(cell.source).bound
            assert not rebound & names_in(cell.source).read


@pytest.mark.parametrize("assignment", ASSIGNMENTS[1:])
def test_experiments_are_predicted_and_hints_are_folded(assignment):
    cells = cells_of(assignment)
    experiments = [at for at, cell in enumerate(cells) if "experiment" in cell.tags]
    assert 2 <= len(experiments) <= 3
    for at in experiments:
        assert "**Predict.**" in cells[at - 1].source
        assert cells[at + 1].source.startswith("<details><summary>What happened</summary>")
    for text in (cell.source for cell in cells if not cell.is_code):
        folds = re.findall(r"<details><summary>[^\n<]+</summary>\n\n.+?\n\n</details>", text, re.S)
        assert len(folds) == text.count("<details") == text.count("</details>")
    assert any("<summary>Hint: the idea" in cell.source for cell in cells)


@pytest.mark.parametrize("assignment", LESSONS)
def test_a_bug_behaves_the_same_on_top_of_another_students_functions(assignment):
    (name,) = [name for name, each in topic_of(assignment).exercises.items() if each.starter]
    namespace = solution(assignment)
    exec(topic_of(assignment).exercises[name].released, namespace)
    sheet = Sheet.load(master_of(assignment).with_suffix(".checks.json"))
    assert sheet.examine(name, LocalRunner(namespace).run).status == "not attempted"


def test_enough_challenges_are_scored():
    topics = map(topic_of, LESSONS)
    assert sum(isinstance(e, Scored) for t in topics for e in t.exercises.values()) >= 14


def remembering(X, y, otherwise):
    """A function that looks each example up, and learns nothing."""

    def keys(examples):
        """Equal rows, such as the presses of one key in a sentence, are told apart by order."""
        seen = Counter()
        for row in getattr(examples, "values", examples):
            seen[text := repr(np.asarray(row).tolist())] += 1
            yield text, seen[text]

    known = dict(zip(keys(X), y))
    return lambda X, y, X_new: [known.get(key, otherwise) for key in keys(X_new)]


@pytest.mark.parametrize(("assignment", "rounds"), in_rounds(ASSIGNMENTS[1:], 20))
def test_effort_decides_a_challenge_and_luck_or_a_leak_does_not(assignment, rounds):
    name, topic = challenge_of(assignment)
    hasty, careful = (LocalRunner(solution(assignment, *how)).run for how in (["hasty"], []))
    shares = set()
    for secret in secrets(rounds):
        test = make_suite(topic, secret)[name]
        verdicts = test.verdict(hasty), test.verdict(careful)
        assert not any(verdict.referred for verdict in verdicts)
        shares.add(tuple(verdict.share for verdict in verdicts))
        if isinstance(topic.exercises[name], Scored):
            assert_that_remembering_earns_nothing(topic, name, test)
    ((low, high),) = shares
    assert low < high == 1


def assert_that_remembering_earns_nothing(topic, name, test):
    exercise, hidden = topic.exercises[name], test.hidden.split
    lowest = LocalRunner(topic.with_source(exercise.rungs[0][2])).run(test.hidden.job)
    constant = test.hidden.predictions(lowest)[0]

    def verdict(split):
        labels = np.asarray(split.y_new)
        if np.ndim(constant):  # A probability for each class.
            labels = np.eye(len(constant))[labels]
        elif labels.ndim > 1:  # Successes and trials.
            labels = labels[:, 0] / labels[:, 1]
        return test.verdict(LocalRunner({name: remembering(split.X_new, labels, constant)}).run)

    pasted, leaked = verdict(hidden), verdict(public_trial(topic, exercise).split)
    assert (pasted.share, pasted.referred) == (0, True)
    assert (leaked.share, leaked.rung) == (0, exercise.rungs[0][0])
