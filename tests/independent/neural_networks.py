"""A second solution to 14-neural-networks, written from the released notebook alone."""

import math

import numpy as np


def linear(X, A, b):
    return np.column_stack([(X * unit).sum(axis=1) + bias for unit, bias in zip(A, b)])


def new_layer(inputs, outputs, rng):
    def draw():
        return (1 - 2 * rng.random()) / math.sqrt(inputs)

    b = [draw() for _ in range(outputs)]
    columns = [[draw() for _ in range(outputs)] for _ in range(inputs)]
    return np.array(columns).T, np.array(b)


def activate(Z, kind):
    if kind == "relu":
        return (Z + abs(Z)) / 2
    if kind == "tanh":
        return np.tanh(Z)
    return (1 + np.tanh(Z / 2)) / 2


def forward(layers, X, kind):
    Z = linear(X, *layers[0])
    if len(layers) == 1:
        return [X, Z]
    return [X, *forward(layers[1:], activate(Z, kind), kind)]


def squared_loss(scores, y):
    total, G = 0.0, np.zeros(scores.shape)
    for i, row in enumerate(activate(scores, "sigmoid")):
        for k, p in enumerate(row):
            miss = p - (1 if k == y[i] else 0)
            total += miss * miss
            G[i, k] = 2 * miss * (p - p * p) / len(y)
    return total / len(y), G


def log_loss(scores, y):
    total, G = 0.0, []
    for row, label in zip(scores.tolist(), y.tolist()):
        top = max(row)
        powers = [math.exp(s - top) for s in row]
        total += top - row[label] + math.log(sum(powers))
        G.append([(e / sum(powers) - (k == label)) / len(y) for k, e in enumerate(powers)])
    return total / len(y), np.array(G)


def linear_backward(X, A, G):
    return np.einsum("ik,ij->kj", G, X), np.ones(len(G)) @ G, np.einsum("ik,kj->ij", G, A)


def activation_backward(H, G, kind):
    if kind == "relu":
        return np.where(H > 0, G, 0.0)
    if kind == "tanh":
        return G * (1 - H) * (1 + H)
    return G * H - G * H * H


def backward(layers, values, G, kind):
    last = len(layers) - 1
    dA, db, dX = linear_backward(values[last], layers[last][0], G)
    if last == 0:
        return [(dA, db)]
    G = activation_backward(values[last], dX, kind)
    return [*backward(layers[:-1], values[:-1], G, kind), (dA, db)]


def gradient_check(f, layers, gradients, direction, h):
    def flat(net):
        return [v for A, b in net for v in [*b, *A.ravel()]]

    def at(t):
        return f([(A + t * U, b + t * u) for (A, b), (U, u) in zip(layers, direction)])

    claimed = math.fsum(g * u for g, u in zip(flat(gradients), flat(direction)))
    measured = (at(-h) - at(h)) / (-2 * h)
    if claimed == measured:
        return 0
    return abs(claimed - measured) / (abs(claimed) + abs(measured))


def minibatches(n, size, rng):
    batches = []
    for i in np.argsort(rng.random(n)):
        if not batches or len(batches[-1]) == size:
            batches.append([])
        batches[-1].append(i)
    return [np.array(batch) for batch in batches]


def train(layers, X, y, batches, kind, loss, step_size):
    net, losses = [(A.copy(), b.copy()) for A, b in layers], []
    for rows in batches:
        values = forward(net, X[rows], kind)
        value, G = loss(values[-1], y[rows])
        losses.append(value)
        for (A, b), (dA, db) in zip(net, backward(net, values, G, kind)):
            A -= step_size * dA
            b -= step_size * db
    return net, losses


def fit_library_network(X, y, units, kind, size, step_size, epochs):
    from sklearn.neural_network import MLPClassifier

    model = MLPClassifier(
        hidden_layer_sizes=(units,),
        activation="logistic" if kind == "sigmoid" else kind,
        solver="sgd",
        alpha=0.0,
        batch_size=min(size, len(y)),
        learning_rate_init=step_size,
        momentum=0.0,
        shuffle=False,
        random_state=0,
    )
    for _ in range(epochs):
        model.partial_fit(X, y, classes=np.unique(y))
    return model


def residual_gradients(layers, X, y):
    inputs = [X]
    for A, b in layers[:-1]:
        inputs.append(inputs[-1] + np.tanh(linear(inputs[-1], A, b)))
    loss, G = log_loss(linear(inputs[-1], *layers[-1]), y)
    dA, db, G = linear_backward(inputs[-1], layers[-1][0], G)
    gradients = [(dA, db)]
    for (A, b), H in zip(layers[-2::-1], inputs[-2::-1]):
        inner = activation_backward(np.tanh(linear(H, A, b)), G, "tanh")
        dA, db, through = linear_backward(H, A, inner)
        gradients.insert(0, (dA, db))
        G = G + through  # The input reaches the output by two roads.
    return loss, gradients


def sort_garments(X, y, X_new):
    """Kernel ridge regression on pixels and edges, calibrated by leaving one out."""
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax, softmax

    def describe(rows):
        pictures = np.sqrt(rows).reshape(-1, 14, 14)
        down, across = np.gradient(pictures, axis=(1, 2))
        parts = [pictures.reshape(len(rows), -1) / 2]
        for angle in np.arange(8) * np.pi / 4:
            edges = np.maximum(np.cos(angle) * across + np.sin(angle) * down, 0)
            pooled = edges.reshape(-1, 7, 2, 7, 2).mean(axis=(2, 4))
            parts.append(np.sqrt(pooled).reshape(len(rows), -1))
        return np.hstack(parts)

    def distances(U, V):
        return (U**2).sum(axis=1)[:, None] + (V**2).sum(axis=1) - 2 * U @ V.T

    known, new = describe(X), describe(X_new)
    between = distances(known, known)
    width = between.mean()
    inverse = np.linalg.inv(np.exp(-between / width) + 0.03 * np.eye(len(y)))
    T = np.eye(10)[y] - 0.1
    weights = inverse @ T
    left_out = T - weights / np.diag(inverse)[:, None]

    def loss(sharpness):
        return -log_softmax(sharpness * left_out, axis=1)[np.arange(len(y)), y].mean()

    sharpness = minimize_scalar(loss, bounds=(1, 30), method="bounded").x
    return softmax(sharpness * np.exp(-distances(new, known) / width) @ weights, axis=1)
