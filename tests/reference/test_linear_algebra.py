import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg
from scipy.spatial import KDTree, distance

from course_utils.reference import linear_algebra as ours


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def test_the_known_system_has_the_known_solution():
    x = ours.solve_system(np.array([[3, 5], [-2, 3]]), np.array([10, 12]))
    assert_allclose(x, [-30 / 19, 56 / 19])


def test_the_known_product_has_the_known_entries():
    product = ours.matrix_product(np.array([[2, 3], [1, 2]]), np.array([[1, 0, 2], [0, 1, 1]]))
    assert_array_equal(product, [[2, 3, 7], [1, 2, 4]])


def test_centring_zeroes_the_means_and_keeps_the_differences(rng):
    X = rng.normal(3, 1, (6, 4))
    assert_allclose(ours.centre(X).sum(axis=0), 0, atol=1e-12)
    assert_allclose(np.diff(ours.centre(X), axis=0), np.diff(X, axis=0))


def test_products_agree_with_numpy(rng):
    A, B = rng.normal(size=(3, 5)), rng.normal(size=(5, 4))
    assert_allclose(ours.inner_product(A[0], A[1]), np.dot(A[0], A[1]))
    assert_allclose(ours.outer_product(A[0], B[0]), np.outer(A[0], B[0]))
    assert_allclose(ours.matrix_product(A, B), A @ B)
    assert_allclose(sum(map(ours.outer_product, A.T, B)), A @ B)


def test_the_product_obeys_its_laws(rng):
    A, B, C = rng.normal(size=(3, 4, 4))
    times = ours.matrix_product
    assert_allclose(times(times(A, B), C), times(A, times(B, C)))
    assert_allclose(times(A, B + C), times(A, B) + times(A, C))
    assert_allclose(times(A, B).T, times(B.T, A.T))
    assert not np.allclose(times(A, B), times(B, A))


def test_the_two_parts_have_their_symmetries_and_add_up(rng):
    A = rng.normal(size=(4, 4))
    even, odd = ours.split_by_symmetry(A)
    assert_allclose([even.T, odd.T, even + odd], [even, -odd, A])


def test_norms_and_cosines_agree_with_scipy(rng):
    u, v = rng.normal(size=(2, 7))
    assert_allclose(ours.norms(u), [linalg.norm(u, 1), linalg.norm(u)])
    assert_allclose(ours.cosine_similarity(u, v), 1 - distance.cosine(u, v))
    assert ours.cosine_similarity(u, 0 * v) == 0


def test_distances_and_neighbours_agree_with_scipy(rng):
    A, B = rng.normal(size=(20, 3)), rng.normal(size=(5, 3))
    assert_allclose(ours.pairwise_distances(A, B), distance.cdist(A, B))
    assert_array_equal(ours.nearest_others(distance.cdist(A, A)), KDTree(A).query(A, 2)[1][:, 1])


def test_solutions_agree_with_scipy(rng):
    A, b = rng.normal(size=(8, 8)), rng.normal(size=8)
    assert_allclose(ours.back_substitute(np.triu(A), b), linalg.solve_triangular(A, b))
    for pivot in (A[0, 0], 0, 1e-20):
        A[0, 0] = pivot
        assert_allclose(ours.solve_system(A, b), linalg.solve(A, b))


def test_projection_is_least_squares_and_leaves_a_perpendicular_residual(rng):
    v, B = rng.normal(size=7), rng.normal(size=(7, 3))
    nearest = ours.project(v, B)
    assert_allclose(nearest, B @ linalg.lstsq(B, v)[0])
    assert_allclose(B.T @ (v - nearest), 0, atol=1e-12)
    assert_allclose(ours.project(nearest, B), nearest)


def test_power_iteration_finds_the_eigenvalue_of_largest_size(rng):
    axes = linalg.qr(rng.normal(size=(4, 4)))[0]
    value, vector = ours.power_iteration(axes * [-5, 3, 1, 0] @ axes.T, np.ones(4), 100)
    assert_allclose([value, abs(vector @ axes[:, 0])], [-5, 1])


@pytest.mark.parametrize("rank", [0, 2, 4])
def test_low_rank_agrees_with_the_truncated_svd(rng, rank):
    U, _, Vt = linalg.svd(rng.normal(size=(6, 4)), full_matrices=False)
    scales = np.array([8, 4, 2, 1])
    expected = (U * scales)[:, :rank] @ Vt[:rank]
    assert_allclose(ours.low_rank(U * scales @ Vt, rank, np.ones(4), 50), expected, atol=1e-9)


def test_leading_eigenpairs_agree_with_the_singular_value_decomposition(rng):
    A = rng.normal(size=(5, 5))
    S = A + A.T
    values, vectors = ours.leading_eigenpairs(S, 3)
    assert_allclose(np.abs(values), linalg.svdvals(S)[:3])
    assert_allclose(vectors @ S, values[:, None] * vectors, atol=1e-9)
    assert_allclose(vectors @ vectors.T, np.eye(3), atol=1e-9)


def test_restoring_agrees_with_least_squares_on_the_known_pixels(rng):
    images, B, known = rng.normal(size=(4, 9)), rng.normal(size=(9, 3)), rng.permutation(9) < 6
    fitted = (B @ linalg.lstsq(B[known], images[:, known].T)[0]).T
    assert_allclose(ours.restore(images, known, B), np.where(known, images, fitted))
