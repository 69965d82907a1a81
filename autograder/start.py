"""Tests of 00-start."""

import numpy as np
from numpy import array

from course_utils.authoring import Cases, Exercise, Rng, call
from course_utils.reference import start as answers


def mask(*bits: int) -> np.ndarray:
    return array(bits, dtype=bool)


def some_of(rng: Rng, n: int, count: int) -> np.ndarray:
    """A mask of n entries, `count` of them True."""
    return rng.permutation(n) < count


TABLE = array([[1.0, 9.0], [2.0, 5.0], [8.0, 3.0]])
SIZES = [(7, 2), (10, 4), (5, 5)]

accuracy = Exercise(
    answers.accuracy,
    [
        call(mask(1, 0, 1, 1), mask(1, 0, 0, 1)),
        call(mask(0, 1), mask(1, 0)),
        call(array([2, 0, 1]), array([2, 0, 2])),
    ],
)
accuracy.mistake(
    "count for share",
    "That is the number of right answers. Accuracy is their share of all the answers.",
    {"np.mean": "np.sum"},
)
accuracy.mistake(
    "percentage", "That is a percentage. Return a share, from 0 to 1.", {"np.mean": "100 * np.mean"}
)
accuracy.mistake(
    "error rate", "That is the share of wrong answers. Count the right ones.", {"==": "!="}
)


