from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from course_utils.reference import learning_theory as ours


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def at_most(n, positives):
    return np.array([row for row in product([-1, 1], repeat=n) if row.count(1) <= positives])


def test_least_squares_has_its_closed_form_bias_and_variance(rng):
    x = np.linspace(0, 1, 10)
    truth, hat = np.sin(6 * x), np.vander(x, 3) @ np.linalg.pinv(np.vander(x, 3))
    predictions = ours.simulate_fits(lambda y: hat @ y, truth, 0.5, 3000, rng)
    parts = ours.bias_and_variance(predictions, truth)
    assert_allclose(parts, [np.mean((hat @ truth - truth) ** 2), 0.25 * 3 / 10], rtol=0.06)
    assert sum(parts) == pytest.approx(np.mean((predictions - truth) ** 2))


@pytest.mark.parametrize("count", [1, 1000, 2**100])
def test_the_pac_bounds_solve_their_inequalities(count):
    n = ours.examples_needed(count, 0.1, 0.05)
    assert count * np.exp(-0.1 * n) <= 0.05 < count * np.exp(-0.1 * (n - 1))
    gap = ours.hoeffding_gap(count, 200, 0.05)
    assert 2 * count * np.exp(-2 * 200 * gap**2) == pytest.approx(0.05)


def test_hoeffding_covers_the_binomial_tails():
    gap, law = ours.hoeffding_gap(1, 100, 0.05), stats.binom(100, np.linspace(0, 1, 21))
    assert np.all(law.sf(law.mean() + 100 * gap) + law.cdf(law.mean() - 100 * gap) <= 0.05)


def test_the_worst_gap_of_thresholds_is_the_kolmogorov_statistic(rng):
    people, sample = np.arange(40), rng.integers(40, size=15)
    expected = stats.ks_2samp(people, sample, method="asymp").statistic
    assert ours.worst_gap(people <= people[:, None], sample) == pytest.approx(expected)


def test_lines_shatter_a_triangle_and_no_four_points(rng):
    points = np.array([[0, 0], [2, 0], [0, 2], [2, 2], [1, 1]])
    table = np.sign(rng.normal(size=(3000, 2)) @ (points - 1).T + rng.normal(size=(3000, 1)))
    table = np.unique(table, axis=0)
    assert ours.shatters(table, [0, 1, 2]) and not ours.shatters(table, [0, 3, 4])
    assert ours.vc_dimension(table) == 3


@pytest.mark.parametrize("dimension", range(6))
def test_sauers_bound_is_attained(dimension):
    table = at_most(5, dimension)
    assert ours.vc_dimension(table) == dimension
    assert ours.growth_bound(5, dimension) == len(table)


def test_the_margin_bound_ignores_scale_and_empty_dimensions(rng):
    X, w = rng.uniform(-0.5, 0.5, (50, 3)), rng.normal(size=3)
    y = np.sign(X @ w)
    bound = ours.margin_bound(X, y, w, 1.0, 0.1, 0.05)
    wider = np.pad(3 * X, [(0, 0), (0, 4)]), y, np.pad(7 * w, (0, 4))
    assert ours.margin_bound(*wider, 3.0, 0.3, 0.05) == pytest.approx(bound)
    clear = ours.margin_bound(np.ones((100, 1)), np.ones(100), np.ones(1), 1.0, 1.0, np.exp(-2))
    assert clear == pytest.approx(0 + 0.2 + 0.1)


def test_halving_keeps_its_promise_and_is_the_limit_of_weighted_majority(rng):
    table = rng.choice([-1, 1], (32, 12))
    for y in table:
        guesses = ours.halving(table, y)
        assert np.sum(guesses != y) <= 5
        assert_array_equal(guesses, ours.weighted_majority(table, y, 0.0)[0])
    assert ours.mistake_bound(32, 0, 1e-12) == pytest.approx(5)


@pytest.mark.parametrize("beta", [0.2, 0.7])
def test_weighted_majority_keeps_its_promise_on_every_sequence(rng, beta):
    table = rng.choice([-1, 1], (3, 7))
    for y in at_most(7, 7):
        guesses, weights = ours.weighted_majority(table, y, beta)
        mistakes = np.sum(table != y, axis=1)
        assert_allclose(weights, beta**mistakes)
        bound = ours.mistake_bound(3, mistakes.min(), beta)
        assert np.sum(guesses != y) <= bound
        assert 3 * ((1 + beta) / 2) ** bound == pytest.approx(weights.max())


@pytest.mark.parametrize("mistakes", [0, 7, 99])
def test_the_exact_bound_leaves_each_rule_its_share_of_the_risk(mistakes):
    bound = ours.exact_bound(mistakes, 100, 20, 0.1)
    assert stats.binom.cdf(mistakes, 100, bound) == pytest.approx(0.1 / 20)


def test_a_poll_keeps_its_promise_in_a_tie_and_finds_a_real_lead(rng):
    tied = [ours.call_election(rng.choice([-1, 1], 1000), 5, 0.2)[0] for _ in range(200)]
    assert np.mean(np.abs(tied)) < 0.2
    # A unanimous poll stops once Hoeffding's 2 exp(-2 n / 4) is below one look's risk.
    first = next(n for n in range(5, 1001, 5) if 2 * np.exp(-n / 2) < 0.2 / 200)
    assert ours.call_election(-np.ones(1000), 5, 0.2) == (-1, first)


@pytest.mark.parametrize("size", [5, 50, 5000])
def test_the_chosen_rule_agrees_with_trying_every_rule(rng, size):
    dole, clinton = rng.integers(size, size=(2, 9))
    every, n = np.array(list(product([-1, 1], repeat=9))), dole.sum() + clinton.sum()
    cuts = np.count_nonzero(np.diff(every), axis=1)
    sizes = np.sum(cuts <= cuts[:, None], axis=1)
    errors = np.where(every == 1, clinton, dole).sum(axis=1) / n
    bounds = errors + np.sqrt(np.log(2 * sizes * 9 / 0.05) / (2 * n))
    rule, guarantee = ours.choose_rule(dole, clinton, 0.05)
    assert_allclose([guarantee, *bounds[(every == rule).all(axis=1)]], bounds.min())
