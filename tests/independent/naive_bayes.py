"""A second solution to 08-naive-bayes, written from the released notebook alone."""

import bisect
import itertools
import math
import statistics


def class_priors(y, k):
    return [list(y).count(c) / len(y) for c in range(k)]


def word_chances(X, y, k, alpha):
    table = [[alpha] * X.shape[1] for _ in range(k)]
    for row, label in zip(X.tolist(), y, strict=True):
        for j, count in enumerate(row):
            table[label][j] += count
    totals = [math.fsum(row) for row in table]
    return [[count / totals[c] for count in table[c]] for c in range(k)]


def invent_document(priors, chances, length, rng):
    def spin(shares):
        edges = list(itertools.accumulate(shares))
        return bisect.bisect_right(edges, rng.random() * edges[-1])

    label = spin(priors)
    return label, [spin(chances[label]) for _ in range(length)]


def word_scores(X, priors, chances):
    return [
        [
            math.fsum(count * math.log(bag[j]) for j, count in enumerate(row) if count)
            + math.log(prior)
            for prior, bag in zip(priors, chances, strict=True)
        ]
        for row in X
    ]


def posteriors(scores):
    table = []
    for row in scores:
        log_total = max(row) + math.log(math.fsum(math.exp(s - max(row)) for s in row))
        table.append([math.exp(s - log_total) for s in row])
    return table


def fit_bells(X, y, k, extra):
    means, variances = [], []
    for c in range(k):
        rows = [row for row, label in zip(X.tolist(), y, strict=True) if label == c]
        columns = list(zip(*rows, strict=True))
        means.append([statistics.fmean(column) for column in columns])
        variances.append([statistics.pvariance(column) + extra for column in columns])
    return means, variances


def bell_scores(X, priors, means, variances):
    def score(row, c):
        total = 0.0
        for value, mean, variance in zip(row, means[c], variances[c], strict=True):
            deviation = math.sqrt(variance)
            total -= math.log(deviation * math.sqrt(math.tau))
            total -= ((value - mean) / deviation) ** 2 / 2
        return total + math.log(priors[c])

    return [[score(row, c) for c in range(len(priors))] for row in X]


def partial_posterior(x, known, priors, means, variances):
    def keep(row):
        return list(itertools.compress(row, known))

    scores = bell_scores([keep(x)], priors, list(map(keep, means)), list(map(keep, variances)))
    return posteriors(scores)[0]


def claimed_and_actual(P, y, at_least):
    count = claimed = made = 0
    for row, label in zip(P.tolist(), y, strict=True):
        guess = row.index(max(row))
        if row[guess] >= at_least:
            count += 1
            claimed += sum(row[:guess] + row[guess + 1 :])
            made += guess != label
    return count, claimed, made


def linear_weights(priors, means, variances):
    w, b = [], math.log(priors[1]) - math.log(priors[0])
    for low, high, variance in zip(means[0], means[1], variances, strict=True):
        w.append((high - low) / variance)
        b += (low**2 - high**2) / (2 * variance)
    return w, b


def learning_curve(learn, X_train, y_train, X_new, y_new, sizes):
    errors = []
    for size in sizes:
        w, b = learn(X_train[:size], y_train[:size])
        right = 0
        for row, label in zip(X_new, y_new, strict=True):
            score = sum((v * weight for v, weight in zip(row, w, strict=True)), b)
            right += label == (0 if score < 0 else 1)
        errors.append(1 - right / len(y_new))
    return errors


def fit_library_bayes(X, y, extra):
    from sklearn.naive_bayes import GaussianNB

    widest = max(statistics.pvariance(column) for column in X.T.tolist())
    return GaussianNB(var_smoothing=extra / widest).fit(X, y)


def bernoulli_posteriors(X, y, k, alpha, X_new):
    import numpy as np

    # Each feature is a bag of two words, "yes" and "no", and both are evidence.
    scores = np.tile(np.log(class_priors(y, k)), (len(X_new), 1))
    for c in range(k):
        rows = X[y == c]
        yes = (rows.sum(axis=0) + alpha) / (len(rows) + 2 * alpha)
        scores[:, c] += np.log(np.where(X_new == 1, yes, 1 - yes)).sum(axis=1)
    return posteriors(scores)


def find_cuts(X, y, X_new):
    """A forest of randomised decision trees, with its votes sharpened on the left-out rows."""
    import numpy as np

    def encode(sequences):
        letters = np.array([list(sequence) for sequence in sequences])
        single = np.hstack([letters == letter for letter in "ACGT"])
        # The share of each letter in each stretch of ten places, cut at a few levels.
        shares = [
            (letters[:, start : start + 10] == letter).sum(axis=1) > level
            for start in range(0, 51, 5)
            for letter in "ACGT"
            for level in (1, 3)
        ]
        return np.column_stack([single, *shares])

    rng = np.random.default_rng(0)
    F, T, n = encode([*X, *X_new]), np.eye(3)[y], len(y)

    def grow(rows, reached, votes):
        counts = T[rows].sum(axis=0)
        if counts.max() < len(rows):
            asked = rng.choice(F.shape[1], 80, replace=False)
            yes = F[np.ix_(rows, asked)].T @ T[rows]
            purity = sum((s**2).sum(axis=1) / (s.sum(axis=1) + 1e-9) for s in (yes, counts - yes))
            answer = F[:, asked[purity.argmax()]]
            if 0 < answer[rows].sum() < len(rows):
                for side in (answer, ~answer):
                    grow(rows[side[rows]], reached[side[reached]], votes)
                return
        votes[reached] += counts / len(rows)

    votes = np.zeros((len(F), 3))
    for _ in range(500):
        rows = rng.integers(n, size=n)
        grow(rows, np.setdiff1d(np.arange(len(F)), rows), votes)
    shares = votes / votes.sum(axis=1, keepdims=True) + 0.01

    def sharpen(table, power):
        return table**power / (table**power).sum(axis=1, keepdims=True)

    def loss(power):
        return -np.log(sharpen(shares[:n], power)[np.arange(n), y]).mean()

    return sharpen(shares[n:], min(np.linspace(1, 3, 11), key=loss))
