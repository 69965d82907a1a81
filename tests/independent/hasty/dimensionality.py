import numpy as np


def measure_fat(X, y, X_new):
    mean = X.mean(axis=0)
    V, _ = principal_components(X, 10)
    F = np.column_stack([project(X, mean, V), np.ones(len(X))])
    F_new = np.column_stack([project(X_new, mean, V), np.ones(len(X_new))])
    return F_new @ np.linalg.lstsq(F, y)[0]
