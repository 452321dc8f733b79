import threading

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose

from benchmarks.measure import planted, zipf_counts
from svdcore import InputError, decompose, pca, svd, threads
from svdcore.accuracy import lapack_ratios
from svdcore.solvers import RESIDUAL

N = 420
STEPS = np.arange(1.0, N + 1)
SPECTRA = {
    "harmonic": 1 / STEPS,
    "steep": 10.0 ** -STEPS.clip(0, 30),
    "flat": np.linspace(1, 0.9, N),
    "all tied": np.ones(N),
    "zero": np.zeros(N),
    "rank 3": (STEPS <= 3) / STEPS,
    "3 copies": np.where(STEPS <= 3, 1, 1 / STEPS),
    "13 copies": np.where(STEPS <= 13, 1, 1 / STEPS),
    "copies lower down": np.where((STEPS > 3) & (STEPS <= 40), 0.25, 1 / STEPS),
    "cluster": np.where(STEPS <= 30, 1 - 1e-7 * STEPS, 1 / STEPS),
    "one giant": np.where(STEPS == 1, 1e9, 1 / STEPS),
}


class Products:
    """A matrix that can only be multiplied."""

    def __init__(self, A):
        self._A, self.shape = A, A.shape

    @property
    def T(self):
        return Products(self._A.T)

    def __matmul__(self, other):
        return self._A @ other


def assert_top(result, A, s, k):
    assert result.converged
    assert (np.abs(result.s - s[:k]) <= np.maximum(1e-8 * s[:k], 1e-13 * s[0])).all()
    assert_allclose(result.U.T @ result.U, np.eye(k), atol=1e-12)
    assert_allclose(result.Vt @ result.Vt.T, np.eye(k), atol=1e-12)
    assert_allclose(A @ result.Vt.T, result.U * result.s, atol=1e-6 * s[0])
    assert result.error(k, "spectral") == pytest.approx(s[k], rel=1e-7, abs=1e-13 * s[0])


@pytest.mark.parametrize("wrap", [np.asarray, Products])
@pytest.mark.parametrize("k", [1, 15, 45])
@pytest.mark.parametrize("name", SPECTRA)
def test_top_k(name, k, wrap):
    s = SPECTRA[name]
    A = planted(500, N, s)
    A = A.T if k == 15 else A
    result = svd(wrap(A), k)
    assert_top(result, A, s, k)
    if wrap is np.asarray:
        assert result.error(k) == pytest.approx(np.linalg.norm(s[k:]), rel=1e-6, abs=1e-13 * s[0])


@pytest.mark.parametrize("scale", [1e-300, 1e-60, 1e30, 1e300])
@pytest.mark.parametrize("wrap", [np.asarray, scipy.sparse.csr_array])
def test_top_k_at_extreme_scales(scale, wrap):
    result = svd(wrap(planted(500, N) * scale), 5)
    assert_allclose(result.s / scale, 1 / STEPS[:5], rtol=1e-8)
    assert result.error(5) / scale == pytest.approx(np.linalg.norm(1 / STEPS[5:]))


@pytest.mark.parametrize(
    ("shape", "k", "wrap", "method"),
    [
        ((3000, 40), None, np.asarray, "CholeskyQR2"),
        ((40, 3000), None, np.asarray, "CholeskyQR2"),
        ((3000, 40), 6, np.asarray, "Gram matrix"),
        ((600, 400), 6, np.asarray, "block Krylov, mixed precision"),
        ((400, 600), 6, scipy.sparse.csc_matrix, "block Krylov"),
        ((30, 20), 6, scipy.sparse.coo_array, "LAPACK"),
    ],
)
def test_every_route_gives_numpys_vectors_with_our_signs(shape, k, wrap, method):
    A = planted(*shape)
    U, _, Vt = np.linalg.svd(A, full_matrices=False)
    signs = np.sign(Vt[np.arange(len(Vt)), abs(Vt).argmax(axis=1)])
    result = svd(wrap(A), k)
    assert result.method == method
    assert_allclose(result.U, (U * signs)[:, :k], atol=1e-6)
    assert_allclose(result.Vt, (Vt * signs[:, None])[:k], atol=1e-6)


def test_routes_break_ties_in_symmetric_vectors_alike():
    A = 1 / (1 + abs(np.subtract.outer(STEPS, STEPS)))
    for wrap in np.asarray, Products:
        assert_allclose(svd(wrap(A), 6).Vt, svd(A).Vt[:6], atol=1e-5)


def test_tall_route_hands_over_when_ill_conditioned():
    assert svd(planted(3000, 40, np.geomspace(1, 1e-12, 40))).method == "LAPACK"


