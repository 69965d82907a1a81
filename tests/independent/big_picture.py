# ruff: noqa: F821
"""A second solution to 22-big-picture, written from the released notebook alone."""

import math
from fractions import Fraction

import numpy as np


def average_loss(scores, y, name):
    def charge(score, label):
        m = float(score * label)
        if name == "zero-one":
            return (score < 0) != (label < 0)
        if name == "squared":
            return (score - label) ** 2
        if name == "hinge":
            return 1 - m if m < 1 else 0
        if name == "log":
            return max(-m, 0) + math.log1p(math.exp(-abs(m)))
        return math.exp(-m)

    return math.fsum(charge(s, label) for s, label in zip(scores, y, strict=True)) / len(y)


def learn_linear(X, y, name, penalty, optimiser):
    def objective(parameters):
        *w, b = parameters
        scores = [sum((v * weight for v, weight in zip(row, w, strict=True)), b) for row in X]
        return sum(penalty * weight**2 for weight in w) + average_loss(scores, y, name)

    *w, b = optimiser(objective, np.array([0.0] * (len(X[0]) + 1)))
    return w, b


def sign_test(first, second, y):
    wins = [a == label for a, b, label in zip(first, second, y, strict=True) if a != b]
    n = len(wins)
    gap = abs(n - 2 * wins.count(True))
    uneven = sum(math.comb(n, i) for i in range(n + 1) if abs(n - 2 * i) >= gap)
    return float(Fraction(uneven, 2**n))


def checklist_cost(bits, F, y, needed, price):
    lines = [j for j, bit in enumerate(bits) if bit]
    cost = sum(price for _ in lines)
    for row, label in zip(F, y, strict=True):
        if (sum(row[j] for j in lines) >= needed) != (label == 1):
            cost += 1
    return cost


def hill_climb(cost, start):
    here = list(start)
    options = [here] + [[*here[:j], 1 - here[j], *here[j + 1 :]] for j in range(len(here))]
    best = min(options, key=lambda bits: cost(np.array(bits)))
    return here if best is here else hill_climb(cost, best)


def tournaments(costs, count, size, rng):
    winners = []
    for _ in range(count):
        entrants = [int(rng.random() * len(costs)) for _ in range(size)]
        winners.append(min(entrants, key=lambda i: (costs[i], -i)))
    return winners


def crossover(mothers, fathers, rng):
    children = []
    for mother, father in zip(mothers, fathers, strict=True):
        tail = rng.choice(range(1, len(mother)))
        children.append([*mother[:-tail], *father[-tail:]])
    return children


def mutate(population, rate, rng):
    return [[(bit + rng.binomial(1, rate)) % 2 for bit in row] for row in population]


def next_generation(population, costs, size, rate, rng):
    rows = [list(population[list(costs).index(min(costs))])]
    while len(rows) < len(population):
        father, mother = (population[i] for i in tournaments(costs, 2, size, rng))
        rows += mutate(crossover([mother], [father], rng), rate, rng)
    return rows


def best_checklist(F, y, needed, price):
    n, d = F.shape
    rows, lower = [], []
    for i in range(n):
        allowance = needed if y[i] == 1 else d + 1 - needed
        rows.append([allowance * (i == other) for other in range(n)] + [y[i] * f for f in F[i]])
        lower.append(needed if y[i] == 1 else 1 - needed)
    return list(solve_binary(np.array([1] * n + [price] * d), np.array(rows), np.array(lower))[n:])


def explain(goal, rules, facts):
    agendas = [([goal], [])]
    while agendas:
        todo, used = agendas.pop()
        if not todo:
            return set(used)
        first, *rest = todo
        if first in facts:
            agendas.append((rest, [*used, first]))
        agendas += [(way + rest, used) for way in reversed(rules.get(first, []))]
    return None


def fit_library_linear(X, y, name, penalty):
    from sklearn.linear_model import LogisticRegression, RidgeClassifier
    from sklearn.svm import SVC

    alpha = penalty * len(y)
    if name == "squared":
        return RidgeClassifier(alpha=alpha).fit(X, y)
    if name == "hinge":
        return SVC(kernel="linear", C=0.5 / alpha, tol=1e-6).fit(X, y)
    return LogisticRegression(C=0.5 / alpha, tol=1e-8, max_iter=10_000).fit(X, y)


def cross_validated_error(F, y, k, start, needed, price):
    def train(rows):
        # Every climb begins at `start`, since an earlier card has seen this fold's labels.
        return hill_climb(lambda z: checklist_cost(z, F[rows], y[rows], needed, price), start)

    folds = [np.arange(len(y)) % k == fold for fold in range(k)]
    return sum(checklist_cost(train(~out), F[out], y[out], needed, 0) for out in folds) / len(y)


def choose_queues(X, y, X_new):
    # No probabilities: regress the class as a number, and round up early, as the costs ask.
    from sklearn.ensemble import ExtraTreesRegressor

    def features(jobs):
        sizes = np.log1p(jobs[:, 1:5])
        work = np.cumsum(sizes[:, :3], axis=1)[:, 1:]
        return np.hstack([jobs[:, :1] == np.arange(14), sizes, work])

    model = ExtraTreesRegressor(200, max_features=0.5, min_samples_leaf=2, random_state=0)
    return np.digitize(model.fit(features(X), y).predict(features(X_new)), [0.25, 1.2, 2.1])
