"""Turning attempts into credit. Every door uses this, and in ours it runs outside the sandbox."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Protocol

from coursekit.checks.attempt import Attempt, Job, Namespace, define, replaced, run_job
from coursekit.checks.key import Key
from coursekit.checks.public import PublicCheck
from coursekit.checks.reach import home_of
from coursekit.checks.verdict import Verdict

MAX_MESSAGE = 4000


@dataclass(frozen=True)
class Group:
    """Hidden cases that earn their `share` of the points together or not at all."""

    title: str
    share: float
    cases: range


@dataclass(frozen=True)
class HiddenTest:
    public: PublicCheck
    job: Job
    key: Key
    groups: list[Group]
    reference: str  # The answer and the answers that it calls, for a later exercise's second try.
    fingerprint: str


Suite = dict[str, HiddenTest]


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
    public = {name: runner.run(suite[name].public.job) for name in names}
    for name, attempt in public.items():
        test = suite[name]
        checked = test.public.diagnose(attempt)
        hidden = attempt if attempt.problem else runner.run(test.job)
        calls = [other for other in order[: order.index(name)] if other in attempt.reached]
        verdicts[name] = replace(_first_verdict(test, checked, hidden), calls=calls)

    for name in public:
        first = verdicts[name]
        causes = [other for other in first.calls if other in verdicts and verdicts[other].share < 1]
        if first.share < 1 and causes:
            reference = "\n".join(suite[cause].reference for cause in causes)
            attempt = second_runner.run(suite[name].job, reference, tuple(causes))
            verdicts[name] = _second_verdict(suite[name], first, attempt, causes)
    return verdicts


def marks(test: HiddenTest, attempt: Attempt) -> tuple[float, list[str]]:
    """The share of the points that an attempt earns, and the titles of the groups that it fails."""
    failed = [g for g in test.groups if not all(test.key.is_right(i, attempt) for i in g.cases)]
    return max(0.0, round(1 - sum(g.share for g in failed), 9)), [g.title for g in failed]


def _first_verdict(test: HiddenTest, checked: Verdict, hidden: Attempt) -> Verdict:
    share, failed = marks(test, hidden)
    if share == 1:
        return Verdict(checked.name, share)
    if checked.status == "not attempted" and share == 0:
        return replace(checked, message="Not attempted.")
    if checked.status == "failed":
        text = checked.message[:MAX_MESSAGE].encode(errors="replace").decode()
        return replace(checked, share=share, message=text)
    # What the student's process says is not repeated once it has seen a hidden case.
    reason = hidden.problem if hidden.stopped else _failed_groups(failed)
    message = f"Right on the public examples, but not on the hidden ones. {reason}"
    return Verdict(checked.name, share, message)


def _second_verdict(
    test: HiddenTest, first: Verdict, attempt: Attempt, causes: list[str]
) -> Verdict:
    share, failed = marks(test, attempt)
    names = " and ".join(f"`{cause}`" for cause in causes)
    if share == 1:
        message = f"This fails only because it calls your {names}. That mistake is charged once."
    else:
        message = f"This calls your {names}, so it was tried again with that put right. "
        message += attempt.problem if attempt.stopped else _failed_groups(failed)
    return Verdict(first.name, max(share, first.share), message, calls=first.calls, causes=causes)


def _failed_groups(titles: list[str]) -> str:
    return "It fails on: " + "; ".join(title[:1].lower() + title[1:] for title in titles) + "."
