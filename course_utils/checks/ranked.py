"""A scored exercise's hidden test: a split drawn from the secret, and a ladder scored on it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from course_utils.checks.hidden import MAX_MESSAGE, plain_text
from coursekit.checks.attempt import Attempt, Job, Run
from coursekit.checks.ladder import Ladder, figure
from coursekit.checks.text import tidied
from coursekit.checks.trial import Split, Trial, Unscored, rows
from coursekit.checks.verdict import Verdict

SAMPLE = 300
UNLEARNED = (
    "It scores well even when its training labels are shuffled, so it has not learned from them. "
    "A person has to mark it."
)


def sampled(trial: Trial) -> Trial:
    """A few rows of public data show an error as well as all of them would, in less time."""
    parts = (rows(part, np.arange(min(SAMPLE, len(part)))) for part in trial.split)
    return replace(trial, split=Split(*parts))


@dataclass(frozen=True)
class ScoredTest:
    public: Trial
    hidden: Trial
    climb: Callable[[], Ladder] | None
    reference: str
    fingerprint: str

    @cached_property
    def ladder(self) -> Ladder:
        """The baselines are trained only once there is an answer to set beside them."""
        assert self.climb
        return self.climb()

    def __getstate__(self) -> dict[str, Any]:
        """Another machine gets their scores, since it does not get the course."""
        return vars(self) | {"ladder": self.ladder, "climb": None}

    @cached_property
    def first_job(self) -> Job:
        return self.public.job

    def first_verdict(self, public: Attempt, run: Run) -> Verdict:
        if public.problem:
            return Verdict(self.first_job.name, 0, plain_text(public.problem[:MAX_MESSAGE]))
        if public.is_of_a_stub:
            return Verdict(self.first_job.name, 0, "Not attempted.", attempted=False)
        verdict = self.verdict(run)
        if verdict.rung or verdict.referred:
            return verdict
        try:
            self.public.score(public)
        except Unscored as why:
            text = f"{verdict.message}\nOn a small sample of the public data: {tidied(str(why))}"
            return replace(verdict, message=plain_text(text[:MAX_MESSAGE]))
        return verdict

    def second_verdict(self, run: Run) -> Verdict:
        return self.verdict(run)

    def verdict(self, run: Run) -> Verdict:
        """What the student's process says is not repeated once it has seen the hidden rows."""
        name, attempt = self.first_job.name, run(self.hidden.job)
        try:
            score = self.hidden.score(attempt)
        except Unscored:
            why = "It raised an error, or its predictions could not be scored."
            why = attempt.problem if attempt.stopped else why
            return Verdict(name, 0, f"It has no score on the hidden examples. {why}")
        rung, count = self.ladder.reached(score), len(self.hidden.split.y_new)
        lines = [
            f"Its {self.hidden.metric.name} on {count:,} hidden examples is {figure(score)}.",
            *self.ladder.lines(score),
        ]
        if rung.share and self.hidden.ignores_labels(self.ladder, run):
            return Verdict(name, 0, "\n".join([*lines, UNLEARNED]), referred=True)
        return Verdict(name, rung.share, "\n".join(lines), rung=rung.name)
