"""Running the reference to get expected values: the public sheet, and the hidden suite."""

import hashlib
import inspect
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from course_utils.checks.cases import PLAIN_DATA, as_cases, not_plain
from course_utils.checks.exercise import Exercise
from course_utils.checks.judge import Group, HiddenTest, Suite
from course_utils.checks.topic import Topic
from course_utils.errors import CourseError
from course_utils.files import digest
from coursekit.checks.attempt import Attempt, Case, Job, pack, run_job
from coursekit.checks.codec import encode, holds_pandas
from coursekit.checks.compare import matches
from coursekit.checks.key import Key, apply_view
from coursekit.checks.public import PublicCheck
from coursekit.checks.reach import reached_names

FIRST_GROUP_SHARE = 0.6
SHOWN = "In a driver's docstring, braces may hold only the name of a parameter"


def public_checks(topic: Topic) -> dict[str, Any]:
    """The `exercises` part of a notebook's `.checks.json`."""
    return {name: _public_check(topic, exercise) for name, exercise in topic.asked.items()}


def make_suite(topic: Topic, secret: str, public: dict[str, Any] | None = None) -> Suite:
    """The hidden test of each exercise that is asked, under this secret."""
    public = public or public_checks(topic)
    return {
        name: _hidden_test(topic, exercise, secret, public[name])
        for name, exercise in topic.asked.items()
    }


def _public_check(topic: Topic, exercise: Exercise) -> dict[str, Any]:
    cases = _cases(exercise, exercise.public, "among the public cases")
    job = _job(topic, exercise, cases, tables=True)
    attempt = Attempt.read(run_job(job, topic.namespace()))
    key = _key(exercise, attempt, cases)
    job = replace(job, tables=holds_pandas(encode([each.value for each in attempt.outcomes])))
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
    entry = {
        "parameters": exercise.parameters,
        "cases": encode(cases),
        "expected": encode(key.expected),
        "tolerance": [exercise.tolerance.relative, exercise.tolerance.absolute],
        "driver": exercise.driver,
        "view": exercise.view,
        "forbidden": list(exercise.forbidden),
        "mistakes": mistakes,
    }
    entry |= {k: v for k, v in [("methods", exercise.methods), ("tables", job.tables)] if v}
    try:
        PublicCheck.read(exercise.name, entry, ()).call_text(0)
    except (LookupError, ValueError, AttributeError) as error:
        raise _broken(exercise, f"its first case cannot be shown ({error!r}). {SHOWN}") from error
    return entry


def _hidden_test(topic: Topic, exercise: Exercise, secret: str, public: Any) -> HiddenTest:
    if not exercise.groups:
        raise CourseError(f"{exercise.name} has no hidden cases.")
    cases: list[Case] = []
    groups, others = [], len(exercise.groups) - 1
    for index, generate in enumerate(exercise.groups):
        label = f"{secret} {topic.name} {exercise.name} {index}".encode()
        try:
            made = list(generate(np.random.default_rng(list(hashlib.sha256(label).digest()))))
        except Exception as error:
            raise _broken(exercise, f"{generate.__name__} raised {error!r}") from error
        if not made:
            raise _broken(exercise, f"{generate.__name__} made no cases")
        new = _cases(exercise, made, f"in {generate.__name__}")
        share = (1 - FIRST_GROUP_SHARE) / others if index else FIRST_GROUP_SHARE if others else 1
        span = range(len(cases), len(cases) + len(new))
        groups.append(Group(str(inspect.getdoc(generate)).rstrip("."), share, span))
        cases += new
    job, namespace = _job(topic, exercise, cases, "tables" in public), topic.namespace()
    key = _key(exercise, Attempt.read(run_job(job, namespace)), cases)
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


def _cases(exercise: Exercise, calls: Iterable[Any], where: str) -> list[Case]:
    try:
        return as_cases(calls, bool(exercise.methods))
    except CourseError as error:
        raise _broken(exercise, f"{where}, {error}") from None


def _job(topic: Topic, exercise: Exercise, cases: list[Case], tables: bool) -> Job:
    names, methods = tuple(topic.exercises), bool(exercise.methods)
    return Job(
        exercise.name, pack(cases), exercise.driver, exercise.forbidden, names, methods, tables
    )


def _key(exercise: Exercise, attempt: Attempt, cases: list[Case]) -> Key:
    """From the answer's attempt."""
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
        if kind := not_plain(seen):
            what = f"the answer returned {kind}, which is not plain data ({PLAIN_DATA})"
            raise _broken(exercise, f"{what}. A driver can turn it into some")
        if not matches(seen, seen, replace(exercise.tolerance, nan_matches=False)):
            raise _broken(exercise, "the answer returned NaN, which equals nothing")
        expected.append(seen)
    return Key(cases, expected, exercise.tolerance, exercise.view)


def _broken(exercise: Exercise, what: str) -> CourseError:
    return CourseError(
        f"The test of {exercise.name} is broken: {what}. "
        "This is the course's fault, and no student is charged for it."
    )
