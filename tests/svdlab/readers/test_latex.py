import pytest

from svdcore import InputError
from svdlab import read_matrix

BODY = r"\begin{pmatrix} 3 & 2 & 2 \\ 2 & 3 & -2 \end{pmatrix}"
LINES = BODY.replace(r"\\", "\\\\\n").replace("} ", "}\n")


@pytest.mark.parametrize(
    "text",
    [
        "\\begin{align*}\nA &= " + BODY + "\n\\end{align*}",
        "\\begin{equation}\\label{eq:1}\nA = " + LINES + ".\n\\end{equation}",
        "\\begin{align}\nA &=\n" + LINES + " \\label{a} \\\\\n\\end{align}",
        "Find the SVD of the 2×3 matrix\n" + LINES,
        "Problem 3 (10 points), due 4/5:\n\\[ A = " + BODY + ", \\]\nand give its rank.",
        "Let $k=2$ and $A=" + BODY + "$. Find $A_k$.",
        "問1 次の行列\n" + LINES.replace("\\", "¥") + "\nの特異値分解を求めよ。",
        BODY.replace("\\", "￥"),
        r"{\displaystyle \mathbf {M} ={" + BODY + "}}",
        r"{\displaystyle " + BODY + "}",
        "A=" + BODY + ",",
        "\\documentclass{article}\n% \\begin{pmatrix}1\\end{pmatrix}\n"
        + "Some words.\n" * 30
        + f"\\begin{{document}}\n$${BODY}$$\n\\end{{document}}",
        r"Factor this: \frac{1}{2}\left[\begin{array}{rrr}6&4&4\\4&6&-4\end{array}\right]",
        r"Factor $\begin{bmatrix}3&2\\2&3\\2&-2\end{bmatrix}^{T}$ by hand",
    ],
)
def test_the_matrix_is_found_whatever_surrounds_it(text):
    assert read_matrix(text.encode()).values.tolist() == [[3, 2, 2], [2, 3, -2]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"A = {BODY},\nB = {BODY}", "2 LaTeX matrices"),
        (f"Find ${BODY}^{{-1}}$", "after the matrix cannot be read"),
        (f"A = {BODY} + I", "after the matrix cannot be read"),
        (f"A = c {BODY}", "factor “c” cannot be read"),
        (f"1, 2 {BODY}", "The LaTeX at"),
        ("Question\n" + LINES.removesuffix(r"\end{pmatrix}"), "not closed"),
    ],
)
def test_latex_that_cannot_be_read_is_refused_and_never_taken_for_a_table(text, cause):
    with pytest.raises(InputError, match=cause):
        read_matrix(text.encode())


def test_prices_in_yen_are_no_latex():
    assert read_matrix("品,値\na,¥100\nb,¥250".encode()).values.tolist() == [[100], [250]]
