import numpy as np


def judge_endgames(X, y, X_new):
    # No threshold function fits exactly, so take one from least squares.
    v = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), 2 * y - 1, rcond=None)[0]
    return np.array(threshold(X_new, v[:-1], v[-1]), dtype=int)
