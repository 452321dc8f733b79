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
