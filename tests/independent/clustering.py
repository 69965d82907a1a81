"""A second solution to 16-clustering, written from the released notebook alone."""

import itertools
import math
from collections import Counter

import numpy as np
import scipy.linalg


def _rows(X):
    return np.asarray(X).tolist()


def _gap(x, c):
    return math.fsum((a - b) ** 2 for a, b in zip(x, c))


def assign(X, centres):
    centres = _rows(centres)
    return [min(range(len(centres)), key=lambda j: _gap(x, centres[j])) for x in _rows(X)]


def inertia(X, centres):
    centres = _rows(centres)
    return math.fsum(min(math.dist(x, c) for c in centres) ** 2 for x in _rows(X))


def move_centres(X, labels, centres):
    moved = _rows(centres)
    members = {}
    for x, label in zip(_rows(X), labels):
        members.setdefault(int(label), []).append(x)
    for j, rows in members.items():
        moved[j] = [math.fsum(column) / len(rows) for column in zip(*rows)]
    return np.array(moved)


def k_means(X, start, rounds):
    centres, before = start, None
    for _ in range(rounds):
        labels = assign(X, centres)
        if labels == before:
            break
        centres, before = move_centres(X, labels, centres), labels
    return centres


def seeding_chances(X, chosen):
    chosen = _rows(chosen)
    squares = [min(_gap(x, c) for c in chosen) for x in _rows(X)]
    if not any(squares):
        squares = [1] * len(squares)
    total = sum(squares)
    return [square / total for square in squares]


def k_means_plus_plus(X, k, rng):
    chosen = [X[int(rng.random() * len(X))]]
    while len(chosen) < k:
        # An exponential race: the first clock to ring wins, in proportion to its rate.
        chances = seeding_chances(X, chosen)
        clocks = [(rng.exponential() / p, i) for i, p in enumerate(chances) if p > 0]
        chosen.append(X[min(clocks)[1]])
    return np.array(chosen)


def best_run(X, starts, rounds):
    ends = [k_means(X, start, rounds) for start in reversed(starts)]
    return min(ends, key=lambda centres: inertia(X, centres))


def silhouettes(X, labels):
    rows, scores = _rows(X), []
    for i, x in enumerate(rows):
        distances = {}
        for j, other in enumerate(rows):
            if j != i:
                distances.setdefault(labels[j], []).append(math.dist(x, other))
        means = {label: sum(d) / len(d) for label, d in distances.items()}
        if labels[i] not in means:
            scores.append(0)
            continue
        a = means.pop(labels[i])
        b = min(means.values())
        scores.append(1 - a / b if a < b else b / a - 1)
    return scores


def adjusted_rand(labels, truth):
    def pairs(items):
        return sum(math.comb(count, 2) for count in Counter(items).values())

    A, B, T, N = pairs(labels), pairs(truth), pairs(zip(labels, truth)), math.comb(len(labels), 2)
    bottom = N * (A + B) - 2 * A * B
    return 2 * (N * T - A * B) / bottom if bottom else 1


def neighbour_graph(X, m):
    rows = _rows(X)
    G = [[0.0] * len(rows) for _ in rows]
    for i, x in enumerate(rows):
        others = sorted((math.dist(x, y), j) for j, y in enumerate(rows) if j != i)
        for distance, j in others:
            if distance > others[m - 1][0]:
                break
            G[i][j] = G[j][i] = 1.0
    return np.array(G)


def laplacian(G):
    L = np.zeros((len(G), len(G)))
    for i, j in itertools.combinations(range(len(G)), 2):
        if G[i][j]:
            L[i, i] += G[i][j]
            L[j, j] += G[i][j]
            L[i, j] = L[j, i] = -G[i][j]
    return L


def spectral_coordinates(G, k):
    _, vectors = scipy.linalg.eigh(laplacian(G), subset_by_index=[0, k - 1])
    return -vectors[:, ::-1]


def choose_library_clusters(X, ks):
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    models = [make_pipeline(StandardScaler(), KMeans(k, n_init=20, random_state=0)) for k in ks]
    table = StandardScaler().fit_transform(X)
    return max(models, key=lambda model: silhouette_score(table, model.fit_predict(X)))


def stability(X, k, rounds):
    def study(rows):
        chosen = [0]
        while len(chosen) < k:
            chosen.append(int(np.argmax(seeding_chances(rows, rows[chosen]))))
        return assign(X, k_means(rows, rows[chosen], rounds))

    return adjusted_rand(study(X[::2]), study(X[1::2]))


def dbscan(X, radius, min_points):
    # No search: each core point in turn merges all of the groups that it touches.
    from scipy.spatial.distance import cdist

    distances = cdist(X, X)
    core = np.flatnonzero((distances <= radius).sum(axis=1) >= min_points)
    if len(core) == 0:
        return np.full(len(X), -1)
    to_core, group = distances[:, core], np.arange(len(core))
    for i in core:
        touched = group[to_core[i] <= radius]
        group[np.isin(group, touched)] = touched.min()
    numbers = np.unique(group, return_inverse=True)[1]
    return np.where(to_core.min(axis=1) <= radius, numbers[to_core.argmin(axis=1)], -1)
