import numpy as np
import pandas as pd
import pytest

from svdcore import InputError, pca
from svdlab import read_matrix
from svdlab.shaping.advising import Case
from svdlab.shaping.changes import wandering_columns
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape, unfilled

RNG = np.random.default_rng(0)
DAYS = pd.bdate_range("2023-12-01", periods=80)
STEPS = pd.DataFrame(RNG.normal(0, 0.02, (80, 3)), DAYS, list("abc"))
PRICES = np.exp(STEPS.cumsum()) * [10, 200, 35]


def shaped(frame, transform="difference", **written):
    matrix = read_matrix(frame.to_csv(index_label="Date", **written).encode())
    return unfilled(matrix, ShapingOptions(transform=transform))


FORMS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y %H:%M", "%Y%m%d", "%d %b %Y", "%d.%m.%y", "%d%b%Y"]


@pytest.mark.parametrize("form", [*FORMS, "%a %d %b %Y", "%A, %B %d, %Y", "%y/%m/%d", "%d-%m-%y"])
@pytest.mark.parametrize("order", [np.arange(80), np.arange(80)[::-1], RNG.permutation(80)])
def test_changes_are_in_date_order_whatever_the_files(order, form):
    table = shaped(PRICES.iloc[order], "log-return", date_format=form)
    expected = STEPS.iloc[order[order > 0]]
    assert table.row_labels == list(expected.index.strftime(form))
    assert table.values == pytest.approx(expected.to_numpy())
    scope = {"np": np, "A": table.start}
    exec("\n".join(step.code for step in table.steps), scope)
    assert scope["A"] == pytest.approx(table.values)
    assert not table.doubts


def test_blanks_empty_rows_and_gaps_are_explained():
    frame = PRICES.drop(DAYS[40:60])
    frame.iloc[5], frame.iloc[10, 1] = np.nan, np.nan
    table = shaped(frame)
    expected = frame.dropna(how="all").diff()[1:]
    assert table.values == pytest.approx(expected.to_numpy(), nan_ok=True)
    (gap,) = table.doubts
    assert (gap.code, gap.rows) == ("gap-in-dates", (str(DAYS[60].date()),))
    assert "1 row with no values" in table.notes[0]


def test_what_does_not_fit_is_named():
    with pytest.raises(InputError, match=r"“2023-12-04”, column “a” is 0. A log return"):
        shaped(PRICES.assign(a=np.arange(80.0) - 1 + (np.arange(80) == 0) * 5), "log-return")
    undated = PRICES.set_axis([*DAYS[:9].astype(str), "holiday", *DAYS[10:].astype(str)])
    with pytest.raises(InputError, match="“holiday” has no date"):
        shaped(undated[::-1])
    assert shaped(pd.concat([PRICES, PRICES * 2])).doubts[0].code == "repeated-dates"


def test_months_without_a_year_keep_the_files_order():
    table = shaped(pd.DataFrame({"a": [1, 3, 7], "b": [0, 5, 4]}, ["Nov", "Dec", "Jan"]))
    assert table.values.tolist() == [[2, 5], [4, -1]]
    assert [doubt.code for doubt in table.doubts] == ["no-dates"]


@pytest.mark.parametrize(
    ("frame", "offered"),
    [
        (PRICES, ["log-return"]),
        (STEPS.cumsum()[::-1], ["difference"]),
        (STEPS, []),
        (PRICES.set_axis([f"shop {n}" for n in range(80)]), []),
    ],
)
def test_changes_are_offered_for_dated_columns_that_wander(frame, offered):
    matrix, options = read_matrix(frame.to_csv().encode()), ShapingOptions()
    advice = wandering_columns(Case(matrix, options, unfilled(matrix, options)))
    assert [one.changes["transform"] for one in advice] == offered


def test_treasury_yields_have_level_slope_and_curvature(public_file):
    options = ShapingOptions(leave_out=("1.5 Mo", "4 Mo"), transform="difference")
    table = shape(read_matrix(public_file("tables/treasury_yields.csv.gz")), options)
    assert pca(table.values).explained[:3] == pytest.approx([0.703, 0.111, 0.099], abs=5e-4)
