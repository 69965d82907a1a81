"""The usual metrics for scored exercises. They are scikit-learn's, so they give no answer away."""

from typing import Any

import numpy as np

from course_utils.checks.scored import higher, lower


@higher
def accuracy(actual: Any, predicted: Any) -> float:
    """accuracy"""
    from sklearn.metrics import accuracy_score

    return float(accuracy_score(actual, predicted))


@higher
def auc(actual: Any, predicted: Any) -> float:
    """area under the ROC curve"""
    from sklearn.metrics import roc_auc_score

    return float(roc_auc_score(actual, predicted))


@lower
def log_loss(actual: Any, predicted: Any) -> float:
    """log-loss"""
    import sklearn.metrics

    # Predictions are the probability of class 1, or a column for each of the classes 0, 1, ...
    table = predicted if predicted.ndim > 1 else np.column_stack([1 - predicted, predicted])
    totals = table.sum(axis=1, keepdims=True)
    # scikit-learn only warns of this, and would give a perfect score to a table of ones.
    if table.min() < 0 or np.abs(totals - 1).max() > 0.01:
        raise ValueError("probabilities must be from 0 to 1, and a row of them must sum to 1")
    return float(sklearn.metrics.log_loss(actual, table / totals, labels=range(table.shape[1])))


@lower
def rmse(actual: Any, predicted: Any) -> float:
    """root mean squared error"""
    from sklearn.metrics import root_mean_squared_error

    return float(root_mean_squared_error(actual, predicted))


@lower
def mae(actual: Any, predicted: Any) -> float:
    """mean absolute error"""
    from sklearn.metrics import mean_absolute_error

    return float(mean_absolute_error(actual, predicted))
