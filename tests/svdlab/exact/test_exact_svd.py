import re
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sympy import Matrix, sqrt

from svdcore import InputError, svd
from svdlab.exact.decomposition import decompose_exactly
from svdlab.exact.notation import Notation
from svdlab.exact.surds import Surd, over_root, rational_root, root
from svdlab.exact.symbolic import exact_svd
from svdlab.figures.formulas import Formulas
from svdlab.locale import speaking
from svdlab.readers.answers import read_entries
from svdlab.readers.typed import read_entry
from svdlab.studies.derivation.latex import latex_document
from svdlab.studies.derivation.worked_solution import worked_solution

SHEARS = "[1 1 0 0; 0 1 0 0; 0 0 1 1; 0 0 0 1]"
TEXTS = [
    "[3 0; 4 5]",
    "3 2 2\n2 3 -2",
    "[1 1; 0 1]",
    "[1 2; 3 4]",
    "[1/2 -2/3; 0.25 7; 1 1]",
    "[2 1 1; 1 2 1; 1 1 2]",
    "[1 1 1; 1 1 1; 1 1 1]",
    "[0 0 0; 0 0 0]",
    "[-7]",
    "[1 2 3 4 5 6]",
    SHEARS,
    "[1 2 0 0 0 0; 3 4 0 0 0 0; 0 0 1 1 0 0; 0 0 0 1 0 0; 0 0 0 0 2 0; 0 0 0 0 0 0]",
]
ENTRIES = st.fractions(-9, 9, max_denominator=4)
NARROW = st.tuples(st.integers(1, 2), st.integers(1, 6)).flatmap(st.permutations)
MATRICES = NARROW.flatmap(
    lambda shape: st.lists(
        st.lists(ENTRIES, min_size=shape[1], max_size=shape[1]),
        min_size=shape[0],
        max_size=shape[0],
    )
)


def is_zero(matrix):
    """Over one denominator, roots that are squared vanish, and what is left must cancel."""
    return all(sympy.expand(sympy.together(entry).as_numer_denom()[0]) == 0 for entry in matrix)


def assert_is_the_svd(A, found):
    m, n = A.shape
    assert is_zero(found.U * found.S * found.Vt - A)
    assert is_zero(found.U.T * found.U - sympy.eye(m))
    assert is_zero(found.Vt * found.Vt.T - sympy.eye(n))
    rounded = svd(np.array(A, dtype=float))
    U, S, Vt = (np.array(factor.evalf(20), dtype=float) for factor in (found.U, found.S, found.Vt))
    assert_allclose(S, np.eye(m, len(rounded.s)) * rounded.s @ np.eye(len(rounded.s), n), atol=1e-9)
    for exact, other in (U.T, rounded.U.T), (Vt, rounded.Vt):
        for i, vector in enumerate(other):
            squares = np.pad(rounded.s**2, (0, len(exact) - len(rounded.s)))
            if np.isclose(squares, squares[i]).sum() == 1:
                assert_allclose(exact[i], vector, atol=1e-7)


def solution(text, decimals=False):
    return worked_solution(decompose_exactly(read_entries(text)), Notation(decimals))


def written(step):
    return " ".join(
        "".join([x.label, *x.pieces]) if isinstance(x, Formulas) else x for x in step.parts
    )


def test_a_textbook_answer():
    found = exact_svd("[3 0; 4 5]")
    assert found.S.tolist() == [[3 * sqrt(5), 0], [0, sqrt(5)]]
    assert Matrix([[1, 3], [3, -1]]) / sqrt(10) == found.U
    assert found.Vt == Matrix([[1, 1], [1, -1]]) / sqrt(2)


@pytest.mark.parametrize("text", TEXTS)
def test_the_factors_are_exact(text):
    assert_is_the_svd(Matrix(read_entries(text)), exact_svd(text))


@settings(max_examples=20)
@given(MATRICES)
def test_every_narrow_matrix_has_an_answer(rows):
    text = "[" + "; ".join(" ".join(map(str, row)) for row in rows) + "]"
    assert_is_the_svd(Matrix(rows), exact_svd(text))


def test_long_entries_stay_exact():
    found = exact_svd("[12345678901234567891 1/1234567; 0 1]")
    A = Matrix([[12345678901234567891, Fraction(1, 1234567)], [0, 1]])
    assert is_zero(found.U * found.S * found.Vt - A)


def test_floats_from_a_file_are_recognised_as_fractions():
    found = decompose_exactly([[1 / 3, 0.1], [-22 / 7, 123456789012.0]])
    assert [[x.rational_part for x in row] for row in found.A] == [
        [Fraction(1, 3), Fraction(1, 10)],
        [Fraction(-22, 7), 123456789012],
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[1 2 3; 4 5 6; 7 8 10]", "degree 3"),
        ("[1 sqrt(2); 0 1]", "row 1, column 2 is 1.414"),
        ("[1 NaN; 0 1]", "row 1, column 2"),
        ("[1e300 1; 0 1]", "more than 40 digits"),
        (str(np.eye(7).tolist()), "this matrix is 7×7"),
        ("[__import__('os').getpid()]", "cannot be read"),
        ("", "empty"),
    ],
)
def test_a_refusal_says_why(text, reason):
    with pytest.raises(InputError, match=reason):
        exact_svd(text)


