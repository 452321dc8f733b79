import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.measure import planted
from svdcore import SVD, InputError, svd
from svdcore.accuracy import lapack_ratios
from tests import published

SHAPES = [(1, 1), (1, 9), (9, 1), (12, 12), (40, 7), (7, 40), (900, 30), (30, 900)]
SPECTRA = {
    "zero": np.zeros,
    "tied": np.ones,
    "deficient": lambda r: (np.arange(r) < (r + 1) // 2) * 2.0,
    **{f"graded 1e{p}": lambda r, p=p: np.geomspace(1, 10.0**-p, r) for p in (1, 5, 7, 9, 16)},
}


def test_blocks_has_its_exact_factors():
    result = svd(published.BLOCKS)
    assert_allclose(result.s, np.sqrt([93, 28, 0, 0, 0]), atol=1e-14)
    assert_allclose(result.Vt[0] * 3**0.5, [1, 1, 1, 0, 0], atol=1e-14)
    assert_allclose(result.Vt[1] * 2**0.5, [0, 0, 0, 1, 1], atol=1e-14)
    assert_allclose(result.U[:, 0] * 31**0.5, [0, 0, 0, 1, 2, 5, 1], atol=1e-14)
    assert_allclose(result.U[:, 1] * 14**0.5, [2, 3, 1, 0, 0, 0, 0], atol=1e-14)
    assert_allclose(result.reconstruct(3), published.BLOCKS, atol=1e-14)
    assert (result.rank, result.condition, result.energy(2)) == (2, np.inf, 1)


@pytest.mark.parametrize("name", ["HARRINGTON", "GOLUB_REINSCH", "MMDS"])
def test_published_singular_values(name):
    assert_allclose(svd(getattr(published, name)).s, getattr(published, f"{name}_SIGMA"), atol=1e-8)


def test_published_energy():
    total, *kept = published.HARRINGTON_ENERGY
    assert_allclose(svd(published.HARRINGTON).energies()[2:4] * total, kept)


@pytest.mark.parametrize("scale", [1, 1e150, 1e-150, 1e300, 1e-300])
@pytest.mark.parametrize("spectrum", SPECTRA)
@pytest.mark.parametrize("shape", SHAPES)
def test_lapack_ratios_and_derived_figures(shape, spectrum, scale):
    s = SPECTRA[spectrum](min(shape))
    A = planted(*shape, s) * scale
    result = svd(A)
    assert max(lapack_ratios(A, result)) < 30
    assert_allclose(result.s / scale, s, atol=1e-13)
    assert result.error(0) / scale == pytest.approx(np.linalg.norm(s))
    assert result.energy(1) == pytest.approx(s[0] ** 2 / (s @ s) if s.any() else 1)


def test_the_ratios_catch_a_wrong_factorisation():
    A = planted(20, 5)
    good = svd(A)
    assert lapack_ratios(A, SVD(good.U, good.s * (1 + 1e-9), good.Vt)).reconstruction > 30
    assert lapack_ratios(A, SVD(good.U + 1e-9, good.s, good.Vt)).left_orthogonality > 30


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.integers(-99, 99)),
    st.booleans(),
)
def test_identities(A, full):
    before, (m, n) = A.copy(), A.shape
    result, r = svd(A, full=full), min(A.shape)
    assert_array_equal(A, before)
    assert (result.U.shape, result.Vt.shape) == (((m, m), (n, n)) if full else ((m, r), (r, n)))
    assert_allclose(result.U.T @ result.U, np.eye(result.U.shape[1]), atol=1e-13)
    for k in range(r + 1):
        gap = A - result.reconstruct(k)
        assert result.error(k) == pytest.approx(np.linalg.norm(gap), abs=1e-10)
        assert result.truncate(k).error(k, "spectral") == pytest.approx(
            np.linalg.norm(gap, 2), abs=1e-10
        )
    for row in result.Vt:
        assert row[np.argmax(abs(row) > abs(row).max() * (1 - 1e-9))] > 0


def test_a_tiny_error_does_not_cancel():
    assert svd(np.diag([1, 1e-20, 0])).errors().tolist() == [1, 1e-20, 0, 0]


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("spectrum", ["zero", "tied", "deficient", "graded 1e5"])
@pytest.mark.parametrize("shape", SHAPES[:6])
def test_pinv_and_solve_agree_with_numpy(shape, spectrum, full):
    A = planted(*shape, SPECTRA[spectrum](min(shape)))
    result, B = svd(A, full=full), np.random.default_rng(0).standard_normal((len(A), 3))
    assert_allclose(result.pinv(), np.linalg.pinv(A, 1e-13), rtol=1e-7, atol=1e-12)
    for b in B, B[:, 0]:
        assert_allclose(result.solve(b), np.linalg.lstsq(A, b)[0], rtol=1e-7, atol=1e-12)
    assert_array_equal(result.pinv(min(shape)), result.pinv())


def test_k_solves_with_the_truncated_matrix():
    result = svd(np.diag([4, 2, 1e-9]))
    assert_allclose(result.solve([4, 4, 4], k=2), [1, 2, 0])
    assert_allclose(result.pinv(1), np.diag([0.25, 0, 0]))


def test_an_ill_conditioned_polynomial_is_recovered():
    powers = np.vander(np.arange(21), 6)
    assert_allclose(svd(powers).solve(powers.sum(axis=1)), 1, atol=1e-7)


@pytest.mark.parametrize(
    ("b", "k", "message"),
    [
        ([1, 2, 3], None, "length 3, but it must have length 2"),
        ([1, np.nan], None, "Row 2 of b is blank"),
        (1, None, "vector or a matrix"),
        (["a", "b"], None, "real numbers"),
        ([1, 2], 3, "from 0 to 2"),
    ],
)
def test_bad_right_hand_sides(b, k, message):
    with pytest.raises(InputError, match=message):
        svd(np.eye(2)).solve(b, k)


def test_results_are_read_only():
    with pytest.raises(ValueError, match="read-only"):
        svd(published.BLOCKS).s[0] = 0


@pytest.mark.parametrize(
    ("A", "options", "message"),
    [
        ([[]], {}, "empty"),
        ([1, 2], {}, "2 dimensions"),
        ([[1, 2], [3]], {}, "equal length"),
        ([[1j]], {}, "complex"),
        ([["a"]], {}, "real numbers"),
        ([[1, np.inf]], {}, "Row 1, column 2"),
        ([[np.nan]], {}, "finite"),
        (np.ma.masked_equal([[1, 2]], 2), {}, "finite"),
        (np.full((9, 9), 1e308), {}, "Scale it down"),
        (np.eye(2), {"k": 0}, "from 1 to 2"),
        (np.eye(2), {"k": 3}, "from 1 to 2"),
        (np.eye(2), {"k": 1.5}, "whole number"),
        (np.eye(2), {"k": 1, "full": True}, "only one"),
    ],
)
def test_bad_input(A, options, message):
    with pytest.raises(InputError, match=message):
        svd(A, **options)
