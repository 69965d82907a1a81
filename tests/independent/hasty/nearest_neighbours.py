import numpy as np
from scipy.spatial.distance import cdist


def count_passengers(X, y, X_new):
    mean, spread = X.mean(axis=0), X.std(axis=0)
    distances = cdist((X_new - mean) / spread, (X - mean) / spread)
    return y[np.argsort(distances, axis=1)[:, :5]].mean(axis=1)
