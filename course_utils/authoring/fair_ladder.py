"""What must be true of a scored exercise, so that neither luck nor a leak decides a grade."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from course_utils.checks.baselines import attempts_on, ladder_on, public_trial
from course_utils.checks.judge import LocalRunner
from course_utils.checks.ranked import ScoredTest
from course_utils.checks.scored import Scored
from course_utils.checks.topic import Topic
from coursekit.checks.frames import is_table
from coursekit.checks.ladder import figure
from coursekit.checks.trial import Split

# A bar is halfway between two rungs, and so is at least half this many from each.
STANDARD_ERRORS = 4
CONSTANTS = 20
MOST_SEEN = 0.05  # Real data has some equal rows.


def ladder_breaches(topic: Topic, exercise: Scored, test: ScoredTest) -> Iterator[str]:
    trial = test.hidden
    attempts = attempts_on(topic, exercise, trial)
    ladder, samples = ladder_on(topic, exercise, trial, attempts), map(trial.resampled, attempts)
    for (below, its), (above, other) in pairwise(zip(ladder.rungs, samples)):
        lead, error = trial.metric.lead(above.score, below.score), np.nanstd(other - its)
        if not lead > STANDARD_ERRORS * error:
            yield (
                f"'{above.name}' ({figure(above.score)}) must beat '{below.name}' "
                f"({figure(below.score)}) by {STANDARD_ERRORS} standard errors of the difference, "
                f"which is {figure(STANDARD_ERRORS * error, 2)}"
            )
    constants = _constants(trial.predictions(attempts[-1]))
    if any(ladder.reached(trial.metric(trial.split.y_new, each)).share for each in constants):
        yield "a constant earns points. Make the lowest baseline the best constant for this metric"
    for name, _, source in exercise.rungs[1:]:
        if trial.ignores_labels(ladder, LocalRunner(topic.with_source(source)).run):
            yield f"'{name}' earns points with its labels shuffled, so it would go to a person"
    known = _examples(public_trial(topic, exercise).split) | {*_rows(trial.split.X)}
    if np.mean([row in known for row in _rows(trial.split.X_new)]) > MOST_SEEN:
        yield f"over {MOST_SEEN:.0%} of its hidden examples are public or in its training set"


def order_breaches(check: dict[str, Any]) -> Iterator[str]:
    """From its entry in the sheet."""
    scores = [score for *_, score in check["ladder"]]
    if scores != sorted(set(scores), reverse=check["metric"][1]):
        yield f"its baselines are out of order on the public data: {scores}"


def _constants(predicted: np.ndarray) -> Iterator[np.ndarray]:
    """Some of the answer's own predictions, from low to high, each given for every example."""
    distinct = predicted if predicted.ndim > 1 else np.unique(predicted)
    for at in np.unique(np.linspace(0, len(distinct) - 1, CONSTANTS).astype(int)):
        yield np.repeat(distinct[[at]], len(predicted), axis=0)


def _examples(split: Split) -> set[str]:
    return {*_rows(split.X), *_rows(split.X_new)}


def _rows(X: Any) -> Iterator[str]:
    data = X.to_numpy() if is_table(X) else X
    return map(repr, data.tolist() if isinstance(data, np.ndarray) else data)
