import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KernelDensity

from course_utils.reference import estimation as ours

GRID = np.linspace(0, 1, 2001)
SAMPLE = np.random.default_rng(0).normal(3, 2, 12)


@pytest.mark.parametrize(("hits", "n"), [(0, 0), (0, 17), (4, 4), (26, 100)])
def test_the_likelihood_agrees_with_scipy(hits, n):
    assert_allclose(ours.likelihood(hits, n, GRID), stats.binom.pmf(hits, n, GRID), atol=1e-14)


def test_coverage_agrees_with_simulation_and_tends_to_its_promise():
    estimates = np.random.default_rng(0).binomial(17, 0.15, 100_000) / 17
    share = np.mean((estimates - 0.15) ** 2 <= 1.96**2 * estimates * (1 - estimates) / 17)
    assert ours.coverage(np.array([0.15]), 17, 1.96) == pytest.approx([share], abs=0.005)
    assert ours.coverage(np.array([0.41]), 900, 1.96) == pytest.approx([0.95], abs=0.005)


def test_the_grid_and_the_three_estimates_agree_with_the_conjugate_posterior():
    prior, exact = stats.beta.pdf(GRID, 7, 3), stats.beta.pdf(GRID, 9, 11)
    posterior = ours.grid_posterior(GRID, prior / prior.sum(), 2, 10)
    assert_allclose(posterior, exact / exact.sum(), atol=1e-14)
    peaks = GRID[[np.argmax(stats.binom.pmf(2, 10, GRID)), np.argmax(exact)]]
    assert_allclose(ours.three_estimates(2, 10, 7, 3), [*peaks, stats.beta.mean(9, 11)], atol=5e-4)


def test_forecasts_are_posterior_means():
    expected = stats.beta.mean([2, 3, 3, 4], [5, 5, 6, 6])
    assert_allclose(ours.running_forecasts(np.array([1, 0, 1]), 2, 5), expected)
    forecast = ours.category_forecast(np.array([2, 0, 2]), 4, 0.5)
    assert_allclose(forecast, stats.dirichlet.mean([1.5, 0.5, 2.5, 0.5]))


def test_the_normal_fit_agrees_with_scipy():
    mean, deviation = stats.norm.fit(SAMPLE)
    expected = mean, deviation**2, stats.norm.logpdf(SAMPLE, mean, deviation).sum()
    assert_allclose(ours.fit_normal(SAMPLE), expected)


def test_the_updated_mean_agrees_with_a_grid_and_with_updating_in_two_stages():
    means = np.linspace(-10, 15, 2001)
    weights = stats.norm.pdf(means, 1, 3) * stats.norm.pdf(SAMPLE[:, None], means, 2).prod(axis=0)
    mean = np.average(means, weights=weights)
    variance = np.average((means - mean) ** 2, weights=weights)
    assert_allclose(ours.update_mean(SAMPLE, 4, 1, 9), [mean, variance, variance + 4])
    halfway = ours.update_mean(SAMPLE[:5], 4, 1, 9)[:2]
    assert_allclose(ours.update_mean(SAMPLE[5:], 4, *halfway), [mean, variance, variance + 4])


def test_the_kernel_density_agrees_with_scipy_and_has_unit_area():
    points = np.linspace(-15, 20, 500)
    density = ours.kernel_density(points, SAMPLE, 0.7)
    assert_allclose(density, stats.gaussian_kde(SAMPLE, 0.7 / SAMPLE.std(ddof=1))(points))
    assert integrate.trapezoid(density, points) == pytest.approx(1)


def test_leave_one_out_agrees_with_scikit_learn():
    x = SAMPLE.round()
    scores = cross_val_score(KernelDensity(bandwidth=0.8), x[:, None], cv=LeaveOneOut())
    assert_allclose(ours.leave_one_out(x, 0.8), scores.mean())


def test_the_evidence_is_the_product_of_the_forecasts_and_sums_to_one():
    labels = np.array([2, 0, 2, 2, 1])
    forecasts = [ours.category_forecast(labels[:t], 4, 0.7)[c] for t, c in enumerate(labels)]
    assert_allclose(ours.log_evidence(labels, 4, 0.7), np.log(forecasts).sum())
    every = np.array(list(itertools.product(range(3), repeat=4)))
    assert sum(np.exp(ours.log_evidence(row, 3, 0.7)) for row in every) == pytest.approx(1)


def test_the_change_posterior_agrees_with_integration():
    def evidence(part):
        return integrate.quad(lambda p: np.prod(np.where(part, p, 1 - p)) * 6 * p * (1 - p), 0, 1)[
            0
        ]

    labels = np.array([0, 0, 1, 0, 1, 1])
    joint = [0.06 * evidence(labels[:t]) * evidence(labels[t:]) for t in range(1, 6)]
    joint = np.array([0.7 * evidence(labels), *joint])
    assert_allclose(ours.change_posterior(labels, 2, 2.0, 0.3), joint / joint.sum())


def test_the_library_density_agrees_with_scikit_learn():
    theirs = KernelDensity(bandwidth=0.7).fit(SAMPLE[:, None]).score_samples(GRID[:, None])
    assert_allclose(ours.fit_library_density(SAMPLE, 0.7)(GRID), np.exp(theirs))


def test_each_credible_interval_holds_95_percent_of_a_posterior_on_a_grid():
    means = np.linspace(-10, 15, 25_001)
    intervals = ours.credible_intervals(np.split(SAMPLE, [2, 7]), 4.0, 1.0, 9.0)
    for seen, ends in zip((2, 7, 12), intervals):
        joint = stats.norm.pdf(means, 1, 3) * stats.norm.pdf(SAMPLE[:seen, None], means, 2).prod(0)
        below = np.interp(ends, means, np.cumsum(joint) / joint.sum())
        assert below == pytest.approx([0.025, 0.975], abs=2e-4)
