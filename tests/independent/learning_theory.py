"""A second solution to 15-learning-theory, written from the released notebook alone."""

import math
import statistics
from itertools import product

import numpy as np


def simulate_fits(fit, truth, noise, runs, rng):
    worlds = [[t + noise * z for z in rng.standard_normal(runs)] for t in truth]
    return np.array([fit(np.array(targets)) for targets in zip(*worlds)])


def bias_and_variance(predictions, truth):
    columns = predictions.T.tolist()
    bias = [(statistics.fmean(c) - t) ** 2 for c, t in zip(columns, truth)]
    return statistics.fmean(bias), statistics.fmean(statistics.pvariance(c) for c in columns)


def examples_needed(count, epsilon, delta):
    n = 0
    while n * epsilon < math.log(count) - math.log(delta):
        n += 1
    return n


def hoeffding_gap(count, n, delta):
    return ((math.log(2 * count) - math.log(delta)) / n / 2) ** 0.5


def worst_gap(wrong, sample):
    people = wrong.shape[1]
    excess = [-1 / people] * people
    for person in sample:
        excess[person] += 1 / len(sample)
    return max(abs(gap) for gap in wrong @ np.array(excess))


def shatters(table, points):
    seen = [[row[p] for p in points] for row in table.tolist()]
    return all(list(labels) in seen for labels in product((1, -1), repeat=len(points)))


def vc_dimension(table):
    def grow(points, start):
        larger = [[*points, p] for p in range(start, table.shape[1])]
        sizes = [grow(more, more[-1] + 1) for more in larger if shatters(table, more)]
        return max(sizes, default=len(points))

    return grow([], 0)


def growth_bound(n, dimension):
    total, term = 1, 1
    for k in range(min(n, dimension)):
        term = term * (n - k) // (k + 1)
        total += term
    return total


def margin_bound(X, y, w, radius, gamma, delta):
    n, length = len(y), math.hypot(*w)
    unit = [v / length for v in w]
    short = sum(label * sum(a * b for a, b in zip(row, unit)) < gamma for row, label in zip(X, y))
    return short / n + (2 * radius / gamma + math.sqrt(-math.log(delta) / 2)) / math.sqrt(n)


def halving(table, y):
    alive, guesses = table.tolist(), []
    for t, answer in enumerate(y):
        against = sum(expert[t] == -1 for expert in alive)
        guesses.append(-1 if 2 * against > len(alive) else 1)
        alive = [expert for expert in alive if expert[t] == answer]
    return np.array(guesses)


def weighted_majority(table, y, beta):
    slips, guesses = [0] * len(table), []
    for advice, answer in zip(table.T.tolist(), y.tolist()):
        yes = math.fsum(beta**k for k, a in zip(slips, advice) if a == 1)
        no = math.fsum(beta**k for k, a in zip(slips, advice) if a == -1)
        guesses.append(1 if yes >= no else -1)
        slips = [k + (a != answer) for k, a in zip(slips, advice)]
    return np.array(guesses), np.array([beta**k for k in slips])


def mistake_bound(count, best, beta):
    return (math.log2(count) - best * math.log2(beta)) / (1 - math.log2(1 + beta))


def exact_bound(mistakes, n, count, delta):
    from scipy.stats import binomtest

    return binomtest(mistakes, n, alternative="less").proportion_ci(1 - delta / count).high


def call_election(votes, batch, delta):
    looks = range(batch, len(votes) + 1, batch)
    lead = np.cumsum(votes)
    for seen in looks:
        if abs(lead[seen - 1]) > 2 * seen * hoeffding_gap(1, seen, delta / len(looks)):
            return (1 if lead[seen - 1] > 0 else -1), seen
    return 0, len(votes)


def _pruned_rules(lead, first, last):
    # With both ends pinned, flipping the cheapest inner run gives the best rule of two cuts fewer.
    rule = np.where(lead > 0, 1, -1)
    rule[0], rule[-1] = first, last
    while True:
        yield rule.copy()
        inner = np.split(np.arange(len(rule)), np.flatnonzero(np.diff(rule)) + 1)[1:-1]
        if not inner:
            return
        rule[min(inner, key=lambda run: lead[run] @ rule[run])] *= -1


def choose_rule(dole, clinton, delta):
    m, n = len(dole), int(sum(dole) + sum(clinton))
    gaps = [hoeffding_gap(2 * growth_bound(m - 1, cuts), n, delta / m) for cuts in range(m)]

    def guarantee(rule):
        return np.where(rule == 1, clinton, dole).sum() / n + gaps[np.count_nonzero(np.diff(rule))]

    ends = product((1, -1), repeat=2)
    best = min((r for pair in ends for r in _pruned_rules(dole - clinton, *pair)), key=guarantee)
    return best, float(guarantee(best))
