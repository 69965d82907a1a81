import itertools
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csgraph
from sklearn import metrics
from sklearn.cluster import DBSCAN, KMeans
from sklearn.neighbors import kneighbors_graph

from course_utils.reference import clustering as ours


@pytest.fixture(params=range(3))
def X(request):
    return np.random.default_rng(request.param).normal(size=(40, 3))


def test_k_means_agrees_with_scikit_learn(X):
    model = KMeans(4, init=X[:4], n_init=1, tol=0).fit(X)
    centres = ours.k_means(X, X[:4], 40)
    assert_allclose(centres, model.cluster_centers_)
    assert_array_equal(ours.assign(X, centres), model.labels_)
    assert ours.inertia(X, centres) == pytest.approx(model.inertia_)


def test_inertia_never_rises(X):
    assert np.diff([ours.inertia(X, ours.k_means(X, X[:5], r)) for r in range(10)]).max() < 1e-12


def test_an_empty_cluster_keeps_its_centre(X):
    moved = ours.move_centres(X, np.ones(40, dtype=int), X[:3])
    assert_allclose(moved, [X[0], X.mean(axis=0), X[2]])


def test_seeding_chances_are_shares_of_the_inertia(X):
    shares = [ours.inertia(x[None], X[:3]) / ours.inertia(X, X[:3]) for x in X]
    assert_allclose(ours.seeding_chances(X, X[:3]), shares)
    assert_allclose(ours.seeding_chances(X[:4], X), 0.25)


def test_seeding_has_the_distribution_worked_out_by_hand():
    X, rng, n = np.array([[0.0], [1.0], [3.0]]), np.random.default_rng(0), 3000
    drawn = Counter(tuple(ours.k_means_plus_plus(X, 2, rng)[:, 0]) for _ in range(n))
    second = {(0, 1): 0.1, (0, 3): 0.9, (1, 0): 0.2, (1, 3): 0.8, (3, 0): 9 / 13, (3, 1): 4 / 13}
    assert drawn.keys() == second.keys()
    for pair, chance in second.items():
        assert abs(drawn[pair] / n - chance / 3) < 6 * np.sqrt(chance / 3 / n)


def test_enough_restarts_find_the_best_split_of_a_line(X):
    x = np.sort(X[:8, :1], axis=0)
    best = min(x[:i].var() * i + x[i:].var() * (8 - i) for i in range(1, 8))
    starts = [x[list(rows)] for rows in itertools.combinations(range(8), 2)]
    assert ours.inertia(x, ours.best_run(x, starts, 8)) == pytest.approx(best)


def test_silhouettes_agree_with_scikit_learn(X):
    labels = np.r_[9, 2 * ours.assign(X[1:], X[:3])]
    assert_allclose(ours.silhouettes(X, labels), metrics.silhouette_samples(X, labels))


def test_the_index_agrees_with_scikit_learn(X):
    groupings = [ours.assign(X, X[:3]), ours.assign(X, X[:5]), np.zeros(40, int), np.arange(40)]
    for a, b in itertools.product(groupings, repeat=2):
        assert ours.adjusted_rand(a, b) == pytest.approx(metrics.adjusted_rand_score(a, b))


def test_the_graph_and_its_laplacian_agree_with_libraries(X):
    near, G = kneighbors_graph(X, 4).toarray(), ours.neighbour_graph(X, 4)
    assert_array_equal(G, np.maximum(near, near.T))
    assert_allclose(ours.laplacian(G), csgraph.laplacian(G))


def test_tied_neighbours_are_all_linked():
    G = ours.neighbour_graph(np.array([[0.0], [1.0], [4.0], [7.0], [8.0]]), 1)
    assert G[2].tolist() == [0, 1, 0, 1, 0]


def test_spectral_coordinates_have_the_least_charge(X):
    G = ours.neighbour_graph(X, 4)
    V = ours.spectral_coordinates(G, 3)
    charge = np.sum(G[:, :, None] * (V[:, None] - V) ** 2) / 2
    assert_allclose(V.T @ V, np.eye(3), atol=1e-10)
    assert charge == pytest.approx(np.linalg.svd(csgraph.laplacian(G))[1][-3:].sum())


def test_each_piece_of_a_graph_shrinks_to_a_point():
    V = ours.spectral_coordinates(np.kron(np.eye(3), 1 - np.eye(4)), 3)
    assert_allclose(V @ V.T, np.kron(np.eye(3), np.full((4, 4), 0.25)), atol=1e-10)


def test_the_library_chooses_what_our_silhouettes_do(X):
    X = (X + 12 * np.eye(3)[np.arange(40) % 3]) * [1, 1, 500]
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    rng = np.random.default_rng(0)
    starts = [[ours.k_means_plus_plus(Z, k, rng) for _ in range(20)] for k in (2, 3, 4)]
    found = [ours.assign(Z, ours.best_run(Z, each, 20)) for each in starts]
    best = max(found, key=lambda labels: ours.silhouettes(Z, labels).mean())
    assert ours.adjusted_rand(ours.choose_library_clusters(X, [2, 3, 4]).predict(X), best) == 1


def test_stability_agrees_with_two_fits_by_scikit_learn(X):
    labels = []
    for half in (X[::2], X[1::2]):
        start = half[:1]
        for _ in range(2):
            gaps = metrics.pairwise_distances_argmin_min(half, start)[1]
            start = np.vstack([start, half[gaps.argmax()]])
        labels.append(KMeans(3, init=start, n_init=1, tol=0).fit(half).predict(X))
    assert ours.stability(X, 3, 40) == pytest.approx(metrics.adjusted_rand_score(*labels))


@pytest.mark.parametrize("radius, min_points", [(0.8, 3), (1.0, 5), (0.6, 1)])
def test_dbscan_agrees_with_scikit_learn(X, radius, min_points):
    model = DBSCAN(radius, min_samples=min_points).fit(X)
    labels, core = ours.dbscan(X, radius, min_points), model.core_sample_indices_
    # The library gives a contested border point to whichever cluster reaches it first.
    nearest = core[metrics.pairwise_distances_argmin(X, X[core])]
    assert_array_equal(labels, np.where(model.labels_ == -1, -1, model.labels_[nearest]))
