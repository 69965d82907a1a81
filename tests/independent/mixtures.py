"""A second solution to 17-mixtures, written from the released notebook alone."""

import math

import numpy as np


def _lists(*arrays):
    return [np.asarray(array).tolist() for array in arrays]


def _log_total(logs):
    top = max(logs)
    return top + math.log(math.fsum(math.exp(value - top) for value in logs))


def sample_mixture(weights, means, deviations, n, rng):
    draws = []
    for j, count in enumerate(rng.multinomial(n, weights)):
        draws += [means[j] + deviations[j] * rng.standard_normal() for _ in range(count)]
    rng.shuffle(draws)
    return draws


def mixture_moments(weights, means, deviations):
    mean = math.fsum(w * m for w, m in zip(weights, means))
    within = math.fsum(w * s * s for w, s in zip(weights, deviations))
    between = math.fsum(
        w * v * (m - u) ** 2 / 2 for w, m in zip(weights, means) for v, u in zip(weights, means)
    )
    return mean, within + between


def log_joint(X, mixture):
    rows, weights, means, variances = _lists(X, *mixture)
    table = []
    for x in rows:
        table.append([])
        for weight, mean, variance in zip(weights, means, variances):
            total = math.log(weight)
            for value, m, v in zip(x, mean, variance):
                deviation = math.sqrt(v)
                total -= math.log(deviation * math.sqrt(math.tau))
                total -= ((value - m) / deviation) ** 2 / 2
            table[-1].append(total)
    return table


def log_density(X, mixture):
    return [_log_total(row) for row in log_joint(X, mixture)]


def responsibilities(X, mixture):
    table = []
    for row in log_joint(X, mixture):
        shares = [math.exp(value - max(row)) for value in row]
        table.append([share / sum(shares) for share in shares])
    return table


def maximise(X, R, floor):
    rows, R = _lists(X, R)
    weights, means, variances = [], [], []
    for shares in zip(*R):
        size = math.fsum(shares)
        weights.append(size / len(rows))
        means.append([])
        variances.append([])
        for column in zip(*rows):
            mean = math.fsum(r * x for r, x in zip(shares, column)) / size
            variance = math.fsum(r * (x - mean) ** 2 for r, x in zip(shares, column)) / size
            means[-1].append(mean)
            variances[-1].append(max(variance, floor))
    return np.array(weights), np.array(means), np.array(variances)


def fit_mixture(X, start, rounds, floor):
    mixtures = [start]
    while len(mixtures) <= rounds:
        mixtures.append(maximise(X, responsibilities(X, mixtures[-1]), floor))
    return mixtures[-1], [math.fsum(log_density(X, mixture)) for mixture in mixtures]


def bic(X, mixture):
    free = len(mixture[0]) * (1 + 2 * len(X[0])) - 1
    return math.log(len(X)) * free - 2 * sum(log_density(X, mixture))


def alarms(scores, usual_scores, allowed):
    threshold = max(t for t in usual_scores if sum(s < t for s in usual_scores) <= allowed)
    return [bool(score < threshold) for score in scores]


def seating_chances(counts, alpha):
    return [count / (alpha + sum(counts)) for count in [*counts, alpha]]


def seat_customers(counts, arrivals, alpha, rng):
    # Sitting beside a customer taken at random favours each table in proportion to its size.
    seats = [table for table, count in enumerate(counts) for _ in range(count)]
    tables = len(counts)
    for _ in range(arrivals):
        if rng.uniform(0, len(seats) + alpha) < alpha:
            seats.append(tables)
            tables += 1
        else:
            seats.append(seats[rng.integers(len(seats))])
    return [seats.count(table) for table in range(tables)]


def novelty(X, known, broad, seen, alpha):
    chances = []
    for p, q in zip(log_density(X, known), log_density(X, broad)):
        odds = math.log(alpha / seen) + q - p
        chances.append((1 + math.tanh(odds / 2)) / 2)
    return chances


def fit_library_mixture(X, start, gain):
    from sklearn.mixture import GaussianMixture

    weights, means, variances = start
    return GaussianMixture(
        len(weights),
        covariance_type="diag",
        tol=gain / len(X),
        reg_covar=0,
        max_iter=1000,
        weights_init=weights,
        means_init=means,
        precisions_init=1 / variances,
    ).fit(X)


def fitted_log_density(X, X_new, k, floor):
    centre, scale = X.mean(axis=0), X.std(axis=0)
    Z = (X - centre) / scale
    start = np.full(k, 1 / k), Z[:k], np.ones(Z[:k].shape)
    (weights, means, variances), _ = fit_mixture(Z, start, 30, floor)
    # Carry the mixture back to the original units, where it is still a density.
    return log_density(X_new, (weights, centre + scale * means, scale**2 * variances))


def _band_summaries(X):
    pixels = X.reshape(-1, 9, 4)
    return np.hstack([pixels[:, 4], pixels.mean(axis=1), np.log(1 + pixels.std(axis=1))])


def map_land(X, y, X_new):
    # No densities: one neural network, trained on patches that are damaged afresh at every step.
    from scipy.special import softmax

    rng = np.random.default_rng(0)
    A, B = _band_summaries(X), _band_summaries(X_new)
    centre, scale = A.mean(axis=0), A.std(axis=0)
    A, B = (A - centre) / scale, (B - centre) / scale

    def inputs(F, lost):
        return np.column_stack([np.where(np.tile(lost, 3), 0, F), lost, np.ones(len(F))])

    W, V = rng.normal(0, 0.3, (17, 96)), rng.normal(0, 0.1, (96, 6))
    W_speed, V_speed = 0, 0
    for step_size in np.linspace(0.15, 0, 3000):
        rows = rng.integers(len(y), size=128)
        lost = rng.random((128, 4)).argsort(axis=1) < rng.integers(1, 3, (128, 1))
        F = inputs(A[rows] + rng.normal(0, 0.1, (128, 12)), lost)
        hidden = np.maximum(F @ W, 0)
        push = (np.eye(6)[y[rows]] - softmax(hidden @ V, axis=1)) / 128
        W_speed = 0.9 * W_speed + F.T @ (push @ V.T * (hidden > 0)) - 0.001 * W
        V_speed = 0.9 * V_speed + hidden.T @ push - 0.001 * V
        W, V = W + step_size * W_speed, V + step_size * V_speed
    return softmax(np.maximum(inputs(B, np.isnan(B[:, :4])) @ W, 0) @ V, axis=1)
