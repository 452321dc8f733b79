import html
import re
import runpy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from svdlab import read_matrix
from svdlab.locale import speaking
from svdlab.matrix import unlabelled
from svdlab.stages import at_once
from svdlab.studies.decompose.inspection import cells_of, worst_fit_of
from svdlab.studies.decompose.study import STUDY, DecomposeOptions, report
from svdlab.studies.study import Data
from tests.samples import labelled_csv

RNG = np.random.default_rng(0)
A = RNG.standard_normal((9, 5)) * [1, 10, 3, 0.5, 2] + [0, 50, -4, 1, 9]
COUNTS = RNG.poisson(0.2, (300, 260)) * RNG.integers(1, 9, 260).astype(float)


def run(matrix, **settings):
    options = DecomposeOptions(**settings)
    return STUDY.run(Data("test.csv", matrix), options, at_once), options


def by_numpy(values, prep, k):
    """The prepared matrix, its σ, and Aₖ in the original units."""
    means = 0 if prep == "none" else values.mean(axis=0)
    scales = values.std(axis=0, ddof=1) if prep == "standardize" else 1
    prepared = (values - means) / scales
    U, s, Vt = np.linalg.svd(prepared, full_matrices=False)
    return prepared, s, U[:, :k] * s[:k] @ Vt[:k] * scales + means


def read(files, name):
    return read_matrix(files[name]()).values


@pytest.mark.parametrize("prep", ["none", "center", "standardize"])
def test_the_record_and_every_file_agree_with_numpy(prep):
    factored, options = run(read_matrix(labelled_csv(A)), prep=prep)
    prepared, s, Ak = by_numpy(A, prep, 2)
    record, files = STUDY.record(factored, options, 2), STUDY.files(factored, options, 2)
    assert_allclose(record["singular_values"], s)
    assert record["error"] == pytest.approx(np.linalg.norm(A - Ak))
    assert record["spectral_error"] == pytest.approx(s[2])
    assert record["energy"] == pytest.approx((s[:2] ** 2).sum() / (prepared**2).sum())
    assert record["condition"] == pytest.approx(s[0] / s[-1])
    assert f"error is {np.linalg.norm(A - Ak):.8g}." in STUDY.summary(factored, options, 2)[-1]
    assert_allclose(read(files, "S.csv")[:, 0], s)
    assert_allclose(read(files, "U.csv") * s @ read(files, "Vt.csv"), prepared, atol=1e-11)
    assert_allclose(read(files, "Vt.csv") @ read(files, "Vt.csv").T, np.eye(5), atol=1e-12)
    assert_allclose(read(files, "Ak.csv"), Ak)
    assert_allclose(read(files, "residual.csv"), A - Ak, atol=1e-11)
    assert_array_equal(read(files, "A.csv"), A)
    assert read_matrix(files["U.csv"]()).row_labels[-1] == "row 8"
    assert read_matrix(files["Vt.csv"]()).col_labels[-1] == "col 4"


def test_missing_cells_are_blank_in_a_and_the_residual_and_filled_in_completed():
    gappy = A.copy()
    gappy[2, 3] = np.nan
    factored, options = run(read_matrix(labelled_csv(gappy)), missing="mean")
    files = STUDY.files(factored, options, 2)
    completed = np.where(np.isnan(gappy), np.nanmean(gappy, axis=0), gappy)
    residual = gappy - by_numpy(completed, "none", 2)[2]
    assert_array_equal(read(files, "A.csv"), gappy)
    assert_allclose(read(files, "completed.csv"), completed)
    assert_allclose(read(files, "residual.csv"), residual, atol=1e-11)
    error = STUDY.record(factored, options, 2)["error"]
    assert error == pytest.approx(np.sqrt(np.nansum(residual**2)))


@pytest.mark.parametrize("values", [A, A.T, np.ones((4, 3))])
def test_the_full_form_has_square_orthogonal_factors(values):
    files = STUDY.files(*run(unlabelled(values), form="full"), 2)
    U, s, Vt = (read(files, name) for name in ("U.csv", "S.csv", "Vt.csv"))
    m, n = values.shape
    assert_allclose(U @ U.T, np.eye(m), atol=1e-12)
    assert_allclose(Vt.T @ Vt, np.eye(n), atol=1e-12)
    assert_allclose(U[:, : len(s)] * s.T @ Vt[: len(s)], values, atol=1e-11)