@accuracy.hidden
def yes_or_no(rng: Rng) -> Cases:
    """Answers of yes or no."""
    for n, wrong in [(5, 1), (9, 6), (40, 7)]:
        actual = some_of(rng, n, n // 2)
        yield call(actual ^ some_of(rng, n, wrong), actual)


@accuracy.hidden
def several_labels(rng: Rng) -> Cases:
    """Labels that are numbers, with all, some or none of them right."""
    for n, wrong in [(1, 0), (4, 4), (12, 5)]:
        actual = rng.integers(1, 4, n)
        yield call(actual + some_of(rng, n, wrong), actual)


apply_rule = Exercise(
    answers.apply_rule,
    [call(TABLE, 1, 4.0), call(TABLE, 0, 2.0), call(array([[4.0, 0.0, 7.0]]), 2, 7.5)],
)
apply_rule.mistake(
    "threshold itself left out",
    "A value exactly on the threshold got False. 'At least' includes it.",
    {">=": ">"},
)
apply_rule.mistake(
    "row for column",
    "A single index picks a row, which is one example. A feature is a column.",
    {"X[:, feature]": "X[feature]"},
)
apply_rule.mistake(
    "values for mask",
    "Those are the values that pass. Return a True or False for every row.",
    "return X[X[:, feature] >= threshold, feature]",
)


@apply_rule.hidden
def tables(rng: Rng) -> Cases:
    """Tables of several shapes."""
    for n, d in SIZES:
        X = rng.normal(size=(n, d))
        for feature in (0, d - 1):
            yield call(X, feature, float(np.sort(X[:, feature])[1:3].mean()))


@apply_rule.hidden
def values_on_the_threshold(rng: Rng) -> Cases:
    """Values exactly on the threshold, which may be 0."""
    for n, d in [(1, 3), (6, 1), (4, 3)]:
        X = rng.integers(0, 9, (n, d)).astype(float)
        yield call(X, d // 2, float(X[0, d // 2]))
    yield call(rng.permutation(array([[0.0, 1.0], [-0.5, 0.0], [0.5, -1.0], [0.0, 0.0]])), 0, 0.0)


mean_of_rows = Exercise(
    answers.mean_of_rows,
    [
        call(TABLE, mask(1, 1, 0)),
        call(TABLE, mask(0, 0, 1)),
        call(TABLE, mask(1, 1, 1)),
        call(array([[0.0, 4.0], [6.0, 0.0]]), mask(1, 1)),
        call(TABLE, mask(1, 0, 0)),
    ],
)
mean_of_rows.mistake(
    "one mean for everything",
    "That is one mean of all the chosen numbers. Name an axis to get one for each column.",
    {"axis=0": ""},
)
mean_of_rows.mistake(
    "wrong axis",
    "That is a mean for each row. The axis that you name is the one that disappears.",
    {"axis=0": "axis=1"},
)
mean_of_rows.mistake(
    "mask ignored", "Every row went into those means. Use only the chosen ones.", {"[chosen]": ""}
)


@mean_of_rows.hidden
def some_rows(rng: Rng) -> Cases:
    """Several of a table's rows."""
    for n, d in SIZES:
        yield call(rng.normal(size=(n, d)), some_of(rng, n, 4))


@mean_of_rows.hidden
def one_or_all(rng: Rng) -> Cases:
    """One row, every row, a table with one column, and zeros among the values."""
    for d, count in [(3, 1), (2, 5), (1, 3)]:
        yield call(rng.normal(size=(5, d)), some_of(rng, 5, count))
    X = rng.normal(size=(4, 3)) * (1 - np.eye(4, 3))
    yield call(X, mask(1, 0, 0, 0))
    yield call(X, mask(1, 1, 0, 1))


learn_rule = Exercise(
    answers.learn_rule,
    [
        call(TABLE, mask(1, 1, 0)),
        call(array([[1.0, 10.0], [3.0, 30.0]]), mask(0, 1)),
        call(array([[0.0, 1.0, 5.0], [90.0, 3.0, 4.0], [10.0, 2.0, 1.0]]), mask(0, 1, 1)),
        call(array([[6.0], [2.0]]), mask(0, 1)),
        call(array([[2.0, 5.0], [6.0, 5.0], [0.0, 1.0]]), mask(1, 1, 0)),
    ],
)
learn_rule.mistake(
    "mean of all examples",
    "That threshold is the mean of all the examples, which leans towards the larger group.",
    {"(mean_of_rows(X, y) + mean_of_rows(X, ~y)) / 2": "X.mean(axis=0)"},
)
learn_rule.mistake(
    "last of the tied features",
    "When two features are equally accurate, keep the first.",
    {"np.argmax(scores)": "len(scores) - 1 - np.argmax(scores[::-1])"},
)
learn_rule.mistake(
    "accuracy returned",
    "The second number is the rule's accuracy. It should be its threshold.",
    {"thresholds[best]": "scores[best]"},
)


@learn_rule.hidden
def one_telling_feature(rng: Rng) -> Cases:
    """Groups of unequal size, with one feature that tells them apart."""
    for n, d, telling in [(11, 2, 1), (15, 4, 0), (20, 5, 3), (14, 3, 2)]:
        y, X = some_of(rng, n, 4), rng.normal(size=(n, d))
        X[y, telling] += 4
        yield call(X * rng.uniform(1, 50, d), y)


@learn_rule.hidden
def tied_features(rng: Rng) -> Cases:
    """Equally accurate features, one that is always wrong, and values on the threshold."""
    y = some_of(rng, 7, 2)
    for signs in ([1, 1, 1], [-1, 1, 1], [-1]):
        yield call(rng.random((7, len(signs))) + 5 * np.outer(y, signs), y)
    # Groups of 2 and 4, in whole numbers, have exact means. The first threshold is 2, or 0.
    X, order = array([[2.0, 5.0], [6.0, 5.0], *[[0.0, 1.0]] * 4]), rng.permutation(6)
    for shift in (0, 2):
        yield call((X[order] - shift) * rng.integers(1, 9), order < 2)


row_shares = Exercise(
    answers.row_shares,
    [
        call(array([[1, 3], [5, 5]])),
        call(array([[2.0, 0.0, 6.0], [1.0, 2.0, 1.0]])),
        call(array([[7], [2]])),
        call(array([[0.125, 0.375]])),
    ],
)
row_shares.mistake(
    "grand total",
    "Everything was divided by the total of the whole table. Each row has its own total.",
    "return counts / counts.sum()",
)
row_shares.mistake(
    "column totals",
    "The columns add up to 1, where the rows should. Sum along the other axis.",
    "return counts / counts.sum(axis=0)",
)
row_shares.mistake(
    "totals lying flat",
    "The totals are right, but NumPy laid them across the columns. Stand them up as a column.",
    {"[:, None]": ""},
)


@row_shares.hidden
def whole_counts(rng: Rng) -> Cases:
    """Tables of whole numbers."""
    for shape in SIZES:
        yield call(rng.integers(1, 50, shape))


@row_shares.hidden
def thin_counts(rng: Rng) -> Cases:
    """One row, one column, floats with zeros among them, and totals below 1."""
    yield call(rng.integers(1, 50, (1, 4)))
    yield call(rng.integers(1, 50, (3, 1)))
    yield call(rng.uniform(1, 9, (3, 3)) * (1 - np.eye(3)))
    yield call(rng.uniform(0.05, 0.3, (2, 3)))
