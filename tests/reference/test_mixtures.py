from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.mixture import GaussianMixture

from course_utils.reference import mixtures as ours

RECIPE = np.full(3, 1 / 3), np.array([1.0, 4.0, 0.0]), np.array([0.2, 0.02, 20.0])


@pytest.fixture(params=range(3))
def data(request):
    rng = np.random.default_rng(request.param)
    start = rng.dirichlet([5, 5, 5]), rng.normal(size=(3, 2)), rng.uniform(0.5, 2, (3, 2))
    return rng.normal(size=(60, 2)), start


def test_samples_follow_the_distribution_function():
    weights, means, deviations = RECIPE
    draws = ours.sample_mixture(*RECIPE, 20_000, np.random.default_rng(0))
    fit = stats.kstest(draws, lambda x: stats.norm.cdf(x[:, None], means, deviations) @ weights)
    assert fit.pvalue > 1e-6


def test_the_moments_are_the_known_ones():
    weights, means, deviations = RECIPE
    second = weights @ [stats.norm(m, s).moment(2) for m, s in zip(means, deviations)]
    assert_allclose(ours.mixture_moments(*RECIPE), [5 / 3, second - 25 / 9])
    assert ours.mixture_moments(*RECIPE)[1] == pytest.approx(136.2357, abs=1e-4)


def test_the_joint_agrees_with_scipy(data):
    X, mixture = data
    columns = [np.log(w) + stats.multivariate_normal(m, v).logpdf(X) for w, m, v in zip(*mixture)]
    assert_allclose(ours.log_joint(X, mixture), np.transpose(columns))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_em_and_its_scores_agree_with_scikit_learn(data):
    X, start = data
    given = {"weights_init": start[0], "means_init": start[1], "precisions_init": 1 / start[2]}
    model = GaussianMixture(3, covariance_type="diag", max_iter=5, tol=0, reg_covar=0, **given)
    model.fit(X)
    mixture, history = ours.fit_mixture(X, start, 5, 1e-12)
    for part, expected in zip(mixture, (model.weights_, model.means_, model.covariances_)):
        assert_allclose(part, expected)
    assert history[-1] == pytest.approx(model.score(X) * len(X))
    assert ours.bic(X, mixture) == pytest.approx(model.bic(X))
    for rows in (X, X + 200):
        assert_allclose(ours.log_density(rows, mixture), model.score_samples(rows))
        assert_allclose(ours.responsibilities(rows, mixture), model.predict_proba(rows), atol=1e-9)


@pytest.mark.parametrize("floor", [1e-6, 0.5])
def test_the_likelihood_never_falls_even_at_the_floor(data, floor):
    X, start = data
    mixture, history = ours.fit_mixture(np.vstack([X, [30, 30]]), start, 30, floor)
    assert np.diff(history).min() > -1e-9
    assert mixture[2].min() == floor


def test_hard_responsibilities_give_each_group_its_own_moments(data):
    X, _ = data
    weights, means, variances = ours.maximise(X, np.repeat(np.eye(2), [59, 1], axis=0), 0.01)
    assert_allclose(weights, [59 / 60, 1 / 60])
    assert_allclose(means, [X[:59].mean(axis=0), X[59]])
    assert_allclose(variances, [X[:59].var(axis=0), [0.01, 0.01]])


@pytest.mark.parametrize("allowed", [0, 3, 11])
def test_the_threshold_is_the_highest_within_the_allowance(allowed):
    usual, scores = np.random.default_rng(0).integers(6, size=12), np.arange(-1, 7, 0.5)
    highest = max(t for t in scores if np.sum(usual < t) <= allowed)
    assert ours.alarms(scores, usual, allowed).tolist() == (scores < highest).tolist()


def test_the_order_of_arrival_does_not_change_a_seating_s_probability():
    chances = ours.seating_chances
    join_then_open = chances([2, 1], 0.7)[0] * chances([3, 1], 0.7)[2]
    assert join_then_open == pytest.approx(chances([2, 1], 0.7)[2] * chances([2, 1, 1], 0.7)[0])
    assert chances([2, 1], 0.7).sum() == pytest.approx(1)


def test_three_customers_follow_the_ewens_formula():
    rng, n = np.random.default_rng(0), 3000
    rooms = Counter(tuple(ours.seat_customers([], 3, 2.0, rng)) for _ in range(n))
    expected = {(3,): 1 / 6, (2, 1): 1 / 3, (1, 2): 1 / 6, (1, 1, 1): 1 / 3}
    assert rooms.keys() == expected.keys()
    for room, chance in expected.items():
        assert abs(rooms[room] / n - chance) < 6 * np.sqrt(chance * (1 - chance) / n)


def test_novelty_is_the_responsibility_of_one_more_component(data):
    X, known = data
    broad = np.ones(1), np.zeros((1, 2)), np.full((1, 2), 25.0)
    weights = np.append(40 * known[0], 1.5) / 41.5
    both = weights, np.vstack([known[1], broad[1]]), np.vstack([known[2], broad[2]])
    for rows in (X, X + 500):
        expected = ours.responsibilities(rows, both)[:, -1]
        assert_allclose(ours.novelty(rows, known, broad, 40, 1.5), expected)


def test_the_library_takes_the_rounds_that_we_do(data):
    X, start = data
    model = ours.fit_library_mixture(X, start, 0.3)
    mixture, history = ours.fit_mixture(X, start, model.n_iter_, 0.0)
    for theirs, mine in zip((model.weights_, model.means_, model.covariances_), mixture):
        assert_allclose(theirs, mine)
    # The library learns of a round's gain in the next round's E step.
    assert np.flatnonzero(np.diff(history) < 0.3)[0] == model.n_iter_ - 2


def test_one_fitted_component_is_a_normal_in_the_raw_units(data):
    X = data[0] * [3, 40] + 7
    expected = stats.norm.logpdf(X[:5], X.mean(axis=0), X.std(axis=0)).sum(axis=1)
    assert_allclose(ours.fitted_log_density(X, X[:5], 1, 0.01), expected)


def test_a_fitted_density_has_an_area_of_one(data):
    grid, step = np.linspace(-100, 100, 4001, retstep=True)
    densities = np.exp(ours.fitted_log_density(9 * data[0][:, :1], grid[:, None], 3, 0.05))
    assert densities.sum() * step == pytest.approx(1)
