"""Tests of 13-ensembles."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import array

from course_utils.authoring import Cases, Exercise, Rng, Scored, Seed, call, metrics, sample, seed
from course_utils.reference import ensembles as answers
from coursekit.data import deliveries

from .data import HIDDEN


def signs(rng: Rng, *shape: int) -> np.ndarray:
    return 2 * rng.integers(2, size=shape) - 1


def shares(rng: Rng, n: int) -> np.ndarray:
    weights = rng.uniform(0.1, 1, n) ** 2
    return weights / weights.sum()


def sparse(rng: Rng, *shape: int) -> np.ndarray:
    """Normal values, of which the first and every third after it are exactly 0."""
    values = rng.normal(size=shape)
    values.flat[::3] = 0
    return values


def has_clear_winners(X: np.ndarray, y: np.ndarray, weights: np.ndarray, rounds: int) -> bool:
    """Whether one imperfect stump wins each round outright, so that no case hangs on a tie."""
    above = np.vstack([column >= np.unique(column)[:, None] for column in X.T])
    wrong = np.vstack([above != (y > 0), above == (y > 0)])
    for _ in range(rounds):
        errors = wrong @ weights
        first, second = np.argsort(errors)[:2]
        if errors[first] < 1e-4 or errors[second] - errors[first] < 1e-4:
            return False
        weights = weights / np.where(wrong[first], 2 * errors[first], 2 - 2 * errors[first])
    return True


def untied(rng: Rng, weights: np.ndarray, d: int, rounds: int = 1, places: int = 2) -> tuple:
    """Examples, labelled by a noisy linear rule, that have clear winners."""
    while True:
        X = rng.normal(0, 2, (len(weights), d)).round(places)
        y = np.where(X @ signs(rng, d) + rng.normal(0, 2, len(X)) > 0, 1, -1)
        if has_clear_winners(X, y, weights, rounds):
            return X, y


majority_vote = Exercise(
    answers.majority_vote,
    [
        call(array([[1, -1], [1, 1], [-1, -1]])),
        call(array([[1, -1, 1], [-1, -1, 1]])),
        call(array([[-1, 1]])),
    ],
)
majority_vote.mistake(
    "tie gives 0", "A tie came out as 0, which is no label.", "return np.sign(votes.sum(axis=0))"
)
majority_vote.mistake("tie goes to -1", "A tied vote should go to +1.", {">=": ">"})
majority_vote.mistake(
    "wrong axis",
    "That is one answer for each voter. The votes on one example run down a column.",
    {"axis=0": "axis=1"},
)


@majority_vote.hidden
def odd_committees(rng: Rng) -> Cases:
    """Odd numbers of voters."""
    for m, n in [(3, 12), (7, 7), (1, 9), (15, 20)]:
        yield call(signs(rng, m, n))


@majority_vote.hidden
def tied_committees(rng: Rng) -> Cases:
    """Even numbers of voters, with ties."""
    for m, n in [(2, 10), (4, 15), (6, 1)]:
        votes = signs(rng, m, n)
        votes[:, 0] = rng.permutation([1, -1] * (m // 2))
        yield call(votes)


majority_accuracy = Exercise(
    answers.majority_accuracy,
    [call(3, 0.6), call(5, 0.25), call(1, 0.7), call(3, 1.0), call(3, 0.0)],
)
majority_accuracy.mistake(
    "orders not counted",
    "That counts one choice of which k voters are right. How many such choices are there?",
    {"comb(m, k) * ": ""},
)
majority_accuracy.mistake(
    "unanimity left out",
    "The case in which every voter is right is missing. `range` stops before its end.",
    {", m + 1)": ", m)"},
)
majority_accuracy.mistake(
    "minority counted",
    "The sum starts one too low. With 3 voters, a majority needs at least 2.",
    {"m // 2 + 1": "m // 2"},
)


@majority_accuracy.hidden
def juries(rng: Rng) -> Cases:
    """Juries of several sizes."""
    for m in (3, 7, 11, 25):
        yield call(m, rng.uniform(0.3, 0.8))


@majority_accuracy.hidden
def extreme_juries(rng: Rng) -> Cases:
    """One voter, many voters, and voters who are always right or always wrong."""
    yield call(1, rng.uniform(0.1, 0.9))
    yield call(101, rng.uniform(0.45, 0.55))
    yield call(5, 1.0)
    yield call(7, 0.0)


def with_a_twin_rng(function: Callable[..., Any], n: int, m: int, rng: Rng) -> Any:
    """bootstrap_samples({n}, {m}, rng)"""
    from copy import deepcopy

    twin = deepcopy(rng)
    return function(n, m, rng), function(n, m, twin), function(n, m, rng)


def draw_rates(result: Any, n: int, *case: Any) -> dict[str, Any]:
    """A summary of the samples"""
    samples, from_twin, later = (np.asarray(part) for part in result)
    if not np.array_equal(samples, from_twin) or np.array_equal(samples, later):
        return {"drawn from rng": False}
    if samples.ndim != 2 or samples.shape[1] != n:
        return {"drawn from rng": True, "shape": samples.shape}
    return {
        "drawn from rng": True,
        "shape": samples.shape,
        "integers": samples.dtype.kind in "iu",
        "share of each index": [float(np.mean(samples == i)) for i in range(n)],
        "out of range": bool(np.any((samples < 0) | (samples >= n))),
        "equal to the entry on the left": float(np.mean(samples[:, 1:] == samples[:, :-1])),
        "equal to the entry above": float(np.mean(samples[1:] == samples[:-1])),
    }


# Each share is a mean of at least 9,000 pairwise independent events of chance 1/4 or less, so its
# standard error is at most 0.433 / sqrt(9000) = 0.0046. Six errors of a difference make 0.039.
bootstrap_samples = Exercise(
    answers.bootstrap_samples,
    [call(4, 3000, Seed(0)), call(6, 1800, Seed(1))],
    driver=with_a_twin_rng,
    view=draw_rates,
    rtol=0,
    atol=0.04,
)
bootstrap_samples.mistake(
    "without replacement",
    "No index repeats within a sample, so each is the same data shuffled. Draw with replacement.",
    "return np.array([rng.permutation(n) for _ in range(m)])",
)
bootstrap_samples.mistake(
    "last index never drawn",
    "The last example is never drawn. `rng.integers` already leaves out its upper end.",
    {"integers(n,": "integers(n - 1,"},
)
bootstrap_samples.mistake(
    "transposed", "The samples are in columns. Each should be a row.", {"(m, n)": "(n, m)"}
)
bootstrap_samples.mistake(
    "rng ignored",
    "Those samples do not come from the `rng` that you were given. Draw from it, and not from "
    "`np.random` or a generator of your own.",
    {"rng.integers": "np.random.randint"},
)


@bootstrap_samples.hidden
def few_examples(rng: Rng) -> Cases:
    """Many samples of a few examples."""
    yield call(4, 3001, seed(rng))
    yield call(5, 2300, seed(rng))


@bootstrap_samples.hidden
def more_examples(rng: Rng) -> Cases:
    """Samples of more examples."""
    yield call(10, 1000, seed(rng))
    yield call(25, 400, seed(rng))


def of_a_mean_power(
    function: Callable[..., Any], power: int, values: np.ndarray, samples: np.ndarray, level: float
) -> Any:
    """bootstrap_interval(lambda v: np.mean(v**{power}), {values}, {samples}, {level})"""
    return function(lambda v: np.mean(np.asarray(v) ** power), values, samples, level)


bootstrap_interval = Exercise(
    answers.bootstrap_interval,
    [
        call(1, array([0.0, 8.0]), array([[0, 0], [0, 1], [1, 1]]), 0.5),
        call(2, array([1.0, 2.0, 5.0]), array([[2, 2, 0], [0, 1, 1], [2, 0, 1], [0, 0, 0]]), 0.8),
        call(1, array([1.0, 4.0]), array([[1, 0]]), 0.9),
    ],
    driver=of_a_mean_power,
)
bootstrap_interval.mistake(
    "tails not halved",
    "The share left outside, 1 - level, has to be split between the two tails.",
    {"(1 - level) / 2, (1 + level) / 2": "1 - level, level"},
)
bootstrap_interval.mistake(
    "percentiles for quantiles",
    "`np.percentile` counts from 0 to 100, and these shares run from 0 to 1.",
    {"np.quantile": "np.percentile"},
)
bootstrap_interval.mistake(
    "statistic of the indices",
    "The statistic was applied to the indices. Use them to pick out the values first.",
    {"values[rows]": "rows"},
)
bootstrap_interval.mistake(
    "always the mean",
    "That is an interval for the mean. Call the `statistic` that you were given.",
    {"statistic(": "np.mean("},
)


@bootstrap_interval.hidden
def intervals(rng: Rng) -> Cases:
    """Several statistics and levels."""
    for power, n, m in [(1, 8, 20), (2, 5, 31), (3, 12, 12)]:
        yield call(power, rng.normal(size=n), rng.integers(n, size=(m, n)), rng.uniform(0.6, 0.95))


@bootstrap_interval.hidden
def few_samples(rng: Rng) -> Cases:
    """One sample or only a few, and values that are 0 or repeat."""
    for power, m in [(1, 1), (2, 2), (1, 3)]:
        yield call(power, rng.normal(size=9), rng.integers(9, size=(m, 9)), 0.9)
    yield call(1, sparse(rng, 7), rng.integers(7, size=(9, 7)), 0.5)
    yield call(2, sparse(rng, 3), array([[0, 0, 0], [2, 1, 0], [0, 0, 0], [2, 1, 0]]), 0.8)


def with_a_simple_learner(
    function: Callable[..., Any],
    X: np.ndarray,
    y: np.ndarray,
    samples: np.ndarray,
    X_new: np.ndarray,
) -> Any:
    """bagged_votes(lambda X, y: lambda Z: np.sign(Z @ (y @ X)), {X}, {y}, {samples}, {X_new})"""

    def learn(X: Any, y: Any) -> Any:
        w = np.asarray(y) @ np.asarray(X)
        return lambda Z: np.sign(np.asarray(Z) @ w).astype(int)

    return function(learn, X, y, samples, X_new)


X3, Y3 = array([[2.0], [3.0], [-0.5]]), array([1, -1, 1])
bagged_votes = Exercise(
    answers.bagged_votes,
    [
        call(X3, Y3, array([[0, 0, 1], [1, 2, 2], [0, 0, 2]]), array([[1.0], [-2.0]])),
        call(X3, Y3, array([[1, 1, 1]]), array([[4.0]])),
        call(np.diag([2.0, 3.0]), Y3[:2], array([[1, 1], [0, 0]]), array([[1.0, 1.0]])),
    ],
    driver=with_a_simple_learner,
)
bagged_votes.mistake(
    "labels not resampled",
    "The rows of `X` were resampled, but the labels stayed put and no longer match them.",
    {"y[rows]": "y"},
)
bagged_votes.mistake(
    "same data for every model",
    "Every model saw the whole training set, so they all agree. Give each its own sample.",
    {"X[rows], y[rows]": "X, y"},
)
bagged_votes.mistake(
    "repeats dropped",
    "An example that was drawn twice should appear twice in that model's training set.",
    {"in samples": "in map(np.unique, samples)"},
)
bagged_votes.mistake(
    "transposed",
    "Each model's votes are in a column. They belong in a row.",
    {"np.array": "np.column_stack"},
)


def bag(rng: Rng, m: int, n: int, d: int, new: int) -> tuple:
    samples = rng.integers(n, size=(m, n))
    return rng.normal(size=(n, d)), signs(rng, n), samples, rng.normal(size=(new, d))


@bagged_votes.hidden
def bags(rng: Rng) -> Cases:
    """Several models and new examples."""
    for sizes in [(5, 9, 2, 8), (8, 12, 3, 8), (6, 6, 4, 10)]:
        yield call(*bag(rng, *sizes))


@bagged_votes.hidden
def thin_bags(rng: Rng) -> Cases:
    """One model, one new example, zeros, and a sample of the first example alone."""
    yield call(*bag(rng, 1, 8, 3, 12))
    yield call(*bag(rng, 12, 8, 2, 1))
    X, y, samples, X_new = bag(rng, 4, 6, 2, 5)
    X[::2, 0] = X_new[::2, 0] = samples[1] = 0
    yield call(X, y, samples, X_new)


out_of_bag_error = Exercise(
    answers.out_of_bag_error,
    [
        call(array([[1, 1, 1], [1, -1, -1]]), array([[0, 0, 1], [0, 2, 2]]), array([1, -1, -1])),
        call(array([[1, -1], [1, 1]]), array([[0, 0], [0, 0]]), array([-1, 1])),
        call(array([[-1, 1], [-1, -1], [1, -1]]), array([[0, 0]] * 3), array([1, -1])),
        call(array([[1, -1], [1, 1]]), array([[0, 1], [0, 0]]), array([1, 1])),
        call(array([[1, -1, -1]]), array([[0, 0, 0]]), array([1, 1, 1])),
        call(array([[1, 1]]), array([[1, 1]]), array([-1, 1])),
    ],
)
out_of_bag_error.mistake(
    "every model votes",
    "Models voted on examples that they had trained on. Only the others have a vote.",
    {"votes * unseen": "votes"},
)
out_of_bag_error.mistake(
    "unjudged examples counted",
    "An example that is in every sample has no judges. Leave it out of the mean altogether.",
    {"wrong[unseen.any(axis=0)]": "wrong"},
)
out_of_bag_error.mistake(
    "models scored one by one",
    "That is the error of single models. Take a vote on each example, and score the vote.",
    {"wrong[unseen.any(axis=0)]": "(votes != y)[unseen]"},
)
out_of_bag_error.mistake(
    "accuracy", "That is the share of examples that the vote gets right.", {"!= y": "== y"}
)


@out_of_bag_error.hidden
def many_models(rng: Rng) -> Cases:
    """Ensembles of many models."""
    for m, n in [(15, 11), (20, 20), (12, 25), (9, 17)]:
        yield call(signs(rng, m, n), rng.integers(n, size=(m, n)), signs(rng, n))


@out_of_bag_error.hidden
def few_models(rng: Rng) -> Cases:
    """So few models that votes tie and some examples have no judge."""
    for m, n in [(1, 23), (2, 30), (3, 29), (4, 31)]:
        yield call(signs(rng, m, n), rng.integers(n, size=(m, n)), signs(rng, n))
    votes = signs(rng, 1, 4)
    for y in (votes[0], -votes[0]):  # Only example 0 has a judge.
        yield call(votes, array([[3, 1, 2, 1]]), y.copy())


TABLE = array([[9.0, 4.0], [0.0, 5.0], [0.0, 6.0]])
stump_predict = Exercise(
    answers.stump_predict,
    [call((1, 5.0, -1), TABLE), call((0, 2.5, 1), TABLE), call((1, 4.5, 1), TABLE)],
)
stump_predict.mistake(
    "strictly above", "A value equal to the threshold counts as reaching it.", {">=": ">"}
)
stump_predict.mistake(
    "sign ignored",
    "That always says +1 on the high side. The stump's sign says which label goes there.",
    {"sign, -sign": "1, -1"},
)
stump_predict.mistake(
    "row for column", "That reads a row of `X`. A feature is a column.", {":, feature": "feature"}
)


@stump_predict.hidden
def questions(rng: Rng) -> Cases:
    """Several features, and both signs."""
    for feature, sign in [(0, 1), (2, -1), (3, 1)]:
        yield call((feature, rng.normal(0, 0.3), sign), rng.normal(size=(10, 4)))


@stump_predict.hidden
def on_the_threshold(rng: Rng) -> Cases:
    """Values equal to the threshold, which may be 0."""
    for n, sign in [(8, 1), (6, -1), (1, -1)]:
        X = rng.normal(size=(n, 2)).round(1)
        yield call((1, float(X[0, 1]), sign), X)
    for sign in (1, -1):
        yield call((0, 0.0, sign), sparse(rng, 7, 2))


LINE = array([[1.0], [2.0], [3.0]])
# The one best stump asks whether feature 0 is at least 0, and errs only where the weight is 0.
AROUND_ZERO = array([[-1.0, 6.0], [0.0, 7.0], [2.0, 5.0], [3.0, 4.0]])
MIDDLE, LAST_IGNORED = array([-1, 1, 1, -1]), array([0.5, 0.25, 0.25, 0.0])
best_stump = Exercise(
    answers.best_stump,
    [
        call(LINE, array([1, -1, 1]), array([0.5, 0.4, 0.1])),
        call(LINE, array([1, -1, 1]), array([0.4, 0.1, 0.5])),
        call(
            array([[1.0, 7.0], [2.0, 5.0], [3.0, 7.0], [4.0, 6.0]]),
            array([1, -1, 1, -1]),
            np.full(4, 0.25),
        ),
        call(array([[1.0], [1.0], [2.0]]), array([-1, 1, -1]), array([0.2, 0.5, 0.3])),
        call(AROUND_ZERO, MIDDLE, LAST_IGNORED),
    ],
    forbidden=["sklearn"],
)
best_stump.mistake(
    "weights ignored",
    "That stump makes the fewest mistakes. We want the least total weight of mistakes.",
    {"weights @ (": "np.sum("},
)
best_stump.mistake(
    "one sign only",
    "Only stumps with sign +1 were tried. Sometimes the low side is the positive one.",
    {"(1, -1)": "(1,)"},
)
best_stump.mistake(
    "smallest threshold skipped",
    "Try the smallest value too. It gives everyone the same label, which is sometimes best.",
    {"X[:, feature])": "X[:, feature])[1:]"},
)
best_stump.mistake(
    "first feature only",
    "Only the first column was searched. The best split may be about any feature.",
    {"X.shape[1]": "1"},
)


@best_stump.hidden
def weighted_tables(rng: Rng) -> Cases:
    """Several features, with unequal weights."""
    for n, d in [(10, 2), (14, 3), (12, 4)]:
        weights = shares(rng, n)
        X, y = untied(rng, weights, d)
        yield call(X, y, weights)
        yield call(np.roll(X, 1, axis=1), -y, weights)
    X = LINE + rng.normal()  # The same examples twice, so that only the weights can decide.
    yield call(X, array([1, -1, 1]), array([0.45, 0.35, 0.2]))
    yield call(X, array([1, -1, 1]), array([0.2, 0.35, 0.45]))


@best_stump.hidden
def awkward_tables(rng: Rng) -> Cases:
    """Repeated values, zeros, either sign, and a best stump that gives everyone the same label."""
    for n, d in [(20, 2), (15, 3)]:
        weights = shares(rng, n)
        X, y = untied(rng, weights, d, places=0)
        yield call(X, y, weights)
        yield call(X, -y, weights)
    yield call(LINE + rng.integers(9), array([-1, 1, -1]), array([0.45, 0.2, 0.35]))
    for sign in (1, -1):
        yield call(AROUND_ZERO * rng.integers(1, 9), sign * MIDDLE, LAST_IGNORED)


reweight = Exercise(
    answers.reweight,
    [
        call(np.full(4, 0.25), array([1, 1, -1, -1]), array([1, 1, -1, 1])),
        call(array([0.1, 0.6, 0.3]), array([1, -1, 1]), array([-1, -1, 1])),
        call(array([0.8, 0.2]), array([1, -1]), array([-1, -1])),
        call(array([0.25, 0.0, 0.75]), array([1, 1, -1]), array([-1, -1, -1])),
    ],
)
reweight.mistake("lost half", "The coefficient is twice what it should be.", {"0.5 * ": ""})
reweight.mistake(
    "not normalised", "The new weights do not sum to 1.", {"scaled / scaled.sum()": "scaled"}
)
reweight.mistake(
    "error not weighted",
    "The error counts every example alike. It should be the total weight of the mistakes.",
    {"weights @ (": "np.mean("},
)
reweight.mistake(
    "weight moved the wrong way",
    "The examples that the voter got right gained weight. It is the mistakes that should.",
    {"-alpha": "alpha"},
)
reweight.equivalent("y / predicted", "Dividing by +1 or -1 is multiplying by it.")
reweight.equivalent("alpha / y", "Dividing by +1 or -1 is multiplying by it.")


def one_round(rng: Rng, n: int, wrong: int) -> tuple:
    y = signs(rng, n)
    return shares(rng, n), y, np.where(rng.permutation(n) < wrong, -y, y)


@reweight.hidden
def good_voters(rng: Rng) -> Cases:
    """Voters that get most examples right."""
    for n, wrong in [(5, 1), (12, 3), (30, 8)]:
        yield call(*one_round(rng, n, wrong))


@reweight.hidden
def bad_voters(rng: Rng) -> Cases:
    """Voters that get half or more of the examples wrong, and weights of 0."""
    for n, wrong in [(2, 1), (9, 8), (20, 15)]:
        yield call(*one_round(rng, n, wrong))
    y = signs(rng, 4)
    yield call(np.append(0.0, shares(rng, 3)), y, y * [-1, -1, 1, 1])
    yield call(array([0.5, 0.0, 0.25, 0.25]), y, y * [-1, -1, 1, 1])  # A say of 0.


SIX, BUMP = np.arange(6.0)[:, None], array([-1, -1, -1, 1, 1, -1])
adaboost = Exercise(
    answers.adaboost,
    [call(SIX, BUMP, 1), call(SIX, BUMP, 3), call(SIX, -BUMP, 2)],
    forbidden=["sklearn"],
)
adaboost.mistake(
    "weights never updated",
    "Every round chose the same stump. Carry the new weights into the next round.",
    {"alpha, weights =": "alpha, _ ="},
)
adaboost.mistake(
    "weights start at 1",
    "The starting weights must sum to 1, or the first error is a count and not a share.",
    {"1 / len(y)": "1.0"},
)
adaboost.mistake(
    "weights reset",
    "Each round's update started from equal weights. It should build on the current ones.",
    {"reweight(weights,": "reweight(np.full(len(y), 1 / len(y)),"},
)


@adaboost.hidden
def several_rounds(rng: Rng) -> Cases:
    """Several rounds with several features."""
    for n, d, rounds in [(15, 2, 4), (13, 3, 3)]:
        yield call(*untied(rng, np.full(n, 1 / n), d, rounds, places=0), rounds)


@adaboost.hidden
def thin_runs(rng: Rng) -> Cases:
    """One round, one feature, and a threshold of 0."""
    for n, d, rounds in [(11, 2, 1), (13, 1, 4)]:
        yield call(*untied(rng, np.full(n, 1 / n), d, rounds, places=0), rounds)
    yield call((SIX - 3) * rng.integers(1, 9), BUMP * signs(rng, 1), 3)


running_scores = Exercise(
    answers.running_scores,
    [
        call([(0, 2.0, 1), (0, 4.0, -1)], [1.0, 0.5], array([[1.0], [3.0]])),
        call([(1, 5.0, -1), (0, 2.0, 1), (1, 6.0, 1)], [0.5, 2.0, 0.25], TABLE),
        call([(0, 2.0, 1)], [0.75], LINE),
    ],
)
running_scores.mistake(
    "not accumulated",
    "Each row holds one stump's part. It should hold the total of the parts so far.",
    {"np.cumsum(says, axis=0)": "np.array(says)"},
)
running_scores.mistake(
    "wrong axis",
    "The totals run across the examples. They should run down the rounds.",
    {"axis=0": "axis=1"},
)
running_scores.mistake(
    "says ignored", "Every stump counted alike. Each has its own coefficient.", {"alpha * ": ""}
)
running_scores.equivalent("alpha / stump_predict", "Dividing by +1 or -1 is multiplying by it.")


def committee(rng: Rng, rounds: int, n: int, d: int) -> tuple:
    stumps = [(int(rng.integers(d)), rng.normal(0, 0.5), int(s)) for s in signs(rng, rounds)]
    return stumps, rng.uniform(0.1, 1.5, rounds).tolist(), rng.normal(size=(n, d))


@running_scores.hidden
def committees(rng: Rng) -> Cases:
    """Several stumps and examples."""
    for sizes in [(3, 7, 2), (5, 5, 3), (10, 4, 4)]:
        yield call(*committee(rng, *sizes))


@running_scores.hidden
def thin_committees(rng: Rng) -> Cases:
    """One stump, one example, a repeated stump, and values, thresholds and coefficients of 0."""
    yield call(*committee(rng, 1, 6, 2))
    yield call(*committee(rng, 6, 1, 3))
    stumps = [(0, 0.0, 1), (0, 0.0, -1), (1, 0.0, -1), (0, 0.0, 1)]
    yield call(stumps, [0.5, 0.5, 0.0, rng.uniform(0.1, 1.5)], sparse(rng, 5, 2))


exponential_loss = Exercise(
    answers.exponential_loss,
    [
        call(np.log([2.0, 2.0]), array([1, -1])),
        call(array([0.0, -1.0, 3.0]), array([1, -1, 1])),
        call(array([50.0, -51.0]), array([1, -1])),
    ],
    atol=0,
)
exponential_loss.mistake(
    "sum for mean", "That is the total loss. We want the mean.", {"losses.mean()": "losses.sum()"}
)
exponential_loss.mistake(
    "sign flipped",
    "A confident right answer costs the most there. It should cost the least.",
    {"-y": "y"},
)
exponential_loss.mistake(
    "shares of the mean",
    "The shares sum to n. Each is a part of the total, so they should sum to 1.",
    {"losses.sum()": "losses.mean()"},
)


@exponential_loss.hidden
def mixed_scores(rng: Rng) -> Cases:
    """Scores on both sides of the boundary."""
    for n in (3, 10, 30):
        yield call(rng.normal(0, 2, n), signs(rng, n))


@exponential_loss.hidden
def extreme_scores(rng: Rng) -> Cases:
    """One example, very confident scores, and scores of 0."""
    y = signs(rng, 5)
    yield call(rng.normal(size=1), signs(rng, 1))
    yield call(y * rng.uniform(40, 45, 5), y)
    yield call(-y * rng.uniform(40, 45, 5), y)
    yield call(sparse(rng, 5), y)
    yield call(np.zeros(5), y)


def fit_then_inspect(fit: Any, X: Any, y: Any, m: int) -> Any:
    """fit_library_bag({X}, {y}, {m})"""
    from sklearn.ensemble import RandomForestClassifier

    model, error = fit(X, y, m)
    if not isinstance(model, RandomForestClassifier):
        raise TypeError("fit_library_bag must return a RandomForestClassifier, and then a number")
    trees = model.estimators_
    impurity = max(tree.tree_.impurity[tree.tree_.children_left < 0].max() for tree in trees)
    return len(trees), trees[0].max_features_, impurity, error, getattr(model, "oob_score_", None)


def described(result: Any, *case: Any) -> Any:
    """What was found in the forest"""
    trees, features, impurity, error, accuracy = result
    return {
        "trees": trees,
        "features open to a question": features,
        "every leaf is pure": bool(impurity < 1e-9),
        "the error is its out-of-bag error": (
            accuracy is not None and bool(abs(error + accuracy - 1) < 1e-9)
        ),
    }


# One label is against the trend, so the out-of-bag error is neither 0 nor a half.
ROWS, SIDES = np.arange(7.0)[:, None] + np.zeros(4), array([-1, -1, -1, 1, 1, 1, -1])
fit_library_bag = Exercise(
    answers.fit_library_bag,
    [call(ROWS, SIDES, 30), call(ROWS[:, :2], -SIDES, 25)],
    driver=fit_then_inspect,
    view=described,
)
fit_library_bag.mistake(
    "a random forest",
    "By default each split may use only a few features. That is a random forest, not bagging.",
    {"max_features=None, ": ""},
)
fit_library_bag.mistake(
    "one feature",
    "To the library, the whole number 1 means one feature. Only a float means a share of them.",
    {"max_features=None": "max_features=1"},
)
fit_library_bag.mistake(
    "accuracy or training error",
    "That number is not the out-of-bag error. The library's scores are accuracies, and `score` "
    "lets every tree vote, even on the examples that it trained on.",
    {"1 - model.oob_score_": "model.oob_score_"},
)
fit_library_bag.mistake(
    "default size",
    "The forest has the library's default number of trees, whatever `m` is.",
    {"(m, ": "("},
)
fit_library_bag.equivalent("random_state=1", "Any seed will do.")
fit_library_bag.equivalent("random_state=None", "Any seed will do.")
fit_library_bag.equivalent("oob_score=True, )", "Any seed will do.")


@fit_library_bag.hidden
def several_bags(rng: Rng) -> Cases:
    """Tables of several widths, and bags of several sizes."""
    for n, d in [(31, 3), (41, 9)]:
        X = rng.normal(size=(n, d))
        yield call(X, np.where(X[:, 0] + rng.normal(size=n) > 0, 1, -1), int(rng.integers(25, 32)))


@fit_library_bag.hidden
def sparse_bags(rng: Rng) -> Cases:
    """Tables that hold zeros."""
    for n, d in [(21, 2), (25, 4)]:  # No row is all zeros, so no two are alike.
        X = sparse(rng, n, d)
        yield call(X, np.where(X[:, 0] + rng.normal(size=n) > 0, 1, -1), int(rng.integers(25, 30)))


def with_nearest_neighbour(function: Any, X: Any, y: Any, samples: Any) -> Any:
    """cautious_bag_error(learn_nearest_neighbour, {X}, {y}, {samples})"""

    def learn(X: Any, y: Any) -> Any:
        X, y = np.asarray(X), np.asarray(y)
        return lambda Z: y[np.abs(np.asarray(Z)[:, None] - X).sum(axis=2).argmin(axis=1)]

    return function(learn, X, y, samples)


SPACED = array([[0.0], [1.0], [3.0], [7.0]])
cautious_bag_error = Exercise(
    answers.cautious_bag_error,
    [
        call(SPACED[:3], array([1, -1, 1]), array([[0, 0, 3, 3]])),
        call(SPACED, array([1, -1, 1, 1]), array([[0, 0, 4, 4, 2], [0, 2, 2, 2, 0]])),
        call(SPACED, array([-1, -1, 1, -1]), array([[4, 4, 4, 2, 2, 2, 2], [0, 5, 5, 6, 6, 0, 0]])),
    ],
    driver=with_nearest_neighbour,
)
cautious_bag_error.bug(
    """
    # To bin a wanted email is the worse mistake, so give those emails twice the weight.
    wanted = y == -1
    X_table = np.vstack([X, X[wanted]])
    y_table = np.concatenate([y, y[wanted]])

    # Train one model on each sample, and collect all of their votes.
    votes = bagged_votes(learn, X_table, y_table, samples, X_table)

    # No test set is needed, since every sample leaves out about 37% of the table.
    return out_of_bag_error(votes, samples, y_table)
    """
)
cautious_bag_error.mistake(
    "copies not counted",
    "Each email now counts once, but some of its judges can still give its label from memory.",
    {"(votes, drawn, y)": "(votes, samples, y)"},
)
cautious_bag_error.mistake(
    "wanted emails count twice",
    "The right models judge each email, but a wanted email counts twice in the error rate.",
    {
        "return out_of_bag_error(votes, drawn, y)": (
            "unseen = np.array([~np.isin(emails, rows) for rows in drawn])\n"
            "    wrong = majority_vote(votes[:, emails] * unseen) != y[emails]\n"
            "    return float(np.mean(wrong[unseen.any(axis=0)]))"
        )
    },
)
cautious_bag_error.mistake(
    "copies not trained on",
    "That is an honest error, but of a different bag. The models must still train on the copies.",
    {"emails[samples]": "[rows[rows < len(y)] for rows in samples]"},
)


def doubled(rng: Rng, n: int, wanted: int, m: int) -> Any:
    """Emails with random labels, and samples of the table that holds the wanted ones twice."""
    y = rng.permutation(np.where(np.arange(n) < wanted, -1, 1))
    return call(rng.normal(size=(n, 2)), y, rng.integers(n + wanted, size=(m, n + wanted)))


@cautious_bag_error.hidden
def large_bags(rng: Rng) -> Cases:
    """Bags of many models."""
    for n, wanted, m in [(30, 12, 25), (41, 25, 30), (24, 8, 20)]:
        yield doubled(rng, n, wanted, m)


@cautious_bag_error.hidden
def small_bags(rng: Rng) -> Cases:
    """Bags of so few models that some emails are skipped, zeros, and one wanted email."""
    for m in (2, 3, 4):
        yield doubled(rng, 50, 20, m)
    # Email 0 is the wanted one, and row 6 is its copy. Each model has seen it.
    samples = rng.integers(5, size=(3, 7))
    samples[samples == 0] = 6
    samples[:, 0] = 6
    yield call(sparse(rng, 6, 2), array([-1, 1, 1, 1, 1, 1]), samples)


def public_orders() -> Any:
    """The split that the notebook loads."""
    from coursekit.data import deliveries

    return deliveries.split()


time_deliveries = Scored(
    answers.time_deliveries,
    public_orders,
    metrics.rmse,
    top="a well-tuned ensemble",
    forbidden=[
        "ensemble",
        "AdaBoostRegressor",
        "BaggingRegressor",
        "ExtraTreesRegressor",
        "GradientBoostingRegressor",
        "HistGradientBoostingRegressor",
        "RandomForestRegressor",
    ],
)
time_deliveries.baseline("the mean time for every order", 0, "return np.full(len(X_new), y.mean())")
time_deliveries.baseline(
    "bagged trees",
    0.4,
    """
    from sklearn.tree import DecisionTreeRegressor

    def learn(X, y):
        return DecisionTreeRegressor(random_state=0).fit(X, y).predict

    samples = bootstrap_samples(len(y), 25, np.random.default_rng(0))
    return bagged_votes(learn, X, y, samples, X_new).mean(axis=0)
    """,
)


@time_deliveries.hidden
def hidden_orders(rng: Rng) -> Any:
    """Public orders to learn from, and orders that only the grader has."""
    training = sample(rng, 3000, *deliveries.read())
    return *training, *sample(rng, 5000, *deliveries.read(HIDDEN / "deliveries.csv.gz"))
