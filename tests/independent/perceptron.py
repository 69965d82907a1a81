"""A second solution to 09-perceptron, written from the released notebook alone."""

import itertools
import math


def inner(u, v):
    return math.fsum(a * c for a, c in zip(u, v, strict=True))


def classify(X, w, b):
    return [-1 if inner(row, w) < -b else 1 for row in X]


def learn_one(x, label, w, b):
    if classify([x], w, b) == [label]:
        return list(w), b
    return [weight + label * value for weight, value in zip(w, x, strict=True)], b + label


def train(X, y, epochs):
    w, b, history = [0] * len(X[0]), 0, []
    while len(history) < epochs and 0 not in history:
        history.append(0)
        for x, label in zip(X, y, strict=True):
            before = b
            w, b = learn_one(x, label, w, b)
            history[-1] += int(b != before)
    return w, b, history


def margin(X, y, w, b):
    length = math.hypot(*w, b)
    unit = [weight / length for weight in [*w, b]]
    return min(label * inner([*x, 1], unit) for x, label in zip(X, y, strict=True))


def mistake_bound(X, y, w, b):
    gamma = margin(X, y, w, b)
    if gamma <= 0:
        return math.inf
    return (max(math.hypot(*x, 1) for x in X) / gamma) ** 2


def with_products(X):
    return [[*row, *(a * c for a, c in itertools.combinations(row, 2))] for row in X]


def train_averaged(X, y, epochs):
    w, b, held = [0] * len(X[0]), 0, []
    for x, label in list(zip(X, y, strict=True)) * epochs:
        w, b = learn_one(x, label, w, b)
        held.append([*w, b])
    *mean_w, mean_b = (math.fsum(column) / len(held) for column in zip(*held, strict=True))
    return mean_w, mean_b


def train_ranker(X, pairs, epochs):
    visits = list(pairs) * epochs
    w, mean = [0.0] * len(X[0]), [0.0] * len(X[0])
    for t, (i, j) in enumerate(visits):
        if not inner(w, X[i]) > inner(w, X[j]):
            for f in range(len(w)):
                w[f] = w[f] + X[i][f] - X[j][f]
                mean[f] += (X[i][f] - X[j][f]) * (1 - t / len(visits))
    return mean


def pair_accuracy(scores, truth):
    marks = []
    for (low, first), (high, second) in itertools.combinations(
        sorted(zip(truth, scores, strict=True)), 2
    ):
        if low != high:
            marks.append(0.5 if first == second else int(second > first))
    return sum(marks) / len(marks)


def train_multiclass(X, y, k, epochs):
    rows, mistakes = [[0] * (len(X[0]) + 1) for _ in range(k)], 0
    for x, label in list(zip(X, y, strict=True)) * epochs:
        scores = [inner(row, [*x, 1]) for row in rows]
        guess = scores.index(max(scores))
        if guess != label:
            mistakes += 1
            for j, value in enumerate([*x, 1]):
                rows[label][j] += value
                rows[guess][j] -= value
    return [row[:-1] for row in rows], [row[-1] for row in rows], mistakes


def fit_library_averaged(X, y, epochs):
    from sklearn.linear_model import SGDClassifier

    model = SGDClassifier(loss="perceptron", penalty=None, learning_rate="constant", eta0=1.0)
    return model.set_params(shuffle=False, max_iter=epochs, tol=None, average=True).fit(X, y)


def cross_validate_ranker(X, pairs, folds, epochs):
    accuracies = []
    for fold in range(max(folds) + 1):
        inside = (folds[pairs] == fold).sum(axis=1)
        scores = X @ train_ranker(X, pairs[inside == 0], epochs)
        right = [int(scores[i] > scores[j]) for i, j in pairs[inside == 2]]
        accuracies.append(sum(right) / len(right))
    return accuracies


def read_letters(X, y, X_new):
    # No perceptron: a graded vote of nearby letters, in units of the spread within a letter.
    import numpy as np

    means = np.array([X[y == letter].mean(axis=0) for letter in range(26)])
    values, vectors = np.linalg.eigh(np.cov((X - means[y]).T))
    known, new = (rows @ vectors / np.sqrt(values) for rows in (X, X_new))
    lengths, guesses = (known**2).sum(axis=1), []
    for x in new:
        squares = lengths - 2 * known @ x
        near = np.argpartition(squares, 10)[:10]
        guesses.append(np.bincount(y[near], np.exp(squares.min() - squares[near])).argmax())
    return np.array(guesses)
