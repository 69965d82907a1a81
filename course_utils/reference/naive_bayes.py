"""Multinomial and Gaussian naive Bayes, and their link to logistic regression."""

from collections.abc import Callable

import numpy as np


def class_priors(y: np.ndarray, k: int) -> np.ndarray:
    """The share of the examples in each class, (k,).

    y, (n,), holds at least one label from 0 to k - 1. A class that never occurs gets 0.

    >>> class_priors(np.array([1, 0, 1, 1]), 3)
    array([0.25, 0.75, 0.  ])
    """
    return np.bincount(y, minlength=k) / len(y)


def word_chances(X: np.ndarray, y: np.ndarray, k: int, alpha: float) -> np.ndarray:
    """P(word | class), of shape (k, d), from word counts X, (n, d), and labels y, (n,).

    Each word gets a pseudo-count of alpha > 0 in each class, even a class with no examples.
    `sklearn` earns nothing here.

    >>> word_chances(np.array([[2, 0, 1], [0, 1, 0], [1, 0, 1]]), np.array([0, 1, 0]), 2, 1.0)
    array([[0.5  , 0.125, 0.375],
           [0.25 , 0.5  , 0.25 ]])
    """
    counts = np.array([X[y == c].sum(axis=0) for c in range(k)]) + alpha
    return counts / counts.sum(axis=1, keepdims=True)


def invent_document(
    priors: np.ndarray, chances: np.ndarray, length: int, rng: np.random.Generator
) -> tuple[int, np.ndarray]:
    """A random class, and the indices of `length` words drawn from it: (length,), with length > 0.

    priors has shape (k,) and chances (k, d). Words may repeat. Draw everything from `rng`.

    >>> chances = np.array([[0.5, 0.5, 0.0], [0.0, 0.0, 1.0]])
    >>> invent_document(np.array([0.0, 1.0]), chances, 4, np.random.default_rng(0))
    (1, array([2, 2, 2, 2]))
    """
    label = int(rng.choice(len(priors), p=priors))
    return label, rng.choice(chances.shape[1], size=length, p=chances[label])


