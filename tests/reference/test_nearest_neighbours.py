import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors

from course_utils.reference import nearest_neighbours as ours


@pytest.fixture(params=range(3))
def data(request):
    rng = np.random.default_rng(request.param)
    return rng.normal(size=(30, 3)), rng.normal(size=30), rng.normal(size=(8, 3))


def bell(distances):
    return np.exp(-0.5 * (distances / 0.8) ** 2)


def test_neighbours_agree_with_scikit_learn(data):
    X, y, queries = data
    distances, indices = NearestNeighbors(n_neighbors=30).fit(X).kneighbors(queries)
    assert_array_equal(ours.nearest(X, queries, 4), indices[:, :4])
    ratios = distances[:, 0] / distances.mean(axis=1)
    assert_allclose(ours.nearness_ratio(X, queries), ratios.mean())
    labels = np.digitize(y, [-0.5, 0.5])
    expected = KNeighborsClassifier(4).fit(X, labels).predict(queries)
    assert_array_equal(ours.knn_classify(X, labels, queries, 4), expected)
    expected = KNeighborsRegressor(4).fit(X, y).predict(queries)
    assert_allclose(ours.knn_regress(X, y, queries, 4), expected)


def test_equal_distances_keep_the_order_of_the_rows():
    X = np.tile([[2.0], [1.0], [-1.0]], (20, 1))
    assert ours.nearest(X, np.zeros((1, 1)), 4).tolist() == [[1, 2, 4, 5]]


def test_a_wall_scores_the_difference_of_squared_distances(data):
    X, _, (p, q, *_) = data
    w, b = ours.voronoi_wall(p, q)
    assert_allclose(X @ w + b, np.sum((X - q) ** 2 - (X - p) ** 2, axis=1))


def test_kernel_methods_agree_with_weighted_neighbours(data):
    X, y, queries = data
    assert_allclose(ours.gaussian_kernel(queries, X, 0.8), RBF(0.8)(queries, X))
    expected = KNeighborsRegressor(30, weights=bell).fit(X, y).predict(queries)
    assert_allclose(ours.kernel_regress(X, y, queries, 0.8), expected)
    labels = np.digitize(y, [-0.5, 0.5])
    expected = KNeighborsClassifier(30, weights=bell).fit(X, labels).predict_proba(queries)
    assert_allclose(ours.kernel_probabilities(X, labels, queries, 0.8, 3), expected)


def test_extreme_widths_give_the_nearest_neighbour_and_the_mean(data):
    X, _, queries = data
    closest = np.eye(30)[ours.nearest(X, queries, 1)[:, 0]]
    assert_allclose(ours.kernel_weights(X, queries, 1e-4), closest)
    assert_allclose(ours.kernel_weights(X, queries, 1e6), 1 / 30)


def test_local_regression_agrees_with_weighted_least_squares(data):
    X, y, queries = data
    weights = RBF(0.8)(queries, X)
    expected = [LinearRegression().fit(X, y, w).predict([q])[0] for q, w in zip(queries, weights)]
    assert_allclose(ours.local_regress(X, y, queries, 0.8), expected)


def test_the_gaussian_process_agrees_with_scikit_learn(data):
    X, y, queries = data
    model = GaussianProcessRegressor(RBF(0.8), alpha=0.3**2, optimizer=None).fit(X, y)
    mean, deviation = model.predict(queries, return_std=True)
    assert_allclose(ours.gp_mean(X, y, queries, 0.8, 0.3), mean)
    assert_allclose(ours.gp_deviation(X, queries, 0.8, 0.3), deviation)


def test_the_library_process_agrees_with_ours(data):
    X, y, queries = data
    mean, deviation = ours.fit_library_gp(X, y, 0.8, 0.3).predict(queries, return_std=True)
    assert_allclose(mean, ours.gp_mean(X, y, queries, 0.8, 0.3))
    assert_allclose(deviation, ours.gp_deviation(X, queries, 0.8, 0.3))


def test_leave_one_out_agrees_with_scikit_learn(data):
    X, y, _ = data
    models = KNeighborsRegressor(len(y) - 1, weights=bell), KNeighborsRegressor(1)
    misses = [cross_val_predict(model, X, y, cv=LeaveOneOut()) - y for model in models]
    expected = np.sqrt(np.mean(np.square(misses), axis=1))
    assert_allclose(ours.leave_one_out_errors(X, y, [0.8, 1e-4]), expected)
