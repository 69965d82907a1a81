import numpy as np


def price_diamonds(X, y, X_new):
    def features(A):
        return np.column_stack([A, polynomial_features(A[:, 0], 3)])

    F, G = features(X), features(X_new)
    w, b = fit_ridge(standardise(F, F), y, 0.01)
    return np.array(predict(standardise(G, F), w, b))
