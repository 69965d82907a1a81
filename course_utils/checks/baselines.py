"""Training a scored exercise's baselines: for the public sheet, and for the hidden suite."""

import pickle
from dataclasses import astuple
from functools import partial
from typing import Any

from course_utils.checks.cases import Rng, broken
from course_utils.checks.ranked import ScoredTest, sampled
from course_utils.checks.scored import Scored
from course_utils.checks.topic import Topic
from course_utils.files import digest
from coursekit.checks.attempt import Attempt, Job, run_job
from coursekit.checks.ladder import Ladder, Rung
from coursekit.checks.scored import public_split
from coursekit.checks.trial import Split, Trial, Unscored


def scored_check(topic: Topic, exercise: Scored) -> dict[str, Any]:
    """Its entry in the sheet. Scores are rounded, so that another machine builds the same file."""
    rungs = ladder_on(topic, exercise, public_trial(topic, exercise)).rungs
    return {
        "loader": exercise.loader,
        "metric": astuple(exercise.metric),
        "ladder": [[rung.name, rung.share, float(f"{rung.score:.4g}")] for rung in rungs],
        "seconds": exercise.seconds,
        "forbidden": list(exercise.forbidden),
    }


def scored_test(topic: Topic, exercise: Scored, rng: Rng, reference: str) -> ScoredTest:
    hidden = _trial(topic, exercise, "hidden", lambda: exercise.groups[0](rng))
    rules = [exercise.rungs, astuple(exercise.metric), exercise.seconds, exercise.forbidden]
    return ScoredTest(
        sampled(public_trial(topic, exercise)),
        hidden,
        partial(ladder_on, topic, exercise, hidden),
        reference,
        digest([digest(pickle.dumps(hidden.split)), rules, reference]),
    )


def public_trial(topic: Topic, exercise: Scored) -> Trial:
    return _trial(topic, exercise, "public", lambda: public_split(exercise.loader, topic.folder))


def attempts_on(topic: Topic, exercise: Scored, trial: Trial) -> list[Attempt]:
    """Each rung's, from the lowest."""
    job = trial.job
    return [Attempt.read(run_job(job, topic.with_source(code))) for *_, code in exercise.rungs]


def ladder_on(
    topic: Topic, exercise: Scored, trial: Trial, attempts: list[Attempt] | None = None
) -> Ladder:
    rungs = []
    for (name, share, _), attempt in zip(
        exercise.rungs, attempts or attempts_on(topic, exercise, trial)
    ):
        try:
            rungs.append(Rung(name, share, trial.score(attempt)))
        except Unscored as why:
            what = f"the rung '{name}' has no score. {str(why).rstrip('.')}"
            raise broken(exercise.name, what) from None
    if exercise.metric.lead(rungs[-1].score, rungs[0].score) <= 0:
        raise broken(exercise.name, "the answer scores no better than the lowest baseline")
    return Ladder(exercise.metric, rungs)


def _trial(topic: Topic, exercise: Scored, kind: str, load: Any) -> Trial:
    try:
        split = Split(*load())
        sizes = [len(part) for part in split]
    except Exception as error:
        what = f"its {kind} function must return X, y, X_new and y_new, and gave {error!r}"
        raise broken(exercise.name, what) from error
    if sizes[0::2] != sizes[1::2] or not all(sizes):
        raise broken(exercise.name, f"its {kind} X, y, X_new and y_new have {sizes} rows")
    names = tuple(topic.exercises)
    call = Job(exercise.name, (), "", exercise.forbidden, names, budget=exercise.seconds)
    return Trial(call, split, exercise.metric)
