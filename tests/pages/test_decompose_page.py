import base64
import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from svdlab.analysis import find_factors
from svdlab.studies import matrices
from tests.pages.driving import choose, load, start, words
from tests.samples import labelled_csv

A = np.random.default_rng(0).integers(-9, 10, (8, 6)).astype(float)
U, S, VT = np.linalg.svd(A)
RESIDUAL = A - U[:, :2] * S[:2] @ VT[:2]


def traces(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)["data"]


def cells(trace):
    z = trace["z"]
    shape = [int(side) for side in z["shape"].split(",")]
    return np.frombuffer(base64.b64decode(z["bdata"]), z["dtype"]).reshape(shape)


def fold(app):
    return next(one for one in app.expander if one.label == "Method and checks")


def test_the_first_screen_says_what_blocks_means_and_folds_the_checks():
    app = start()
    assert "2 components keep 100% of the energy" in words(app)
    assert "Accuracy check passed" in words(fold(app))
    assert not fold(app).proto.expanded
    assert not app.error


def test_a_spoiled_factorisation_is_shown_as_failing(monkeypatch):
    def spoiled(*given):
        factors = find_factors(*given)
        result = replace(factors.result, s=factors.result.s * (1 + 1e-6))
        return replace(factors, fit=replace(factors.fit, result=result))

    monkeypatch.setattr(matrices, "find_factors", spoiled)
    app = load(start(), labelled_csv(A + 1))  # results are cached by content
    assert "Accuracy check FAILED" in app.error[0].value
    assert fold(app).proto.expanded


def test_sigma_is_listed_to_six_digits():
    table = load(start(), labelled_csv(A)).dataframe[-1].value
    shares = S**2 / (A**2).sum()
    assert_allclose(table["σ"].astype(float), S, rtol=5e-6)
    for name, expected in ("share", shares), ("cumulative share", np.cumsum(shares)):
        assert_allclose(table[name].str.rstrip("%").astype(float), 100 * expected, rtol=5e-3)
    assert float(table["Error ‖A − Aₖ‖"][1]) == pytest.approx(np.linalg.norm(RESIDUAL), rel=5e-6)


def test_worst_fit_finds_the_largest_residuals():
    app = choose(load(start(), labelled_csv(A)), k="2", tab="worst")
    i, j = np.unravel_index(abs(RESIDUAL).argmax(), A.shape)
    assert f"row ` row {i} `, column ` col {j} `: {A[i, j]:g}, missed" in words(app)
    assert f"missed by {abs(RESIDUAL).max():.4g}." in words(app)
    assert_allclose(cells(traces(app)[0]), abs(RESIDUAL))
    by_row = np.sqrt((RESIDUAL**2).mean(axis=1))
    rows, worst_cells = (table.value for table in app.dataframe[-2:])
    assert rows["position"].tolist() == (np.argsort(-by_row)[:5] + 1).tolist()
    assert_allclose(rows["RMS error"], np.sort(by_row)[:-6:-1])
    assert worst_cells["A − Aₖ"][0] == pytest.approx(RESIDUAL[i, j])


def test_inspect_shows_each_matrix_from_the_chosen_cell():
    app = load(start(), labelled_csv(A))
    choose(app, k="2", tab="inspect", form="full", from_row="2", from_column="3")
    sigma = np.eye(8, 6) * S
    for name, expected in {"A": A, "Ak": A - RESIDUAL, "residual": RESIDUAL, "S": sigma}.items():
        assert_allclose(cells(traces(choose(app, cells_of=name))[0]), expected[1:, 2:], atol=1e-12)
    assert_allclose(abs(cells(traces(choose(app, cells_of="Vt"))[0])), abs(VT[1:, 2:]))
    shown = cells(traces(choose(app, cells_of="U"))[0])
    assert shown.shape == (7, 6)
    assert_allclose(abs(shown[:, :4]), abs(U[1:, 2:6]))


def test_a_filled_cell_is_not_shown_as_data():
    table = np.outer(np.arange(1, 9.0), np.arange(1, 7.0))
    table[2, 3] = np.nan
    app = choose(load(start(), labelled_csv(table)), tab="inspect")
    colours, grey, numbers = traces(app)
    assert np.argwhere(np.isnan(cells(colours))).tolist() == [[2, 3]]
    assert np.argwhere(cells(grey) == 1).tolist() == [[2, 3]]
    assert numbers["text"][2 * 6 + 3] == "<i>(12)</i>"
    assert "held-out" in words(app).replace("held out", "held-out")


def test_the_worst_fit_of_standardised_columns_is_not_just_the_largest_unit():
    table = A * [1, 1, 1, 1, 1, 1e6]
    spreads = table.std(axis=0, ddof=1)
    u, s, vt = np.linalg.svd((table - table.mean(axis=0)) / spreads, full_matrices=False)
    in_sd = u[:, 2:] * s[2:] @ vt[2:]
    app = choose(load(start(), labelled_csv(table)), k="2", tab="worst", prep="standardize")
    assert_allclose(cells(traces(app)[0]), abs(in_sd))
    rows, columns = np.unravel_index(np.argsort(-abs(in_sd), axis=None)[:5], A.shape)
    worst = app.dataframe[-1].value
    assert worst["position"].tolist() == (rows + 1).tolist()
    assert_allclose(worst["A − Aₖ"], (in_sd * spreads)[rows, columns])


def test_a_column_that_dwarfs_the_others_is_named_until_columns_are_standardised():
    app = load(start(), labelled_csv(A * [1, 1, 15, 1, 1, 1]))
    assert "Column ` col 2 ` dwarfs the others" in words(app)
    assert "dwarfs" not in words(choose(app, prep="standardize"))
    assert "dwarfs" not in words(load(start(), labelled_csv(A)))
