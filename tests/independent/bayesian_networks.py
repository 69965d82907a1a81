# ruff: noqa: F821
"""A second solution to 19-bayesian-networks, written from the released notebook alone."""

import math
from collections import Counter


def factor(network, name, world):
    p = chance(network, name, world)
    return [1 - p, p][world[name]]


def joint_probability(network, world):
    return math.prod(factor(network, name, world) for name in sorted(world))


def total_probability(network, known):
    for name in network:
        if name not in known:
            return sum(total_probability(network, {**known, name: value}) for value in (1, 0))
    return joint_probability(network, known)


def posterior(network, query, evidence):
    if query in evidence:
        return evidence[query]
    against = total_probability(network, {**evidence, query: 0})
    return 1 - against / total_probability(network, evidence)


def fit_table(worlds, name, parents, smoothing):
    if not parents:
        return (sum(w[name] for w in worlds) + smoothing) / (len(worlds) + 2 * smoothing)
    groups = [[w for w in worlds if w[parents[0]] == value] for value in (0, 1)]
    return [fit_table(group, name, parents[1:], smoothing) for group in groups]


def bic_score(network, worlds):
    score = 0
    for name, (parents, _) in network.items():
        score += math.fsum(math.log(factor(network, name, world)) for world in worlds)
        score -= 2 ** (len(parents) - 1) * math.log(len(worlds))
    return score


def sample_world(network, rng):
    world = {}
    for name in network:
        world[name] = rng.binomial(1, chance(network, name, world))
    return dict(sorted(world.items()))


def rejection_estimate(worlds, query, evidence):
    for name, value in evidence.items():
        worlds = [world for world in worlds if world[name] == value]
    if len(worlds) == 0:
        return None
    return len([world for world in worlds if world[query]]) / len(worlds)


def weighted_world(network, evidence, rng):
    world = dict(evidence)
    for name, u in zip(network, rng.uniform(size=len(network))):
        if name not in evidence:
            world[name] = int(u >= 1 - chance(network, name, world))
    return world, math.prod(factor(network, name, world) for name in evidence)


def chance_given_rest(network, name, world):
    family = [name] + [child for child in network if name in network[child][0]]
    no, yes = (
        math.prod(factor(network, member, {**world, name: value}) for member in family)
        for value in (0, 1)
    )
    return yes / (no + yes)


def gibbs_sweep(network, world, free, rng):
    for name in free:
        p = chance_given_rest(network, name, world)
        world = {**world, name: rng.choice([1, 0], p=[p, 1 - p])}
    return dict(world)


def fit_hmm(sentences, tags, k, v, smoothing):
    seen = Counter()
    for words, labels in zip(sentences, tags):
        for before, tag, word in zip([None, *labels], labels, words):
            seen["move", before, tag] += 1
            seen["emit", tag, word] += 1

    def row(table, given, size):
        counts = [seen[table, given, j] for j in range(size)]
        return [(count + smoothing) / (sum(counts) + size * smoothing) for count in counts]

    move = [row("move", i, k) for i in range(k)]
    return row("move", None, k), move, [row("emit", i, v) for i in range(k)]


def forward(start, move, emit, words):
    states, beliefs, logs = range(len(start)), [], []
    for word in words:
        if beliefs:
            raw = [sum(beliefs[-1][i] * move[i][j] * emit[j][word] for i in states) for j in states]
        else:
            raw = [start[j] * emit[j][word] for j in states]
        beliefs.append([value / sum(raw) for value in raw])
        logs.append(math.log(sum(raw)))
    return beliefs, math.fsum(logs)


def viterbi(start, move, emit, words):
    # From the last word back to the first, carrying whole paths. Ties go to the highest tag.
    states = range(len(start))
    best = [(math.log2(emit[j][words[-1]]), [j]) for j in states]
    for word in reversed(words[:-1]):
        best = [
            max((s + math.log2(move[i][path[0]] * emit[i][word]), [i, *path]) for s, path in best)
            for i in states
        ]
    return max((s + math.log2(start[path[0]]), path) for s, path in best)[1]


def hindsight(start, move, emit, words):
    import numpy as np

    beliefs, _ = forward(start, move, emit, words)
    # Each belief already holds its own word, so `later` holds only the words after it.
    later, rows = np.ones(len(start)), []
    for belief, word in zip(beliefs[::-1], words[::-1]):
        combined = np.array(belief) * later
        rows.append(combined / combined.sum())
        later = move @ (later * emit[:, word])
        later = later / later.sum()
    return np.array(rows[::-1])


def read_keys(X, y, X_new):
    # No hidden states and no search: every window of keys around a press votes for its letter.
    import numpy as np

    def padded(presses):
        places = np.arange(len(presses)) + np.cumsum(np.diff(presses[:, 0], prepend=-1) != 0)
        keys = np.zeros(places[-1] + 2, dtype=np.int64)
        keys[places] = presses[:, 1]
        return keys, places

    layout = np.array([int(key) for key in "22233344455566677778889999"])
    (old, old_places), (new, new_places) = padded(X), padded(X_new)
    ranks = np.full(len(old), 4)
    ranks[old_places] = y - np.searchsorted(layout, layout[y])
    keys = np.concatenate([old, new])
    codes, votes = np.zeros_like(keys), np.zeros((len(new), 4))
    for size in range(1, 13):
        codes = codes[: len(keys) - size + 1] * 10 + keys[size - 1 :]
        wanted, asked = np.unique(codes[len(old) :], return_inverse=True)
        known = codes[: len(old) - size + 1]
        slots = np.minimum(np.searchsorted(wanted, known), len(wanted) - 1)
        starts = np.flatnonzero(wanted[slots] == known)
        for shift in range(size):
            cells = 5 * slots[starts] + ranks[starts + shift]
            counts = np.bincount(cells, minlength=5 * len(wanted)).reshape(-1, 5)[asked, :4]
            votes[shift : shift + len(asked)] += np.log(counts + 0.3)
    votes, first = votes[new_places], np.searchsorted(layout, X_new[:, 1])
    votes[~np.isin(X_new[:, 1], [7, 9]), 3] = -np.inf
    return first + votes.argmax(axis=1)
