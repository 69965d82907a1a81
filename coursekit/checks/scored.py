"""A scored exercise's public check: the student's place on the ladder, on validation data."""

import contextlib
import threading
import time
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from coursekit.checks.attempt import Job, Run, compiled
from coursekit.checks.ladder import Ladder, Metric, Rung, figure
from coursekit.checks.public import KnownMistake
from coursekit.checks.text import tidied
from coursekit.checks.trial import Split, Trial, Unscored
from coursekit.checks.verdict import Verdict
from coursekit.notebook.cells import Unreadable

UNLEARNED = (
    "It scores well even when its training labels are shuffled, so it has not learned from them. "
    "It must learn from its own arguments, and not from the notebook's variables or a file. "
    "The grader gives such a function to a person to mark."
)
ESTIMATE = (
    "This is an estimate. The grader scores you and the baselines again, on hidden examples. "
    "The more ideas you try against this check, the more it flatters the one that you keep."
)
_moving = threading.Lock()  # `course check` has a thread for each notebook.


def public_split(source: str, folder: Path) -> Split:
    """What the function in `source` loads, in the notebook's folder."""
    with _moving, contextlib.chdir(folder):
        return Split(*compiled(source)())


@dataclass(frozen=True)
class ScoredCheck:
    call: Job
    loader: str
    folder: Path
    ladder: Ladder
    mistakes: tuple[KnownMistake, ...] = ()

    @classmethod
    def read(
        cls, name: str, data: dict[str, Any], exercises: tuple[str, ...], folder: Path
    ) -> "ScoredCheck":
        """From an entry of the `.checks.json` file that `course build` writes."""
        call = Job(name, (), "", tuple(data["forbidden"]), exercises, budget=data["seconds"])
        ladder = Ladder(Metric(*data["metric"]), [Rung(*rung) for rung in data["ladder"]])
        return cls(call, data["loader"], folder, ladder)

    @cached_property
    def trial(self) -> Trial:
        try:
            return Trial(self.call, public_split(self.loader, self.folder), self.ladder.metric)
        except (OSError, ImportError) as error:
            raise Unreadable(f"the data of `{self.call.name}` does not load ({error})") from error

    @cached_property
    def job(self) -> Job:
        return self.trial.job

    def examine(self, run: Run) -> Verdict:
        job, start = self.job, time.process_time()
        attempt = run(job)
        seconds = time.process_time() - start
        verdict = Verdict(job.name, 0, calls=sorted(attempt.reached))
        if attempt.is_of_a_stub:
            return replace(verdict, attempted=False)
        try:
            score = self.trial.score(attempt)
        except Unscored as why:
            return replace(verdict, message=tidied(str(why)))
        rung = self.ladder.reached(score)
        if rung.share and self.trial.ignores_labels(self.ladder, run):
            return replace(verdict, message=UNLEARNED, referred=True)
        lines = self._standing(score, float(np.nanstd(self.trial.resampled(attempt))))
        if seconds > job.budget / 2:
            lines.append(
                f"It used {seconds:.0f} seconds of processor time here. The grader's machine may "
                f"be slower, and gives no points after {job.budget:g}."
            )
        return replace(verdict, share=rung.share, message="\n".join(lines), rung=rung.name)

    def _standing(self, score: float, error: float) -> list[str]:
        ladder, count = self.ladder, len(self.trial.split.y_new)
        close = ladder.reached(score - error) is not ladder.reached(score + error)
        return [
            f"Its {ladder.metric.name} on {count:,} validation examples is {figure(score)}, "
            f"with a standard error of {figure(error, 2)}.",
            *ladder.lines(score),
            ESTIMATE + " You are close enough to a bar to land on either side of it." * close,
        ]
