"""Training a function on one split of some data, and scoring its predictions."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from coursekit.checks.attempt import Attempt, Job, Run, pack
from coursekit.checks.frames import is_table
from coursekit.checks.ladder import Ladder, Metric
from coursekit.checks.text import kind_of

SHUFFLES = 3  # One shuffle can favour an honest learner by chance.
RESAMPLES = 200


class Split(NamedTuple):
    """The function gets the first three."""

    X: Any
    y: Any
    X_new: Any
    y_new: Any


class Unscored(Exception):
    """An attempt has no score. The reason may quote what the student's code said."""


def rows(data: Any, chosen: np.ndarray) -> Any:
    """Those rows of an array, a list or a table. A table's rows are numbered afresh."""
    if is_table(data):
        return data.iloc[chosen].reset_index(drop=True)
    return data[chosen] if isinstance(data, np.ndarray) else [data[at] for at in chosen]


@dataclass(frozen=True)
class Trial:
    call: Job  # With no cases.
    split: Split
    metric: Metric

    @property
    def job(self) -> Job:
        return replace(self.call, cases=pack([(self.split[:3], {})]))

    def predictions(self, attempt: Attempt) -> np.ndarray:
        if attempt.problem or len(attempt.outcomes) != 1:
            raise Unscored(attempt.problem)
        outcome, count = attempt.outcomes[0], len(self.split.y_new)
        if outcome.error:
            raise Unscored(f"It raised {outcome.error}: {outcome.detail}")
        wanted = f"It must return a prediction for each of the {count:,} new examples, and"
        if not isinstance(outcome.value, (np.ndarray, list, tuple)):
            raise Unscored(f"{wanted} returned {kind_of(outcome.value)}.")
        try:
            # As objects, so that one long string is not padded out into every row.
            predicted = np.asarray(outcome.value, dtype=object)
            if predicted.shape[:1] != (count,):
                raise Unscored(f"{wanted} returned shape {predicted.shape}.")
            if not all(isinstance(each, str) for each in predicted.flat):
                predicted = predicted.astype(float)
        except (ValueError, TypeError, OverflowError):
            raise Unscored(f"{wanted} returned things of several kinds or lengths.") from None
        if predicted.dtype == float and (bad := np.sum(~np.isfinite(predicted))):
            raise Unscored(f"{bad:,} of the numbers that it returned are NaN or infinite.")
        return predicted[:, 0] if predicted.shape[1:] == (1,) else predicted

    def score(self, attempt: Attempt) -> float:
        predicted = self.predictions(attempt)
        try:
            score = self.metric(self.split.y_new, predicted)
        except Exception as error:
            raise Unscored(f"Its predictions have no {self.metric.name}: {error}") from None
        if not math.isfinite(score):
            raise Unscored(f"The {self.metric.name} of its predictions is {score}.")
        return score

    def resampled(self, attempt: Attempt) -> np.ndarray:
        """Its score on bootstrap samples of the new examples, the same ones for every attempt."""
        predicted, rng, scores = self.predictions(attempt), np.random.default_rng(0), []
        for _ in range(RESAMPLES):
            chosen = rng.integers(len(predicted), size=len(predicted))
            with contextlib.suppress(ValueError):  # A sample may lack a class.
                scores.append(self.metric(rows(self.split.y_new, chosen), predicted[chosen]))
        return np.array(scores)

    def ignores_labels(self, ladder: Ladder, run: Run) -> bool:
        """Whether it earns points even when the training labels say nothing."""
        try:
            return all(ladder.reached(self.score(run(job))).share for job in self._shuffled())
        except Unscored:
            return False

    def _shuffled(self) -> Iterator[Job]:
        rng, (X, y, *new) = np.random.default_rng(0), self.split
        for _ in range(SHUFFLES):
            mixed = rows(y, rng.permutation(len(y)))
            mixed = mixed.set_axis(y.index) if is_table(y) else mixed
            yield replace(self, split=Split(X, mixed, *new)).job
