import contextlib
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal

from svdcore import InputError
from svdlab.readers.answers import read_entries
from svdlab.readers.typed import maths_in_cell, read_entry, read_typed, typed_rows

R2, R3, R5 = map(math.sqrt, (2, 3, 5))
SQUARE = np.array([[1, 2], [3, 4]])


def read(text):
    return read_typed(text.split("\n")).values


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sqrt(1/2)", 1 / R2),
        ("√2/2", R2 / 2),
        ("3√5", 3 * R5),
        ("-1/3√2", -1 / (3 * R2)),
        ("1/2 Sqrt[3]", R3 / 2),
        ("( 1 + sqrt 5 ) ÷ 2", (1 + R5) / 2),
        ("1 -2", -1),
        ("2 × 3 − 4", 2),
        ("8/4/2", 1),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", 0.5),
        ("(-2)^3", -8),
        ("2^(1/2)", R2),
        ("1.5×10⁻³", 0.0015),
        ("1.5*^3", 1500),
        ("1/np.sqrt(2)", 1 / R2),
        ("２／√３", 2 / R3),
        (r"-\dfrac{1}{\sqrt{2}}", -1 / R2),
        (r"\frac12\sqrt3", R3 / 2),
        (r"2\cdot\left(1+\sqrt{5}\right)^{2}", 2 * (1 + R5) ** 2),
        ("2π", 2 * math.pi),
        ("50%", 0.5),
    ],
)
def test_an_entry(text, value):
    assert read_entry(text) == pytest.approx(value, rel=1e-15)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("4/sqr(18)", "“sqr” is not known"),
        ("__import__('os')", "Write a number"),
        ("1/(2-2)", "divides by zero"),
        ("0^-1", "divides by zero"),
        ("sqrt(-1)", "negative"),
        ("(-8)^(1/3)", "negative"),
        ("9^9^9^9", "too large"),
        ("1e999999999999", "too large"),
        pytest.param("9" * 5000, "too large", id="digits"),
        pytest.param("(" * 5000 + "1" + ")" * 5000, "too deeply", id="brackets"),
        pytest.param("√" * 5000 + "1", "too deeply", id="roots"),
        pytest.param("1+" * 5000 + "1", "too long", id="sum"),
        ("(1+2", "not closed"),
        ("1/2(1+√5)", "two things"),
        (r"2\frac{1}{2}", "two things"),
        (r"\sqrt[3]{8}", "Write a number"),
        ("1 2", "Write a number"),
        ("1.2.3", "Write a number"),
        ("", "Write a number"),
    ],
)
def test_an_entry_is_refused_with_the_reason(text, reason):
    with pytest.raises(InputError, match=reason):
        read_entry(text)


