"""Running the reference to get expected values: the public sheet, and the hidden suite."""

import hashlib
import inspect
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from course_utils.checks.baselines import scored_check, scored_test
from course_utils.checks.cases import PLAIN_DATA, Rng, as_cases, broken, not_plain
from course_utils.checks.exercise import Exercise, Mistake
from course_utils.checks.hidden import Group, HiddenTest
from course_utils.checks.judge import Suite
from course_utils.checks.scored import Scored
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
    return {
        name: scored_check(topic, each) if isinstance(each, Scored) else _public_check(topic, each)
        for name, each in topic.asked.items()
    }


def make_suite(topic: Topic, secret: str, public: dict[str, Any] | None = None) -> Suite:
    """The hidden test of each exercise that is asked, under this secret."""
    suite: Suite = {}
    for name, exercise in topic.asked.items():
        if isinstance(exercise, Scored):
            rng = _generator(secret, topic, exercise, 0)
            suite[name] = scored_test(topic, exercise, rng, _reference(topic, exercise))
        else:
            check = public[name] if public else _public_check(topic, exercise)
            suite[name] = _hidden_test(topic, exercise, secret, check)
    return suite


def _generator(secret: str, topic: Topic, exercise: Exercise, group: int) -> Rng:
    label = f"{secret} {topic.name} {exercise.name} {group}".encode()
    return np.random.default_rng(list(hashlib.sha256(label).digest()))


def _reference(topic: Topic, exercise: Exercise) -> str:
    reached = reached_names(exercise.name, topic.namespace()) | {exercise.name}
    return "\n".join(other.source for name, other in topic.exercises.items() if name in reached)


def _public_check(topic: Topic, exercise: Exercise) -> dict[str, Any]:
    cases = _cases(exercise, exercise.public, "among the public cases")
    job = _job(topic, exercise, cases, tables=True)
    attempt = Attempt.read(run_job(job, topic.namespace()))
    key = _key(exercise, attempt, cases)
    job = replace(job, tables=holds_pandas(encode([each.value for each in attempt.outcomes])))

    def known(mistake: Mistake) -> dict[str, Any]:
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
        return {"name": mistake.name, "hint": mistake.hint, "outcomes": outcomes}

    entry = {
        "parameters": exercise.parameters,
        "cases": encode(cases),
        "expected": encode(key.expected),
        "tolerance": [exercise.tolerance.relative, exercise.tolerance.absolute],
        "driver": exercise.driver,
        "view": exercise.view,
        "forbidden": list(exercise.forbidden),
        "mistakes": list(map(known, exercise.mistakes)),
    }
    bug = exercise.starter and known(exercise.starter)
    rare = {"methods": exercise.methods, "tables": job.tables, "bug": bug}
    entry |= {name: value for name, value in rare.items() if value}
    try:
        PublicCheck.read(exercise.name, entry, ()).call_text(0)
    except (LookupError, ValueError, AttributeError) as error:
        raise broken(
            exercise.name, f"its first case cannot be shown ({error!r}). {SHOWN}"
        ) from error
    return entry


def _hidden_test(topic: Topic, exercise: Exercise, secret: str, public: Any) -> HiddenTest:
    if not exercise.groups:
        raise CourseError(f"{exercise.name} has no hidden cases.")
    cases: list[Case] = []
    groups, others = [], len(exercise.groups) - 1
    for index, generate in enumerate(exercise.groups):
        try:
            made = list(generate(_generator(secret, topic, exercise, index)))
        except Exception as error:
            raise broken(exercise.name, f"{generate.__name__} raised {error!r}") from error
        if not made:
            raise broken(exercise.name, f"{generate.__name__} made no cases")
        new = _cases(exercise, made, f"in {generate.__name__}")
        share = (1 - FIRST_GROUP_SHARE) / others if index else FIRST_GROUP_SHARE if others else 1
        span = range(len(cases), len(cases) + len(new))
        groups.append(Group(str(inspect.getdoc(generate)).rstrip("."), share, span))
        cases += new
    job, source = _job(topic, exercise, cases, "tables" in public), _reference(topic, exercise)
    key = _key(exercise, Attempt.read(run_job(job, topic.namespace())), cases)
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
        raise broken(exercise.name, f"{where}, {error}") from None


def _job(topic: Topic, exercise: Exercise, cases: list[Case], tables: bool) -> Job:
    names, methods = tuple(topic.exercises), bool(exercise.methods)
    return Job(
        exercise.name, pack(cases), exercise.driver, exercise.forbidden, names, methods, tables
    )


def _key(exercise: Exercise, attempt: Attempt, cases: list[Case]) -> Key:
    """From the answer's attempt."""
    if attempt.problem:
        raise broken(exercise.name, f"the answer is refused: {attempt.problem}")
    expected = []
    for case, outcome in zip(cases, attempt.outcomes):
        if outcome.error:
            raise broken(exercise.name, f"the answer raised {outcome.error}: {outcome.detail}")
        if outcome.changed:
            raise broken(exercise.name, "the answer changed one of its arguments")
        try:
            seen = (
                apply_view(exercise.view, outcome.value, case) if exercise.view else outcome.value
            )
        except Exception as error:
            raise broken(exercise.name, f"the view raised {error!r} on the answer") from error
        if kind := not_plain(seen):
            what = f"the answer returned {kind}, which is not plain data ({PLAIN_DATA})"
            raise broken(exercise.name, f"{what}. A driver can turn it into some")
        if not matches(seen, seen, replace(exercise.tolerance, nan_matches=False)):
            raise broken(exercise.name, "the answer returned NaN, which equals nothing")
        expected.append(seen)
    return Key(cases, expected, exercise.tolerance, exercise.view)
