import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from svdcore import InputError
from svdlab import read_matrix
from tests.samples import npy, ods, xlsx

TABLE = [["県", "国語", "数学"], ["青森", 1.234, 2], ["岩手", 3.125, None]]
MARKET = b"%%MatrixMarket matrix coordinate real symmetric\n% note\n2 2 2\n1 1 5\n2 1 7"


def test_a_workbook_opens_on_its_table_not_its_cover():
    matrix = read_matrix(xlsx(cover=[["Version", 2]], scores=[*TABLE, ["秋田", 7, 8]]))
    assert_array_equal(matrix.values, [[1.234, 2], [3.125, np.nan], [7, 8]])
    assert (matrix.row_labels[0], matrix.col_labels, matrix.doubts) == (
        "青森",
        ["国語", "数学"],
        [],
    )


def test_choosing_among_sheets():
    data = xlsx(a=[[1, 2], [3, 4]], b=[[5, 6], [7, 8]])
    assert "Several sheets" in read_matrix(data).doubts[0]
    assert read_matrix(data, sheet="b").values[0, 0] == read_matrix(data, sheet=2).values[0, 0] == 5
    with pytest.raises(InputError, match="no sheet"):
        read_matrix(data, sheet="c")


def test_stored_numbers_ignore_the_decimal_mark_of_text_cells():
    matrix = read_matrix(xlsx(s=[["x", "y"], [1.234, "2,5"], [7, "3,5"]]))
    assert matrix.values.tolist() == [[1.234, 2.5], [7, 3.5]]


def test_dates_are_labels():
    rows = [["day", "x"], *([datetime.date(2020, 1, day), day * 2] for day in (1, 2))]
    assert read_matrix(xlsx(s=rows)).row_labels == ["2020-01-01", "2020-01-02"]


def test_ods():
    frame = pd.DataFrame([[1.5, 2], [3, 4]], ["a", "b"], ["x", "y"])
    assert_array_equal(read_matrix(ods(frame)).values, frame)


def test_npy():
    values = np.asfortranarray(np.arange(6, dtype=">i2").reshape(2, 3))
    assert_array_equal(read_matrix(npy(values)).values, values)
    assert read_matrix(npy(np.ones(3))).values.shape == (3, 1)


def test_matrix_market():
    assert read_matrix(MARKET).values.tolist() == [[5, 7], [7, 0]]
    pattern = b"%%MatrixMarket matrix coordinate pattern general\r\n1 2 1\r\n1 2\r\n"
    assert read_matrix(pattern).values.tolist() == [[0, 1]]
    dense = b"%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n4\n"
    assert read_matrix(dense).values.tolist() == [[1, 3], [2, 4]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy(np.array([[{}]]), allow_pickle=True), "never loaded"),
        (npy(np.ones((2, 2, 2))), "2 dimensions"),
        (npy(np.ones((2, 2), complex)), "complex"),
        (npy(np.ones((9, 9)))[:-8], "cut off"),
        (npy(np.array([[np.inf]])), "infinite"),
        (MARKET[:-6], "damaged"),
        (MARKET.replace(b"2 1 7", b"2 9 7"), "damaged"),
        (MARKET.replace(b"2 1 7", b"2 1 7,5"), "damaged"),
        (xlsx(s=TABLE)[:900], "damaged"),
        (xlsx(s=[]), "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, message):
    with pytest.raises(InputError, match=message):
        read_matrix(data)


@given(
    st.sampled_from([MARKET, npy(np.eye(2)), xlsx(s=TABLE)]),
    st.integers(0, 9999),
    st.binary(max_size=3),
)
def test_damage_gives_a_matrix_or_an_input_error(data, place, patch):
    place %= len(data)
    try:
        matrix = read_matrix(data[:place] + patch + data[place + 1 :])
    except InputError:
        return
    assert matrix.values.dtype == np.float64
