"""A second solution to 10-decision-trees, written from the released notebook alone."""

import copy
import math
import statistics
from collections import Counter


def label_entropy(y):
    n = len(y)
    if n == 0:
        return 0
    return math.log2(n) - sum(c * math.log2(c) for c in Counter(list(y)).values()) / n


def sides(values, left):
    yes = [value for value, goes in zip(values, left) if goes]
    no = [value for value, goes in zip(values, left) if not goes]
    return yes, no


def information_gain(y, left):
    before = label_entropy(y)
    return sum(len(side) * (before - label_entropy(side)) for side in sides(y, left)) / len(y)


def candidate_thresholds(x):
    values = sorted(set(x))
    return [values[i - 1] + (values[i] - values[i - 1]) / 2 for i in range(1, len(values))]


def best_split(X, y, gain):
    worth = {}
    for j in reversed(range(len(X[0]))):
        for t in candidate_thresholds(X[:, j]):
            worth[j, t] = gain(y, X[:, j] <= t)
    if not worth:
        return None
    top = max(worth.values())
    return min(split for split in worth if top - worth[split] <= 1e-9)


def grow(X, y, max_depth, gain, describe):
    root = {}
    waiting = [(root, list(range(len(y))), 0)]
    while waiting:
        node, rows, depth = waiting.pop(0)
        if depth < max_depth and len(set(y[rows])) > 1:
            split = best_split(X[rows], y[rows], gain)
            if split:
                j, t = split
                node.update(right={}, left={}, threshold=t, feature=j)
                yes, no = sides(rows, [X[i][j] <= t for i in rows])
                waiting += [(node["right"], no, depth + 1), (node["left"], yes, depth + 1)]
        node.update(describe(y[rows].tolist()))
    return root


def grow_tree(X, y, k, max_depth):
    def describe(labels):
        return {"counts": [labels.count(c) for c in range(k)]}

    return grow(X, y, max_depth, information_gain, describe)


def find_leaf(tree, x):
    if "feature" not in tree:
        return tree
    return find_leaf(tree["right" if x[tree["feature"]] > tree["threshold"] else "left"], x)


def leaf_box(tree, x):
    if "feature" not in tree:
        return [-math.inf] * len(x), [math.inf] * len(x)
    j, t = tree["feature"], tree["threshold"]
    if x[j] > t:
        lower, upper = leaf_box(tree["right"], x)
        lower[j] = max(lower[j], t)
    else:
        lower, upper = leaf_box(tree["left"], x)
        upper[j] = min(upper[j], t)
    return lower, upper


def class_probabilities(tree, X, smoothing):
    rows = []
    for x in X:
        counts = find_leaf(tree, x)["counts"]
        rows.append([(c + smoothing) / (sum(counts) + len(counts) * smoothing) for c in counts])
    return rows


def tree_cost(tree, penalty):
    nodes, errors, n_leaves = [tree], 0, 0
    while nodes:
        node = nodes.pop()
        if "left" in node:
            nodes += [node["left"], node["right"]]
        else:
            errors += sum(sorted(node["counts"])[:-1])
            n_leaves += 1
    return errors + penalty * n_leaves


def prune(tree, penalty):
    root = copy.deepcopy(tree)
    nodes = [root]
    for node in nodes:
        if "feature" in node:
            nodes += [node["left"], node["right"]]
    for node in reversed(nodes):
        leaf = {"counts": node["counts"]}
        if tree_cost(leaf, penalty) <= tree_cost(node, penalty):
            node.clear()
            node.update(leaf)
    return root


def variance_reduction(y, left):
    yes, no = sides(y.tolist(), left)
    return len(yes) * len(no) * ((statistics.fmean(yes) - statistics.fmean(no)) / len(y)) ** 2


def grow_regression_tree(X, y, max_depth):
    return grow(X, y, max_depth, variance_reduction, lambda v: {"mean": statistics.fmean(v)})


def fit_library_tree(X, y, max_depth, penalty):
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(
        criterion="entropy", max_depth=max_depth, ccp_alpha=penalty / len(y), random_state=0
    ).fit(X, y)


def feature_importances(tree, d):
    def bits(node):
        return sum(c * math.log2(sum(node["counts"]) / c) for c in node["counts"] if c)

    credit, nodes = [0.0] * d, [tree]
    for node in nodes:
        if "feature" in node:
            credit[node["feature"]] += bits(node) - bits(node["left"]) - bits(node["right"])
            nodes += [node["left"], node["right"]]
    return [c / sum(credit) for c in credit]


def judge_endings(X, y, X_new):
    # No tree: a small neural network, on boards turned so that the black king is in one corner.
    import numpy as np

    def describe(rows):
        pieces = rows.reshape(-1, 3, 2).astype(int) - 1
        pieces = np.where(pieces[:, 2:] > 3, 7 - pieces, pieces)
        lean = (pieces[:, :, 0] - pieces[:, :, 1]) @ [16, 1, 256]
        pieces = np.where(lean[:, None, None] < 0, pieces[:, :, ::-1], pieces)
        gaps = np.abs(pieces - np.roll(pieces, 1, axis=1))
        levels = np.hstack([pieces, gaps]).reshape(len(rows), -1, 1) > np.arange(7)
        return np.column_stack([levels.reshape(len(rows), -1) - 0.5, np.ones(len(rows))])

    rng, table, targets = np.random.default_rng(0), describe(X), np.eye(4)[y]
    first, second = rng.normal(0, 0.15, (table.shape[1], 96)), rng.normal(0, 0.1, (96, 4))
    for step in np.linspace(0.4, 0.01, 100):
        for rows in np.array_split(rng.permutation(len(y)), len(y) // 40):
            hidden = np.maximum(table[rows] @ first, 0)
            scores = hidden @ second
            powers = np.exp(scores - scores.max(axis=1, keepdims=True))
            errors = (powers / powers.sum(axis=1, keepdims=True) - targets[rows]) / len(rows)
            first -= step * table[rows].T @ (errors @ second.T * (hidden > 0))
            second -= step * hidden.T @ errors
    return np.argmax(np.maximum(describe(X_new) @ first, 0) @ second, axis=1)
