"""Every figure of a sparse table equals that of the same table held dense."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from benchmarks.advice import table_of
from benchmarks.measure import zipf_counts
from svdcore import pca
from svdcore.components.principal import distances, row_quality, variable_quality
from svdcore.solvers import lanczos
from svdlab.analysis import analyse, check_accuracy, find_factors
from svdlab.matrix import numbered
from svdlab.shaping.table import Table


def counts(m, n):
    """Four groups of rows, with an empty row, an empty column and a constant one."""
    rng = np.random.default_rng(0)
    rates = 0.1 + 2.0 * np.equal.outer(np.arange(m) % 4, np.arange(n) % 7)
    table = np.log1p(rng.poisson(rates * rng.uniform(0.5, 2, n)))
    table[3], table[:, 5], table[:, 6] = 0, 0, 0.7
    return table


shapes = pytest.mark.parametrize("shape", [(300, 90), (90, 300)])


@shapes
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.coo_matrix])
def test_pca(shape, scale, kind):
    X = counts(*shape)
    found, expected = pca(kind(X), scale=scale, k=6), pca(X, scale=scale, k=6)
    for name in "means", "scales", "variances", "explained", "loadings", "scores":
        assert_allclose(getattr(found, name), getattr(expected, name), atol=1e-5)
    assert_allclose(found.transform(kind(X[:4])), expected.scores[:4], atol=1e-5)


@shapes
def test_all_components(shape):
    X = counts(*shape)
    found = pca(sparse.csr_array(X))
    assert_allclose(found.variances, pca(X).variances, atol=1e-12)
    assert found.svd.rank == np.linalg.matrix_rank(X - X.mean(axis=0), 1e-9)


@shapes
@pytest.mark.parametrize("prep", ["none", "center", "standardize"])
def test_analysis(shape, prep):
    dense = table_of(counts(*shape))
    table = replace(dense, values=sparse.csr_array(dense.values))
    found, expected = analyse(table, prep, 8), analyse(dense, prep, 8)
    assert found.rank_advice.k == expected.rank_advice.k == (4 if prep == "none" else 3)
    assert found.notes == expected.notes
    assert check_accuracy(found).passed
    assert_allclose([found.norm, *found.errors], [expected.norm, *expected.errors])
    window = slice(2, 9), slice(4, 12)
    assert_allclose(found.fit.residual(3, *window), expected.fit.residual(3, *window), atol=1e-5)
    for ours, theirs in zip(found.fit.misfit(3, 40), expected.fit.misfit(3, 40), strict=True):
        assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("scale", [False, True])
def test_quality_and_distances(scale):
    X = counts(300, 90)
    model = pca(X, scale=scale, k=3)
    for figures in variable_quality, lambda *a: row_quality(*a, 3), lambda *a: distances(*a, 2):
        assert_allclose(figures(model, sparse.csr_array(X)), figures(model, X), atol=1e-9)


def test_the_worst_cell_may_be_a_zero():
    X = counts(300, 90)
    X[:40, :30] = 9
    X[17, 11] = 0
    table = replace(table_of(X), values=sparse.csr_array(X))
    row, column, gap = analyse(table, "center", 5).fit.misfit(2, 40).worst_cells[0]
    assert (row, column) == (17, 11)
    assert gap < -8


@pytest.mark.parametrize("is_wide", [False, True])
def test_a_slow_standardised_search_stops_early_with_exact_components(monkeypatch, is_wide):
    X = zipf_counts(6000, 900, 30)
    X = X.T.tocsr() if is_wide else X
    dense = X.toarray()
    Z = (dense - dense.mean(axis=0)) / np.where(dense.any(axis=0), dense.std(axis=0, ddof=1), 1)
    exact = np.sqrt(np.linalg.eigvalsh(Z @ Z.T if is_wide else Z.T @ Z)[::-1][:51])
    monkeypatch.setattr(lanczos, "usual_products", lambda k: 4 * k)
    table = Table(X, None, numbered(X.shape[0]), numbered(X.shape[1]), {}, [])
    early, whole = (find_factors(table, "standardize", 50, needed).result for needed in (0, 50))
    assert len(whole.s) == 50
    assert len(early.s) == 50 if is_wide else 10 <= len(early.s) < 50  # only the tall one is flat
    for result in early, whole:
        assert "mixed precision" in result.method
        assert_allclose([*result.s, *result.next_s], exact[: len(result.s) + 1], rtol=1e-8)
        assert result.error(0) == pytest.approx(np.linalg.norm(Z))
