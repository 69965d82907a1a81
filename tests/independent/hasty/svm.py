import numpy as np
from scipy.spatial.distance import cdist


def score_flashes(X, y, X_new):
    mean, deviation = X.mean(axis=0), X.std(axis=0)
    A, B = (X - mean) / deviation, (X_new - mean) / deviation
    G = np.exp(-(cdist(A, A) ** 2) / (2 * 2.0**2))
    alpha = solve_qp(np.outer(y, y) * G, -np.ones(len(y)), y, 1.0)
    # The bias makes no difference to a ranking.
    return np.exp(-(cdist(B, A) ** 2) / (2 * 2.0**2)) @ (alpha * y)
