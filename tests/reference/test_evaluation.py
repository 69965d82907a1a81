import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn import metrics
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline

from course_utils.reference import evaluation as ours


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def linear(X_train, y_train, X_new):
    return LinearRegression().fit(X_train, y_train).predict(X_new)


def test_the_rote_learner_recalls_first_labels_and_otherwise_gives_the_mode(rng):
    X, y = rng.integers(3, size=(20, 2)), rng.integers(4, size=20)
    first = [y[(row == X).all(axis=1)][0] for row in X]
    assert_array_equal(ours.rote_predict(X, y, X), first)
    assert_array_equal(ours.rote_predict(X, y, X + 3), stats.mode(y).mode)


def test_a_split_is_a_uniformly_random_partition(rng):
    deals = [ours.split(7, 2, 1, rng) for _ in range(700)]
    assert {tuple(map(len, deal)) for deal in deals} == {(4, 2, 1)}
    assert all(sorted(np.concatenate(deal)) == list(range(7)) for deal in deals)
    assert stats.chisquare(np.bincount([deal[2][0] for deal in deals])).pvalue > 1e-4


def test_measures_of_labels_agree_with_scikit_learn(rng):
    y, predicted, every = rng.integers(4, size=40), rng.integers(3, size=40), [0, 1, 2, 3, 4]
    C = ours.confusion_matrix(y, predicted, 5)
    assert_array_equal(C, metrics.confusion_matrix(y, predicted, labels=every))
    assert_allclose(ours.accuracy(y, predicted), metrics.accuracy_score(y, predicted))
    expected = metrics.precision_recall_fscore_support(y, predicted, labels=every, zero_division=0)
    assert_allclose(ours.class_scores(C), expected[:3])
    for classes in (every, [3, 1]):
        averages = [
            metrics.f1_score(y, predicted, labels=classes, average=kind, zero_division=0)
            for kind in ("macro", "micro")
        ]
        assert_allclose(ours.average_f1(C, classes), averages)
    assert_allclose(ours.average_f1(C, every)[1], ours.accuracy(y, predicted))


def test_measures_of_scores_agree_with_scikit_learn_despite_ties(rng):
    y, p = rng.integers(2, size=40), rng.integers(1, 10, 40) / 10
    assert_allclose(ours.log_loss(y, p), metrics.log_loss(y, p))
    false_rates, true_rates = ours.roc_curve(y, p)
    assert_allclose([false_rates, true_rates], metrics.roc_curve(y, p, drop_intermediate=False)[:2])
    assert_allclose(ours.auc(y, p), metrics.roc_auc_score(y, p))
    assert_allclose(ours.auc(y, p**3), metrics.auc(false_rates, true_rates))


def test_a_certain_error_has_a_finite_loss():
    assert_allclose(ours.log_loss(np.array([0, 1]), np.array([1.0, 0.0])), 12 * np.log(10))


def test_error_sizes_agree_with_scikit_learn(rng):
    pair = rng.normal(size=(2, 20))
    expected = metrics.root_mean_squared_error(*pair), metrics.mean_absolute_error(*pair)
    assert_allclose(ours.error_sizes(*pair), expected)


@pytest.mark.parametrize(("classes", "clusters"), [(3, 5), (1, 3), (3, 1), (1, 1)])
def test_measures_of_clusterings_agree_with_scikit_learn(rng, classes, clusters):
    y, found = rng.integers(classes, size=30), rng.integers(clusters, size=30)
    C = ours.confusion_matrix(y, found, 5)
    bits = metrics.mutual_info_score(y, found) / np.log(2)
    assert_allclose(ours.mutual_information(C), bits, atol=1e-12)
    expected = metrics.homogeneity_completeness_v_measure(y, found)
    assert_allclose(ours.v_measure(C), expected, atol=1e-12)


def test_cross_validation_agrees_with_a_scikit_learn_pipeline(rng):
    X, y, folds = (
        rng.normal(size=(23, 6)),
        rng.permutation(23) % 2,
        PredefinedSplit(np.arange(23) % 4),
    )
    expected = cross_val_predict(LinearRegression(), X, y, cv=folds)
    assert_allclose(ours.cross_validate(linear, X, y, 4), expected)
    gaps = SelectKBest(lambda X, y: np.abs(X[y == 1].mean(0) - X[y == 0].mean(0)), k=2)
    expected = cross_val_predict(make_pipeline(gaps, LinearRegression()), X, y, cv=folds)
    assert_allclose(ours.select_and_validate(linear, X, y, 2, 4), expected)


def test_only_a_leak_predicts_noise(rng):
    X, y = rng.normal(size=(100, 2000)), rng.permutation(100) % 2
    leaky = ours.cross_validate(linear, X[:, ours.best_columns(X, y, 20)], y, 5)
    assert ours.auc(y, leaky) > 0.85
    assert abs(ours.auc(y, ours.select_and_validate(linear, X, y, 20, 5)) - 0.5) < 0.2


def test_the_search_scores_are_the_mean_aucs_of_neighbours_found_by_sorting(rng):
    y = np.arange(36) // 3 % 2
    X = rng.normal(y[:, None], size=(36, 2))

    def mean_auc(k):
        def vote(X_train, y_train, X_new):
            distances = np.linalg.norm(X_new[:, None] - X_train, axis=2)
            return y_train[np.argsort(distances)[:, :k]].mean(axis=1)

        p = ours.cross_validate(vote, X, y, 3)
        return np.mean([ours.auc(y[fold::3], p[fold::3]) for fold in range(3)])

    found = ours.search_neighbours(X, y, [5, 1], 3).cv_results_["mean_test_score"]
    assert_allclose(found, [mean_auc(5), mean_auc(1)])


def test_oversampling_within_each_round_is_the_same_as_weighting(rng):
    X, y = rng.normal(size=(23, 2)), rng.integers(2, size=23)
    folds, weights = PredefinedSplit(np.arange(23) % 4), {"sample_weight": 1 + 4 * y}
    expected = cross_val_predict(LinearRegression(), X, y, cv=folds, params=weights)
    assert_allclose(ours.validate_oversampled(linear, X, y, 5, 4), expected)
