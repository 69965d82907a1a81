import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, optimize
from sklearn.decomposition import PCA, TruncatedSVD, non_negative_factorization
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity

from course_utils.reference import dimensionality as ours


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def test_tf_idf_agrees_with_scikit_learn_without_its_added_one(rng):
    counts = rng.poisson(1, (12, 7))
    model = TfidfTransformer(smooth_idf=False).fit(counts)
    model.idf_ = model.idf_ - 1
    assert_allclose(ours.tf_idf(counts), model.transform(counts).toarray())
    assert not ours.tf_idf(np.zeros((2, 3), dtype=int)).any()


@pytest.mark.parametrize("shape", [(20, 5), (6, 9)])
def test_pca_agrees_with_scikit_learn(rng, shape):
    X, new = rng.normal(2, 1, shape), rng.normal(size=(4, shape[1]))
    model, (V, variances) = PCA(3).fit(X), ours.principal_components(X, 3)
    signs = np.sign(np.sum(V * model.components_, axis=1))
    assert_allclose(signs[:, None] * V, model.components_)
    assert_allclose(variances, model.explained_variance_ * (1 - 1 / len(X)))
    assert_allclose(signs * ours.project(new, model.mean_, V), model.transform(new))
    lost = ours.reconstruction_error(X, model.mean_, V)
    assert lost + variances.sum() == pytest.approx(X.var(axis=0).sum())
    assert lost < ours.reconstruction_error(X, model.mean_, linalg.orth(new[:3].T).T)


def test_latent_search_agrees_with_scikit_learn(rng):
    X, query = rng.uniform(size=(9, 6)), rng.uniform(size=(1, 6))
    model = TruncatedSVD(3, random_state=0).fit(X)
    expected = cosine_similarity(model.transform(X), model.transform(query))[:, 0]
    assert_allclose(ours.latent_search(X, query[0], 3), expected)


def test_pmi_agrees_with_its_definition_in_probabilities(rng):
    counts = np.vstack([rng.poisson(2, (4, 6)), np.zeros(6, dtype=int)])
    p = counts / counts.sum()
    for (i, j), value in np.ndenumerate(ours.positive_pmi(counts)):
        expected = max(0, np.log2(p[i, j] / p[i].sum() / p[:, j].sum())) if p[i, j] else 0
        assert value == pytest.approx(expected, abs=1e-12)


def test_word_vectors_have_the_cosines_of_an_eigendecomposition(rng):
    M = rng.uniform(size=(7, 9))
    values, vectors = linalg.eigh(M @ M.T)
    E = ours.word_vectors(M, 3)
    assert_allclose(E @ E.T, cosine_similarity(vectors[:, -3:] * values[-3:] ** 0.25))


def test_an_analogy_is_the_nearest_other_word(rng):
    E = ours.unit_rows(rng.normal(size=(15, 4)))
    nearest = min(range(3, 15), key=lambda i: np.linalg.norm(E[i] - E[2] - E[1] + E[0]))
    assert ours.analogy(E, 0, 1, 2) == nearest


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_topics_agree_with_scikit_learn_and_never_get_worse(rng):
    X, A, T = (rng.uniform(size=shape) for shape in [(8, 6), (8, 3), (3, 6)])
    options = {"init": "custom", "solver": "mu", "max_iter": 20, "tol": 0}
    expected = non_negative_factorization(X, A.copy(), T.copy(), 3, **options)
    losses = [np.sum((X - A @ T) ** 2)]
    for _ in range(20):
        A, T = ours.improve_topics(X, A, T)
        losses.append(np.sum((X - A @ T) ** 2))
    assert_allclose(A, expected[0])
    assert_allclose(T, expected[1])
    assert np.diff(losses).max() < 0


def test_the_best_tastes_minimise_the_loss(rng):
    R, known, Q = rng.normal(size=(3, 5)), rng.uniform(size=(3, 5)) < 0.6, rng.normal(size=(5, 2))
    known[0] = False
    found = optimize.minimize(
        lambda p: ours.ratings_loss(R, known, p.reshape(3, 2), Q, 0.7), np.ones(6)
    )
    P = ours.best_tastes(R, known, Q, 0.7)
    assert_allclose(P.ravel(), found.x, atol=1e-4)
    errors = sum((P[i] @ Q[j] - R[i, j]) ** 2 for i, j in np.argwhere(known))
    assert found.fun == pytest.approx(errors + 0.7 * linalg.norm(np.vstack([P, Q])) ** 2)


def test_recommendations_agree_with_a_stable_sort(rng):
    Q, taste, rated = rng.integers(-2, 3, (20, 2)), np.array([1, 2]), rng.uniform(size=20) < 0.4
    order = np.argsort(-Q @ taste, kind="stable")
    for count in (3, 30):
        assert ours.recommend(taste, Q, rated, count) == order[~rated[order]][:count].tolist()


@pytest.mark.parametrize("share", [0.3, 0.7, 0.95])
def test_the_library_pca_agrees_with_the_covariance_matrix(rng, share):
    X = rng.normal(2, [1, 2, 3, 4, 5], (20, 5))
    eigenvalues = linalg.eigvalsh(np.cov(X.T, bias=True))[::-1]
    k = 1 + np.sum(np.cumsum(eigenvalues) <= share * eigenvalues.sum())
    model, variances = ours.fit_library_pca(X, share)
    assert_allclose(variances, eigenvalues[:k])
    assert_allclose(model.transform(X).var(axis=0), variances)


def test_covered_entries_agree_with_the_leave_one_out_formula(rng):
    X, new = rng.normal(2, 1, (15, 6)), rng.normal(size=(4, 6))
    model = PCA(3).fit(X)
    residuals = new - model.inverse_transform(model.transform(new))
    leverages = np.sum(model.components_**2, axis=0)
    expected = np.mean((residuals / (1 - leverages)) ** 2)
    assert ours.covered_entry_error(X, new, 3) == pytest.approx(expected)
