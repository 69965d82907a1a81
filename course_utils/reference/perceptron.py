"""The perceptron: plain, averaged, multiclass and ranking, with its mistake bound."""

import numpy as np


def classify(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """The label, +1 or -1, of each row of X: from (n, d) to (n,). A score of exactly 0 is +1.

    >>> classify(np.array([[1.0, 3.0], [2.0, 1.0], [1.0, 1.0]]), np.array([2.0, -1.0]), -1.0)
    array([-1,  1,  1])
    """
    return np.where(X @ w + b >= 0, 1, -1)


def learn_one(x: np.ndarray, label: int, w: np.ndarray, b: float) -> tuple[np.ndarray, float]:
    """The weights, (d,), and bias after seeing one example x, (d,), whose label is +1 or -1.

    They change only if the prediction is wrong. A score of exactly 0 predicts +1.

    >>> learn_one(np.array([1.0, 3.0]), 1, np.array([2.0, -1.0]), -1.0)
    (array([3., 2.]), 0.0)
    """
    if classify(x[None], w, b)[0] == label:
        return w, b
    return w + label * x, b + label


def train(X: np.ndarray, y: np.ndarray, epochs: int) -> tuple[np.ndarray, float, list[int]]:
    """The final weights, (d,), the bias, and the number of mistakes in each epoch that was run.

    Start from zeros, and take the rows of X, (n, d), in order. Stop after the first epoch
    with no mistakes, or after `epochs` >= 1 of them. `sklearn` earns nothing here.

    >>> train(np.array([[2.0], [-1.0]]), np.array([-1, 1]), 10)
    (array([-2.]), -1.0, [1, 0])
    """
    w, b = np.zeros(X.shape[1]), 0.0
    history = []
    for _ in range(epochs):
        mistakes = 0
        for x, label in zip(X, y):
            mistakes += int(classify(x[None], w, b)[0] != label)
            w, b = learn_one(x, label, w, b)
        history.append(mistakes)
        if mistakes == 0:
            break
    return w, float(b), history


def margin(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> float:
    """The least signed distance of an example from the boundary, with b counted as a weight.

    X has shape (n, d), and y holds +1 and -1. The result is negative if an example is on the
    wrong side. At least one of the weights or the bias is not 0.

    >>> margin(np.array([[2.0], [-1.0]]), np.array([-1, 1]), np.array([-4.0]), 3.0)
    1.0
    """
    return float(np.min(y * (X @ w + b)) / np.sqrt(w @ w + b**2))


def mistake_bound(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> float:
    """The most mistakes that the perceptron can make on X, (n, d), as certified by w and b.

    Do not round it. If their margin is 0 or less they certify nothing: return `np.inf`.

    >>> mistake_bound(np.array([[2.0], [-1.0]]), np.array([-1, 1]), np.array([-4.0]), 3.0)
    5.0
    """
    gamma = margin(X, y, w, b)
    if gamma <= 0:
        return np.inf
    radius_squared = np.max(np.sum(X**2, axis=1)) + 1
    return float(radius_squared / gamma**2)


def with_products(X: np.ndarray) -> np.ndarray:
    """The columns of X, (n, d), then the product of each pair of different columns.

    The pairs come in the order (0, 1), (0, 2), ..., (1, 2), ... One column has no pairs.
    `sklearn` earns nothing here.

    >>> with_products(np.array([[2.0, 3.0, 5.0]]))
    array([[ 2.,  3.,  5.,  6., 10., 15.]])
    """
    d = X.shape[1]
    products = [X[:, i] * X[:, j] for i in range(d) for j in range(i + 1, d)]
    return np.column_stack([X, *products])


def train_averaged(X: np.ndarray, y: np.ndarray, epochs: int) -> tuple[np.ndarray, float]:
    """The means of the weights, (d,), and of the bias, as they stand after each example is seen.

    Start from zeros, and take the rows of X, (n, d), in order. Run all of the `epochs` >= 1,
    even after one with no mistakes. `sklearn` earns nothing here.

    >>> train_averaged(np.array([[-1.0], [2.0]]), np.array([1, -1]), 2)
    (array([-1.5]), -0.75)
    """
    w, b = np.zeros(X.shape[1]), 0.0
    total_w, total_b = np.zeros(X.shape[1]), 0.0
    for _ in range(epochs):
        for x, label in zip(X, y):
            w, b = learn_one(x, label, w, b)
            total_w, total_b = total_w + w, total_b + b
    visits = epochs * len(y)
    return total_w / visits, float(total_b / visits)


def train_ranker(X: np.ndarray, pairs: np.ndarray, epochs: int) -> np.ndarray:
    """The mean of the weights, (d,), as they stand after each comparison is seen.

    X, (n, d), describes the items. Each row (i, j) of pairs, (m, 2), says that item i belongs
    above item j. Start from zeros, and take the m >= 1 pairs in order, `epochs` >= 1 times.
    Update unless i scores strictly above j.

    >>> X = np.array([[3.0, 1.0], [1.0, 2.0], [1.0, 0.0]])
    >>> train_ranker(X, np.array([[0, 1], [1, 2]]), 1)
    array([2., 0.])
    """
    w, total = np.zeros(X.shape[1]), np.zeros(X.shape[1])
    for _ in range(epochs):
        for above, below in pairs:
            difference = X[above] - X[below]
            if difference @ w <= 0:
                w = w + difference
            total = total + w
    return total / (epochs * len(pairs))


def pair_accuracy(scores: np.ndarray, truth: np.ndarray) -> float:
    """Among pairs whose true values differ, the share that the scores put in the right order.

    Both have shape (n,), and truth holds at least two different values. Equal scores earn half.

    >>> pair_accuracy(np.array([5.0, 5.0, 1.0]), np.array([3.0, 2.0, 2.0]))
    0.75
    """
    gaps = (scores[:, None] - scores)[truth[:, None] > truth]
    return float(np.mean(gaps > 0) + np.mean(gaps == 0) / 2)


def train_multiclass(
    X: np.ndarray, y: np.ndarray, k: int, epochs: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """The weights W, (k, d), the biases, (k,), and the total number of mistakes.

    y, (n,), holds classes from 0 to k - 1, not necessarily all of them. Start from zeros, and
    take the rows of X, (n, d), in order, `epochs` times. A tie goes to the lowest class.
    `sklearn` earns nothing here.

    >>> train_multiclass(np.array([[1.0, 2.0]]), np.array([2]), 3, 1)
    (array([[-1., -2.],
           [ 0.,  0.],
           [ 1.,  2.]]), array([-1.,  0.,  1.]), 1)
    """
    W, b, mistakes = np.zeros((k, X.shape[1])), np.zeros(k), 0
    for _ in range(epochs):
        for x, label in zip(X, y):
            guess = np.argmax(x @ W.T + b)
            if guess != label:
                W[label], b[label] = W[label] + x, b[label] + 1
                W[guess], b[guess] = W[guess] - x, b[guess] - 1
                mistakes += 1
    return W, b, mistakes


def fit_library_averaged(X: np.ndarray, y: np.ndarray, epochs: int) -> object:
    """A fitted `SGDClassifier` with the weights and bias of `train_averaged(X, y, epochs)`.

    X has shape (n, d), and y holds both +1 and -1. The first label is -1, and no later example
    ever scores exactly 0, so the library's rule for ties makes no difference.

    >>> model = fit_library_averaged(np.array([[2.0], [1.0]]), np.array([-1, 1]), 1)
    >>> model.coef_, model.intercept_
    (array([[-1.5]]), array([-0.5]))
    """
    from sklearn.linear_model import SGDClassifier

    model = SGDClassifier(
        loss="perceptron",
        penalty=None,
        learning_rate="constant",
        eta0=1.0,
        average=True,
        shuffle=False,
        max_iter=epochs,
        tol=None,  # Otherwise it stops when the loss has not improved for five epochs.
    )
    return model.fit(X, y)


def cross_validate_ranker(
    X: np.ndarray, pairs: np.ndarray, folds: np.ndarray, epochs: int
) -> np.ndarray:
    """For each of the k folds, how well a ranker orders items that are new to it: shape (k,).

    X, pairs and epochs are as in `train_ranker`. folds, (n,), gives each item's fold, from 0 to
    k - 1. A fold's result is the share of the comparisons between two of its items in which the
    right one scores strictly higher. Its ranker learns from as many comparisons as it fairly can,
    in their given order. There is always something to learn from, and something to test.

    >>> X, pairs = np.array([[4.0], [3.0], [2.0], [1.0]]), np.array([[0, 1], [2, 3]])
    >>> cross_validate_ranker(X, pairs, np.array([0, 0, 1, 1]), 1)
    array([1., 1.])
    """
    accuracies = []
    for fold in range(folds.max() + 1):
        inside = folds[pairs] == fold
        # A comparison with even one item in the fold would tell the ranker about that item.
        training, testing = pairs[~inside.any(axis=1)], pairs[inside.all(axis=1)]
        scores = X @ train_ranker(X, training, epochs)
        above, below = testing.T
        accuracies.append(np.mean(scores[above] > scores[below]))
    return np.array(accuracies)


def read_letters(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Learn from the measurements X, (n, 16), and letters y. Return a letter for each row of X_new.

    A letter is a number, from 0 for A to 25 for Z.
    Use NumPy and your own functions: `sklearn` earns nothing here.
    """
    from itertools import combinations_with_replacement

    def features(table: np.ndarray) -> np.ndarray:
        # With a constant column, the products of three include those of two, of one and of none.
        Z = np.column_stack([(table - X.mean(axis=0)) / X.std(axis=0), np.full(len(table), 2)])
        # The mistake bound depends on the longest example, so give them all the same length.
        Z /= np.linalg.norm(Z, axis=1, keepdims=True)
        triples = combinations_with_replacement(Z.T, 3)
        return np.column_stack([a * b * c for a, b, c in triples])

    F, rng = features(X), np.random.default_rng(0)
    visits = np.concatenate([rng.permutation(len(y)) for _ in range(6)])
    W, total = np.zeros((2, 26, F.shape[1]))
    for t, i in enumerate(visits):
        scores = W @ F[i]
        scores[y[i]] -= 0.1  # A narrow win counts as a mistake, which widens the margin.
        guess = np.argmax(scores)
        if guess != y[i]:
            for letter, step in [(y[i], F[i]), (guess, -F[i])]:
                W[letter] += step
                # The step stays in the weights for all the remaining visits.
                total[letter] += (len(visits) - t) * step
    return np.argmax(features(X_new) @ total.T, axis=1)
