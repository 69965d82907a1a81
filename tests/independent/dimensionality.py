"""A second solution to 18-dimensionality, written from the released notebook alone."""

import math

import numpy as np


def _dot(u, v):
    return math.fsum(a * b for a, b in zip(u, v))


def _unit(row):
    length = math.hypot(*row)
    return [value / length if length else 0.0 for value in row]


def _leading(S, k):
    values, vectors = np.linalg.eigh(S)
    return np.maximum(values[::-1][:k], 0), vectors.T[::-1][:k]


def tf_idf(counts):
    users = [sum(count > 0 for count in column) for column in zip(*counts)]
    weights = [math.log(len(counts)) - math.log(m) if m else 0 for m in users]
    return np.array([_unit([c * w for c, w in zip(row, weights)]) for row in counts])


def principal_components(X, k):
    variances, V = _leading(np.atleast_2d(np.cov(X, rowvar=False, bias=True)), k)
    return V, variances


def project(X, mean, V):
    return [[_dot(x, v) - _dot(mean, v) for v in V] for x in X]


def reconstruction_error(X, mean, V):
    # Pythagoras: what is lost is the whole, less what is kept.
    lost = [math.dist(x, mean) ** 2 - _dot(z, z) for x, z in zip(X, project(X, mean, V))]
    return sum(lost) / len(lost)


def latent_search(X, query, k):
    _, V = _leading(X.T @ X, k)
    q = _unit([_dot(v, query) for v in V])
    return [_dot(_unit([_dot(v, x) for v in V]), q) for x in X]


def positive_pmi(counts):
    table = np.asarray(counts).tolist()
    rows, columns = [sum(row) for row in table], [sum(column) for column in zip(*table)]
    total = sum(rows)
    M = np.zeros((len(rows), len(columns)))
    for i, row in enumerate(table):
        for j, count in enumerate(row):
            if count:
                nats = math.log(count / rows[i]) - math.log(columns[j] / total)
                M[i, j] = max(nats / math.log(2), 0)
    return M


def word_vectors(M, k):
    squares, columns = _leading(M @ M.T, k)
    return [_unit([u * square**0.25 for u, square in zip(row, squares)]) for row in zip(*columns)]


def analogy(E, a, b, c):
    others = [i for i in range(len(E)) if i not in (a, b, c)]
    return max(others, key=lambda i: _dot(E[i], E[c]) + _dot(E[i], E[b]) - _dot(E[i], E[a]))


def improve_topics(X, A, T):
    def update(X, A, T):
        new = []
        for x, amounts in zip(X, A):
            rebuilt = amounts @ T
            new.append([a * (x @ t) / max(rebuilt @ t, 1e-12) for a, t in zip(amounts, T)])
        return np.array(new)

    A = update(X, A, T)
    return A, update(X.T, T.T, A.T).T


def ratings_loss(R, known, P, Q, penalty):
    total = penalty * sum(_dot(row, row) for row in [*P, *Q])
    for j, film in enumerate(Q):
        for i, viewer in enumerate(P):
            if known[i][j]:
                total += (R[i][j] - _dot(viewer, film)) ** 2
    return total


def best_tastes(R, known, Q, penalty):
    k, P = len(Q[0]), []
    for ratings, seen in zip(R, known):
        films = [j for j in range(len(Q)) if seen[j]]
        rows = [Q[j] for j in films] + list(math.sqrt(penalty) * np.eye(k))
        P.append(np.linalg.lstsq(rows, [ratings[j] for j in films] + [0] * k, rcond=None)[0])
    return P


def recommend(taste, Q, rated, count):
    left, shortlist = [j for j in range(len(Q)) if not rated[j]], []
    while left and len(shortlist) < count:
        shortlist.append(max(left, key=lambda j: _dot(taste, Q[j])))
        left.remove(shortlist[-1])
    return shortlist


def fit_library_pca(X, share):
    from sklearn.decomposition import PCA

    model = PCA(n_components=share, svd_solver="full").fit(X)
    return model, model.transform(X).var(axis=0)


def covered_entry_error(X_train, X_new, k):
    mean = X_train.mean(axis=0)
    V, _ = principal_components(X_train, k)
    offsets, errors = X_new - mean, []
    for column in range(len(mean)):
        seen = np.arange(len(mean)) != column
        Z = np.linalg.lstsq(V[:, seen].T, offsets[:, seen].T, rcond=None)[0]
        errors.append(V[:, column] @ Z - offsets[:, column])
    return float(np.mean(np.square(errors)))


def measure_fat(X, y, X_new):
    # No components: kernel ridge regression on the curvature of each spectrum.
    from scipy.signal import savgol_filter
    from scipy.spatial.distance import cdist

    old, new = (savgol_filter(S, 11, 3, deriv=2)[:, 5:-5] for S in (X, X_new))
    distances = cdist(old, old, "sqeuclidean")
    fits = []
    for width in distances.mean() * np.array([1, 3, 10, 30, 100]):
        for penalty in np.logspace(-7, -1, 7):
            inverse = np.linalg.inv(np.exp(-distances / width) + penalty * np.eye(len(y)))
            weights = inverse @ (y - y.mean())
            left_out_error = np.abs(weights / np.diag(inverse)).mean()
            guesses = np.exp(-cdist(new, old, "sqeuclidean") / width) @ weights + y.mean()
            fits.append((left_out_error, guesses))
    return min(fits, key=lambda fit: fit[0])[1]