@pytest.mark.parametrize("angle", [1.45, 1.3, 1.2, 1.0])
def test_tall_route_on_kahans_matrix_which_hides_its_conditioning(angle):
    R = np.sin(angle) ** np.arange(40)[:, None] * (
        np.eye(40) - np.cos(angle) * np.triu(np.ones(40), 1)
    )
    A = planted(400, 40, np.ones(40)) @ R
    assert max(lapack_ratios(A, svd(A))) < 30


def test_sparse_copies_beyond_the_block_size():
    s = np.concatenate([np.full(25, 3.0), np.linspace(2, 0, 1975)])
    assert_allclose(svd(scipy.sparse.diags_array(s), 30).s, s[:30], rtol=1e-8)


def test_an_unconverged_answer_says_so(monkeypatch):
    monkeypatch.setattr(decompose, "_MAX_OPERATOR_PRODUCTS", 10)
    with pytest.warns(UserWarning, match="did not converge"):
        result = svd(Products(planted(500, N, SPECTRA["flat"])), 5)
    assert not result.converged


def test_a_partial_result_knows_what_is_only_a_bound():
    assert not svd(planted(500, N), 5).rank_is_exact
    low = svd(planted(500, N, SPECTRA["rank 3"]), 5)
    assert (low.rank, low.rank_is_exact, low.condition) == (3, True, np.inf)


def test_sparse_input_is_checked():
    with pytest.raises(InputError, match="finite"):
        svd(scipy.sparse.diags_array([1.0, np.nan, 2]), 1)


def scattered(s, m, n):
    """A sparse matrix with these σ: a diagonal, turned by a few plane rotations on each side."""
    rng = np.random.default_rng(1)

    def turn(size):
        pairs = scipy.sparse.kron(scipy.sparse.eye_array(size // 2), [[0.6, 0.8], [-0.8, 0.6]])
        return pairs.tocsr()[rng.permutation(size)][:, rng.permutation(size)]

    return turn(m) @ scipy.sparse.diags_array(s, shape=(m, n)) @ turn(n)


@pytest.mark.parametrize("k", [1, 15, 45])
@pytest.mark.parametrize("name", SPECTRA)
def test_hard_spectra_of_a_large_sparse_matrix(name, k):
    s = np.append(SPECTRA[name], np.zeros(1200 - N))
    A = scattered(s, 4400, 1200)
    A = A.T if k == 15 else A
    result = svd(A, k)
    assert (np.abs(result.s - s[:k]) <= np.maximum(1e-8 * s[:k], 1e-13 * s[0])).all()
    assert_allclose(result.Vt @ result.Vt.T, np.eye(k), atol=1e-12)
    assert_allclose(result.U.T @ result.U, np.eye(k), atol=1e-12)


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_large_sparse_counts_are_searched_in_float32_and_right_in_float64(scale):
    A = zipf_counts(12_000, 500, 20)
    exact = np.sqrt(np.linalg.eigvalsh((A.T @ A).toarray())[:-21:-1])
    result = svd(A * scale, 20)
    assert result.method == "block Krylov, mixed precision"
    assert_allclose(result.s / scale, exact, rtol=1e-9)
    assert (np.linalg.norm(A.T @ result.U - result.Vt.T * exact, axis=0) <= RESIDUAL * exact).all()


def test_a_dense_flat_spectrum():
    A = np.random.default_rng(0).standard_normal((900, 600))
    assert_top(svd(A, 10), A, np.linalg.svd(A, compute_uv=False), 10)


def test_entries_stored_twice_are_summed_and_the_input_is_left_alone():
    A = scipy.sparse.csr_array(([1, 2, 4], [0, 0, 1], [0, 2, 3]), (2, 2))
    result = svd(A, 1)
    assert (result.s[0], result.error(1), A.nnz) == (4, 3, 3)


@pytest.mark.parametrize("share", [1, 3])
@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_threads_give_the_same_products_and_stay_within_their_share(monkeypatch, share, layout):
    monkeypatch.setattr(threads, "_ENTRIES_PER_THREAD", 100)
    monkeypatch.setattr(threads, "_share", None)
    threads.set_share(share)
    started, start = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda t: started.append(start(t)))
    A = zipf_counts(301, 200, 10).asformat(layout)
    x, y = np.arange(400.0).reshape(200, 2), np.arange(602.0).reshape(301, 2)
    assert_allclose(threads.threaded(A) @ x, A.toarray() @ x)
    assert (share > 1) <= len(started) < share
    assert_allclose(threads.threaded(A).T @ y, A.toarray().T @ y)


def test_a_lazy_array_is_not_loaded_without_a_word():
    lazy = pytest.importorskip("dask.array").from_array(np.diag([3.0, 2.0]))
    with pytest.warns(UserWarning, match="whole into memory"):
        assert_allclose(svd(lazy).s, [3, 2])
    with pytest.warns(UserWarning, match="whole into memory"):
        assert_allclose(pca(lazy).variances[0], 6.5)
