from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.stats import contingency
from sklearn.metrics import mutual_info_score

from course_utils.reference import probability as ours

DICE = np.full((6, 6), 1 / 36)
FIRST, SECOND = np.indices((6, 6)) + 1


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def joint(rng):
    return rng.dirichlet(np.ones(24)).reshape(2, 3, 4)


def test_a_stiff_neck_gives_the_known_posterior():
    prior = 1 / 50_000
    otherwise = (1 / 20 - 0.5 * prior) / (1 - prior)
    after = ours.posterior(np.array([1 - prior, prior]), np.array([otherwise, 0.5]))
    assert_allclose(after, [0.9998, 0.0002])


def test_the_course_table_has_the_known_figures():
    table = np.full((2, 2, 2), 0.05)
    table[1, :, 1] = 0.35
    likes, _, well = np.indices(table.shape) == 1
    assert_allclose([ours.marginal(table, axis)[1] for axis in range(3)], [0.8, 0.5, 0.8])
    assert_allclose(ours.conditional_probability(table, well, likes), 0.875)
    assert_allclose(ours.conditional_probability(table, well, ~likes), 0.5)
    assert ours.dependence(table.swapaxes(0, 1).reshape(2, 4)) == pytest.approx(0)
    assert ours.dependence(table.sum(axis=1)) == pytest.approx(0.06)


def test_two_dice_have_the_known_figures():
    masses = dict(zip(*ours.mass_function(DICE, FIRST + SECOND)))
    assert_allclose([masses[2], masses[3], masses[7]], [1 / 36, 1 / 18, 1 / 6])
    assert_allclose(ours.mean_and_variance(DICE, FIRST), [3.5, 35 / 12])
    assert_allclose(ours.mean_and_variance(DICE, FIRST + SECOND), [7, 35 / 6])


def test_events_obey_inclusion_and_exclusion(joint, rng):
    a, b = rng.random((2, *joint.shape)) < 0.5
    p = [ours.event_probability(joint, event) for event in (a | b, a & b, a, b, a | ~a, a & ~a)]
    assert_allclose([p[0] + p[1], p[4], p[5]], [p[2] + p[3], 1, 0])
    assert_allclose(ours.conditional_probability(joint, a, b) * p[3], p[1])


def test_marginals_and_dependence_agree_with_scipy(joint):
    for axis, expected in enumerate(contingency.margins(joint)):
        assert_allclose(ours.marginal(joint, axis), expected.ravel())
    table = joint.sum(axis=0)
    assert_allclose(ours.dependence(table), abs(table - contingency.expected_freq(table)).max())


def test_the_chain_rule_rebuilds_any_joint(joint):
    ab = joint.sum(axis=2)
    a = ab.sum(axis=1)
    assert_allclose(ours.chain_rule(a, ab / a[:, None], joint / ab[:, :, None]), joint)


def test_neither_kind_of_independence_implies_the_other():
    rates = np.array([[0.9, 0.1], [0.2, 0.8]])
    common_cause = np.einsum("a,ab,ac->abc", [0.5, 0.5], rates, rates)
    assert ours.conditional_dependence(common_cause) == pytest.approx(0)
    assert ours.dependence(common_cause.sum(axis=0)) > 0.1
    parity = np.array([np.zeros((2, 2)), np.eye(2), 1 - np.eye(2)]) / 4
    assert ours.conditional_dependence(parity) == 0.25
    assert ours.dependence(parity.sum(axis=0)) == 0


def test_moments_agree_with_scipy_and_numpy(joint, rng):
    u, v = rng.integers(-3, 4, (2, *joint.shape))
    variable = stats.rv_discrete(values=ours.mass_function(joint, u))
    assert_allclose(ours.mean_and_variance(joint, u), variable.stats())
    expected = np.cov(u.ravel(), v.ravel(), aweights=joint.ravel(), ddof=0)[0, 1]
    assert_allclose(ours.covariance(joint, u, v), expected)


def test_zero_covariance_does_not_need_independence():
    total, gap = FIRST + SECOND, abs(FIRST - SECOND)
    assert ours.covariance(DICE, total, gap) == pytest.approx(0)
    assert ours.conditional_probability(DICE, gap == 0, total == 12) == 1


def test_information_agrees_with_scipy_and_scikit_learn(rng):
    counts = rng.integers(0, 4, (4, 5))
    table = counts / counts.sum()
    assert_allclose(ours.entropy(table), stats.entropy(table.ravel(), base=2))
    nats = mutual_info_score(None, None, contingency=counts)
    assert_allclose(ours.mutual_information(table), nats / np.log(2))


def test_diagnosis_agrees_with_one_update_on_all_the_evidence(rng):
    prior, rates, results = rng.dirichlet(np.ones(3)), rng.random((3, 5)), rng.random(5) < 0.5
    for seen, belief in enumerate(ours.diagnose(prior, rates, results)):
        weights = prior * stats.bernoulli.pmf(results, rates)[:, :seen].prod(axis=1)
        assert_allclose(belief, weights / weights.sum())


def test_simulated_patients_follow_the_model(rng):
    prior, rates, n = np.array([0.6, 0.3, 0.1]), rng.uniform(0.2, 0.8, (3, 2)), 40_000
    conditions, results = ours.simulate_patients(prior, rates, n, rng)
    for k, *pattern in product(range(3), (0, 1), (0, 1)):
        expected = prior[k] * stats.bernoulli.pmf(pattern, rates[k]).prod()
        share = np.mean((conditions == k) & (results == pattern).all(axis=1))
        assert abs(share - expected) < 6 * (expected / n) ** 0.5


def test_clue_bits_agree_with_counting(rng):
    X, y = rng.integers(3, size=(60, 4)), rng.integers(2, size=60)
    tables = [contingency.crosstab(column, y).count / len(y) for column in X.T]
    assert_allclose(ours.clue_bits(X, y), [ours.mutual_information(table) for table in tables])


def test_the_chance_of_later_results_is_a_ratio_of_joint_probabilities(rng):
    prior, rates = rng.dirichlet(np.ones(3)), rng.uniform(0.1, 0.9, (3, 5))
    results = rng.random(5) < 0.5
    masses = stats.bernoulli.pmf(results, rates)
    expected = (prior @ masses.prod(axis=1)) / (prior @ masses[:, :2].prod(axis=1))
    assert_allclose(ours.chance_of_results(prior, rates, results[:2], results[2:]), expected)


@pytest.mark.parametrize("budget", [1, 2, 3])
def test_a_tests_worth_is_that_of_the_best_whole_plan_that_starts_with_it(rng, budget):
    joint = rng.dirichlet(np.ones(3 * 2**5)).reshape(3, 2, 2, 2, 2, 2)
    given = joint[..., 1].reshape(3, 16) / joint[..., 1].sum()
    patterns = np.array(list(product((0, 1), repeat=4)))
    best = np.zeros(4)
    # A plan is a binary tree of tests, listed level by level.
    plans = np.array(list(product(range(4), repeat=2**budget - 1)))
    node = np.zeros((len(plans), 16), dtype=int)
    for _ in range(budget):
        node = 2 * node + 1 + patterns[np.arange(16), np.take_along_axis(plans, node, axis=1)]
    tables = given @ (node[:, :, None] == np.unique(node))
    parts = [tables.sum(axis=1), tables.sum(axis=2), tables.reshape(len(plans), -1)]
    leaves, conditions, both = (stats.entropy(part, base=2, axis=1) for part in parts)
    np.maximum.at(best, plans[:, 0], leaves + conditions - both)
    assert_allclose(ours.worth_of_tests(joint, {4: 1}, budget)[:4], best)
