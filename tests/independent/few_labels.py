"""A second solution to 20-few-labels, written from the released notebook alone."""

# ruff: noqa: F821
import math
from collections import Counter

import numpy as np


def memberships(y, k):
    return np.array([[1.0 if label == c else 0.0 for c in range(k)] for label in y])


def fit_classes(X, R):
    sizes = [math.fsum(column) for column in R.T]
    means = [np.average(X, axis=0, weights=column) for column in R.T]
    return np.array([size / sum(sizes) for size in sizes]), np.array(means)


def adopt(y, P, threshold):
    labels = y.tolist()
    for i, row in enumerate(P.tolist()):
        if labels[i] < 0 and not max(row) < threshold:
            labels[i] = row.index(max(row))
    return np.array(labels)


def chances(row):
    powers = [math.exp(s - max(row)) for s in row]
    return [p / math.fsum(powers) for p in powers]


def self_train(X, y, k, variance, threshold, rounds):
    if rounds == 0:
        return y
    scores = log_joint(X, *fit_classes(X, memberships(y, k)), variance)
    P = np.array([chances(row) for row in scores.tolist()])
    return self_train(X, adopt(y, P, threshold), k, variance, threshold, rounds - 1)


def log_likelihood(scores, y):
    total = 0.0
    for row, label in zip(scores.tolist(), y):
        total += row[label] if label >= 0 else max(row) - math.log(max(chances(row)))
    return total


def em_step(X, y, priors, means, variance):
    R = memberships(y, len(priors))
    for i, row in enumerate(log_joint(X, priors, means, variance).tolist()):
        if y[i] == -1:
            R[i] = chances(row)
    return fit_classes(X, R)


def neighbour_graph(distances, neighbours):
    A = np.zeros(distances.shape, dtype=int)
    for i, row in enumerate(distances.tolist()):
        for _, j in sorted((d, j) for j, d in enumerate(row) if j != i)[:neighbours]:
            A[i, j] = A[j, i] = 1
    return A


def propagate(A, y, k, steps):
    friends = [[j for j, link in enumerate(row) if link] for row in A.tolist()]
    F = memberships(y, k)
    for _ in range(steps):
        F = np.array([F[i] if y[i] >= 0 else F[js].mean(axis=0) for i, js in enumerate(friends)])
    return F


def margins(P):
    gaps = []
    for row in P.tolist():
        top = row.pop(row.index(max(row)))
        gaps.append(top - max(row))
    return np.array(gaps)


def ask(doubt, oracle, y, budget):
    labels = y.tolist()
    while budget > 0 and -1 in labels:
        scores = doubt(np.array(labels))
        i = max((i for i, label in enumerate(labels) if label == -1), key=lambda i: scores[i])
        labels[i] = oracle(i)
        budget -= 1
    return np.array(labels)


def resample(y, rng):
    drawn = []
    for label in reversed(y):
        if label != -1:
            peers = [i for i, other in enumerate(y) if other == label]
            drawn.append(peers[int(rng.random() * len(peers))])
    return np.array(drawn)


def vote_entropy(votes):
    m = len(votes)
    tallies = [Counter(column).values() for column in votes.T.tolist()]
    return np.array([math.log2(m) - sum(c * math.log2(c) for c in t) / m for t in tallies])


def fit_library_propagation(X, y, m):
    from scipy.spatial.distance import cdist
    from sklearn.semi_supervised import LabelPropagation

    width = np.sort(cdist(X, X), axis=1)[:, m].mean()
    return LabelPropagation(kernel="rbf", gamma=1 / (2 * width**2)).fit(X, y)


def left_out_scores(A, y, k, steps):
    rows = []
    for i in np.flatnonzero(y != -1):
        others = np.where(np.arange(len(y)) == i, -1, y)
        rows.append(propagate(A, others, k, steps)[i])
    return np.array(rows)


def edge_features(X):
    """How much edge faces each of eight directions, around each point of a coarse grid."""
    from scipy.ndimage import gaussian_filter

    images = np.pad(np.sqrt(X).reshape(-1, 14, 14), ((0, 0), (1, 1), (1, 1)))
    down, across = np.gradient(images, axis=(1, 2))
    angle, strength = np.arctan2(down, across), np.hypot(down, across)
    maps = []
    for direction in np.arange(8) * np.pi / 4:
        facing = strength * np.maximum(np.cos(angle - direction), 0) ** 4
        maps.append(gaussian_filter(facing, (0, 1, 1))[:, 1::2, 1::2].reshape(len(X), -1))
    features = np.sqrt(np.hstack(maps))
    return features / np.linalg.norm(features, axis=1, keepdims=True)


def sort_garments(X, y, X_new):
    """No graph: EM for equally large Gaussian classes, on the main components of the edges."""
    from scipy.special import softmax

    n, k, d = len(X), 7, 50
    Z = edge_features(np.vstack([X, X_new]))
    Z -= Z[:n].mean(axis=0)
    Z = Z @ np.linalg.eigh(Z[:n].T @ Z[:n])[1][:, -d:]
    Z /= Z[:n].std()
    known = memberships(y, k)
    R = known
    for step in range(20):
        means = fit_classes(Z[:n], R)[1]
        own = np.array([np.cov(Z[:n].T, aweights=column, ddof=0) for column in R.T])
        shapes = 0.3 * own + 0.7 * own.mean(axis=0) + 0.1 * np.eye(d)
        scores = np.zeros((len(Z), k))
        for c in range(k):
            shape = shapes[c] if step else np.eye(d)
            gaps = Z - means[c]
            squares = np.sum(gaps @ np.linalg.inv(shape) * gaps, axis=1)
            scores[:, c] = -(squares + np.linalg.slogdet(shape)[1]) / 2
        R = softmax(scores[:n] / 2, axis=1)
        for _ in range(20):
            R /= R.sum(axis=0)
            R /= R.sum(axis=1, keepdims=True)
        R[y != -1] = known[y != -1]
    return scores[n:].argmax(axis=1)
