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
from svdcore.teaching.marking import check_answer
from svdcore.teaching.practice import LEVELS, SIZES, practice_problem
from tests.published import BLOCKS

MATRICES = arrays(
    float, array_shapes(min_dims=2, max_dims=2, max_side=5), elements=st.integers(-5, 5)
)
A = np.array([[3.0, 1, 2], [-1, 4, 0], [2, 2, -5]])
U, S, VT = np.linalg.svd(A)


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


@given(MATRICES, st.sampled_from([2, 3, 4, 16]), st.booleans(), st.integers(0, 99))
def test_any_valid_rounded_answer_passes(matrix, places, full, seed):
    # Turning the matrix first makes LAPACK pick other signs and other bases for tied σ.
    rng = np.random.default_rng(seed)
    P, Q = (np.linalg.qr(rng.standard_normal((side, side)))[0] for side in matrix.shape)
    u, s, vt = np.linalg.svd(P @ matrix @ Q, full_matrices=full)
    verdict = check_answer(
        matrix, (P.T @ u).round(places), s[None].round(places), (vt @ Q.T).round(places)
    )
    assert verdict.correct, verdict.findings


@pytest.mark.parametrize(
    ("u", "s", "vt", "finding"),
    [
        (U, S, VT.T, "V, not Vᵀ"),
        (U.T, S, VT, "Uᵀ, not U"),
        (U, S**2, VT, "eigenvalues λ"),
        (U * [1, -1, 1], S, VT, "u2 or v2 is flipped on one side only"),
        (U * [1, 1, 2], S, VT, "Column 3 of U has length 2"),
        (U, S + np.array([0, 0.05, 0]), VT, "σ2 should be"),
        (U[:, ::-1], S[::-1], VT[::-1], "descending"),
        (U * [1, 1, -1], S * [1, 1, -1], VT, "negative"),
        (U[:, [1, 0, 2]], S, VT, "do not belong together"),
        (U[:2, :2], S, VT, "shapes"),
    ],
)
def test_each_mistake_is_named(u, s, vt, finding):
    verdict = check_answer(A, u.round(3), np.diag(s).round(3), vt.round(3))
    assert not verdict.correct
    assert finding in verdict.findings[0]


@pytest.mark.parametrize(
    ("true", "given", "is_right"),
    [(17**0.5, 4, False), (20, 21, False), (20, 19, False), (4.002, 4, True), (123.4, 123, True)],
)
def test_a_whole_sigma_passes_only_as_a_rounding(true, given, is_right):
    verdict = check_answer(np.diag([true, 1]), np.eye(2), np.array([[given, 1.0]]), np.eye(2))
    assert verdict.correct == is_right


def test_one_decimal_passes_with_a_caution():
    factors = [[0.3, -0.9], [0.9, 0.3]], [[6.7, 2.2]], [[0.7, 0.7], [-0.7, 0.7]]
    verdict = check_answer(np.array([[3.0, 0], [4, 5]]), *map(np.array, factors))
    assert verdict.correct
    assert "one decimal" in verdict.findings[0]


def test_a_truncated_answer_is_called_that():
    verdict = check_answer(A, U[:, :2], np.diag(S[:2]), VT[:2])
    assert verdict.correct
    assert "first 2 of 3" in verdict.findings[0]


def test_v_is_accepted_when_it_is_called_v():
    assert check_answer(A, U, np.diag(S), VT.T, is_v=True).correct
    assert check_answer(A[:2], *_thin_with_v(A[:2]), is_v=True).correct
    assert check_answer(A, U, np.diag(S), VT, is_v=True).findings == (
        "You gave Vᵀ, not V. Transpose it, or say that it is Vᵀ.",
    )
    stretched = check_answer(A, U, np.diag(S), VT.T * [1, 2, 1], is_v=True)
    assert "Column 2 of V has length 2" in stretched.findings[0]


def _thin_with_v(matrix):
    u, s, vt = np.linalg.svd(matrix, full_matrices=False)
    return u, np.diag(s), vt.T


def test_rounding_noise_is_never_asked_for():
    singular = np.array([[1.0, 2], [2, 4]]) / 7
    u, s, vt = np.linalg.svd(singular)
    verdict = check_answer(singular, u, np.diag([s[0], 0.3]), vt)
    assert verdict.findings == ("σ2 should be 0, not 0.3.",)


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