def surd(a, b=0, d=1):
    return Surd.of(a) + Surd.of(b) * rational_root(Fraction(d))


@pytest.mark.parametrize(
    ("value", "tex"),
    [
        (root(surd(45)), r"3\sqrt{5}"),
        (root(surd(12 * 1000003**2)), r"2000006\sqrt{3}"),
        (over_root(surd(2)), r"\frac{1}{\sqrt{2}}"),
        (over_root(surd(18)).times(surd(-5)), r"-\frac{5}{3\sqrt{2}}"),
        (over_root(surd(12)).times(surd(3)), r"\frac{\sqrt{3}}{2}"),
        (root(surd(6, -2, 5)), r"\sqrt{5}-1"),
        (root(surd(2, 1, 3)), r"\frac{\sqrt{2}+\sqrt{6}}{2}"),
        (root(surd(60, 4, 219)), r"2\sqrt{15+\sqrt{219}}"),
    ],
)
def test_radicals_are_simplified(value, tex):
    assert Notation().number(value) == tex


@given(ENTRIES, ENTRIES, st.integers(2, 30), ENTRIES, ENTRIES, st.booleans())
def test_what_is_printed_is_the_value(a, b, d, p, q, decimals):
    inside = abs(a) + abs(b) * d + 1
    for sign, operation in (1, root), (-1, over_root):
        value = operation(surd(inside, b, d)).times(surd(p, q, d))
        expected = (p + q * d**0.5) * (inside + b * d**0.5) ** (sign / 2)
        printed = Notation(decimals).number(value).replace(r"{\cdot}", "*")
        assert read_entry(printed) == pytest.approx(expected, rel=1e-4 if decimals else 1e-9)


def test_the_steps_of_a_wide_matrix():
    gram, values, right, left, factors, terms, spaces = map(written, solution("[3 2 2; 2 3 -2]"))
    assert r"13&12&2\\12&13&-2\\2&-2&8" in gram
    assert r"=\lambda^{3}-34 \lambda^{2}+225 \lambda=\lambda\left(\lambda-25\right)" in values
    assert r"\sigma_1=\sqrt{25}=5,\sigma_2=\sqrt{9}=3" in values
    assert (
        r"R_1\leftrightarrow R_3\\[2pt]\frac{1}{2} R_1\\[2pt]R_2-12 R_1\\[2pt]R_3+12 R_1" in right
    )
    assert r"v_2=\frac{1}{3\sqrt{2}}\begin{bmatrix}1\\-1\\4\end{bmatrix}" in right
    assert r"=\frac{1}{\sqrt{2}}\begin{bmatrix}5\\5\end{bmatrix},u_1=\frac{Av_1}{5}=" in left
    assert factors.endswith(r"=\begin{bmatrix}3&2&2\\2&3&-2\end{bmatrix}=A")
    assert r"\frac{1}{2}&-\frac{1}{2}&2" in terms
    assert spaces.endswith(r"$Ax=0$:v_3=\frac{1}{3}\begin{bmatrix}2\\-2\\-1\end{bmatrix}")


def test_a_repeated_eigenvalue_gets_gram_schmidt():
    right = written(solution("[2 1 1; 1 2 1; 1 1 2]")[2])
    assert r"x_3-\frac{1}{2} w_2" in right
    assert r"v_3=\frac{1}{\sqrt{6}}\begin{bmatrix}-1\\-1\\2\end{bmatrix}" in right


def test_the_switch_to_decimals():
    assert r"\sigma_1=\sqrt{45}=6.7082" in written(solution("[3 0; 4 5]", decimals=True)[1])


def compile_latex(document, folder):
    (folder / "solution.tex").write_bytes(document)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "solution.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout[-2000:]
    assert b"Missing character" not in (folder / "solution.log").read_bytes()


def test_the_document_compiles(tmp_path, require):
    require(shutil.which("pdflatex"), "pdflatex")
    long = str([[7**45 + 3**j for j in range(6)], [11**36 - 5**j for j in range(6)]])
    steps = [step for text in (*TEXTS, long) for step in solution(text)]
    steps += solution("[1e-9 2; 3e9 4]", decimals=True)
    compile_latex(latex_document("A", steps), tmp_path)


def test_the_japanese_sentences_are_valid_latex(tmp_path, require):
    """Few machines have Japanese fonts for TeX, so its letters are swapped for Latin ones."""
    require(shutil.which("pdflatex"), "pdflatex")
    with speaking("ja"):
        steps = [step for text in TEXTS for step in solution(text)]
        document = latex_document("A", steps).decode()
    assert document.startswith("% !TEX program = lualatex")
    assert "固有値" in document
    latin = re.sub("[、-鿿！-～]", "x", document).replace("{ltjsarticle}", "{article}")
    compile_latex(latin.encode(), tmp_path)
