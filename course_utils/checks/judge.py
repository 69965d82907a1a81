"""Turning attempts into credit. Every door uses this, and in ours it runs outside the sandbox."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from course_utils.checks.hidden import HiddenTest
from course_utils.checks.ranked import ScoredTest
from coursekit.checks.attempt import Attempt, Job, Namespace, define, replaced, run_job
from coursekit.checks.reach import home_of
from coursekit.checks.verdict import Verdict

Suite = dict[str, HiddenTest | ScoredTest]


class Runner(Protocol):
    """Wherever the student's functions are."""

    def run(self, job: Job, reference: str = "", replacing: tuple[str, ...] = ()) -> Attempt: ...


@dataclass
class LocalRunner:
    """Functions in this process: the course's own, or a student's in stock nbgrader's kernel."""

    namespace: Namespace

    def run(self, job: Job, reference: str = "", replacing: tuple[str, ...] = ()) -> Attempt:
        right = define(reference, replacing, self.namespace)
        with replaced(home_of(job.name, self.namespace), right):
            return Attempt.read(run_job(job, self.namespace))


def judge(
    suite: Suite,
    names: Iterable[str],
    runner: Runner,
    second_runner: Runner,
    known: dict[str, Verdict] | None = None,
) -> dict[str, Verdict]:
    """Verdicts on the named exercises, added to those already `known`.

    Every public case runs before the first hidden one, and second tries come last. So the text
    that a student's code produces, and that feedback repeats, cannot hold a hidden input or an
    answer.
    """
    order, verdicts = list(suite), dict(known or {})
    public = {name: runner.run(suite[name].first_job) for name in names}
    for name, attempt in public.items():
        calls = [other for other in order[: order.index(name)] if other in attempt.reached]
        verdicts[name] = replace(suite[name].first_verdict(attempt, runner.run), calls=calls)

    for name in public:
        first = verdicts[name]
        causes = [other for other in first.calls if other in verdicts and verdicts[other].share < 1]
        if first.share < 1 and causes:
            reference = "\n".join(suite[cause].reference for cause in causes)
            run = partial(second_runner.run, reference=reference, replacing=tuple(causes))
            verdicts[name] = _second_verdict(first, suite[name].second_verdict(run), causes)
    return verdicts


def _second_verdict(first: Verdict, again: Verdict, causes: list[str]) -> Verdict:
    if again.share < first.share:
        return replace(first, causes=causes)
    names = " and ".join(f"`{cause}`" for cause in causes)
    if again.share == 1:
        why = f"This fails only because it calls your {names}. That mistake is charged once."
    else:
        why = f"This calls your {names}, so it was tried again with that put right."
    message = f"{why} {again.message}".strip()
    return replace(again, message=message, calls=first.calls, causes=causes)
