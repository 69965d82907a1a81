import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, stats
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.neighbors import NearestCentroid, kneighbors_graph
from sklearn.semi_supervised import SelfTrainingClassifier

from course_utils.reference import few_labels as ours


@pytest.fixture(params=range(3))
def data(request):
    rng = np.random.default_rng(request.param)
    truth = np.arange(45) % 3
    X = np.array([[0, 0], [2, 0], [1, 2]])[truth] + rng.normal(size=(45, 2))
    return X, np.where(np.arange(45) < 7, truth, -1)


def fit(X, y):
    return ours.fit_classes(X, ours.memberships(y, 3))


def test_fitting_ignores_the_unlabelled_and_agrees_with_scikit_learn(data):
    X, y = data
    priors, means = fit(X, y)
    assert_allclose(priors, np.array([3, 2, 2]) / 7)
    assert_allclose(means, NearestCentroid().fit(X[:7], y[:7]).centroids_)


def test_the_likelihood_agrees_with_scipy(data):
    X, y = data
    priors, means = fit(X, y)
    p = priors * np.column_stack([stats.multivariate_normal(m, 0.7).pdf(X) for m in means])
    scores = ours.log_joint(X, priors, means, 0.7)
    assert_allclose(scores, np.log(p))
    expected = sum(np.log(row.sum() if c == -1 else row[c]) for row, c in zip(p, y))
    assert_allclose(ours.log_likelihood(scores, y), expected)
    assert_allclose(ours.log_likelihood(scores - 2000, y), expected - 2000 * len(y))


class Means(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_, self.model_ = np.arange(3), fit(X, y)
        return self

    def predict_proba(self, X):
        return softmax(ours.log_joint(X, *self.model_, 1.0), axis=1)


@pytest.mark.parametrize("rounds", [1, 4])
def test_self_training_agrees_with_scikit_learn(data, rounds):
    X, y = data
    theirs = SelfTrainingClassifier(Means(), threshold=0.8, max_iter=rounds).fit(X, y)
    assert_array_equal(ours.self_train(X, y, 3, 1.0, 0.8, rounds), theirs.transduction_)


def test_adoption_includes_the_threshold_and_prefers_the_lowest_class():
    assert_array_equal(ours.adopt(np.array([-1, 1]), np.full((2, 2), 0.5), 0.5), [0, 1])


def test_em_never_lowers_the_likelihood_and_ends_where_it_is_flat(data):
    X, y = data

    def likelihood(priors, means):
        return ours.log_likelihood(ours.log_joint(X, priors, means, 1.0), y)

    models = [fit(X, y)]
    for _ in range(200):
        models.append(ours.em_step(X, y, *models[-1], 1.0))
    assert np.diff([likelihood(*model) for model in models]).min() > -1e-10
    point = np.append(np.log(models[-1][0]), models[-1][1])
    slope = optimize.approx_fprime(point, lambda p: likelihood(softmax(p[:3]), p[3:].reshape(3, 2)))
    assert_allclose(slope, 0, atol=1e-3)


def test_the_graph_agrees_with_scikit_learn(data):
    X, _ = data
    chosen = kneighbors_graph(X, 4).toarray()
    assert_array_equal(ours.neighbour_graph(cdist(X, X), 4), chosen + chosen.T > 0)


def test_propagation_is_an_absorbing_walk_and_reaches_the_harmonic_solution(data):
    X, y = data
    A = ours.neighbour_graph(cdist(X, X), 6)
    walk = np.vstack([np.eye(45)[:7], (A / A.sum(axis=1)[:, None])[7:]])
    sources = np.eye(3)[y[:7]]
    assert_allclose(ours.propagate(A, y, 3, 3), np.linalg.matrix_power(walk, 3)[:, :7] @ sources)
    harmonic = np.linalg.solve(np.eye(38) - walk[7:, 7:], walk[7:, :7] @ sources)
    assert_allclose(ours.propagate(A, y, 3, 1000)[7:], harmonic, atol=1e-8)


def test_a_margin_is_the_best_lead_of_any_class_over_all_others():
    P = np.random.default_rng(0).dirichlet(np.ones(4), 10)
    leads = [P[:, c] - np.delete(P, c, axis=1).max(axis=1) for c in range(4)]
    assert_allclose(ours.margins(P), np.max(leads, axis=0))


@pytest.mark.parametrize("boundary", [1, 23, 64])
def test_asking_at_the_boundary_is_binary_search(boundary):
    def doubt(labels):
        middle = (np.flatnonzero(labels == 0).max() + np.flatnonzero(labels == 1).min()) / 2
        return -np.abs(np.arange(65) - middle)

    labels = ours.ask(doubt, lambda i: int(i >= boundary), np.array([0, *[-1] * 63, 1]), 6)
    assert_array_equal(labels[boundary - 1 : boundary + 1], [0, 1])


def test_resampling_keeps_class_sizes_and_repeats_binomially():
    y, rng = np.array([2, -1, 0, 2, 2, 0]), np.random.default_rng(0)
    samples = np.array([ours.resample(y, rng) for _ in range(2000)])
    assert (np.sort(y[samples]) == [0, 0, 2, 2, 2]).all()
    repeats = np.bincount((samples == 3).sum(axis=1))
    assert stats.chisquare(repeats, 2000 * stats.binom(3, 1 / 3).pmf(range(4))).pvalue > 1e-6


def test_vote_entropy_agrees_with_scipy():
    votes = np.random.default_rng(0).integers(5, size=(7, 12))
    expected = [stats.entropy(np.bincount(column), base=2) for column in votes.T]
    assert_allclose(ours.vote_entropy(votes), expected)


def test_the_library_finds_the_harmonic_scores_of_our_weighted_graph(data):
    X, y = data
    distances = cdist(X, X)
    W = np.exp(-(distances**2) / (2 * np.sort(distances)[:, 8].mean() ** 2))
    L, free = np.diag(W.sum(axis=1)) - W, y == -1
    expected = np.linalg.solve(L[free][:, free], W[free] @ ours.memberships(y, 3))
    model = ours.fit_library_propagation(X, y, 8)
    assert_allclose(model.label_distributions_[free], expected, atol=0.01)


def test_left_out_scores_are_the_chances_of_a_walk_that_only_other_labels_stop(data):
    X, y = data
    A = ours.neighbour_graph(cdist(X, X), 4)
    for i, scores in enumerate(ours.left_out_scores(A, y, 3, 6)):
        stops = (y != -1) & (np.arange(len(y)) != i)
        moves = np.where(stops[:, None], np.eye(len(y)), A / A.sum(axis=1)[:, None])
        ends = np.linalg.matrix_power(moves, 6)[i]
        assert_allclose(scores, np.bincount(y[stops], ends[stops], minlength=3))
