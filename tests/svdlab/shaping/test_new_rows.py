import numpy as np
import pandas as pd
import pytest

from svdcore import InputError, pca
from svdlab import read_matrix
from svdlab.shaping.new_rows import shaped_like
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape
from svdlab.studies.pca.projection import project

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    (RNG.random((12, 2)) @ RNG.random((2, 6)) * 90).round(3),
    [f"row {letter}" for letter in "abcdefghijkl"],
    list("uvwxyz"),
)


def placed(fitted, new, overrides=None, **chosen):
    """The scores of the fitted rows by label, and the projection of the new ones."""
    matrix, options = read_matrix(fitted.encode(), **overrides or {}), ShapingOptions(**chosen)
    table = shape(matrix, options)
    model = pca(table.values)
    found = project(model, shaped_like(new.encode(), matrix, options, table), options.missing)
    return pd.DataFrame(model.scores, table.row_labels), found


def assert_in_place(scores, found, count, within=1e-9):
    assert len(found.labels) == count
    assert found.scores == pytest.approx(scores.loc[found.labels].to_numpy(), abs=within)


@pytest.mark.parametrize("missing", ["mean", "zero", "low-rank"])
def test_a_fitted_row_lands_on_itself_under_the_fits_missing_code_and_decimal_mark(missing):
    frame = FRAME.copy()
    frame.iloc[0, 2] = -999
    fitted, new = (x.to_csv(sep="\t", decimal=",", float_format="%.3f") for x in (frame, frame[:1]))
    overrides = {"missing_code": -999, "decimal": "comma"}
    scores, found = placed(fitted, new, overrides, missing=missing)
    assert_in_place(scores, found, 1, 0.02 if missing == "low-rank" else 1e-9)
    assert "1 missing cell" in found.notes[-1]


@pytest.mark.parametrize("marks", [".,", ",.", "..", ",,"])
@pytest.mark.parametrize("form", ["%.4f", "%.3f"], ids=["plain", "could be thousands"])
def test_new_rows_are_read_by_their_own_decimal_mark(marks, form):
    fitted = FRAME.to_csv(sep=";", decimal=marks[0], float_format="%.4f")
    scores, found = placed(fitted, FRAME[:2].to_csv(sep=";", decimal=marks[1], float_format=form))
    assert_in_place(scores, found, 2)
    assert found.notes == []


@pytest.mark.parametrize("transform", ["none", "log", "log-cpm", "snv"])
@pytest.mark.parametrize("transpose", [False, True])
def test_new_rows_take_every_step_of_the_fit(transform, transpose):
    fitted, new = FRAME, FRAME.iloc[[4, 2], ::-1]
    fitted, new = (fitted.T, new.T) if transpose else (fitted, new)
    steps = {"transform": transform, "most_variable": 3, "drop_rows": ("row a", "v")}
    assert_in_place(*placed(fitted.to_csv(), new.to_csv(), transpose=transpose, **steps), 2)


def test_new_lines_of_a_long_table_are_pivoted():
    long = FRAME.rename_axis("who").reset_index().melt("who")
    new = long[long.who == "row c"][::-1]
    files = (frame.to_csv(index=False) for frame in (long, new))
    assert_in_place(*placed(*files, pivot=("who", "variable", "value")), 1)


def test_columns_keep_the_roles_they_have_in_the_fit():
    frame = FRAME.set_axis(["400", "402", "404", "406", "408", "410"], axis=1).assign(kind=1)
    scores, found = placed(frame.to_csv(), frame[:1].to_csv(), as_annotation=("kind",))
    assert_in_place(scores, found, 1)
    assert found.notes == []


def test_a_variable_that_looks_like_an_id_in_a_few_rows_stays_a_variable():
    _, found = placed("year,y\n2001,5\n1990,6\n2001,9", "year,y\n2001,5\n2002,6\n2003,7")
    assert found.values.tolist() == [[2001, 5], [2002, 6], [2003, 7]]


def test_columns_are_matched_by_name():
    fitted = "x,y\n1,5\n2,3\n7,4"
    _, found = placed(fitted, ",y,extra,x\nnew,2,9,1\nold,4,9,3")
    assert found.values.tolist() == [[1, 2], [3, 4]]
    assert "“extra”" in found.notes[0]
    with pytest.raises(InputError, match=r"lack these columns: “y”.*“Y”"):
        placed(fitted, "x,Y\n1,2")


def test_columns_without_names_are_matched_by_position_or_refused():
    fitted = "a,1,5,2\nb,2,3,9\nc,7,4,4"
    assert placed(fitted, "6,7,8")[1].values.tolist() == [[6, 7, 8]]
    assert placed(fitted, "d,6,7,8\ne,1,1,2")[1].values[0].tolist() == [6, 7, 8]
    with pytest.raises(InputError, match="exactly the 3 columns"):
        placed(fitted, "6,7")


def test_an_empty_line_among_numbered_rows_is_doubted_and_a_row_of_na_is_kept():
    fitted, new = FRAME.to_csv(index=False), FRAME[:5].copy()
    new.iloc[2] = np.nan
    (doubt,) = placed(fitted, new.to_csv(index=False))[1].doubts
    assert "An empty line above line 5" in doubt
    kept = placed(fitted, new.to_csv(index=False, na_rep="NA"))[1]
    assert (kept.labels, kept.doubts) == (list("12345"), [])
