import numpy as np


def read_digits(X, y, X_new):
    distances = np.asarray(pairwise_distances(X_new, X))
    return y[np.argmin(distances, axis=1)]
