"""A column's role depends on the purpose."""

import numpy as np
import pandas as pd
import pytest

from svdlab.readers.matrices import read_as_stored
from svdlab.roles.vocabulary import means, ranked

STEPS = np.arange(30)


def read(name, values, purpose):
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    text = pd.DataFrame({name: values, "x": x, "y": y}).to_csv(index=False)
    return read_as_stored(text.encode(), purpose=purpose)


@pytest.mark.parametrize(
    ("name", "values"),
    [("time", 2 * STEPS), ("year", 1990 + STEPS), ("dose", STEPS / 2), ("date", 20240101 + STEPS)],
)
def test_what_labels_a_matrix_predicts_in_a_regression(name, values):
    assert read(name, values, "matrix").col_labels == ["x", "y"]
    regression = read(name, values, "regression")
    assert (regression.col_labels, regression.doubts) == ([name, "x", "y"], [])


@pytest.mark.parametrize("name", ["store_id", "id: Respondent number"])
def test_a_key_leaves_a_regression_only_with_a_way_back(name):
    assert read(name, 100 + STEPS, "matrix").doubts == []
    (doubt,) = read(name, 100 + STEPS, "regression").doubts
    assert doubt.changes == {"as_data": (name,)}


def test_headings_are_ranked_and_have_exceptions():
    assert ranked("user", ["Email", "price", "Customer #", "顧客名"]) == [2, 0, 3]
    assert (means("my_rating", "rating"), means("avg_rating", "rating")) == (True, False)


def test_an_address_neither_names_the_rows_nor_passes_for_a_spoilt_number():
    lines = (f"10.0.{i}.1,R_x{i}q,{i % 5},{i * i % 7}\n" for i in range(20))
    matrix = read_as_stored(f"IPAddress,ResponseId,Q1,Q2\n{''.join(lines)}".encode())
    assert (matrix.row_labels[0], matrix.doubts) == ("R_x0q", [])


def read_indexed(**columns):
    """As pandas and R write a table, after their own count of its rows."""
    return read_as_stored(pd.DataFrame(columns).to_csv().encode())


def test_an_index_does_not_hide_the_column_after_it():
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    (doubt,) = read_indexed(mouse=1 + STEPS, x=x, y=y).doubts
    assert doubt.changes == {"as_annotation": ("mouse",)}
    yearly = read_indexed(year=1990 + STEPS, x=x, y=y)
    assert (yearly.col_labels, yearly.row_labels[0]) == (["x", "y"], "1990")
    assert read_indexed(time=1990 + STEPS, x=x).row_labels[0] == "1990"


def test_an_id_that_is_analysed_for_lack_of_other_numbers_is_doubted():
    towns = [f"town {letter}" for letter in "abcdefghijkl"]
    for matrix in read_indexed(town=towns), read_indexed(town_id=STEPS[:12] * 7, town=towns):
        assert [doubt.columns for doubt in matrix.doubts] == [tuple(matrix.col_labels)]


def test_a_status_may_help_to_name_the_rows():
    status, sex = ["urban", "urban", "rural", "rural"], [*"fmfm"]
    matrix = read_indexed(status=status, sex=sex, rate=[2.5, 3.1, 2.2, 4.0])
    assert matrix.row_labels[:2] == ["urban / f", "urban / m"]


@pytest.mark.parametrize(
    ("name", "is_date"),
    [("Order Date", True), ("受注日", True), ("salary", False), ("sales to date", False)],
)
def test_a_spreadsheets_serial_dates_are_told_by_their_name(name, is_date):
    days = 45_000 + STEPS * 37 % 11
    matrix = read_indexed(x=np.sin(STEPS), **{name: days}, y=np.cos(STEPS))
    assert (name not in matrix.col_labels) == is_date
    assert [doubt.changes for doubt in matrix.doubts] == [{"as_data": (name,)}] * is_date
