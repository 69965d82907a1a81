import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special, stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from course_utils.reference import maxent as ours
from coursekit.data import entailment, reviews


@pytest.fixture(params=range(2))
def joint(request):
    rng = np.random.default_rng(request.param)
    return rng.normal(size=(12, 3, 2)), rng.permutation(12) % 3, rng.normal(size=2)


def test_a_score_of_zero_is_positive_under_both_conventions():
    X, w = np.array([[-1], [0], [1]]), np.ones(1)
    assert_array_equal(ours.classify(X, w, 0.0, 0), [0, 1, 1])
    assert_array_equal(ours.classify(X, w, 0.0, -1), [-1, 1, 1])


@pytest.mark.parametrize("negative", [0, -1])
def test_a_positive_margin_is_a_right_decision(negative):
    rng = np.random.default_rng(0)
    X, y, w = rng.normal(size=(30, 3)), rng.choice([negative, 1], 30), rng.normal(size=3)
    assert_array_equal(ours.margins(X, y, w, 0.3) > 0, ours.classify(X, w, 0.3, negative) == y)


@pytest.mark.parametrize("scale", [1, 1000])
def test_sigmoid_and_softmax_agree_with_scipy_and_each_other(scale):
    scores = np.random.default_rng(0).normal(0, scale, (8, 2))
    with np.errstate(over="raise", invalid="raise"):
        assert_allclose(ours.sigmoid(scores), special.expit(scores), atol=1e-300)
        assert_allclose(ours.softmax(scores), special.softmax(scores, axis=1))
        assert_allclose(ours.softmax(scores)[:, 1], ours.sigmoid(scores[:, 1] - scores[:, 0]))


def test_pair_features_by_hand():
    assert_allclose(ours.pair_features("the cats sleep", "the cat saw the dog"), [0.4, 0, 1])
    assert_allclose(ours.pair_features("nobody is in", "he is not in"), [0.5, 0, 1])
    assert_allclose(ours.pair_features("no snow", "snow"), [1, 1, 1])


def test_joint_features_are_a_kronecker_product():
    x = np.array([0.5, -2.0])
    assert_array_equal(ours.joint_features(x, 3), np.kron(np.eye(3), x))


def test_the_likelihood_agrees_with_libraries(joint):
    F, y, w = joint
    assert_allclose(ours.log_likelihood(F, y, w), -log_loss(y, ours.label_probabilities(F, w)))
    assert_allclose(ours.log_likelihood(F, y, 0 * w), np.log(1 / 3))
    logs = special.log_softmax(F @ (1e4 * w), axis=1)
    assert_allclose(ours.log_likelihood(F, y, 1e4 * w), logs[range(12), y].mean())


def test_the_gradient_agrees_with_finite_differences(joint):
    F, y, w = joint
    expected = optimize.approx_fprime(w, lambda v: ours.log_likelihood(F, y, v))
    assert_allclose(ours.likelihood_gradient(F, y, w), expected, atol=1e-6)


def test_block_features_give_multinomial_logistic_regression():
    pairs, y = entailment.load()
    X = np.array([ours.pair_features(*pair) for pair in pairs])
    F = np.array([ours.joint_features(x, 3) for x in X])
    model = LogisticRegression(C=1 / (2 * 0.02 * 36), fit_intercept=False, tol=1e-10).fit(X, y)
    assert_allclose(ours.fit_maxent(F, y, 0.02, 1.0, 400).reshape(3, 3), model.coef_, atol=1e-5)


def test_the_greatest_likelihood_has_the_greatest_entropy_that_matches_the_counts(joint):
    F, y, _ = joint
    rows = np.vstack([np.kron(np.eye(12), np.ones(3)), F.reshape(36, 2).T])
    totals = rows @ np.eye(3)[y].ravel()
    freest = optimize.minimize(
        lambda p: (p @ np.log(p), np.log(p) + 1),
        np.full(36, 1 / 3),
        jac=True,
        bounds=[(1e-9, 1)] * 36,
        constraints=optimize.LinearConstraint(rows, totals, totals),
        tol=1e-12,
    )
    fitted = ours.label_probabilities(F, ours.fit_maxent(F, y, 0.0, 0.5, 200))
    assert_allclose(fitted.ravel(), freest.x, atol=1e-5)


def test_entropy_agrees_with_scipy():
    p = np.array([0.1, 0.0, 0.6, 0.3])
    assert_allclose(ours.entropy(p), stats.entropy(p, base=2))


def test_the_sentiment_classifier_agrees_with_scikit_learn():
    sentences, y = (part[:300] for part in reviews.load())
    counter = CountVectorizer(analyzer=str.split, max_features=60).fit(sentences)
    X = ours.bag_of_words(sentences, counter.get_feature_names_out().tolist())
    assert_array_equal(X, counter.transform(sentences).toarray())

    def objective(v):
        arguments = (X, y, v[:-1], v[-1], 0.01)
        return ours.logistic_loss(*arguments), np.append(*ours.logistic_gradient(*arguments))

    found = optimize.minimize(objective, np.zeros(61), jac=True, method="L-BFGS-B", tol=1e-13).x
    model = LogisticRegression(C=1 / (2 * 0.01 * 300), tol=1e-10).fit(X, y)
    assert_allclose(found, np.append(model.coef_, model.intercept_), atol=1e-4)
    assert_array_equal(ours.classify(X, found[:-1], found[-1], 0), model.predict(X))
    expected = log_loss(y, model.predict_proba(X)) + 0.01 * np.sum(model.coef_**2)
    assert_allclose(objective(found)[0], expected)


def test_the_library_classifier_minimises_our_loss_on_our_counts():
    sentences, y = (column[:200] for column in reviews.load())
    vocabulary = ["a", ",", "it's", "too", "and", "?"]
    X = ours.bag_of_words(sentences, vocabulary)
    best = optimize.minimize(lambda v: ours.logistic_loss(X, y, v[1:], v[0], 0.01), np.zeros(7)).x
    model = ours.fit_library_classifier(sentences, y, vocabulary, 0.01)
    expected = special.expit(X @ best[1:] + best[0])
    assert_allclose(model.predict_proba(sentences)[:, 1], expected, atol=0.005)


def test_softmax_training_ends_at_scikit_learns_model_and_loss():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=60)
    X = rng.normal(y[:, None] / 2, size=(60, 2))
    expected = LogisticRegression(C=1e9, tol=1e-10).fit(X, y).predict_proba(X)
    P, losses = ours.train_softmax(X, y, 3, 0.5, 1000)
    assert_allclose(P, expected, atol=1e-5)
    assert_allclose([losses[0], losses[-1]], [np.log(3), log_loss(y, expected)])