@pytest.mark.parametrize("cell", ["2020-01-02", "1/2/2020", "18-24", "3*4", "m^2", "1/0"])
def test_dates_ranges_and_units_in_a_table_are_not_maths(cell):
    assert maths_in_cell(cell) is None


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,2,3;4,5,6", [[1, 2, 3], [4, 5, 6]]),
        ("1, 2; 3, 4", SQUARE),
        ("[1 - 2 3; 1 -2]", [[-1, 3], [1, -2]]),
        ("[2 sqrt(3); 1 (2)]", [[2, R3], [1, 2]]),
        ("[2 sqrt(3), 1; 1 / 2, 1 + 1]", [[2 * R3, 1], [0.5, 2]]),
        ("1 + sqrt(2)  3\n4  1 / 2", [[1 + R2, 3], [4, 0.5]]),
        ("(1 2; 3 sqrt(16))", SQUARE),
        ("np.matrix('1 2; 3 4')", SQUARE),
        (r"1 & 2 \\ 3 & 4", SQUARE),
        ("1 1+1\n3 2×2", SQUARE),
        ("[1; 2]", [[1], [2]]),
        ("(1, 2, 3)^T", [[1], [2], [3]]),
        ("((1, 2), (3, (2 + 2)))", SQUARE),
        ("np.array([(1, 2), (3, 4)], dtype=float)", SQUARE),
        ("1/3 (1 2; 3 4)", SQUARE / 3),
        ("1/√2 *\n1 2\n3 4", SQUARE / R2),
        ("[1 √2 | 3]", [[1, R2, 3]]),
        ("diag(3√5, √5)", [[3 * R5, 0], [0, R5]]),
        ("2 * np.diag([1, 2])", [[2, 0], [0, 4]]),
        ("In[1]:= A = Transpose[{{1, 3}, {2, 4}}]", SQUARE),
        ("ans =\n  1  2\n  3  4\n>>", SQUARE),
        ("½　ー1/√2\n1　2π", [[0.5, -1 / R2], [1, 2 * math.pi]]),
        (r"\begin{pmatrix}\phantom{-}1&~3\\2&4\end{pmatrix}^{\mathsf{T}}", SQUARE),
        ("[1 3; 2 4]'", SQUARE),
        ("A = [1 ...\n 2  % first\n 3 4];", SQUARE),
        ("[1\t2\n3\t4]", SQUARE),
        ("[1 NaN; 3 4]", [[1, np.nan], [3, 4]]),
        ("1/√10 * [1 2; 3 4]", SQUARE / math.sqrt(10)),
        ("(1/3)[1 2; 3 4]", SQUARE / 3),
        ("-[1 2; 3 4]", -SQUARE),
        ("A = np.array([[1, 3],\n [2, 4]], dtype=np.float32).T / np.sqrt(2)", SQUARE / R2),
        ("2 * sympy.Matrix([[1, 2], [3, 4]])", 2 * SQUARE),
        ("1/Sqrt[2] {{1, 2}, {3, 2 Sqrt[4]}} // MatrixForm", SQUARE / R2),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", SQUARE),
        ("$$A=\\frac{1}{\\sqrt2}\\begin{bmatrix}\n1&2\\\\\n3&4\\\\\n\\end{bmatrix}$$", SQUARE / R2),
        (r"\left[\begin{array}{rr}1 & 3 -1\\[2pt] 3 & \frac{8}{2}\end{array}\right]", SQUARE),
        ("A =\n\n   1.0e+03 *\n\n   0.001  0.002\n   0.003  0.004\n", SQUARE),
        ("A =\n\n  Column 1\n\n  1\n  3\n\n  Columns 2 through 2\n\n  2\n  4", SQUARE),
    ],
)
def test_a_matrix(text, values):
    assert_allclose(read(text), values, rtol=1e-15)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[1 2; 3 4/sqr(18)]", r"“4/sqr\(18\)” at row 2, column 2"),
        ("1 2\n4/sqr(18) 3", r"“4/sqr\(18\)” at row 2, column 1"),
        ("[a b; c d]", "“a” at row 1, column 1"),
        (r"\begin{bmatrix}1&2\\3&x\end{bmatrix}", "row 2, column 2"),
        ("1/sqr(2) * [1 2; 3 4]", r"factor “1/sqr\(2\)”"),
        ("1 + 2*[1 2]", "factor"),
        ("[1 2]*2 + 1", "factor"),
        ("diag([1 2; 3 4])", "one list"),
        pytest.param("diag(" + "1, " * 300 + "1)", "up to 300", id="long diagonal"),
        ("A <- matrix(c(1, 2, 3, 4), nrow=2)", "“matrix” is not known"),
        ("1 2\n3 sqr(18)", "row 2, column 2"),
        (r"1 2 \\ 3 4", "row 1, column 1"),
        ("[1½ 2]", "two things"),
        ("[1 2; 3]", "Row 2 has 1 number"),
        ("[1 2; 3 4", "not closed"),
        ("[[1, 2], [3, 4]", "not closed"),
        ("[1 2; 3 4] + 1", "after the matrix"),
        ("[1 2; 3 4] * [1 0; 0 1]", "cannot be read"),
        ("[1,5 2,5; 3,5 4,5]", "decimals with a point"),
        ("[[1 2 ... 8 9]\n [1 2 ... 8 9]]", "row 1, column 3"),
        ("[[1 2]\n ...\n [8 9]]", "after row 1"),
        ("[]", "no entries"),
    ],
)
def test_a_matrix_is_refused_with_the_place(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "mass [kg],area [m^2]\n1,2\n3,4",
        "[0,10),5\n[10,20),7",
        "[1] 1 2 3",
        "1;2\n3;4",
        "1,5;20;3",
        "1,5;2,5\n3,5;4,5",
        "n=5,x\n1,2",
        "k=1 k=2\n1 2",
        "x(1),x(2)\n1,2",
        "L*\n1\n2",
        "(1,234)\n(2,345)",
        "$5\t(1,234)\n$6\t(2,345)",
        "$4,$5\n$6,$7",
        '[{"a": 1}]',
    ],
)
def test_a_table_is_left_to_the_table_reader(text):
    assert read_typed(text.split("\n")) is None


