import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.measure import planted
from svdcore import svd
from svdcore.teaching.least_squares import least_squares


def problem(m, n, rank):
    spectrum = np.where(np.arange(min(m, n)) < rank, 1 / np.arange(1, min(m, n) + 1), 0)
    return planted(m, n, spectrum), np.random.default_rng(1).standard_normal(m)


@pytest.mark.parametrize(
    ("m", "n", "rank"), [(9, 4, 4), (4, 9, 4), (7, 7, 3), (5, 9, 2), (3, 2, 0)]
)
def test_norms_and_null_space(m, n, rank):
    A, b = problem(m, n, rank)
    found = least_squares(svd(A), b)
    for k in range(rank + 1):
        x = np.linalg.lstsq(A, b, rcond=1 / (k + 0.5))[0] if k else np.zeros(n)
        assert found.solution_norms[k] == pytest.approx(np.linalg.norm(x))
        assert found.residual_norms[k] == pytest.approx(np.linalg.norm(A @ x - b))
    basis = found.null_space(100)
    assert_allclose(A @ basis, np.zeros((m, n - rank)), atol=1e-14)
    assert_allclose(basis.T @ basis, np.eye(n - rank), atol=1e-14)
    assert found.is_consistent == (rank == m)
    assert least_squares(svd(A), A @ np.arange(n)).is_consistent


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("n", "width", "noise"), [(50, 1.5, 0.01), (80, 4, 0.03)])
def test_the_suggested_k_undoes_a_blur_nearly_as_well_as_the_best(n, width, noise, seed):
    t = np.arange(n)
    A, x = np.exp(-(((t[:, None] - t) / width) ** 2) / 2), np.sin(np.pi * t / n) ** 4 * t / n
    b = A @ x + noise * np.random.default_rng(seed).standard_normal(n)
    factors = svd(A)
    found = least_squares(factors, b)
    errors = [np.linalg.norm(factors.solve(b, k) - x) for k in range(found.rank + 1)]
    assert errors[found.suggested_k] < 3 * min(errors) < errors[-1]


def test_a_problem_without_noise_is_not_truncated():
    rng = np.random.default_rng(0)
    matrices = [rng.standard_normal((n, n)) for n in range(1, 40)]
    matrices += [np.vander(np.arange(m), n) for m, n in [(6, 6), (9, 9), (21, 6)]]
    for A in matrices:
        found = least_squares(svd(A), A @ rng.standard_normal(A.shape[1]))
        assert found.suggested_k == A.shape[1]


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("is_copied", [False, True])
def test_a_regression_is_truncated_for_collinear_columns_and_not_for_units(intercept, is_copied):
    rng = np.random.default_rng(3)
    Z = rng.standard_normal((60, 4))
    Z[:, 3] = Z[:, 2] + (1e-3 if is_copied else 1) * Z[:, 3]
    variables = Z * [100, 1, 0.1, 0.1] + [500, 2000, 3, 3]
    A = np.column_stack([np.ones(60)] * intercept + [variables])
    found = least_squares(svd(A), Z[:, 0] + rng.standard_normal(60))
    assert found.collinearity == pytest.approx(np.sqrt(np.linalg.cond(np.corrcoef(Z.T))))
    assert (found.suggested_k < found.rank) == is_copied
