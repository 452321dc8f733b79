"""What a matrix remembers of the table that it came from."""

import numpy as np
from numpy.testing import assert_array_equal

from svdlab import read_matrix


def test_columns_outside_the_matrix_keep_their_texts_and_numbers():
    text = "id;site;a;b;c\n007;north;1,5;2;-9\n008;south;2,5;3;4,5\n009;7;3,5;5;6\n"
    reading = read_matrix(text.encode(), columns=["a", "b"], missing_code=-9)._reading
    assert (reading.used, reading.labels, reading.has_header) == ([2, 3], [1], True)
    assert {index: column.texts for index, column in reading.others.items()} == {
        0: ["007", "008", "009"],
        1: ["north", "south", "7"],
        4: ["-9", "4,5", "6"],
    }
    assert_array_equal(reading.others[1].numbers, [np.nan, np.nan, 7])
    assert_array_equal(reading.others[4].numbers, [np.nan, 4.5, 6])
    assert reading.overrides == {"decimal": ",", "missing_code": -9}
