import numpy as np


def home_run_chances(X, y, X_new):
    chances = []
    for player in X_new[:, 0]:
        hits, n = y[X[:, 0] == player].sum(axis=0)
        chances.append((hits + 1) / (n + 2))
    return np.array(chances)
