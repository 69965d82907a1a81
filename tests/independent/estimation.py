"""A second solution to 07-estimation, written from the released notebook alone."""

import math
import statistics
from collections import Counter


def likelihood(hits, n, theta):
    return [math.comb(n, hits) * float(t) ** hits * (1 - float(t)) ** (n - hits) for t in theta]


def coverage(theta, n, z):
    def contains(hits, truth):
        share = hits / n
        return abs(share - truth) <= z * math.sqrt(hits * (n - hits) / n**3)

    return [
        math.fsum(likelihood(h, n, [t])[0] for h in range(n, -1, -1) if contains(h, t))
        for t in theta
    ]


def grid_posterior(theta, prior, hits, n):
    joint = [p * t**hits * (1 - t) ** (n - hits) for t, p in zip(theta, prior, strict=True)]
    total = math.fsum(joint)
    return [j / total for j in joint]


def three_estimates(hits, n, alpha, beta):
    a, b = alpha + hits, beta + (n - hits)
    return hits / n, (a - 1) / ((a - 1) + (b - 1)), 1 - b / (a + b)


def running_forecasts(outcomes, alpha, beta):
    forecasts = [alpha / (alpha + beta)]
    for outcome in outcomes:
        if outcome:
            alpha += 1
        else:
            beta += 1
        forecasts.append(alpha / (alpha + beta))
    return forecasts


def category_forecast(labels, k, alpha):
    seen = Counter(int(label) for label in labels)
    weights = [seen[c] + alpha for c in range(k)]
    return [w / sum(weights) for w in weights]


def fit_normal(x):
    values = [float(v) for v in x]
    variance = statistics.pvariance(values)
    fit = -len(values) / 2 * (math.log(2 * math.pi * variance) + 1)
    return statistics.fmean(values), variance, fit


def update_mean(x, noise_variance, prior_mean, prior_variance):
    mean, variance = prior_mean, prior_variance
    for value in x:
        gain = variance / (variance + noise_variance)
        mean += gain * (value - mean)
        variance = gain * noise_variance
    return mean, variance, variance + noise_variance


def kernel_density(points, x, bandwidth):
    bumps = [statistics.NormalDist(float(centre), bandwidth) for centre in x]
    return [statistics.fmean(bump.pdf(float(u)) for bump in bumps) for u in points]


def leave_one_out(x, bandwidth):
    values = list(x)
    return statistics.fmean(
        math.log(kernel_density([value], values[:i] + values[i + 1 :], bandwidth)[0])
        for i, value in enumerate(values)
    )


def log_evidence(labels, k, alpha):
    seen, total = [0] * k, 0.0
    for t, label in enumerate(labels):
        total += math.log((seen[label] + alpha) / (t + k * alpha))
        seen[label] += 1
    return total


def change_posterior(labels, k, alpha, prior_change):
    labels, n = list(labels), len(labels)
    logs = [math.log1p(-prior_change) + log_evidence(labels, k, alpha)]
    for t in range(1, n):
        parts = log_evidence(labels[:t], k, alpha) + log_evidence(labels[t:], k, alpha)
        logs.append(parts + math.log(prior_change / (n - 1)))
    top = max(logs)
    weights = [math.exp(v - top) for v in logs]
    total = math.fsum(weights)
    return [w / total for w in weights]


def fit_library_density(x, bandwidth):
    from scipy.stats import gaussian_kde

    return gaussian_kde(x, bw_method=bandwidth / statistics.stdev(map(float, x)))


def credible_intervals(batches, noise_variance, prior_mean, prior_variance):
    record, intervals = [], []
    for batch in batches:
        record += list(batch)
        mean, variance, _ = update_mean(record, noise_variance, prior_mean, prior_variance)
        reach = 1.96 * math.sqrt(variance)
        intervals.append([mean - reach, mean + reach])
    return intervals


def home_run_chances(X, y, X_new):
    # A Gaussian process on the log-odds, fitted by Newton's method.
    import numpy as np
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import LinearOperator, cg
    from scipy.special import expit, logit

    seasons, n = np.vstack([X, X_new]), len(X)
    player, year = seasons[:, 0], seasons[:, 1] - seasons[:, 1].min()
    rows, columns = np.nonzero(player[:, None] == player[:n])
    apart = np.abs(year[rows] - year[columns])
    career = csr_array((0.4 + 0.2 * np.exp(-apart / 10), (rows, columns)), (len(seasons), n))
    years = np.arange(year.max() + 1)
    gaps = np.abs(years[:, None] - years)
    era = 0.5 * np.exp(-gaps / 60) + 0.01 * (gaps == 0)

    def spread(a):
        return career @ a + (era @ np.bincount(year[:n], a, len(years)))[year]

    hits, tries = y.T
    base, luck = logit(hits.sum() / tries.sum()), 0.03
    f = logit((hits + 0.5) / (tries + 20)) - base
    for _ in range(6):
        p = expit(base + f)
        noise = 1 / (tries * p * (1 - p))
        system = LinearOperator((n, n), lambda a, v=noise + luck: spread(a)[:n] + v * a)
        scaling = LinearOperator((n, n), lambda a, v=noise + 1: a / v)
        a, _ = cg(system, f + (hits - tries * p) * noise, rtol=1e-4, M=scaling)
        f = spread(a)[:n] + luck * a
    return expit(base + spread(a)[n:] + luck / 2)
