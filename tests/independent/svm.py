# ruff: noqa: F821
"""A second solution to 12-svm, written from the released notebook alone."""

import math
import statistics

import numpy as np


def dot(u, v):
    return math.fsum(a * c for a, c in zip(u, v))


def margin(X, y, w, b):
    return min(label * (dot(x, w) + b) / math.hypot(*w) for x, label in zip(X, y))


def svm_objective(X, y, w, b, C):
    total = 0
    for x, label in zip(X, y):
        m = label * (dot(x, w) + b)
        if m < 1:
            total += C - C * m
    return total + dot(w, w) / 2


def pulls(scores, y):
    ms = [float(score * label) for score, label in zip(scores, y)]
    return [1 if m < 1 else 0 for m in ms], [(1 - math.tanh(m / 2)) / 2 for m in ms]


def dual_objective(G, y, alpha):
    total = 0
    for i in range(len(y)):
        total += alpha[i] - alpha[i] ** 2 * G[i][i] / 2
        for j in range(i):
            total -= alpha[i] * alpha[j] * y[i] * y[j] * G[i][j]
    return total


def fit_dual(G, y, C):
    # Solve for alpha / C, with the examples backwards and the signs turned over.
    order = range(len(y) - 1, -1, -1)
    Q = [[C * y[i] * y[j] * G[i][j] for j in order] for i in order]
    z = solve_qp(Q, [-1] * len(y), [-y[i] for i in order], 1)
    return [C * z[i] for i in order]


def dual_weights(X, y, alpha):
    return [sum(a * label * x[j] for a, label, x in zip(alpha, y, X)) for j in range(len(X[0]))]


def dual_bias(G, y, alpha, C):
    votes = [a * label for a, label in zip(alpha, y)]
    free = [i for i in range(len(y)) if min(alpha[i], C - alpha[i]) > 1e-8]
    return statistics.fmean(y[i] - dot(votes, G[i]) for i in free)


def kernel_scores(G_new, y, alpha, b):
    support = [j for j in range(len(y)) if alpha[j] != 0]
    return [sum((alpha[j] * y[j] * row[j] for j in support), b) for row in G_new]


def polynomial_kernel(A, B, degree):
    return [[math.prod([1 + dot(a, c)] * degree) for c in B] for a in A]


def fit_kernel_logistic(G, y, penalty, step_size, steps):
    n = len(y)
    beta, b = [0] * n, 0
    for _ in range(steps):
        _, u = pulls(np.dot(G, beta) + b, y)
        for i in range(n):
            push = step_size * y[i] * u[i] / n
            beta[i] = (1 - 2 * step_size * penalty) * beta[i] + push
            b += push
    return beta, b


def tube_loss(predicted, actual, epsilon):
    return [max(0, p - a - epsilon, a - p - epsilon) for p, a in zip(predicted, actual)]


def fit_svr(G, y, C, epsilon):
    # Each example's two pulls sit side by side, the downward one first.
    slots = [(i, sign) for i in range(len(y)) for sign in (-1, 1)]
    Q = [[s * t * G[i][j] for j, t in slots] for i, s in slots]
    z = solve_qp(Q, [epsilon - s * y[i] for i, s in slots], [s for _, s in slots], C)
    beta = [z[2 * i + 1] - z[2 * i] for i in range(len(y))]
    return beta, statistics.median(y[i] - dot(G[i], beta) + s * epsilon for i, s in slots)


def fit_library_svm(X, y, degree, C):
    from sklearn.svm import SVC

    return SVC(C=C, kernel="poly", degree=degree, gamma=1, coef0=1).fit(X, y)


def cross_validated_scores(G, y, C, folds):
    scores = {}
    for k in range(folds):
        others = [i for i in range(len(y)) if i % folds != k]
        G_others = G[others][:, others]
        alpha = fit_dual(G_others, y[others], C)
        b = dual_bias(G_others, y[others], alpha, C)
        held = kernel_scores(G[k::folds][:, others], y[others], alpha, b)
        scores.update(zip(range(k, len(y), folds), held))
    return [scores[i] for i in range(len(y))]


def _log_density(F, F_new, rng):
    # Six tilted, heavy-tailed bells, each refitted in turn to its share of the rows of F.
    from scipy.special import logsumexp, softmax
    from scipy.stats import multivariate_t

    shares, ridge = rng.dirichlet(np.ones(6), len(F)), 0.01 * np.eye(F.shape[1])
    for _ in range(25):
        bells = [
            multivariate_t(r @ F / r.sum(), np.cov(F.T, aweights=r) + ridge, 10) for r in shares.T
        ]
        log_weights = np.log(shares.mean(axis=0))
        shares = softmax(np.column_stack([bell.logpdf(F) for bell in bells]) + log_weights, axis=1)
    return logsumexp(np.column_stack([bell.logpdf(F_new) for bell in bells]) + log_weights, axis=1)


def score_flashes(X, y, X_new):
    # No kernel and no chosen features: the ratio of the two classes' densities on all ten columns.
    rng = np.random.default_rng(0)
    A, B = [np.arcsinh(F / np.median(np.abs(X), axis=0)) for F in (X, X_new)]
    A, B = [(F - A.mean(axis=0)) / A.std(axis=0) for F in (A, B)]
    return sum(_log_density(A[y > 0], B, rng) - _log_density(A[y < 0], B, rng) for _ in range(5))
