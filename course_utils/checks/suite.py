"""Running the reference to get expected values: the public sheet, and the hidden suite."""

import hashlib
import inspect
from dataclasses import replace
from typing import Any

import numpy as np

from course_utils.checks.exercise import Exercise
from course_utils.checks.judge import Group, HiddenTest, Suite
from course_utils.checks.topic import Topic
from course_utils.errors import CourseError
from course_utils.files import digest
from coursekit.checks.attempt import Attempt, Case, Job, Namespace, pack, run_job
from coursekit.checks.codec import encode
from coursekit.checks.compare import matches
from coursekit.checks.key import Key, apply_view
from coursekit.checks.public import PublicCheck
from coursekit.checks.reach import reached_names

FIRST_GROUP_SHARE = 0.6


def public_checks(topic: Topic) -> dict[str, Any]:
    """The `exercises` part of a notebook's `.checks.json`."""
    return {name: _public_check(topic, exercise) for name, exercise in topic.exercises.items()}


def make_suite(topic: Topic, secret: str, public: dict[str, Any] | None = None) -> Suite:
    """Every exercise's hidden test under this secret."""
    public = public or public_checks(topic)
    return {
        name: _hidden_test(topic, exercise, secret, public[name])
        for name, exercise in topic.exercises.items()
    }


def _public_check(topic: Topic, exercise: Exercise) -> dict[str, Any]:
    job = _job(topic, exercise, exercise.public)
    key = _key(exercise, job, exercise.public, topic.namespace())
    mistakes = []
    for mistake in exercise.mistakes:
        try:
            attempt = Attempt.read(run_job(job, topic.with_source(mistake.source)))
        except SyntaxError as error:
            raise CourseError(f"{exercise.name}: the mistake '{mistake.name}': {error}") from error
        if attempt.problem:
            raise CourseError(f"{exercise.name}: the mistake '{mistake.name}': {attempt.problem}")
        outcomes = [
            {"value": encode(key.seen(index, outcome))}
            | ({"error": outcome.error} if outcome.error else {})
            | ({"changed": outcome.changed} if outcome.changed else {})
            for index, outcome in enumerate(attempt.outcomes)
        ]
        mistakes.append({"name": mistake.name, "hint": mistake.hint, "outcomes": outcomes})
    return {
        "parameters": exercise.parameters,
        "cases": encode(exercise.public),
        "expected": encode(key.expected),
        "tolerance": [exercise.tolerance.relative, exercise.tolerance.absolute],
        "driver": exercise.driver,
        "view": exercise.view,
        "forbidden": list(exercise.forbidden),
        "mistakes": mistakes,
    }


def _hidden_test(topic: Topic, exercise: Exercise, secret: str, public: Any) -> HiddenTest:
    if not exercise.groups:
        raise CourseError(f"{exercise.name} has no hidden cases.")
    cases: list[Case] = []
    groups, others = [], len(exercise.groups) - 1
    for index, generate in enumerate(exercise.groups):
        label = f"{secret} {topic.name} {exercise.name} {index}".encode()
        try:
            new = list(generate(np.random.default_rng(list(hashlib.sha256(label).digest()))))
        except Exception as error:
            raise _broken(exercise, f"{generate.__name__} raised {error!r}") from error
        if not new:
            raise _broken(exercise, f"{generate.__name__} made no cases")
        share = (1 - FIRST_GROUP_SHARE) / others if index else FIRST_GROUP_SHARE if others else 1
        span = range(len(cases), len(cases) + len(new))
        groups.append(Group(str(inspect.getdoc(generate)).rstrip("."), share, span))
        cases += new
    job, namespace = _job(topic, exercise, cases), topic.namespace()
    key = _key(exercise, job, cases, namespace)
    reached = reached_names(exercise.name, namespace) | {exercise.name}
    source = "\n".join(other.source for name, other in topic.exercises.items() if name in reached)
    shares = [(group.title, group.share, len(group.cases)) for group in groups]
    return HiddenTest(
        PublicCheck.read(exercise.name, public, job.exercises),
        job,
        key,
        groups,
        source,
        digest([encode(cases), encode(key.expected), shares, source, public]),
    )


def _job(topic: Topic, exercise: Exercise, cases: list[Case]) -> Job:
    names = tuple(topic.exercises)
    return Job(exercise.name, pack(cases), exercise.driver, exercise.forbidden, names)


def _key(exercise: Exercise, job: Job, cases: list[Case], namespace: Namespace) -> Key:
    attempt = Attempt.read(run_job(job, namespace))
    if attempt.problem:
        raise _broken(exercise, f"the answer is refused: {attempt.problem}")
    expected = []
    for case, outcome in zip(cases, attempt.outcomes):
        if outcome.error:
            raise _broken(exercise, f"the answer raised {outcome.error}: {outcome.detail}")
        if outcome.changed:
            raise _broken(exercise, "the answer changed one of its arguments")
        try:
            seen = (
                apply_view(exercise.view, outcome.value, case) if exercise.view else outcome.value
            )
        except Exception as error:
            raise _broken(exercise, f"the view raised {error!r} on the answer") from error
        if not matches(seen, seen, replace(exercise.tolerance, nan_matches=False)):
            raise _broken(exercise, "the answer returned NaN, or something that is not plain data")
        expected.append(seen)
    return Key(cases, expected, exercise.tolerance, exercise.view)


def _broken(exercise: Exercise, what: str) -> CourseError:
    return CourseError(
        f"The test of {exercise.name} is broken: {what}. "
        "This is the course's fault, and no student is charged for it."
    )
