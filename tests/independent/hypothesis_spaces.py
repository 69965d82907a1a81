"""A second solution to 04-hypothesis-spaces, written from the released notebook alone."""

from itertools import product
from string import ascii_lowercase

import numpy as np
from scipy.optimize import linprog


def one_hot(value, options):
    return [value == option for option in options]


def name_features(name):
    vector = []
    for character in (name[0], name[1], name[-1]):
        vector += one_hot(character.lower(), ascii_lowercase)
    return np.array(vector)


def all_inputs(d):
    return np.array(list(product([False, True], repeat=d)))


def count_consistent(X, y):
    labels = {}
    for row, label in zip(X, y):
        if labels.setdefault(tuple(row), label) != label:
            return 0
    return 1 << ((1 << X.shape[1]) - len(labels))


def conjunction(X, columns):
    return [all(row[c] for c in columns) for row in X]


def first_counterexample(predicted, y):
    for i in range(len(y)):
        if predicted[i] != y[i]:
            return i
    return None


def fit_conjunction(X, y):
    kept = set(range(X.shape[1]))
    for row, label in zip(X, y):
        if label:
            kept = {c for c in kept if row[c]}
    return sorted(kept)


def at_least(X, m, columns):
    counts = np.zeros(len(X))
    for c in columns:
        counts += X[:, c]
    return counts >= m


def version_space(H, seen, y):
    alive = list(range(len(H)))
    for column, label in zip(seen, y):
        alive = [h for h in alive if H[h][column] == label]
    return alive


def threshold(X, w, b):
    return [sum((a * x for a, x in zip(w, row)), b) >= 0 for row in X]


def separate(X, y):
    rows = []
    for row, label in zip(X, y):
        sign = -1 if label else 1
        rows.append([sign * float(x) for x in [1, *row]])
    result = linprog([0] * len(rows[0]), A_ub=rows, b_ub=[-2] * len(rows), bounds=(None, None))
    if not result.success:
        return None
    return list(result.x[1:]), result.x[0]


def simplest_good(H, y, sizes, allowed):
    for size in sorted(set(sizes)):
        best, fewest = None, allowed + 1
        for h in range(len(H)):
            if sizes[h] == size:
                errors = np.count_nonzero(H[h] != y)
                if errors < fewest:
                    best, fewest = h, errors
        if best is not None:
            return best
    return None


def vote(H, seen, y):
    alive = version_space(H, seen, y)
    if not alive:
        return [0.5] * H.shape[1]
    return [sum(int(H[h][c]) for h in alive) / len(alive) for c in range(H.shape[1])]


def unseen_accuracy(H, seen, target):
    shares = vote(H, seen, np.array([target[c] for c in seen]))
    marks = [
        0.5 if share == 0.5 else float(round(share) == target[c])
        for c, share in enumerate(shares)
        if c not in seen
    ]
    return sum(marks) / len(marks)


def fit_encoder(examples, options):
    from sklearn.preprocessing import OneHotEncoder

    encoder = OneHotEncoder(categories=options, sparse_output=False, handle_unknown="ignore")
    return encoder.fit(examples)


def proved_labels(X, y, X_new):
    strictest = set(fit_conjunction(X, y))
    negatives = [set(np.flatnonzero(row)) for row in X[y == 0]]
    labels = []
    for row in X_new:
        met = strictest & set(np.flatnonzero(row))
        if met == strictest:
            labels.append(1)
        else:
            labels.append(0 if any(met <= negative for negative in negatives) else -1)
    return labels


def judge_endgames(X, y, X_new):
    # Two layers of softened threshold functions, with all their weights moved downhill together.
    rng = np.random.default_rng(0)
    A, A_new = (np.column_stack([rows, np.ones(len(rows))]) for rows in (X, X_new))
    W, v = rng.normal(0, 0.1, (A.shape[1], 24)), rng.normal(0, 0.1, 24)
    W_speed, v_speed = 0, 0
    for _ in range(1500):
        hidden = np.maximum(A @ W, 0)
        errors = (0.5 + 0.5 * np.tanh(hidden @ v / 2) - y) / len(y)
        W_speed = 0.95 * W_speed + (A.T * errors) @ (hidden > 0) * v + 1e-4 * W
        v_speed = 0.95 * v_speed + errors @ hidden + 1e-4 * v
        W, v = W - 0.3 * W_speed, v - 0.3 * v_speed
    return (np.maximum(A_new @ W, 0) @ v >= 0).astype(int)
