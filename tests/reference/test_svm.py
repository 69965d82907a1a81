import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC, SVR

from course_utils.reference import svm as ours


@pytest.fixture(params=range(3))
def data(request):
    rng = np.random.default_rng(request.param)
    X = rng.normal(size=(25, 3))
    return X, np.where(X.sum(axis=1) + rng.normal(size=25) >= 0.5, 1, -1)


def test_the_margin_is_the_distance_to_the_closest_projection(data):
    X, w, b = data[0], np.array([1.0, -2.0, 0.5]), 0.3
    on_boundary = np.linalg.lstsq(w[None], -(X @ w + b)[None])[0]
    y = np.sign(X @ w + b)
    assert_allclose(ours.margin(X, y, 7 * w, 7 * b), np.linalg.norm(on_boundary, axis=0).min())
    assert_allclose(ours.margin(X, -y, w, b), -np.linalg.norm(on_boundary, axis=0).max())


def test_the_objective_agrees_with_scikit_learn(data):
    X, y = data
    expected = 1.5 + 2 * 25 * metrics.hinge_loss(y, X.sum(axis=1) + 0.2)
    assert_allclose(ours.svm_objective(X, y, np.ones(3), 0.2, 2.0), expected)


def test_pulls_agree_with_finite_differences(data):
    scores, y = 2 * data[0][:, 0], data[1]
    m = y * scores
    losses = [lambda m: np.maximum(0, 1 - m), lambda m: np.logaddexp(0, -m)]
    expected = [(loss(m - 1e-6) - loss(m + 1e-6)) / 2e-6 for loss in losses]
    assert_allclose(ours.pulls(scores, y), expected, atol=1e-8)


def test_the_dual_is_feasible_and_closes_the_gap(data):
    X, y = data
    alpha = ours.fit_dual(X @ X.T, y, 0.7)
    w, b = ours.dual_weights(X, y, alpha), ours.dual_bias(X @ X.T, y, alpha, 0.7)
    assert_allclose([y @ alpha, alpha.min(), alpha.max()], [0, 0, 0.7], atol=1e-12)
    assert_allclose(ours.dual_objective(X @ X.T, y, alpha), ours.svm_objective(X, y, w, b, 0.7))


def test_a_kernel_machine_agrees_with_scikit_learn(data):
    X, y = data
    G, new = ours.polynomial_kernel(X, X, 3), ours.polynomial_kernel(X[:5] / 2, X, 3)
    assert_allclose(new, polynomial_kernel(X[:5] / 2, X, degree=3, gamma=1))
    alpha = ours.fit_dual(G, y, 0.1)
    scores = ours.kernel_scores(new, y, alpha, ours.dual_bias(G, y, alpha, 0.1))
    model = SVC(kernel="precomputed", C=0.1, tol=1e-9).fit(G, y)
    assert_allclose(scores, model.decision_function(new), atol=1e-4)


def test_a_linear_kernel_gives_ordinary_logistic_regression(data):
    X, y = data
    beta, b = ours.fit_kernel_logistic(X @ X.T, y, 0.05, 1.0, 300)
    model = LogisticRegression(C=1 / (2 * 0.05 * 25), tol=1e-10).fit(X, y)
    assert_allclose(np.append(beta @ X, b), np.append(model.coef_, model.intercept_), atol=1e-5)


def test_regression_agrees_with_scikit_learn_and_closes_the_gap(data):
    G, y = rbf_kernel(data[0]), np.sin(data[0]).sum(axis=1)
    beta, b = ours.fit_svr(G, y, 0.8, 0.2)
    model = SVR(kernel="precomputed", C=0.8, epsilon=0.2, tol=1e-9).fit(G, y)
    assert_allclose(G @ beta + b, model.predict(G), atol=1e-4)
    primal = beta @ G @ beta / 2 + 0.8 * ours.tube_loss(G @ beta + b, y, 0.2).sum()
    assert_allclose(primal, y @ beta - 0.2 * np.abs(beta).sum() - beta @ G @ beta / 2, rtol=1e-6)


def test_the_library_svm_agrees_with_ours(data):
    X, y = data
    G = ours.polynomial_kernel(X, X, 2)
    alpha = ours.fit_dual(G, y, 0.5)
    scores = ours.kernel_scores(G, y, alpha, ours.dual_bias(G, y, alpha, 0.5))
    assert_allclose(ours.fit_library_svm(X, y, 2, 0.5).decision_function(X), scores, atol=0.01)


def test_cross_validation_agrees_with_scikit_learn(data):
    X, y = data
    model, folds = SVC(C=2.0, kernel="linear", tol=1e-9), PredefinedSplit(np.arange(25) % 4)
    expected = cross_val_predict(model, X, y, cv=folds, method="decision_function")
    assert_allclose(ours.cross_validated_scores(X @ X.T, y, 2.0, 4), expected, atol=1e-4)
