from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, stats
from sklearn.ensemble import BaggingClassifier
from sklearn.tree import DecisionTreeClassifier

from course_utils.reference import ensembles as ours


@pytest.fixture(params=range(3))
def data(request):
    rng = np.random.default_rng(request.param)
    X = rng.normal(size=(30, 2))
    return X, np.where(X.sum(axis=1) + rng.normal(size=30) > 0, 1, -1)


def test_the_vote_is_the_mode_and_ties_are_positive():
    votes = np.array(list(product([1, -1], repeat=4))).T
    assert_array_equal(ours.majority_vote(votes), -stats.mode(-votes).mode)


@pytest.mark.parametrize("m, p", [(1, 0.3), (3, 0.6), (101, 0.55), (5, 0.0), (5, 1.0)])
def test_a_jury_follows_the_binomial_tail(m, p):
    assert ours.majority_accuracy(m, p) == pytest.approx(stats.binom.sf(m // 2, m, p))


def test_a_bootstrap_sample_leaves_out_about_one_in_e():
    samples = ours.bootstrap_samples(200, 300, np.random.default_rng(0))
    assert set(samples.ravel()) == set(range(200))
    kept = np.mean([len(set(rows)) for rows in samples]) / 200
    assert 1 - kept == pytest.approx(np.exp(-1), abs=0.01)


def test_the_interval_agrees_with_scipy():
    rng = np.random.default_rng(0)
    values = rng.exponential(size=60)
    found = ours.bootstrap_interval(np.mean, values, ours.bootstrap_samples(60, 4000, rng), 0.9)
    expected = stats.bootstrap(
        (values,), np.mean, confidence_level=0.9, method="percentile", random_state=rng
    )
    assert_allclose(found, expected.confidence_interval, atol=0.02)


def test_bagging_and_its_error_agree_with_scikit_learn(data):
    X, y = data[0][:, :1], data[1]  # With one feature, a full tree has no ties to break.
    bag = BaggingClassifier(n_estimators=25, oob_score=True, random_state=0).fit(X, y)
    samples = np.array(bag.estimators_samples_)
    votes = ours.bagged_votes(
        lambda X, y: DecisionTreeClassifier().fit(X, y).predict, X, y, samples, X
    )
    assert_array_equal(ours.majority_vote(votes), bag.predict(X))
    # scikit-learn gives a tie to the first class, so the labels are swapped to match.
    assert ours.out_of_bag_error(-votes, samples, -y) == pytest.approx(1 - bag.oob_score_)


def test_no_cut_beats_the_best_stump(data):
    X, y = data
    weights = np.random.default_rng(0).dirichlet(np.ones(30))
    least = 1.0
    for order in np.argsort(X, axis=0).T:
        below = np.append(0, np.cumsum((weights * y)[order]))
        least = min(least, (1 - np.abs(below[-1] - 2 * below).max()) / 2)
    predicted = ours.stump_predict(ours.best_stump(X, y, weights), X)
    assert weights[predicted != y].sum() == pytest.approx(least)


def test_the_say_minimises_the_loss_and_leaves_its_voter_at_chance(data):
    X, y = data
    weights, predicted = np.random.default_rng(0).dirichlet(np.ones(30)), np.sign(X[:, 0])
    alpha, new = ours.reweight(weights, y, predicted)
    best = optimize.minimize_scalar(lambda a: weights @ np.exp(-a * y * predicted)).x
    assert alpha == pytest.approx(best, abs=1e-6)
    assert_allclose([new[predicted != y].sum(), new.sum()], [0.5, 1])


def test_adaboost_is_greedy_descent_on_the_exponential_loss(data):
    X, y = data
    stumps, alphas = ours.adaboost(X, y, 10)
    before, weights = 1.0, np.full(30, 1 / 30)
    for stump, scores in zip(stumps, ours.running_scores(stumps, alphas, X)):
        error = weights @ (ours.stump_predict(stump, X) != y)
        loss, weights = ours.exponential_loss(scores, y)
        assert loss == pytest.approx(before * 2 * np.sqrt(error * (1 - error)))
        assert np.mean(y * scores <= 0) <= loss < before
        before = loss


def test_three_stumps_fit_the_notebooks_bump():
    X, y = np.arange(6.0)[:, None], np.array([-1, -1, -1, 1, 1, -1])
    stumps, alphas = ours.adaboost(X, y, 3)
    assert stumps == [(0, 3.0, 1), (0, 0.0, -1), (0, 5.0, -1)]
    assert_allclose(alphas, 0.5 * np.log([5, 4, 13 / 3]))
    assert_array_equal(np.sign(ours.running_scores(stumps, alphas, X)[-1]), y)


def test_the_library_bag_is_as_good_as_a_bagging_classifier():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 9))
    y = np.where(X[:, 0] + rng.normal(0, 0.5, 200) > 0, 1, -1)
    bag = BaggingClassifier(n_estimators=60, oob_score=True, random_state=0).fit(X, y)
    model, error = ours.fit_library_bag(X, y, 60)
    assert error == pytest.approx(1 - bag.oob_score_, abs=0.03)
    assert [tree.tree_.feature[0] for tree in model.estimators_] == [0] * 60


def test_a_cautious_bag_is_judged_only_by_models_that_never_met_the_email(data):
    def learn(X, y):
        return DecisionTreeClassifier(random_state=0).fit(X, y).predict

    X, y = data
    table, labels = np.vstack([X, X[y < 0]]), np.append(y, y[y < 0])
    samples = np.random.default_rng(0).integers(len(table), size=(9, len(table)))
    models = [(table[rows].tolist(), learn(table[rows], labels[rows])) for rows in samples]
    votes = [[model([x])[0] for seen, model in models if x not in seen] for x in X.tolist()]
    wrong = [(sum(cast) >= 0) != (label > 0) for cast, label in zip(votes, y) if cast]
    assert ours.cautious_bag_error(learn, X, y, samples) == pytest.approx(np.mean(wrong))
