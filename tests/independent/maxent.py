# ruff: noqa: F821
"""A second solution to 05-maxent, written from the released notebook alone."""

import math

import numpy as np


def _dot(a, b):
    return math.fsum(float(u) * float(v) for u, v in zip(a, b))


def classify(X, w, b, negative):
    return [negative if np.dot(row, w) + b < 0 else 1 for row in X]


def margins(X, y, w, b):
    return [(np.dot(row, w) + b) * (1 if label == 1 else -1) for row, label in zip(X, y)]


def sigmoid(scores):
    return (1 + np.tanh(np.asarray(scores) / 2)) / 2


def _log_total(row):
    top = max(row)
    return top + math.log(math.fsum(math.exp(z - top) for z in row))


def softmax(scores):
    return [[math.exp(z - _log_total(row)) for z in row] for row in scores]


def pair_features(premise, claim):
    first, second = premise.split(" "), claim.split(" ")
    overlap = len([word for word in second if word in first]) / len(second)
    mismatch = NEGATIONS.isdisjoint(first) != NEGATIONS.isdisjoint(second)
    return [overlap, int(mismatch), 1]


def joint_features(x, k):
    return [[0] * (len(x) * y) + list(x) + [0] * (len(x) * (k - 1 - y)) for y in range(k)]


def label_probabilities(F, w):
    return softmax(np.array([[np.dot(f, w) for f in table] for table in F]))


def log_likelihood(F, y, w):
    total = 0.0
    for table, label in zip(F, y):
        scores = [_dot(f, w) for f in table]
        total += scores[label] - _log_total(scores)
    return total / len(y)


def likelihood_gradient(F, y, w):
    gradient = np.zeros(len(w))
    for table, label, chances in zip(F, y, label_probabilities(F, w)):
        for k, chance in enumerate(chances):
            gradient += ((k == label) - chance) * table[k] / len(y)
    return list(gradient)


def fit_maxent(F, y, penalty, step_size, steps):
    w = [0.0] * F.shape[2]
    for _ in range(steps):
        slopes = likelihood_gradient(F, y, np.array(w))
        w = [v * (1 - 2 * step_size * penalty) + step_size * g for v, g in zip(w, slopes)]
    return w


def entropy(p):
    return sum(q * math.log(1 / q, 2) for q in p if q > 0)


def bag_of_words(sentences, vocabulary):
    column = {word: j for j, word in enumerate(vocabulary)}
    rows = []
    for sentence in sentences:
        row = [0] * len(vocabulary)
        for word in sentence.split(" "):
            if word in column:
                row[column[word]] += 1
        rows.append(row)
    return rows


def logistic_loss(X, y, w, b, penalty):
    losses = [_log_total([0.0, z]) - label * z for z, label in zip(X @ w + b, y)]
    return math.fsum(losses) / len(y) + penalty * _dot(w, w)


def logistic_gradient(X, y, w, b, penalty):
    errors = (sigmoid(X @ w + b) - y) / len(y)
    return list(errors @ X + 2 * penalty * w), math.fsum(errors)


def fit_library_classifier(sentences, y, vocabulary, penalty):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    counter = CountVectorizer(token_pattern=r"\S+", vocabulary=vocabulary)
    model = LogisticRegression(C=1 / (2 * penalty * len(y)), tol=1e-8, max_iter=1000)
    return make_pipeline(counter, model).fit(sentences, y)


def train_softmax(X, y, k, step_size, steps):
    table = np.column_stack([X, np.ones(len(X))])
    W, losses = np.zeros((k, table.shape[1])), []
    for _ in range(steps):
        scores = table @ W.T
        logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        losses.append(float(-logs[np.arange(len(y)), y].mean()))
        W = W - step_size * (np.exp(logs) - np.eye(k)[y]).T @ table / len(y)
    return np.array(softmax(table @ W.T)), losses


def _contexts(passage):
    words = passage.split()
    before, after = words[3], words[5]
    pairs = [(words[i], words[j]) for i, j in [(2, 3), (3, 5), (5, 6), (1, 2), (6, 7)]]
    parts = [before[-2:], before[-3:], before[:4], before[:6], after[-3:], words[6][-3:]]
    return words[:4] + words[5:] + pairs + parts + [(before[-2:], after), (words[2], before[-2:])]


def fill_gaps(X, y, X_new):
    # Each context gives a forecast by counting, and a small network learns to blend them.
    import warnings

    from sklearn.neural_network import MLPClassifier

    n, own = len(X), np.eye(6)[y]
    shares, columns = own.mean(axis=0), []
    for contexts in zip(*map(_contexts, [*X, *X_new])):
        numbers = {}
        ids = np.array([numbers.setdefault(context, len(numbers)) for context in contexts])
        counts = np.zeros((len(numbers), 6))
        np.add.at(counts, ids[:n], own)
        seen = counts[ids]
        seen[:n] -= own  # A passage must not count its own label.
        total = seen.sum(axis=1, keepdims=True)
        columns.append(np.log((seen + 3 * shares) / (total + 3) / shares))
    table = np.hstack(columns)
    network = MLPClassifier((64,), alpha=0.3, max_iter=25, random_state=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Stopping early is deliberate.
        network.fit(table[:n], y)
    return network.predict_proba(table[n:])
