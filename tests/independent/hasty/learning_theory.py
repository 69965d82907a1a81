import math

import numpy as np


def choose_rule(dole, clinton, delta):
    # Start from each group's majority, and keep flipping the run that costs least.
    m, n = len(dole), dole.sum() + clinton.sum()
    rule, found = np.where(dole > clinton, 1, -1), []
    while True:
        runs = np.split(np.arange(m), np.flatnonzero(np.diff(rule)) + 1)
        count = 2 * sum(math.comb(m - 1, k) for k in range(len(runs)))
        error = np.where(rule == 1, clinton, dole).sum() / n
        found.append((rule.copy(), error + hoeffding_gap(count, n, delta / m)))
        if len(runs) == 1:
            return min(found, key=lambda pair: pair[1])
        rule[min(runs, key=lambda run: abs((dole - clinton)[run].sum()))] *= -1