@pytest.mark.parametrize(
    "text",
    [",1,2\nv1,1,2\nv2,3,4", ",u1,u2\n1,1,2\n2,3,4", "     [,1] [,2]\n[1,]  1  2\n[2,]  3  4"],
)
def test_a_box_for_maths_takes_a_labelled_table_too(text):
    assert_array_equal(read_entries(text), SQUARE)


def test_a_box_for_maths_never_takes_a_slip_for_a_header():
    assert read_entries("σ1 = 3, σ₂ = 2") == [[3, 2]]
    with pytest.raises(InputError, match="“1/root2” at row 1, column 2"):
        read_entries("1 1/root2\n3 4")


def test_one_line_that_could_hold_decimal_commas_is_doubted():
    matrix = read_typed(["1,2;3,4"])
    assert_array_equal(matrix.values, SQUARE)
    assert "decimal commas" in matrix.doubts[0]
    assert not read_typed(["1,2,3;4,5,6"]).doubts


def test_the_entries_that_are_calculated_are_limited(monkeypatch):
    monkeypatch.setattr("svdlab.readers.typed.entries.MOST_ENTRIES", 10)
    assert read(str([[0.5, math.nan]] * 5000)).shape == (5000, 2)
    with pytest.raises(InputError, match="At most 10 entries"):
        read("[" + "1/3 " * 11 + "]")


def _expressions(inner):
    def joined(left, symbol, right, space):
        value = {"+": left[1] + right[1], "-": left[1] - right[1], "*": left[1] * right[1]}[symbol]
        return f"({left[0]}{space}{symbol}{space}{right[0]})", value

    return (
        st.builds(joined, inner, st.sampled_from("+-*"), inner, st.sampled_from(["", " "]))
        | inner.map(lambda x: (rf"\frac{{{x[0]}}}{{7}}", x[1] / 7))
        | inner.map(lambda x: (f"sqrt(({x[0]})^2)", abs(x[1])))
    )


EXPRESSIONS = st.recursive(
    st.integers(-99, 99).map(lambda n: (str(n), Fraction(n))), _expressions, max_leaves=6
)


@given(st.lists(EXPRESSIONS, min_size=4, max_size=4), st.sampled_from([" ", ", "]))
def test_rational_entries_are_exact(entries, separator):
    texts, values = zip(*entries, strict=True)
    text = f"[{separator.join(texts[:2])}; {separator.join(texts[2:])}]"
    assert typed_rows([text]) == [list(values[:2]), list(values[2:])]


@given(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-1e200, 1e200)))
def test_what_numpy_prints_comes_back(matrix):
    with np.printoptions(floatmode="unique"):
        for text in repr(matrix), str(matrix), str(matrix.tolist()):
            assert_array_equal(read(text), matrix)


def test_a_long_text_gives_the_same_numbers():
    matrix = np.random.default_rng(0).standard_normal((100, 30))
    matrix[50, 3] = 0.25
    assert_array_equal(read(str(matrix.tolist()).replace("0.25,", "1/4,")), matrix)


PIECES = r"1 0 2.5 e - + * / ^ ( ) [ ] { } , ; & \\ sqrt √ \frac \sqrt pi nan x = ' % ... $".split()


@given(
    st.sampled_from(["", "[", "[[", r"\begin{pmatrix}"]),
    st.lists(
        st.sampled_from([*PIECES, "diag", "|", "½", " ", "\n", "\t"]) | st.characters(), max_size=14
    ),
    st.sampled_from(["", "]", "]]", r"\end{pmatrix}"]),
)
def test_any_text_is_read_or_refused(opening, pieces, closing):
    with contextlib.suppress(InputError):
        matrix = read_typed((opening + "".join(pieces) + closing).split("\n"))
        assert matrix is None or (matrix.values.size and not np.isinf(matrix.values).any())
