import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB

from course_utils.reference import naive_bayes as ours

RNG = np.random.default_rng(0)
Y = RNG.integers(3, size=60)
COUNTS = RNG.poisson(1 + Y[:, None] * np.arange(4))
X = RNG.normal(Y[:, None], 1 + Y[:, None], (60, 2))
PRIORS = ours.class_priors(Y, 3)


def test_the_multinomial_model_agrees_with_scikit_learn():
    model = MultinomialNB(alpha=0.3).fit(COUNTS, Y)
    chances = ours.word_chances(COUNTS, Y, 3, 0.3)
    assert_allclose(np.log(PRIORS), model.class_log_prior_)
    assert_allclose(np.log(chances), model.feature_log_prob_)
    scores = ours.word_scores(COUNTS, PRIORS, chances)
    assert_allclose(scores, model.predict_joint_log_proba(COUNTS))
    assert_allclose(ours.posteriors(scores), model.predict_proba(COUNTS))


def test_posteriors_survive_any_shift_of_a_row():
    assert_allclose(ours.posteriors(X + 3000 * (Y[:, None] - 1)), special.softmax(X, axis=1))


def test_fitting_invented_documents_recovers_the_model():
    rng, chances = np.random.default_rng(1), np.array([[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]])
    drawn = [ours.invent_document(np.array([0.3, 0.7]), chances, 20, rng) for _ in range(2000)]
    y = np.array([label for label, _ in drawn])
    counts = np.array([np.bincount(words, minlength=3) for _, words in drawn])
    assert_allclose(ours.class_priors(y, 2), [0.3, 0.7], atol=0.04)
    assert_allclose(ours.word_chances(counts, y, 2, 1.0), chances, atol=0.02)


def test_the_gaussian_model_agrees_with_scikit_learn():
    model = GaussianNB(var_smoothing=0.01).fit(X, Y)
    means, variances = ours.fit_bells(X, Y, 3, model.epsilon_)
    assert_allclose([means, variances], [model.theta_, model.var_])
    assert_allclose(ours.bell_scores(X, PRIORS, means, variances), model.predict_joint_log_proba(X))


def test_leaving_a_feature_out_is_integrating_over_it():
    model = PRIORS, *ours.fit_bells(X, Y, 3, 0.0)
    grid = np.column_stack([np.full(999, 0.4), np.linspace(-40, 40, 999)])
    joint = integrate.trapezoid(np.exp(ours.bell_scores(grid, *model)), axis=0)
    x = np.array([0.4, np.nan])
    assert_allclose(ours.partial_posterior(x, ~np.isnan(x), *model), joint / joint.sum())
    assert_allclose(ours.partial_posterior(x, np.full(2, False), *model), PRIORS)


def test_a_calibrated_model_makes_the_errors_that_it_claims():
    rng = np.random.default_rng(2)
    p = rng.uniform(size=50_000)
    found = ours.claimed_and_actual(np.column_stack([1 - p, p]), rng.binomial(1, p), 0.8)
    assert_allclose(found, [20_000, 2000, 2000], rtol=0.06)


def test_shared_variances_give_the_logistic_form():
    priors, means, variances = np.array([0.3, 0.7]), X[:2], np.array([0.5, 3.0])
    joint = priors * stats.norm.pdf(X[:, None], means, variances**0.5).prod(axis=2)
    w, b = ours.linear_weights(priors, means, variances)
    assert_allclose(special.expit(X @ w + b), joint[:, 1] / joint.sum(axis=1))


def test_the_learning_curve_agrees_with_scikit_learn():
    def learn(X, y):
        model = LogisticRegression().fit(X, y)
        return model.coef_[0], model.intercept_[0]

    y = (Y > 0).astype(int)
    scores = [LogisticRegression().fit(X[:n], y[:n]).score(X[40:], y[40:]) for n in (10, 40)]
    curve = ours.learning_curve(learn, X[:40], y[:40], X[40:], y[40:], [10, 40])
    assert curve == pytest.approx(1 - np.array(scores))


def test_the_library_model_has_our_variances_and_posteriors():
    scaled = X * [1, 30]
    model = ours.fit_library_bayes(scaled, Y, 0.7)
    means, variances = ours.fit_bells(scaled, Y, 3, 0.7)
    assert_allclose(model.var_, variances)
    scores = ours.bell_scores(scaled, PRIORS, means, variances)
    assert_allclose(model.predict_proba(scaled), ours.posteriors(scores))


def test_the_bernoulli_model_agrees_with_scikit_learn():
    present = (COUNTS > 1).astype(int)
    expected = BernoulliNB(alpha=0.3).fit(present, Y).predict_proba(present)
    assert_allclose(ours.bernoulli_posteriors(present, Y, 3, 0.3, present), expected)
