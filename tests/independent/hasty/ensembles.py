import numpy as np
from sklearn.tree import DecisionTreeRegressor


def time_deliveries(X, y, X_new):
    rng = np.random.default_rng(0)
    guesses = []
    for _ in range(50):
        rows = rng.integers(len(y), size=len(y))
        guesses.append(DecisionTreeRegressor(random_state=0).fit(X[rows], y[rows]).predict(X_new))
    return np.mean(guesses, axis=0)
