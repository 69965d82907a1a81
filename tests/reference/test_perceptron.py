import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.linear_model import Perceptron, SGDClassifier
from sklearn.preprocessing import PolynomialFeatures

from course_utils.reference import perceptron as ours

CORNERS, XOR = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([-1, 1, 1, -1])
PLAIN = {"shuffle": False, "tol": None, "max_iter": 4, "eta0": 1.0, "penalty": None}
AVERAGED = {"loss": "perceptron", "learning_rate": "constant", "average": True, **PLAIN}


@pytest.fixture(params=range(3))
def data(request):
    """Noisy labels. The first is -1, so scikit-learn treats the opening tie as we do."""
    rng = np.random.default_rng(request.param)
    X = rng.normal(size=(40, 3))
    y = np.where(X[:, 0] + rng.normal(size=40) > 0, 1, -1)
    y[0] = -1
    return X, y


def test_training_and_prediction_agree_with_scikit_learn(data):
    model = Perceptron(**PLAIN).fit(*data)
    w, b, _ = ours.train(*data, 4)
    assert_allclose(np.append(w, b), np.append(model.coef_, model.intercept_))
    assert_array_equal(ours.classify(data[0], w, b), model.predict(data[0]))


def test_averaging_agrees_with_scikit_learn(data):
    model = SGDClassifier(**AVERAGED).fit(*data)
    found = np.append(*ours.train_averaged(*data, 4))
    assert_allclose(found, np.append(model.coef_, model.intercept_))


def test_a_correction_moves_the_score_by_the_squared_length_and_a_tie_is_positive():
    x = np.array([3.0, 4.0])
    w, b = ours.learn_one(x, -1, np.zeros(2), 0.0)
    assert x @ w + b == -26
    assert not np.append(*ours.learn_one(x, 1, np.zeros(2), 0.0)).any()


def test_the_margin_is_the_distance_to_the_nearest_projection(data):
    X, w, b = data[0], np.array([1.0, -2.0, 0.5]), 0.3
    lifted, normal = np.column_stack([X, np.ones(40)]), np.append(w, b)[:, None]
    nearest = np.linalg.norm(lifted @ normal @ np.linalg.pinv(normal), axis=1).min()
    assert ours.margin(X, ours.classify(X, w, b), 7 * w, 7 * b) == pytest.approx(nearest)


def test_the_bound_holds_on_separable_data(data):
    X, w, b = data[0], np.array([1.0, -2.0, 0.5]), 0.3
    X = X[np.abs(X @ w + b) > 0.7]
    y = ours.classify(X, w, b)
    history = ours.train(X, y, 1000)[2]
    assert history[-1] == 0
    assert sum(history) <= ours.mistake_bound(X, y, w, b) < np.inf
    assert ours.mistake_bound(X, -y, w, b) == np.inf


def test_the_bound_has_its_closed_form_on_orthogonal_examples():
    y = np.array([1, -1, 1, -1, 1])
    assert ours.mistake_bound(3 * np.eye(5), y, y / 2, 0.0) == pytest.approx(10 * 5 / 9)


def test_products_agree_with_scikit_learn_and_solve_xor():
    X = np.random.default_rng(0).normal(size=(3, 5))
    products = PolynomialFeatures(interaction_only=True, include_bias=False)
    assert_allclose(ours.with_products(X), products.fit_transform(X))
    assert 0 not in ours.train(CORNERS, XOR, 50)[2]
    assert ours.train(ours.with_products(CORNERS), XOR, 50)[2][-1] == 0


def test_the_ranker_is_an_averaged_perceptron_on_differences(data):
    X, y = data
    pairs = np.arange(40).reshape(20, 2)
    signs = np.resize([1, -1], 20)
    flipped = signs[:, None] * (X[::2] - X[1::2])
    model = SGDClassifier(fit_intercept=False, **AVERAGED).fit(flipped, signs)
    assert_allclose(ours.train_ranker(X, pairs, 4), model.coef_[0])


def test_pair_accuracy_is_a_rescaled_somers_d(data):
    truth, scores = data[0].round().T[:2]
    expected = (stats.somersd(truth, scores).statistic + 1) / 2
    assert ours.pair_accuracy(scores, truth) == pytest.approx(expected)


def test_two_classes_are_the_binary_perceptron_and_three_can_be_separated(data):
    X, y = data
    w, b, history = ours.train(X, y, 4)
    W, biases, mistakes = ours.train_multiclass(X, (y < 0).astype(int), 2, 4)
    assert_allclose(W, [w, -w])
    assert (list(biases), mistakes) == ([b, -b], sum(history))
    classes = np.arange(40) % 3
    X = X + 8 * np.eye(3)[classes]
    W, biases, _ = ours.train_multiclass(X, classes, 3, 30)
    assert_array_equal(np.argmax(X @ W.T + biases, axis=1), classes)


def test_the_library_model_agrees_with_our_averaged_perceptron():
    X, y = np.random.default_rng(0).normal(size=(30, 3)), np.resize([-1, 1], 30)
    model, (w, b) = ours.fit_library_averaged(X, y, 25), ours.train_averaged(X, y, 25)
    assert_allclose([*model.coef_[0], *model.intercept_], [*w, b])


def test_cross_validation_agrees_with_rankers_that_are_never_given_the_held_out_items():
    rng = np.random.default_rng(0)
    X, truth, folds = rng.normal(size=(30, 40)), rng.normal(size=30), np.arange(30) % 3
    expected = []
    for fold in range(3):
        old, new = folds != fold, folds == fold
        w = ours.train_ranker(X[old], np.argwhere(truth[old, None] > truth[old]), 2)
        expected.append((1 + stats.kendalltau(X[new] @ w, truth[new]).statistic) / 2)
    pairs = np.argwhere(truth[:, None] > truth)
    assert_allclose(ours.cross_validate_ranker(X, pairs, folds, 2), expected)
