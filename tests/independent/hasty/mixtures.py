import numpy as np
from scipy.special import logsumexp


def map_land(X, y, X_new):
    # Fill the gaps with the training means, and fit one bell to each class.
    filled = np.where(np.isnan(X_new), X.mean(axis=0), X_new)
    mixture = maximise(X, np.eye(6)[y], 0.05)
    logs = np.array(log_joint(filled, mixture))
    return np.exp(logs - logsumexp(logs, axis=1, keepdims=True))
