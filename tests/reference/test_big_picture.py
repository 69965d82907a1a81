import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from course_utils.reference import big_picture as ours
from coursekit.data import biopsies

CARDS = np.array(list(itertools.product((0, 1), repeat=6)))


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def test_losses_agree_with_scikit_learn(rng):
    scores, y = rng.normal(size=30), rng.choice([-1, 1], 30)
    expected = {
        "zero-one": metrics.zero_one_loss(y, np.sign(scores)),
        "squared": metrics.mean_squared_error(y, scores),
        "hinge": metrics.hinge_loss(y, scores),
        "log": metrics.log_loss(y, special.expit(scores)),
        "exponential": np.mean(1 / special.expit(y * scores) - 1),
    }
    assert {name: ours.average_loss(scores, y, name) for name in expected} == pytest.approx(
        expected
    )


def test_a_score_of_zero_is_positive_and_a_huge_one_is_safe():
    assert ours.average_loss(np.zeros(4), np.array([1, 1, 1, -1]), "zero-one") == 0.25
    assert ours.average_loss(np.array([-5000.0]), np.array([1]), "log") == 5000


@pytest.mark.parametrize(
    ("name", "model"), [("squared", Ridge(alpha=4)), ("log", LogisticRegression(C=1 / 8, tol=1e-9))]
)
def test_the_loss_decides_which_learner_it_is(rng, name, model):
    X = rng.normal(size=(40, 3))
    y = np.where(X[:, 0] + rng.normal(size=40) > 0.5, 1, -1)
    w, b = ours.learn_linear(X, y, name, 0.1, lambda f, start: optimize.minimize(f, start).x)
    model.fit(X, y)
    assert_allclose([*w, b], np.append(model.coef_, model.intercept_), atol=1e-3)


@pytest.mark.parametrize("n", [8, 30, 400])
def test_the_sign_test_agrees_with_scipy(rng, n):
    first, second, y = rng.choice([-1, 1], (3, n))
    differ = first != second
    expected = stats.binomtest(np.sum((first == y)[differ]), differ.sum()).pvalue
    assert ours.sign_test(first, second, y) == pytest.approx(expected)
    assert ours.sign_test(first, first, y) == 1


@pytest.mark.parametrize("needed", [1, 2, 6])
def test_the_integer_program_agrees_with_enumeration(rng, needed):
    F, y = rng.integers(2, size=(20, 6)), rng.choice([-1, 1], 20)
    costs = [ours.checklist_cost(bits, F, y, needed, 0.3) for bits in CARDS]
    for bits, cost in zip(CARDS, costs):
        wrong = sum((sum(row & bits) >= needed) != (label == 1) for row, label in zip(F, y))
        assert cost == pytest.approx(wrong + 0.3 * sum(bits))
    best = ours.best_checklist(F, y, needed, 0.3)
    assert ours.checklist_cost(best, F, y, needed, 0.3) == pytest.approx(min(costs))


def test_an_impossible_program_is_refused():
    with pytest.raises(ValueError, match="constraints"):
        ours.solve_binary(np.ones(2), np.ones((1, 2)), np.array([3]))


def test_hill_climbing_ends_at_a_local_minimum_and_solves_a_linear_cost(rng):
    table, start = rng.normal(size=(2,) * 6), rng.integers(2, size=6)
    end = ours.hill_climb(lambda bits: table[tuple(bits)], start)
    near = CARDS[np.sum(end != CARDS, axis=1) == 1]
    assert table[tuple(end)] <= min(table[tuple(start)], *table[tuple(near.T)])
    weights = rng.normal(size=6)
    assert_array_equal(ours.hill_climb(lambda bits: bits @ weights, start), weights < 0)


def test_tournaments_follow_the_law_of_the_minimum(rng):
    ranks = rng.permutation(5)
    counts = np.bincount(ours.tournaments(ranks, 20_000, 3, rng))
    expected = ((5 - ranks) ** 3 - (4 - ranks) ** 3) / 125
    assert stats.chisquare(counts, 20_000 * expected).pvalue > 1e-4


def test_crossover_cuts_once_and_uniformly(rng):
    children = ours.crossover(np.ones((4000, 5), int), np.zeros((4000, 5), int), rng)
    assert np.all(np.diff(children) <= 0)
    cuts, counts = np.unique(children.sum(axis=1), return_counts=True)
    assert cuts.tolist() == [1, 2, 3, 4]
    assert stats.chisquare(counts).pvalue > 1e-4


