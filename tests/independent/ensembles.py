"""A second solution to 13-ensembles, written from the released notebook alone."""

import math

import numpy as np


def majority_vote(votes):
    return np.array([1 if c.count(1) >= c.count(-1) else -1 for c in votes.T.tolist()])


def majority_accuracy(m, p):
    chances = [1.0]
    for _ in range(m):
        chances = [a * (1 - p) + b * p for a, b in zip([*chances, 0.0], [0.0, *chances])]
    return math.fsum(chances[m // 2 + 1 :])


def bootstrap_samples(n, m, rng):
    return np.array([[int(u * n) for u in rng.random(n)] for _ in range(m)])


def bootstrap_interval(statistic, values, samples, level):
    results = [statistic(np.array([values[i] for i in rows])) for rows in samples]
    tail = 50 * (1 - level)
    return np.percentile(results, tail), np.percentile(results, 100 - tail)


def bagged_votes(learn, X, y, samples, X_new):
    models = []
    for rows in samples:
        models.append(learn(np.array([X[i] for i in rows]), np.array([y[i] for i in rows])))
    return np.array([list(model(X_new)) for model in models])


def out_of_bag_error(votes, samples, y):
    bags = [set(rows) for rows in samples.tolist()]
    verdicts = []
    for i, label in enumerate(y):
        jury = [votes[t][i] for t, bag in enumerate(bags) if i not in bag]
        if jury:
            verdicts.append((-1 if sum(jury) < 0 else 1) != label)
    return sum(verdicts) / len(verdicts)


def stump_predict(stump, X):
    feature, threshold, sign = stump
    return np.array([-sign if row[feature] < threshold else sign for row in X])


def best_stump(X, y, weights):
    # One sweep down each sorted column. The last of any tied stumps wins.
    best, least = None, math.inf
    for feature in range(X.shape[1]):
        rows = sorted(zip(X[:, feature].tolist(), y.tolist(), weights.tolist()), reverse=True)
        error = sum(weight for _, label, weight in rows if label == 1)
        for i, (value, label, weight) in enumerate(rows):
            error -= label * weight
            if i + 1 < len(rows) and rows[i + 1][0] == value:
                continue
            for sign, cost in ((-1, 1 - error), (1, error)):
                if cost <= least:
                    best, least = (feature, value, sign), cost
    return best


def reweight(weights, y, predicted):
    error = math.fsum(w for w, a, b in zip(weights, y, predicted) if a != b)
    new = [w / (2 * (1 - error if a == b else error)) for w, a, b in zip(weights, y, predicted)]
    return math.atanh(1 - 2 * error), np.array(new)


def adaboost(X, y, rounds):
    weights, stumps, alphas = np.array([1 / len(y)] * len(y)), [], []
    while len(stumps) < rounds:
        stumps.append(best_stump(X, y, weights))
        alpha, weights = reweight(weights, y, stump_predict(stumps[-1], X))
        alphas.append(alpha)
    return stumps, alphas


def running_scores(stumps, alphas, X):
    table = [[0.0] * len(X)]
    for stump, alpha in zip(stumps, alphas):
        table.append([s + alpha * h for s, h in zip(table[-1], stump_predict(stump, X))])
    return np.array(table[1:])


def exponential_loss(scores, y):
    costs = [math.exp(-label * score) for score, label in zip(scores, y)]
    total = math.fsum(costs)
    return total / len(costs), np.array([cost / total for cost in costs])


def fit_library_bag(X, y, m):
    from sklearn.ensemble import RandomForestClassifier

    model = RandomForestClassifier(m, max_features=None, oob_score=True, random_state=0).fit(X, y)
    return model, 1 - model.oob_score_


def cautious_bag_error(learn, X, y, samples):
    email_of_row = np.append(np.arange(len(y)), np.flatnonzero(y == -1))
    emails = email_of_row[samples]
    return out_of_bag_error(bagged_votes(learn, X, y, emails, X), emails, y)


def time_deliveries(X, y, X_new):
    # No boosting: one ridge regression on smooth bumps in hour and distance, and on the items.
    def bumps(values, centres):
        return np.exp(-(((values[:, None] - centres) / (centres[1] - centres[0])) ** 2) / 2)

    def cross(A, B):
        return (A[:, :, None] * B[:, None, :]).reshape(len(A), -1)

    def describe(rows):
        hour = bumps(rows[:, 0], np.linspace(X[:, 0].min(), X[:, 0].max(), 9))
        logs = np.log1p(X[:, 2])
        far = bumps(np.log1p(rows[:, 2]), np.linspace(logs.min(), logs.max(), 5))
        day, items = np.eye(7)[rows[:, 1].astype(int)], rows[:, 3:]
        by_day = cross(hour, day)
        pairs = [by_day, cross(hour, far), cross(by_day, far) / 2, cross(items, hour) / 20]
        return np.hstack([3 * hour, 3 * far, day, items / 4, *pairs])

    table = describe(X)
    w = np.linalg.solve(table.T @ table + 2 * np.eye(table.shape[1]), table.T @ (y - y.mean()))
    return y.mean() + describe(X_new) @ w