def text_of(page):
    return html.unescape(re.sub(r"<(script|style).*?</\1>|<.*?>", " ", page.decode(), flags=re.S))


@pytest.mark.parametrize(
    ("prep", "equation"),
    [
        ("none", ": A = UΣVᵀ"),
        ("center", ": A − column means = UΣVᵀ"),
        ("standardize", ": (A − column means) / column sd = UΣVᵀ"),
    ],
)
def test_the_report_states_what_was_factored_and_each_step(prep, equation):
    factored, options = run(unlabelled(abs(A)), prep=prep, transpose=True, transform="log")
    text = text_of(report(factored, options, 2))
    assert equation in text
    assert text.count("= UΣVᵀ.") == 1
    assert text.index("Transposed") < text.index("log₂")
    assert f"{by_numpy(np.log2(abs(A.T) + 1), prep, 2)[1][1]:.6g}" in text


def test_the_report_declares_its_language():
    with speaking("ja"):
        assert b'<html lang="ja">' in report(*run(unlabelled(A)), 2)


@pytest.mark.parametrize("prep", ["none", "center", "standardize"])
def test_a_sparse_matrix_is_inspected_and_reproduced_as_a_dense_one(prep, tmp_path, monkeypatch):
    monkeypatch.setenv("SVDLAB_MAX_CELLS", "50000")
    factored, options = run(unlabelled(sparse.csr_array(COUNTS)), prep=prep)
    analysis, (_, s, Ak) = factored.analysis, by_numpy(COUNTS, prep, 3)
    for name, expected in {"A": COUNTS, "Ak": Ak, "residual": COUNTS - Ak}.items():
        shown = cells_of(analysis, analysis.result, name, 3, 290, 100).values
        assert_allclose(shown, expected[290:, 100:112], atol=1e-5)
    i, j, _ = worst_fit_of(analysis, 3).cells[0]
    gaps = abs(COUNTS - Ak) / (COUNTS.std(axis=0) if prep == "standardize" else 1)
    assert (i, j) == np.unravel_index(gaps.argmax(), COUNTS.shape)

    files = STUDY.files(factored, options, 3)
    assert list(files) == ["U.csv", "S.csv", "Vt.csv", "reproduce.py"]
    monkeypatch.undo()
    (script := tmp_path / "reproduce.py").write_bytes(files["reproduce.py"]())
    found = runpy.run_path(str(script))
    assert_allclose(found["s"], s[:3])
    assert_allclose(found["U"], read(files, "U.csv")[:, :3], atol=1e-5)
    assert found["error"] == pytest.approx(np.linalg.norm(COUNTS - Ak))


@pytest.mark.parametrize(("prep", "whole"), [("none", "energy"), ("standardize", "variance")])
def test_the_summary_gives_numpys_numbers(prep, whole):
    factored, options = run(unlabelled(A), prep=prep)
    _, s, Ak = by_numpy(A, prep, 2)
    kept = np.cumsum(s**2) / (s**2).sum()
    size, sigma, facts, advice, at_k = STUDY.summary(factored, options, 2)
    assert size == "Matrix: 9×5"
    assert_allclose(np.array(sigma.removeprefix("σ: ").split(", "), float), s, rtol=1e-8)
    assert facts.startswith(f"Rank 5, condition number {s[0] / s[-1]:.3g}.")
    assert advice.startswith(f"Suggested k: {np.argmax(kept >= 0.9) + 1}. That is the least k")
    error, share = re.fullmatch(
        rf"At k = 2 the Frobenius error is (.+)\. 2 components keep (.+)% of the {whole}\.", at_k
    ).groups()
    assert float(error) == pytest.approx(np.linalg.norm(A - Ak))
    assert float(share) == pytest.approx(100 * kept[1], abs=0.05)
