import numpy as np
import pytest

from svdlab.matrix import Matrix, numbered
from svdlab.shaping.advising import Case
from svdlab.shaping.gaps import unfillable_columns
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape, unfilled

RNG = np.random.default_rng(0)
RISING = np.linspace(0, 5, 100)[:, None] + RNG.normal(0, 0.05, (100, 5))


def holed(*gaps):
    values = RISING.copy()
    for rows, column in gaps:
        values[rows, column] = np.nan
    return Matrix(values, numbered(100), list("abcde"))


def advice_on(matrix, **chosen):
    options = ShapingOptions(**chosen)
    return list(unfillable_columns(Case(matrix, options, unfilled(matrix, options))))


def test_a_mostly_empty_column_is_named_and_a_late_one_is_doubted():
    matrix = holed((slice(91), 1), (slice(40), 3), (slice(None, None, 9), 4))
    empty, late = advice_on(matrix)
    assert (empty.recommended, empty.changes) == (True, {"leave_out": ("b",)})
    assert "“b” (91% empty)" in empty
    assert (late.recommended, late.columns) == (False, ("d",))
    assert "The fill of “b”, “d” could not be tested" in shape(matrix, ShapingOptions()).notes[0]


@pytest.mark.parametrize(
    "chosen", [{"missing": "zero"}, {"as_data": ("b",)}, {"leave_out": ("b",)}]
)
def test_the_users_choice_settles_it(chosen):
    assert not advice_on(holed((slice(91), 1)), **chosen)


def test_a_table_that_is_mostly_empty_throughout_keeps_its_columns():
    assert not advice_on(holed(*((RNG.random(100) < 0.7, column) for column in range(5))))


def test_where_most_columns_are_mostly_empty_they_are_only_doubted():
    (doubt,) = advice_on(holed(*((np.arange(100) % 4 > 0, column) for column in (2, 3, 4))))
    assert (doubt.recommended, doubt.changes) == (False, {"leave_out": ("c", "d", "e")})
