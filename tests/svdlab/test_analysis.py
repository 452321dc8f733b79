from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.advice import KINDS, planted_tables, suggested_k, table_of
from benchmarks.measure import planted
from svdcore import InputError
from svdcore.rank.completion import complete
from svdlab import read_matrix
from svdlab.analysis import analyse, check_accuracy, default_components
from svdlab.examples.matrices import EXAMPLES
from svdlab.shaping.columns import as_read
from svdlab.shaping.missing import fill

RNG = np.random.default_rng(0)
LOW_RANK = RNG.standard_normal((60, 3)) @ RNG.standard_normal((3, 20)) * np.geomspace(1, 1e3, 20)
GAPS = RNG.random(LOW_RANK.shape) < 0.15
NOISY = np.where(GAPS, np.nan, LOW_RANK + RNG.standard_normal(LOW_RANK.shape))


def prepare(matrix, missing="low-rank"):
    return fill(as_read(matrix), missing)


def test_completion_recovers_a_low_rank_matrix():
    table = table_of(np.where(GAPS, np.nan, LOW_RANK))
    assert np.linalg.norm(table.values - LOW_RANK) < 1e-4 * np.linalg.norm(LOW_RANK)
    assert_array_equal(table.values[~GAPS], LOW_RANK[~GAPS])
    assert_array_equal(table.filled, GAPS)


def test_small_exact_tables_with_a_fifth_missing_are_refilled():
    for rng in map(np.random.default_rng, range(6)):
        A = rng.standard_normal((16, 2)) @ rng.standard_normal((2, 12))
        table = table_of(np.where(rng.random(A.shape) < 0.2, np.nan, A))
        assert_allclose(table.values, A, atol=1e-9)


@pytest.mark.parametrize("prep", ["none", "center"])
@pytest.mark.parametrize(("side", "blank"), [(3, (2, 2)), (4, (0, 1)), (9, (6, 7))])
def test_a_times_table_with_a_blank_has_rank_one(side, blank, prep):
    A = np.outer(*[np.arange(1.0, side + 1)] * 2)
    product, A[blank] = A[blank], np.nan
    analysis = analyse(table_of(A), prep)
    assert analysis.table.values[blank] == pytest.approx(product)
    assert analysis.result.rank == analysis.rank_advice.k == 1
    assert "(components: 1). On cells held out as a test, it misses by 0 " in analysis.notes[0]


def test_the_held_out_error_foretells_the_error_in_the_blanks():
    rng = np.random.default_rng(1)
    A = rng.standard_normal((150, 3)) @ rng.standard_normal((3, 40)) * 5
    A += rng.standard_normal(A.shape) / 2
    gaps = rng.random(A.shape) < 0.15
    found = complete(np.where(gaps, np.nan, A))
    assert found.error == pytest.approx((found.values - A)[gaps].std(), rel=0.15)
    assert found.mean_error == pytest.approx((A - A.mean(axis=0))[gaps].std(), rel=0.15)


def test_other_ways_with_missing_cells():
    matrix = read_matrix(b",x,y,z\na,1,,4\nb,,,6\nc,5,,8")
    assert prepare(matrix, missing="mean").values.tolist() == [[1, 4], [3, 6], [5, 8]]
    assert prepare(matrix, missing="zero").values.tolist() == [[1, 0, 4], [0, 0, 6], [5, 0, 8]]
    dropped = prepare(matrix, missing="drop")
    assert (dropped.row_labels, dropped.col_labels) == (["a", "c"], ["x", "z"])
    assert "no values: “y”" in dropped.notes[0]
    with pytest.raises(InputError, match="none would be left"):
        prepare(read_matrix(b"[1 NaN; NaN 2]"), missing="drop")


@pytest.mark.parametrize(
    "text",
    [b"[1 NaN; NaN 2]", b"[1 NaN 3]", b"[0 0; 0 NaN; 0 0]", b"[1e300 2e300; NaN 1e300; 3e300 0]"],
)
def test_tiny_matrices_with_gaps_give_finite_results(text):
    assert np.isfinite(analyse(prepare(read_matrix(text))).errors).all()


@pytest.mark.parametrize("components", [None, 5])
@pytest.mark.parametrize("prep", ["none", "center", "standardize"])
def test_errors_are_in_original_units_over_observed_cells(prep, components):
    analysis = analyse(table_of(NOISY), prep, components)
    A = analysis.table.values
    means = A.mean(axis=0) * (prep != "none")
    scales = A.std(axis=0, ddof=1) if prep == "standardize" else 1
    U, s, Vt = np.linalg.svd((A - means) / scales, full_matrices=False)
    for k in range(6):
        residual = NOISY - (U[:, :k] * s[:k] @ Vt[:k] * scales + means)
        assert analysis.errors[k] == pytest.approx(np.sqrt(np.nansum(residual**2)))
        assert_allclose(analysis.fit.residual(k), residual, atol=1e-8)