def word_scores(X: np.ndarray, priors: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """ln P(class, document), (n, k), for the documents whose word counts are X, (n, d).

    priors, (k,), and chances, (k, d), are all above 0. A document may be empty, or very long.

    >>> chances = np.array([[0.5, 0.125, 0.375], [0.25, 0.5, 0.25]])
    >>> word_scores(np.array([[1, 2, 0]]), np.array([2 / 3, 1 / 3]), chances).round(3)
    array([[-5.257, -3.871]])
    """
    return X @ np.log(chances).T + np.log(priors)


def posteriors(scores: np.ndarray) -> np.ndarray:
    """P(class | example) from the logs of the joint probabilities. Both have shape (n, k).

    Scores are finite, but may be far from 0, and one row may be far from another.
    `softmax`, `log_softmax` and `logsumexp` earn nothing here.

    >>> posteriors(np.array([[-1001.0, -1000.0], [-2.0, -2.0]])).round(3)
    array([[0.269, 0.731],
           [0.5  , 0.5  ]])
    """
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def fit_bells(X: np.ndarray, y: np.ndarray, k: int, extra: float) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the variance of each feature in each class, both of shape (k, d).

    X has shape (n, d), and every class occurs in y. A variance divides by the size of its
    class, and then has `extra` added. `sklearn` earns nothing here.

    >>> fit_bells(np.array([[1.0], [9.0], [5.0]]), np.array([0, 1, 0]), 2, 0.5)
    (array([[3.],
           [9.]]), array([[4.5],
           [0.5]]))
    """
    means = np.array([X[y == c].mean(axis=0) for c in range(k)])
    variances = np.array([X[y == c].var(axis=0) for c in range(k)])
    return means, variances + extra


def bell_scores(
    X: np.ndarray, priors: np.ndarray, means: np.ndarray, variances: np.ndarray
) -> np.ndarray:
    """ln p(class, example), (n, k), for X of shape (n, d), with a normal density for each feature.

    priors, (k,), and variances, (k, d), are above 0, and means has shape (k, d).
    An example may lie so far out that its density is too small for a float.

    >>> means, variances = np.array([[0.0], [3.0]]), np.array([[1.0], [4.0]])
    >>> bell_scores(np.array([[1.0]]), np.array([0.5, 0.5]), means, variances).round(3)
    array([[-2.112, -2.805]])
    """
    columns = [
        np.sum(-np.log(2 * np.pi * variance) / 2 - (X - mean) ** 2 / (2 * variance), axis=1)
        for mean, variance in zip(means, variances)
    ]
    return np.column_stack(columns) + np.log(priors)


def partial_posterior(
    x: np.ndarray, known: np.ndarray, priors: np.ndarray, means: np.ndarray, variances: np.ndarray
) -> np.ndarray:
    """P(class | the known features), (k,), for one example x of shape (d,).

    known, (d,), is True where a feature was measured. Elsewhere x holds meaningless numbers.
    With nothing known, the answer is the priors. The model is as in `bell_scores`.

    >>> x, known = np.array([1.0, 99.0]), np.array([True, False])
    >>> means, variances = np.array([[0.0, 5.0], [3.0, 8.0]]), np.array([[1.0, 1.0], [4.0, 1.0]])
    >>> partial_posterior(x, known, np.array([0.5, 0.5]), means, variances).round(3)
    array([0.667, 0.333])
    """
    scores = bell_scores(np.array([x[known]]), priors, means[:, known], variances[:, known])
    return posteriors(scores)[0]


def claimed_and_actual(P: np.ndarray, y: np.ndarray, at_least: float) -> tuple[int, float, int]:
    """Of the confident predictions: how many there are, the errors claimed, and the errors made.

    P, (n, k), holds posteriors, and y, (n,), the true classes. A row predicts its most probable
    class (the first, in a tie), and is confident if that probability is `at_least` or more.
    If no row is confident, all three numbers are 0.

    >>> P = np.array([[0.75, 0.25], [0.5, 0.5], [0.125, 0.875]])
    >>> claimed_and_actual(P, np.array([1, 1, 1]), 0.75)
    (2, 0.375, 1)
    """
    confidence, wrong = P.max(axis=1), P.argmax(axis=1) != y
    sure = confidence >= at_least
    return int(sure.sum()), float(np.sum(1 - confidence[sure])), int(wrong[sure].sum())


def linear_weights(
    priors: np.ndarray, means: np.ndarray, variances: np.ndarray
) -> tuple[np.ndarray, float]:
    """The w, (d,), and b for which x @ w + b is the log-odds of class 1 against class 0.

    priors has shape (2,) and means (2, d). The two classes share the variances, (d,).

    >>> linear_weights(np.array([0.5, 0.5]), np.array([[1.0], [5.0]]), np.array([2.0]))
    (array([2.]), -6.0)
    """
    w = (means[1] - means[0]) / variances
    midpoint = (means[0] + means[1]) / 2
    return w, float(np.log(priors[1] / priors[0]) - midpoint @ w)


def learning_curve(
    learn: Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, float]],
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_new: np.ndarray,
    y_new: np.ndarray,
    sizes: list[int],
) -> list[float]:
    """For each size, the error rate on the new examples after learning from the first `size`.

    learn(X, y) returns w and b. Labels are 0 and 1, and a score of exactly 0 predicts 1.

    >>> X, y = np.array([[2.0], [6.0]]), np.array([0, 1])
    >>> learning_curve(lambda X, y: (np.ones(1), -X.mean()), X, y, X + 1, y, [1, 2])
    [0.5, 0.0]
    """
    errors = []
    for size in sizes:
        w, b = learn(X_train[:size], y_train[:size])
        errors.append(float(np.mean((X_new @ w + b >= 0) != y_new)))
    return errors


def fit_library_bayes(X: np.ndarray, y: np.ndarray, extra: float) -> object:
    """A scikit-learn `GaussianNB`, fitted to X, (n, d), and y, that adds `extra` to each variance.

    Its `predict_proba` agrees with your `fit_bells`, `bell_scores` and `posteriors`.
    Every class occurs in y, `extra` is above 0, and at least one column of X varies.

    >>> model = fit_library_bayes(np.array([[1.0], [9.0], [5.0]]), np.array([0, 1, 0]), 0.5)
    >>> model.var_
    array([[4.5],
           [0.5]])
    """
    from sklearn.naive_bayes import GaussianNB

    # The library adds `var_smoothing` times the largest variance of any column.
    return GaussianNB(var_smoothing=extra / X.var(axis=0).max()).fit(X, y)


def bernoulli_posteriors(
    X: np.ndarray, y: np.ndarray, k: int, alpha: float, X_new: np.ndarray
) -> np.ndarray:
    """Bernoulli naive Bayes, learned from X, (n, d), and y: posteriors, (m, k), for X_new, (m, d).

    Every feature is 0 or 1, and every class occurs in y. Within a class, each feature's chance of
    being 1 is estimated with a pseudo-count of alpha > 0 for both values. There may be thousands
    of features. `sklearn` earns nothing here.

    >>> X, y = np.array([[1], [1], [0], [1]]), np.array([1, 1, 0, 0])
    >>> bernoulli_posteriors(X, y, 2, 1.0, np.array([[1], [0]])).round(3)
    array([[0.4  , 0.6  ],
           [0.667, 0.333]])
    """
    sizes = np.bincount(y)
    ones = np.array([X[y == c].sum(axis=0) for c in range(k)])
    chances = (ones + alpha) / (sizes[:, None] + 2 * alpha)
    # Every coin is tossed, so a 0 is evidence too. In a bag of words it adds nothing.
    evidence = X_new @ np.log(chances).T + (1 - X_new) @ np.log(1 - chances).T
    return posteriors(evidence + np.log(class_priors(y, k)))


def find_cuts(X: list[str], y: np.ndarray, X_new: list[str]) -> np.ndarray:
    """Learn from the sequences X and their labels y, 0 to 2. Return probabilities for X_new.

    A sequence is a string of 60 letters, each A, C, G or T. The result has a row for each new
    sequence, of three probabilities that sum to 1.
    Use NumPy and your own functions: `sklearn` earns nothing here.
    """

    def words(sequences: list[str]) -> np.ndarray:
        # The signals lie just around the cut, and in a run of C and T before an intron ends.
        # Further out, the estimated chances differ mostly by luck, and would only add noise.
        letters = np.array([list(sequence[18:36]) for sequence in sequences])
        # A "word" is a letter at a place.
        return np.hstack([letters == letter for letter in "ACGT"]).astype(int)

    # Some letters are all but compulsory at a cut. Light smoothing lets their absence count.
    chances = word_chances(words(X), y, 3, 0.4)
    scores = word_scores(words(X_new), class_priors(y, 3), chances)
    # Chances from so few examples are partly luck, so be a little less sure than the model is.
    return posteriors(scores / 1.25)
