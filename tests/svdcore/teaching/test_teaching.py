from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose

from benchmarks.measure import planted
from svdcore import svd
from svdcore.teaching.eigen_route import correct_digits, eigen_route
from svdcore.teaching.geometry import motion, turn_of, with_fewest_mirrors
from svdcore.teaching.practice import LEVELS, SIZES, practice_problem
from tests.published import BLOCKS

MATRICES = arrays(
    float, array_shapes(min_dims=2, max_dims=2, max_side=5), elements=st.integers(-5, 5)
)


def test_blocks_eigenvalues():
    route = eigen_route(BLOCKS)
    assert_allclose(route.right.values, [93, 28, 0, 0, 0])
    assert_allclose(route.left.values, [93, 28, 0, 0, 0, 0, 0])


@given(MATRICES)
def test_the_route_gives_a_full_svd(matrix):
    result = eigen_route(matrix).result
    assert_allclose(result.reconstruct(), matrix, atol=1e-9)
    assert_allclose(result.s, np.linalg.svd(matrix, compute_uv=False), atol=1e-8)
    for Q in result.U, result.Vt:
        assert_allclose(Q @ Q.T, np.eye(len(Q)), atol=1e-7)


def test_separate_eigenvectors_can_fail_where_paired_ones_do_not():
    route = eigen_route(np.array([[0.0, -2], [2, 0]]))
    assert route.unpaired_error > 1 > 1e-14 > route.error


@pytest.mark.parametrize("shape", [(5000, 4), (4, 5000)])
@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
def test_a_long_side_is_never_squared(shape, scale):
    route = eigen_route(planted(*shape) * scale)
    assert [pairs.gram.shape for pairs in (route.left, route.right) if pairs] == [(4, 4)]
    assert_allclose(route.result.reconstruct() / scale, planted(*shape), atol=1e-12)


def test_hilbert_loses_digits():
    hilbert = 1 / (np.add.outer(np.arange(10), np.arange(10)) + 1)
    digits = correct_digits(eigen_route(hilbert).result.s, svd(hilbert))
    assert digits[0] > 14
    assert digits[-1] < 1


@given(arrays(float, (2, 2), elements=st.integers(-3, 3)))
def test_the_motion_passes_through_each_factor(matrix):
    result = with_fewest_mirrors(svd(matrix))
    for time, expected in enumerate([np.eye(2), result.Vt, np.diag(result.s) @ result.Vt, matrix]):
        assert_allclose(motion(result, time), expected, atol=1e-12)


def test_only_a_negative_determinant_is_mirrored_and_then_once():
    for a, b, c, d in product(range(-3, 4), repeat=4):
        drawn = with_fewest_mirrors(svd([[a, b], [c, d]]))
        assert turn_of(drawn.U)[1] + turn_of(drawn.Vt)[1] == (a * d < b * c)
        assert np.abs(drawn.reconstruct() - [[a, b], [c, d]]).max() < 1e-12


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("level", LEVELS)
def test_practice_problems_have_whole_eigenvalues(size, level):
    problems = [practice_problem(size, level, seed) for seed in range(5)]
    assert len({problem.tobytes() for problem in problems}) >= 4
    for problem in problems:
        squares = np.linalg.svd(problem, compute_uv=False) ** 2
        assert problem.shape == SIZES[size]
        assert_allclose(squares, squares.round(), atol=1e-9)
        has_zero_or_tie = len({0, *squares.round()}) <= len(squares)
        assert has_zero_or_tie == (level == "hard")


def test_a_seed_gives_the_problem_that_a_link_was_sent_for():
    assert practice_problem("2x2", "easy", 1).tolist() == [[3, 2], [2, 0]]
    assert practice_problem("3x2", "medium", 0).tolist() == [[-1, -4], [-4, -2], [2, -1]]
