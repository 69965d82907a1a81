"""A second solution to 11-nearest-neighbours, written from the released notebook alone."""

import heapq
import math
import statistics

import numpy as np


def distances(X, q):
    q = list(q)
    return [math.dist(x, q) for x in X.tolist()]


def nearest(X, queries, k):
    found = []
    for q in queries:
        best = heapq.nsmallest(k, zip(distances(X, q), range(len(X))))
        found.append([i for _, i in best])
    return found


def voronoi_wall(p, q):
    return [2 * (a - c) for a, c in zip(p, q)], sum((c - a) * (c + a) for a, c in zip(p, q))


def knn_classify(X, y, queries, k):
    return [min(statistics.multimode(y[i] for i in row)) for row in nearest(X, queries, k)]


def knn_regress(X, y, queries, k):
    return [sum(y[i] / k for i in row) for row in nearest(X, queries, k)]


def nearness_ratio(X, queries):
    total = 0
    for q in queries:
        far = distances(X, q)
        total += min(far) * len(far) / math.fsum(far)
    return total / len(queries)


def gaussian_kernel(A, B, width):
    return [[math.exp(-0.5 * (r / width) ** 2) for r in distances(B, a)] for a in A]


def kernel_weights(X, queries, width):
    rows = []
    for q in queries:
        far = distances(X, q)
        least = min(far)
        raw = [math.exp((least - r) * (least + r) / 2 / width / width) for r in far]
        total = math.fsum(raw)
        rows.append([value / total for value in raw])
    return rows


def kernel_regress(X, y, queries, width):
    return [sum(v * t for v, t in zip(row, y)) for row in kernel_weights(X, queries, width)]


def kernel_probabilities(X, y, queries, width, classes):
    rows = []
    for weights in kernel_weights(X, queries, width):
        rows.append([0] * classes)
        for v, label in zip(weights, y):
            rows[-1][label] += v
    return rows


def local_regress(X, y, queries, width):
    values = []
    for q, weights in zip(queries, kernel_weights(X, queries, width)):
        roots = [math.sqrt(v) for v in weights]
        table = [[root * entry for entry in [*x, 1]] for root, x in zip(roots, X)]
        line = np.linalg.lstsq(table, [root * t for root, t in zip(roots, y)], rcond=None)[0]
        values.append(sum(a * c for a, c in zip(line, [*q, 1])))
    return values


def whitener(X, width, noise):
    G = gaussian_kernel(X, X, width)
    for i in range(len(G)):
        G[i][i] += noise * noise
    return np.linalg.inv(np.linalg.cholesky(G))


def gp_mean(X, y, queries, width, noise):
    W = whitener(X, width, noise)
    return [(W @ g) @ (W @ y) for g in gaussian_kernel(queries, X, width)]


def gp_deviation(X, queries, width, noise):
    W = whitener(X, width, noise)
    return [math.sqrt(1 - sum((W @ g) ** 2)) for g in gaussian_kernel(queries, X, width)]


def fit_library_gp(X, y, width, noise):
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import RBF

    return GaussianProcessRegressor(RBF(width, "fixed"), alpha=noise**2).fit(X, y)


def leave_one_out_errors(X, y, widths):
    errors = []
    for width in widths:
        misses = [
            kernel_regress(np.delete(X, i, axis=0), np.delete(y, i), X[[i]], width)[0] - y[i]
            for i in range(len(y))
        ]
        errors.append(math.hypot(*misses) / math.sqrt(len(y)))
    return errors


def count_passengers(X, y, X_new):
    # No neighbours: one linear model of the log count, reweighted to lower the absolute error.
    def describe(rows):
        date, month, day, weekday = rows[:, :4].astype(int).T
        trend = np.maximum(0, 1 - np.abs(date[:, None] / 180 - np.arange(34)))
        season = np.maximum(0, 1 - np.abs((month + day / 31)[:, None] * 2 - np.arange(2, 27)))
        rest, code = (weekday >= 5)[:, None], 100 * month + day
        fixed = np.isin(code, [101, 704, 1225])
        moved = np.isin(code, [102, 705, 1226]) & (weekday == 0)
        floating = [(525, 0), (901, 0), (1122, 3), (1123, 4), (115, 0), (215, 0), (1008, 0)]
        odd = [(code >= first) & (code < first + 7) & (weekday == w) for first, w in floating]
        odd += [fixed, moved, code == 1224, code == 1231, code == 1111, code == 102]
        odd += [(code >= 1226) & ~moved, np.isin(code, [1222, 1223]), np.isin(code, [703, 705])]
        return np.hstack(
            [
                np.eye(7)[weekday],
                trend,
                trend * rest,
                season,
                season * rest,
                np.column_stack(odd) * ~rest * 3.0,
                fixed[:, None] * rest,
            ]
        )

    table, logs, weights = describe(X), np.log(y), np.ones(len(y))
    for _ in range(30):
        scaled = table.T * weights
        w = np.linalg.solve(scaled @ table + 2 * np.eye(table.shape[1]), scaled @ logs)
        weights = 1 / np.maximum(np.abs(table @ w - logs), 0.02)
    return np.exp(describe(X_new) @ w)
