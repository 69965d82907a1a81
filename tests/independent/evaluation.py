# ruff: noqa: F821
"""A second solution to 06-evaluation, written from the released notebook alone."""

import math
from collections import Counter


def accuracy(y, predicted):
    return 1 - sum(1 for a, b in zip(y, predicted) if a != b) / len(y)


def rote_predict(X_train, y_train, X_new):
    tally = Counter(y_train.tolist())
    usual = min(tally, key=lambda label: (-tally[label], label))
    rows = X_train.tolist()
    return [y_train[rows.index(row)] if row in rows else usual for row in X_new.tolist()]


def split(n, n_validation, n_test, rng):
    left = list(range(n))
    test = [left.pop(int(rng.random() * len(left))) for _ in range(n_test)]
    validation = [left.pop(int(rng.random() * len(left))) for _ in range(n_validation)]
    return left, validation, test


def confusion_matrix(y, predicted, k):
    pairs = Counter(zip(y, predicted))
    return [[pairs[i, j] for j in range(k)] for i in range(k)]


def _ratio(a, b):
    return a / b if b else 0.0


def class_scores(C):
    precision = [_ratio(C[i][i], sum(row[i] for row in C)) for i in range(len(C))]
    recall = [_ratio(C[i][i], sum(C[i])) for i in range(len(C))]
    return precision, recall, [_ratio(2 * p * r, p + r) for p, r in zip(precision, recall)]


def average_f1(C, classes):
    f1 = class_scores(C)[2]
    hits = sum(C[i][i] for i in classes)
    p = _ratio(hits, sum(row[i] for row in C for i in classes))
    r = _ratio(hits, sum(sum(C[i]) for i in classes))
    return sum(f1[i] for i in classes) / len(classes), _ratio(2 * p * r, p + r)


def log_loss(y, p):
    return sum(-math.log(max(q if t else 1 - q, 1e-12)) / len(y) for t, q in zip(y, p))


def roc_curve(y, scores):
    positives = sum(int(t) for t in y)
    ranked = sorted(zip(scores, y), reverse=True)
    across, up, hits = [0], [0], 0
    for i, (score, label) in enumerate(ranked):
        hits += int(label)
        if i + 1 == len(ranked) or ranked[i + 1][0] != score:
            across.append((i + 1 - hits) / (len(y) - positives))
            up.append(hits / positives)
    return across, up


def auc(y, scores):
    across, up = roc_curve(y, scores)
    return sum((across[i] - across[i - 1]) * (up[i] + up[i - 1]) / 2 for i in range(1, len(up)))


def error_sizes(y, predicted):
    misses = [abs(a - b) for a, b in zip(y, predicted)]
    return math.hypot(*misses) / math.sqrt(len(y)), sum(misses) / len(y)


def _bits(counts):
    total = sum(counts)
    return -sum(c / total * math.log2(c / total) for c in counts if c)


def mutual_information(C):
    cells = [c for row in C for c in row]
    return _bits([sum(row) for row in C]) + _bits([sum(c) for c in zip(*C)]) - _bits(cells)


def v_measure(C):
    shared = mutual_information(C)
    classes, clusters = _bits([sum(row) for row in C]), _bits([sum(c) for c in zip(*C)])
    h = shared / classes if classes else 1.0
    c = shared / clusters if clusters else 1.0
    return h, c, _ratio(2 * h * c, h + c)


def cross_validate(learner, X, y, folds):
    answers = []
    for i in range(len(y)):
        if i < folds:
            others = [j for j in reversed(range(len(y))) if j % folds != i]
            answers.append(list(learner(X[others], y[others], X[i::folds])))
    return [answers[i % folds][i // folds] for i in range(len(y))]


def select_and_validate(learner, X, y, count, folds):
    answers = {}
    for fold in reversed(range(folds)):
        held = list(range(fold, len(y), folds))
        others = [j for j in range(len(y)) if j not in held]
        columns = sorted(best_columns(X[others], y[others], count))
        kept = X[:, columns]
        answers.update(zip(held, learner(kept[others], y[others], kept[held])))
    return [answers[i] for i in range(len(y))]


def search_neighbours(X, y, candidates, folds):
    from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut
    from sklearn.neighbors import KNeighborsClassifier

    deals = list(LeaveOneGroupOut().split(X, y, [i % folds for i in range(len(y))]))
    settings = {"n_neighbors": candidates}
    return GridSearchCV(KNeighborsClassifier(), settings, scoring="roc_auc", cv=deals).fit(X, y)


def validate_oversampled(learner, X, y, copies, folds):
    # The copies are made inside the learner, so none of them is of a held-out example.
    def oversampling(X_train, y_train, X_new):
        rows = [i for i, label in enumerate(y_train) for _ in range(copies if label else 1)]
        return learner(X_train[rows], y_train[rows], X_new)

    return cross_validate(oversampling, X, y, folds)


def flag_blocks(X, y, X_new):
    import numpy as np
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, StandardScaler
    from sklearn.svm import SVC

    # No probabilities and no threshold: the two costs go into the training loss itself.
    machine = SVC(C=0.1, gamma=0.6, class_weight={0: 1, 1: 20})
    model = make_pipeline(FunctionTransformer(np.log), StandardScaler(), machine)
    return model.fit(X, y).predict(X_new)