def test_mutation_flips_a_binomial_number_of_bits(rng):
    population = rng.integers(2, size=(5000, 4))
    counts = np.bincount(np.sum(ours.mutate(population, 0.3, rng) != population, axis=1))
    assert stats.chisquare(counts, 5000 * stats.binom.pmf(range(5), 4, 0.3)).pvalue > 1e-4


def test_generations_never_lose_the_best_and_reach_a_target(rng):
    population, target, best = rng.integers(2, size=(30, 20)), rng.integers(2, size=20), []
    for _ in range(60):
        costs = np.sum(population != target, axis=1)
        best.append(costs.min())
        population = ours.next_generation(population, costs, 3, 0.05, rng)
    assert population.shape == (30, 20)
    assert best == sorted(best, reverse=True)
    assert best[-1] == 0


def test_explanations_agree_with_forward_chaining_and_suffice():
    rules = biopsies.RULEBOOK
    leaves = sorted({c for ways in rules.values() for way in ways for c in way} - set(rules))

    def follows(facts):
        known = set(facts)
        for _ in rules:
            known |= {goal for goal, ways in rules.items() if any(map(known.issuperset, ways))}
        return "refer" in known

    for mask in itertools.product((0, 1), repeat=len(leaves)):
        facts = set(itertools.compress(leaves, mask))
        reason = ours.explain("refer", rules, facts)
        assert (reason is not None) == follows(facts)
        assert reason is None or (reason <= facts and follows(reason))


def test_the_figures_in_the_model_project():
    X, y, names = biopsies.load()
    train = np.arange(len(y)) % 3 == 0
    F = (np.quantile(X[train], 0.65, axis=0) < X).astype(int)
    n, d = F[train].shape
    charges = np.where(y[train] == 1, 5, 1)
    c, A = np.append(np.ones(d), charges), np.hstack([y[train, None] * F[train], d * np.eye(n)])
    least = c @ ours.solve_binary(c, A, np.where(y[train] == 1, 2, -1))

    def predict(*findings):
        return np.where(F @ np.isin(names, findings) >= 2, 1, -1)

    original = predict("area error", "worst radius", "worst compactness", "worst concave points")
    shared = "mean concavity", "worst texture", "worst area", "worst smoothness"
    mine, other = predict(*shared, "worst radius"), predict(*shared, "mean perimeter")
    assert [5 + charges @ (card != y)[train] for card in (mine, other)] == [least, least]

    groups = ~train & (y == 1), ~train & (y == -1)
    wrong = [[np.sum((card != y)[rows]) for rows in groups] for card in (original, mine, other)]
    assert wrong == [[10, 13], [6, 27], [5, 30]]
    assert np.sum((original != mine)[groups[0]]) == 6
    assert [round(ours.sign_test(original[g], mine[g], y[g]), 2) for g in groups] == [0.22, 0.02]


@pytest.mark.parametrize("name", ["squared", "hinge", "log"])
def test_no_search_improves_on_the_library_model(rng, name):
    y = np.resize([1, -1, -1], 30)
    X = rng.normal(1, 1, (30, 2)) + 0.7 * y[:, None]
    model = ours.fit_library_linear(X, y, name, 0.2)
    found = np.append(model.coef_, model.intercept_)

    def objective(p):
        return ours.average_loss(X @ p[:-1] + p[-1], y, name) + 0.2 * p[:-1] @ p[:-1]

    assert objective(found) < optimize.minimize(objective, found, method="Nelder-Mead").fun + 1e-3


def test_cross_validation_agrees_with_scikit_learn(rng):
    class Climber(BaseEstimator):
        def fit(self, F, y):
            self.bits_ = ours.hill_climb(lambda b: ours.checklist_cost(b, F, y, 2, 0.25), CARDS[45])
            return self

        def predict(self, F):
            return np.where(F @ self.bits_ >= 2, 1, -1)

    F, y = rng.integers(2, size=(23, 6)), rng.choice([-1, 1], 23)
    predicted = cross_val_predict(Climber(), F, y, cv=PredefinedSplit(np.arange(23) % 5))
    error = ours.cross_validated_error(F, y, 5, CARDS[45], 2, 0.25)
    assert error == pytest.approx(np.mean(predicted != y))
