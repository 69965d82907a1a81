"""A second solution to 02-linear-algebra, written from the released notebook alone."""

import math

import numpy as np


def centre(X):
    means = [math.fsum(column) / len(X) for column in zip(*X)]
    return [[entry - mean for entry, mean in zip(row, means)] for row in X]


def inner_product(u, v):
    total = 0
    for j in reversed(range(len(u))):
        total += u[j] * v[j]
    return total


def outer_product(u, v):
    return [[a * b for b in v] for a in u]


def matrix_product(A, B):
    columns = list(zip(*B))
    return [[inner_product(row, column) for column in columns] for row in A]


def split_by_symmetry(A):
    d = range(len(A))
    symmetric = [[A[i][j] / 2 + A[j][i] / 2 for j in d] for i in d]
    return symmetric, [[A[i][j] - symmetric[i][j] for j in d] for i in d]


def norms(v):
    return sum(abs(entry) for entry in v), math.hypot(*v)


def cosine_similarity(u, v):
    if not any(u) or not any(v):
        return 0
    length_u, length_v = norms(u)[1], norms(v)[1]
    return inner_product([a / length_u for a in u], [b / length_v for b in v])


def pairwise_distances(A, B):
    others = B.tolist()
    return [[math.dist(a, b) for b in others] for a in A.tolist()]


def nearest_others(D):
    return [
        min((entry, j) for j, entry in enumerate(row) if j != i)[1]
        for i, row in enumerate(D.tolist())
    ]


def back_substitute(U, c):
    x = [float(entry) for entry in c]
    for j in reversed(range(len(x))):
        x[j] /= U[j][j]
        for i in range(j):
            x[i] -= U[i][j] * x[j]
    return x


def solve_system(A, b):
    rows = [[float(entry) for entry in row] + [float(total)] for row, total in zip(A, b)]
    done = []
    for j in range(len(b)):
        rows.sort(key=lambda row, j=j: abs(row[j]))
        pivot = rows.pop()
        done.append([entry / pivot[j] for entry in pivot])
        rows = [[a - row[j] * p for a, p in zip(row, done[-1])] for row in rows]
    return back_substitute([row[:-1] for row in done], [row[-1] for row in done])


def project(v, B):
    basis = []
    for column in zip(*B):
        for unit in basis:
            along = inner_product(column, unit)
            column = [a - along * b for a, b in zip(column, unit)]
        basis.append(unit_vector(column))
    amounts = [inner_product(v, unit) for unit in basis]
    return [inner_product(amounts, entries) for entries in zip(*basis)]


def unit_vector(v):
    length = math.hypot(*v)
    return [entry / length for entry in v]


def power_iteration(S, start, steps):
    v = unit_vector(start)
    for _ in range(steps):
        v = unit_vector(S @ v)
    return inner_product(v, S @ v), v


def low_rank(A, rank, start, steps):
    left = np.array(A, dtype=float)
    for _ in range(rank):
        v = power_iteration(left.T @ left, start, steps)[1]
        for row in left:
            row -= (row @ v) * np.array(v)
    return (A - left).tolist()


def leading_eigenpairs(S, k):
    from scipy.linalg import eigh

    values, vectors = eigh(S)
    pairs = sorted(zip(values, vectors.T), key=lambda pair: -abs(pair[0]))[:k]
    return [value for value, _ in pairs], [vector for _, vector in pairs]


def restore(images, known, B):
    amounts = np.linalg.lstsq(B[known], images[:, known].T, rcond=None)[0]
    return np.where(known, images, (B @ amounts).T)


def read_digits(X, y, X_new):
    # No path is ever turned: describe it by numbers that turning cannot change.
    def describe(rows):
        points = rows.reshape(-1, 8, 2)
        parts = []
        for arrows in (points - points.mean(axis=1, keepdims=True), np.diff(points, axis=1)):
            a, b = arrows[:, :, None], arrows[:, None, :]
            inner = (a * b).sum(axis=3)
            area = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
            part = np.hstack([inner, area]).reshape(len(rows), -1)
            parts.append(part / np.linalg.norm(part, axis=1, keepdims=True))
        return np.hstack(parts)

    # Then fit a score for each digit, by least squares on a bump round each labelled path.
    old, new = describe(X), describe(X_new)
    digits = np.unique(y)
    bumps = np.exp(old @ old.T - 2) + 0.01 * np.eye(len(X))
    amounts = np.linalg.solve(bumps, (y[:, None] == digits).astype(float))
    return digits[np.argmax(np.exp(new @ old.T - 2) @ amounts, axis=1)]
