"""The contract that every exercise keeps. A new notebook needs no new test here."""

import ast
import inspect
import json
from collections import Counter
from dataclasses import replace

import pytest

from course_utils.authoring.contract import breaches, leaks, losses
from course_utils.checks.judge import LocalRunner
from course_utils.checks.scored import Scored
from course_utils.checks.suite import make_suite, public_checks
from course_utils.course import Course
from coursekit.notebook.code import names_in
from tests.course.readers import secrets, solution, topic_of
from tests.support import ASSIGNMENTS, ROOT, Classroom, in_rounds, slow

every_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS)


def draws_numbers(exercise):
    return "rng" in inspect.signature(exercise.answer).parameters


def scored(exercises):
    return {name for name, each in exercises.items() if isinstance(each, Scored)}


@every_assignment
def test_no_release_holds_an_answer(assignment):
    (release,) = ROOT.glob(f"release/{assignment}/*.ipynb")
    assert list(leaks(topic_of(assignment), release, [])) == []


@pytest.mark.parametrize(("assignment", "rounds"), in_rounds(ASSIGNMENTS, 20))
def test_stubs_earn_nothing_mistakes_are_named_and_nothing_leaks(assignment, rounds):
    notebook = assignment.partition("-")[2]
    assert breaches(Course.open(ROOT), assignment, notebook, secrets(rounds)) == []


@every_assignment
@pytest.mark.parametrize("thorough", [False, *slow(True)])
def test_a_solution_written_from_the_release_alone_earns_full_points(assignment, thorough):
    topic, namespace = topic_of(assignment), solution(assignment)
    topic = replace(topic, left_out=frozenset(scored(topic.exercises)))  # test_open_work has them.
    public = public_checks(topic)
    assert losses(make_suite(topic, "a first secret", public), namespace) == {}
    random = {name: each for name, each in topic.exercises.items() if draws_numbers(each)}
    for number, secret in enumerate(secrets(200 if thorough else 0)):
        suite = make_suite(
            topic if number < 20 else replace(topic, exercises=random), secret, public
        )
        for name, test in suite.items():
            assert test.verdict(LocalRunner(namespace).run).share == 1, (name, secret)


@every_assignment
def test_the_grader_gives_the_solution_everything_and_the_release_nothing(assignment, tmp_path):
    room = Classroom.create(tmp_path / "course", assignment)
    room.submit("solved", (ROOT / "solutions" / assignment / room.master.name).read_bytes())
    room.submit("blank", room.blank())
    first = {name: exercise.mistakes[0] for name, exercise in room.exercises.items()}
    untrained = dict.fromkeys(scored(room.exercises), "")  # Once is enough for those.
    for name, mistake in first.items():
        room.submit(name, room.solved(**untrained | {name: mistake.source}))
    summary = room.grade()
    scores, full = room.scores(), room.full_marks()
    assert not summary.repaired and not summary.needs_a_person
    assert scores["solved"] == full
    assert set(scores["blank"].values()) == {0}
    for name, mistake in first.items():
        lost = {cell for cell in full if scores[name][cell] != full[cell]}
        assert lost == {f"check-{each}" for each in [name, *untrained]}, "a mistake is charged once"
        assert mistake.hint in room.verdicts(name)[name].message


@every_assignment
def test_the_notebook_has_the_shape_of_a_lesson(assignment):
    number = int(assignment[:2])
    cells = json.loads(next(ROOT.glob(f"solutions/{assignment}/*.ipynb")).read_bytes())["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    figures = [output for output in outputs if "image/png" in output.get("data", {})]
    written = [c for c in cells if c["cell_type"] == "markdown" and "nbgrader" in c["metadata"]]
    least, most = (5, 5) if number == 0 else (10, 14) if number <= 6 else (8, 12)
    least, most = (6, 8) if number >= 30 else (least, most)
    code = [c["metadata"] for c in cells if c["cell_type"] == "code"]
    guided = [m for m in code if m.get("nbgrader", {}).get("solution") and "tags" not in m]
    assert least <= len(guided) <= most
    assert len(figures) >= (5 if 1 <= number <= 6 else 4)
    assert all(figure["metadata"]["image/png"]["alt"] for figure in figures)
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert 1 <= len(written) <= 2
    assert all("Marking notes" in "".join(cell["source"]) for cell in written)
    assert cells[0]["source"][0].strip().endswith("?")
    assert cells[-1]["source"] == ["check.saved()"]


def test_the_course_has_enough_exercises_and_known_mistakes():
    exercises = [each for name in ASSIGNMENTS for each in topic_of(name).exercises.values()]
    assert len(exercises) >= 220
    assert sum(len(each.mistakes) for each in exercises) >= 3 * len(exercises)


@every_assignment
def test_no_name_is_bound_twice_in_a_module_of_tests(assignment):
    """A group of hidden cases reads its constants late, and would get the second."""
    path = ROOT / "autograder" / f"{topic_of(assignment).name}.py"
    body = ast.parse(path.read_text(encoding="utf-8")).body
    bound = Counter(name for node in body for name in names_in(ast.unparse(node)).bound)
    assert [name for name, times in bound.items() if times > 1] == []
