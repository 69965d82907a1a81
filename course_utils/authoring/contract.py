"""`course verify`: what must be true of every exercise before students see it."""

import doctest
import inspect
import io
import re
from collections.abc import Iterator
from pathlib import Path

from course_utils.authoring.assigned import assigned_topic
from course_utils.authoring.fair_ladder import ladder_breaches, order_breaches
from course_utils.authoring.generate import read_master
from course_utils.authoring.kit import kit_for
from course_utils.authoring.loading import load_problems
from course_utils.checks.exercise import Exercise
from course_utils.checks.hidden import HiddenTest
from course_utils.checks.judge import LocalRunner, Suite, judge
from course_utils.checks.ranked import ScoredTest
from course_utils.checks.scored import Scored
from course_utils.checks.suite import make_suite, public_checks
from course_utils.checks.topic import Topic
from course_utils.course import Course
from course_utils.problems.contract import problem_breaches
from coursekit.checks.attempt import Attempt, Namespace, Outcome
from coursekit.checks.compare import matches


def breaches(course: Course, assignment: str, notebook: str, secrets: list[str]) -> list[str]:
    """Every way in which a built notebook's exercises fall short, under each of these secrets."""
    topic = assigned_topic(course, assignment, notebook)
    release = course.path("release", assignment) / f"{notebook}.ipynb"
    public = public_checks(topic)
    found = [*leaks(topic, release, secrets)]
    for secret in secrets:
        for name, test in make_suite(topic, secret, public).items():
            exercise, is_last = topic.exercises[name], secret == secrets[-1]
            if isinstance(test, ScoredTest):
                assert isinstance(exercise, Scored)
                texts = [*ladder_breaches(topic, exercise, test), *order_breaches(public[name])]
            else:
                texts = [*_of_test(topic, exercise, test)]
                texts += _of_check(topic, exercise, test) if is_last else []
            texts += _of_docstring(topic, exercise) if is_last else []
            found += [f"{name}: {text}" for text in texts]
    found += [text for p in load_problems(course.root, notebook) for text in problem_breaches(p)]
    return list(dict.fromkeys(found))


def losses(suite: Suite, namespace: Namespace) -> dict[str, str]:
    """The exercises on which these functions fail a check or lose a point, with the reason."""
    runner = LocalRunner(namespace)
    verdicts = judge(suite, suite, runner, runner)
    checked = [t.public.examine(runner.run) for t in suite.values() if isinstance(t, HiddenTest)]
    lost = {each.name: str(each) for each in checked if each.share < 1}
    return lost | {name: verdict.message for name, verdict in verdicts.items() if verdict.share < 1}


def _of_test(topic: Topic, exercise: Exercise, test: HiddenTest) -> Iterator[str]:
    def share(source: str) -> float:
        return test.verdict(LocalRunner(topic.with_source(source)).run).share

    right = LocalRunner(topic.with_source(exercise.source)).run(test.job)
    if test.verdict(lambda job: right).share < 1:
        yield "the answer does not agree with itself when it is run again"
    if share(exercise.released) > 0:
        yield f"the {'bug' if exercise.starter else 'stub'} earns points"
    for group in test.groups:
        for constant in (right.outcomes[group.cases[0]], right.outcomes[group.cases[-1]]):
            same = Attempt([Outcome(constant.value)] * len(test.job.cases))
            if all(test.key.is_right(index, same) for index in group.cases):
                yield f"a constant passes the group '{group.title}'"
    for mistake in exercise.mistakes:
        if share(mistake.source) == 1:
            yield f"the mistake '{mistake.name}' earns full points"


def _of_check(topic: Topic, exercise: Exercise, test: HiddenTest) -> Iterator[str]:
    check = test.public
    if len(exercise.mistakes) < 2:
        yield "it has fewer than two known mistakes"
    if all(
        matches(value, check.key.expected[0], check.key.tolerance) for value in check.key.expected
    ):
        yield "every public case has the same answer"
    untouched = check.examine(LocalRunner(topic.with_source(exercise.released)).run)
    if untouched.attempted:
        yield "the public check does not recognise the code that students are given"
    for mistake in exercise.mistakes:
        attempt = LocalRunner(topic.with_source(mistake.source)).run(check.job)
        verdict = check.diagnose(attempt)
        if verdict.status == "passed":
            yield f"the mistake '{mistake.name}' passes the public check"
        elif all(outcome.error for outcome in attempt.outcomes):
            yield f"the mistake '{mistake.name}' only raises, so any such error would get its hint"
        elif verdict.mistake != mistake.name or mistake.hint not in verdict.message:
            yield f"the mistake '{mistake.name}' gets the hint of {verdict.mistake or 'none'!r}"


def _of_docstring(topic: Topic, exercise: Exercise) -> Iterator[str]:
    docstrings = [
        inspect.getdoc(exercise.answer),
        *(p.docstring for p in exercise.definition.parts),
    ]
    example = doctest.DocTestParser().get_doctest(
        "\n\n".join(map(str, dict.fromkeys(docstrings))), topic.namespace(), exercise.name, None, 0
    )
    report = io.StringIO()
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    if runner.run(example, out=report.write).failed:
        yield f"the example in its docstring is wrong:\n{report.getvalue()}"


def leaks(topic: Topic, path: Path, secrets: list[str]) -> Iterator[str]:
    """What students get with this released notebook, and must not."""
    cells = read_master(path).cells
    others = [file for file in path.parent.rglob("*") if file.is_file() and file != path]
    received = [cell.source for cell in cells] + [
        file.read_text(encoding="utf-8", errors="replace")
        for file in [*others, *kit_for(path.parent).values()]
    ]
    text = _squeezed("\n".join(received).replace("\\n", "\n"))
    for word in ["BEGIN SOLUTION", "HIDDEN TESTS", "course_utils", "Marking notes", *secrets]:
        if _squeezed(word) in text:
            yield f"students receive the text {word!r}"
    for name, exercise in topic.exercises.items():
        if name in topic.given_solved:
            continue
        bodies = [part.body for part in exercise.definition.parts]
        for body in bodies + [body for mistake in exercise.mistakes for body in mistake.bodies]:
            if len(_squeezed(body)) > 25 and _squeezed(body) in text:
                yield f"{name}: students receive its answer, or the code of a known mistake"
        for word in exercise.forbidden:
            if not re.search(rf"(?<!\w){re.escape(word)}(?!\w)", exercise.header):
                yield f"{name}: its docstring does not say that `{word}` is forbidden"


def _squeezed(text: str) -> str:
    return "".join(text.split())