def test_pooling_does_not_hide_the_residual():
    A = RNG.standard_normal((3000, 200))
    A[2777, 5] = 40
    fit = analyse(table_of(A)).fit
    misfit, residual = fit.misfit(1, 100), fit.residual(1)
    assert misfit.worst_cells[0][:2] == (2777, 5)
    assert_allclose(
        misfit.block_rms, np.sqrt((residual**2).reshape(100, 30, 100, 2).mean(axis=(1, 3)))
    )


def test_only_slow_shapes_start_with_the_leading_components():
    assert [default_components(s) for s in [(100_000, 100), (2000, 1000), (5000, 3000)]] == [
        100,
        1000,
        50,
    ]


@pytest.mark.parametrize(("name", "k"), [("blocks", 2), ("planted", 3), ("noise", 0)])
def test_examples_show_what_they_promise(name, k):
    assert analyse(prepare(EXAMPLES[name].load())).rank_advice.k == k


@pytest.mark.parametrize("kind", KINDS)
def test_the_suggested_k_is_the_planted_one(kind):
    tables = [table for table in planted_tables(kind, 2, 4) if table.values.size < 10_000]
    assert [suggested_k(table) for table in tables] == [table.k for table in tables]


def test_the_leading_components_suffice_under_uneven_noise():
    noise = np.random.default_rng(1).standard_normal((600, 300)) * np.geomspace(1, 12, 300)
    A = planted(600, 300, np.append([900, 700, 500], np.zeros(297))) + noise
    assert analyse(table_of(A), "center", 20).rank_advice.k == 3


@pytest.mark.parametrize("prep", ["none", "center", "standardize"])
@pytest.mark.parametrize(("rows", "components"), [(90, None), (20, None), (400, 10)])
def test_constant_and_redundant_columns_are_named(rows, components, prep):
    A = np.random.default_rng(1).standard_normal((rows, 40))
    A[:, 9], A[:, 20], A[:, 30] = 3 * A[:, 2], A[:, 21:24].sum(axis=1), 5
    constant, *redundant = analyse(table_of(A), prep, components).notes
    assert constant.startswith("Constant") and constant.endswith(": “31”.")
    assert redundant == [
        "Column “10” is redundant: it follows from “3”.",
        "Column “21” is redundant: it follows from “22”, “23”, “24”.",
    ]


@pytest.mark.parametrize(
    ("name", "columns", "k"),
    [("usarrests_r_write_csv.csv", 4, 2), ("decathlon_factominer.csv", 10, 4)],
)
def test_textbook_tables(public_file, name, columns, k):
    values = read_matrix(public_file(f"files/{name}")).values[:, :columns]
    assert analyse(table_of(values), "standardize").rank_advice.k == k


def test_penguins_keep_two_components():
    analysis = analyse(prepare(EXAMPLES["penguins"].load()), "standardize")
    assert analysis.advice_sentence().startswith("Suggested k: 2. The table is too narrow")


@pytest.mark.parametrize("components", [None, 5])
@pytest.mark.parametrize("shape", [(700, 400), (400, 700)])
def test_the_accuracy_check_passes_a_right_result_and_fails_a_spoiled_one(shape, components):
    A = planted(*shape)
    analysis = analyse(table_of(A), components=components)
    good = analysis.result

    def verdict(**changes):
        fit = replace(analysis.fit, result=replace(good, **changes))
        return check_accuracy(replace(analysis, fit=fit))

    # The SVD within a tilted subspace satisfies AV = UΣ and is orthonormal, yet is wrong.
    tilt = 1e-4 * np.random.default_rng(1).standard_normal(good.Vt.T.shape)
    basis = np.linalg.qr(good.Vt.T + tilt)[0][:, :5]
    U, s, Wt = np.linalg.svd(A @ basis, full_matrices=False)
    assert verdict().passed and verdict().sentence.startswith("Accuracy check passed.")
    assert verdict(U=U, s=s, Vt=Wt @ basis.T).sentence.startswith("Accuracy check FAILED.")
    assert not verdict(s=good.s * 1.0001).passed
    assert not verdict(U=good.U * 1.001, Vt=good.Vt * 1.001).passed
    assert not verdict(U=good.U * np.nan).passed


def test_components_past_the_rank_pass_the_accuracy_check():
    A = planted(500, 300, 1.0 * (np.arange(300) < 3)) + 1000
    assert check_accuracy(analyse(table_of(A), "center", 10)).passed
