import numpy as np
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from svdlab.exact.least_squares import solve_exactly


def as_sympy(rows):
    return sympy.Matrix([[entry.rational_part for entry in row] for row in rows])


@settings(max_examples=40)
@given(arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=4), elements=st.integers(-2, 2)))
def test_it_agrees_with_sympy(whole):
    A, b = sympy.Matrix(whole) / 3, sympy.Matrix(range(len(whole))) / 10
    found = solve_exactly(whole / 3, np.arange(len(whole)) / 10)
    assert as_sympy(found.pseudoinverse) == A.pinv()
    assert A.pinv() * b == as_sympy([found.x]).T
    assert b - A * A.pinv() * b == as_sympy([found.residuals]).T
    assert len(found.null_space) == as_sympy(found.null_space).rank() == A.cols - A.rank()
    assert all((A * as_sympy([vector]).T).is_zero_matrix for vector in found.null_space)


def test_measurements_and_large_tables_have_no_exact_answer():
    assert solve_exactly(np.eye(2), np.array([1, np.pi])) is None
    assert solve_exactly(np.eye(9), np.ones(9)) is None
