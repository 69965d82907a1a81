"""A second solution to 01-probability, written from the released notebook alone."""

import bisect
import itertools
import math

import numpy as np


def cells(table):
    return np.ravel(table).tolist()


def event_probability(p, event):
    return sum(mass for mass, inside in zip(cells(p), cells(event)) if inside)


def conditional_probability(p, event, given):
    yes = event_probability(p, event & given)
    no = event_probability(p, ~event & given)
    return yes / (yes + no)


def marginal(joint, axis):
    totals = [0] * joint.shape[axis]
    for index in itertools.product(*map(range, joint.shape)):
        totals[index[axis]] += joint[index]
    return totals


def chain_rule(p_a, b_given_a, c_given_ab):
    return [
        [[c * b_given_a[a][b] * p_a[a] for c in row] for b, row in enumerate(layer)]
        for a, layer in enumerate(c_given_ab)
    ]


def dependence(joint):
    largest = 0
    for row in joint:
        for b, cell in enumerate(row):
            largest = max(largest, abs(sum(row) * sum(other[b] for other in joint) - cell))
    return largest


def conditional_dependence(joint):
    gaps = []
    for layer in joint:
        mass = math.fsum(cells(layer))
        if mass != 0:
            gaps.append(dependence([[cell / mass for cell in row] for row in layer]))
    return max(gaps)


def posterior(prior, likelihood):
    logs = [
        math.log(a) + math.log(b) if a > 0 and b > 0 else -math.inf
        for a, b in zip(prior, likelihood)
    ]
    weights = [math.exp(value - max(logs)) for value in logs]
    return [weight / sum(weights) for weight in weights]


def mass_function(p, values):
    masses = {}
    for mass, value in zip(cells(p), cells(values)):
        masses[value] = masses.get(value, 0) + mass
    return sorted(masses), [masses[value] for value in sorted(masses)]


def mean_and_variance(p, values):
    return sum(m * u for m, u in zip(cells(p), cells(values))), covariance_by_pairs(
        p, values, values
    )


def covariance_by_pairs(p, u, v):
    outcomes = list(zip(cells(p), cells(u), cells(v)))
    return sum(
        m * n * (a - c) * (b - d) for (m, a, b), (n, c, d) in itertools.combinations(outcomes, 2)
    )


def covariance(p, u, v):
    def mean(values):
        return sum(m * x for m, x in zip(cells(p), cells(values)))

    return mean(u * v) - mean(u) * mean(v)


def entropy(p):
    return sum(mass * math.log(1 / mass) for mass in cells(p) if mass > 0) / math.log(2)


def mutual_information(joint):
    rows, columns = marginal(joint, 0), marginal(joint, 1)
    bits = 0
    for a, row in enumerate(joint):
        for b, cell in enumerate(row):
            if cell > 0:
                bits += cell * math.log2(cell / rows[a] / columns[b])
    return bits


def diagnose(prior, rates, results):
    beliefs = [list(prior)]
    for t, positive in enumerate(results):
        likelihood = [row[t] if positive else 1 - row[t] for row in rates]
        beliefs.append(posterior(beliefs[-1], likelihood))
    return beliefs


def simulate_patients(prior, rates, n, rng):
    edges = list(itertools.accumulate(prior.tolist()))[:-1]
    table = rates.tolist()
    conditions, results = [], []
    for draws in rng.uniform(size=(n, len(table[0]) + 1)).tolist():
        condition = bisect.bisect_right(edges, draws.pop())
        conditions.append(condition)
        results.append([draw >= 1 - rate for draw, rate in zip(draws, table[condition])])
    return conditions, results


def clue_bits(X, y):
    from sklearn.feature_selection import mutual_info_classif

    return mutual_info_classif(X, y, discrete_features=True) / math.log(2)


def chance_of_results(prior, rates, earlier, later):
    def chance(results):
        return sum(
            mass * math.prod(rate if seen else 1 - rate for rate, seen in zip(row, results))
            for mass, row in zip(prior, rates)
        )

    return chance([*earlier, *later]) / chance(earlier)


def worth_of_tests(joint, known, budget):
    # Give each test one more index, the last, for "not ordered". A cell is a state of knowledge.
    table, tests = joint, range(joint.ndim - 1)
    for t in tests:
        table = np.concatenate([table, table.sum(axis=t + 1, keepdims=True)], axis=t + 1)
    mass = table.sum(axis=0)
    # The entropy of each state, times its probability.
    doubt = sum(m * np.log2(np.where(m > 0, mass, 1) / np.where(m > 0, m, 1)) for m in table)

    # Work backwards from the last test, in every state at once.
    left = doubt
    for _ in range(budget):
        options = [left.copy() for t in tests]
        for t in tests:
            view = np.moveaxis(options[t], t, 0)
            view[-1] = view[:-1].sum(axis=0)
        left = np.min(options, axis=0)
    now = tuple(known.get(t, -1) for t in tests)
    return [(doubt[now] - option[now]) / mass[now] for option in options]
