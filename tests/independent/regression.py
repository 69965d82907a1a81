"""A second solution to 03-regression, written from the released notebook alone."""

import math
import statistics

import numpy as np


def predict(X, w, b):
    return [b + sum(entry * weight for entry, weight in zip(row, w)) for row in X]


def mean_squared_error(predicted, actual):
    return sum((a - p) * (a - p) / len(actual) for p, a in zip(predicted, actual))


def fit_line(x, y):
    n = len(x)
    top = n * sum(a * b for a, b in zip(x, y)) - sum(x) * sum(y)
    w = top / (n * sum(a * a for a in x) - sum(x) ** 2)
    return w, (sum(y) - w * sum(x)) / n


def loss_gradient(X, y, w, b):
    dw, db = [0] * len(w), 0
    for row, target, guess in zip(X, y, predict(X, w, b)):
        pull = 2 * (guess - target) / len(y)
        db += pull
        for j, entry in enumerate(row):
            dw[j] += pull * entry
    return dw, db


def numerical_gradient(f, point, h=1e-5):
    slopes = []
    for j in range(len(point)):
        below, above = point.copy(), point.copy()
        below[j] -= h
        above[j] += h
        slopes.append((f(below) - f(above)) / (below[j] - above[j]))
    return slopes


def descend(gradient, start, step_sizes):
    if len(step_sizes) == 0:
        return [start]
    return [start] + descend(gradient, start - step_sizes[0] * gradient(start), step_sizes[1:])


def decaying_steps(first, patience, count):
    return [first * patience / (patience + t) for t in range(count)]


def fit_by_descent(X, y, step_size, steps):
    w, b = [0] * len(X[0]), 0
    for _ in range(steps):
        dw, db = loss_gradient(X, y, w, b)
        w = [weight - step_size * slope for weight, slope in zip(w, dw)]
        b -= step_size * db
    return w, b


def standardise(X, X_train):
    columns = [[float(entry) for entry in column] for column in zip(*X_train)]
    means = [statistics.fmean(column) for column in columns]
    deviations = [statistics.pstdev(column) or 1 for column in columns]
    return [[(entry - m) / s for entry, m, s in zip(row, means, deviations)] for row in X]


def polynomial_features(x, degree):
    return [[math.pow(value, power + 1) for power in range(degree)] for value in x]


def fit_ridge(X, y, penalty):
    rows = [[*row, 1] for row in X]
    d = len(rows[0]) - 1
    A = [[sum(row[j] * row[k] for row in rows) for k in range(d + 1)] for j in range(d + 1)]
    for j in range(d):
        A[j][j] += penalty * len(rows)
    v = [sum(row[j] * target for row, target in zip(rows, y)) for j in range(d + 1)]
    *w, b = np.linalg.solve(A, v)
    return w, b


def held_out_error(X_train, y_train, X_new, y_new, penalty):
    w, b = fit_ridge(standardise(X_train, X_train), y_train, penalty)
    return mean_squared_error(predict(standardise(X_new, X_train), w, b), y_new)


def fit_library_ridge(X, y, penalty):
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), Ridge(alpha=penalty * len(y))).fit(X, y)


def seasonal_forecast(years, values, new_years, degree, penalty):
    times, n = np.concatenate([years, new_years]), len(years)
    angle = 2 * np.pi * times
    trend = polynomial_features(times - 1975, degree)
    columns = np.column_stack([trend, np.sin(angle), np.cos(angle)])
    scaled = standardise(columns, columns[:n])
    return predict(scaled[n:], *fit_ridge(scaled[:n], values, penalty))


def price_diamonds(X, y, X_new):
    # Price as a dealer does, from comparable stones: a small fit in dollars for each new stone.
    widths = np.array([0.15, 4.0, 1.5, 1.0, 5.0, 10.0])
    prices = []
    for stone in X_new:
        gaps = (X - stone) / widths
        gaps[:, 0] /= stone[0]
        distances = (gaps**2).sum(axis=1)
        near = np.argpartition(distances, 60)[:60]
        weights = np.exp(-3 * distances[near] / distances[near].max()) / y[near] ** 2
        weights /= weights.sum()
        A = np.column_stack([gaps[near], np.ones(len(near))])
        brake = np.diag([0.003] * 6 + [0])
        prices.append(np.linalg.solve(A.T * weights @ A + brake, A.T * weights @ y[near])[-1])
    return np.clip(prices, y.min(), y.max())
