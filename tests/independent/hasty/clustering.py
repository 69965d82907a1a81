import numpy as np
from scipy.spatial.distance import cdist


def dbscan(X, radius, min_points):
    near = cdist(X, X) <= radius
    core = near.sum(axis=1) >= min_points
    labels = np.full(len(X), -1)
    count = 0
    for i in range(len(X)):
        if core[i] and labels[i] == -1:
            labels[i] = count
            waiting = [i]
            while waiting:
                for j in np.flatnonzero(near[waiting.pop()] & (labels == -1)):
                    labels[j] = count
                    if core[j]:
                        waiting.append(j)
            count += 1
    return labels
