import shutil
import subprocess

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose

from svdcore import InputError, svd
from svdlab.matrix import unlabelled
from svdlab.stages import at_once
from svdlab.studies.derivation.circle import circle_animation, motion_sentence
from svdlab.studies.derivation.eigen_steps import truncation
from svdlab.studies.derivation.study import STUDY, DerivationOptions, exactly, mark
from svdlab.studies.study import Data

A = np.array([[3.0, 2, 2], [2, 3, -2]])
U = "1/√2 1/√2\n1/√2 -1/√2"
VT = "1/sqrt(2) 1/sqrt(2) 0\n1/sqrt(18) -1/sqrt(18) 4/sqrt(18)\n2/3 -2/3 -1/3"


def worked(matrix, **options):
    found = STUDY.run(Data("A", unlabelled(matrix)), DerivationOptions(**options), at_once)
    return found.worked


def test_an_edited_and_transposed_matrix_is_worked_exactly():
    found = worked(np.array([[1.0, 4], [0, 5]]), edits=((0, 0, 3.0),), transpose=True)
    assert found.A == r"\begin{bmatrix}3&0\\4&5\end{bmatrix}"
    assert found.factors[1] == r"\Sigma=\begin{bmatrix}3\sqrt{5}&0\\0&\sqrt{5}\end{bmatrix}"
    assert rb"\sigma_1=\sqrt{45}=3\sqrt{5}" in found.document()


def test_the_steps_in_decimals_compile_too(tmp_path, require):
    require(shutil.which("pdflatex"), "pdflatex")
    found = worked(1e200 / np.add.outer(np.arange(1, 401), np.arange(12)))
    assert "400×12" in found.obstacle
    (tmp_path / "solution.tex").write_bytes(found.document())
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "solution.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode == 0


@pytest.mark.parametrize(
    ("u", "sigma", "right", "is_v"),
    [
        (U, "5 0 0\n0 3 0", VT, False),
        ("sqrt(1/2), sqrt(1/2); sqrt(1/2), - sqrt(1/2)", "5,3", VT, False),
        ("0,707\t0,707\n0,707\t-0,707", "5 3", VT, False),
        (
            r"\frac{1}{\sqrt2}\begin{pmatrix}1&1\\1&-1\end{pmatrix}",
            "[sqrt(25) 0; 0 3]",
            "{{1/Sqrt[2], 1/(3 Sqrt[2])}, {1/Sqrt[2], -1/(3 Sqrt[2])}, {0, 2 Sqrt[2]/3}}",
            True,
        ),
    ],
)
def test_right_answers_pass_however_they_are_typed(u, sigma, right, is_v):
    verdict = mark(A, u, sigma, right, is_v=is_v)
    assert (verdict.correct, verdict.findings) == (True, ())


@pytest.mark.parametrize(
    "matrix", [[[1, 2], [3, 4]], [[1, -1], [-2, 2], [2, -2]], [[1, 0.5, 3]], [[0, 0], [0, 0]]]
)
def test_the_worked_solution_passes_its_own_checker(matrix):
    matrix = np.array(matrix, dtype=float)
    for decimals in False, True:
        assert mark(matrix, *exactly(matrix, decimals).factors).correct


def test_what_cannot_be_read_is_refused_with_its_factor_row_and_column():
    verdict = mark(A, U, "", VT.replace("4/sqrt", "4/sqr"))
    assert verdict.findings[0] == "Fill in Σ too."
    assert verdict.findings[1].startswith("In Vᵀ: “4/sqr(18)” at row 2, column 3 cannot be read.")


@pytest.mark.parametrize("matrix", [[[2, 0], [0, 3]], [[1, 1], [0, 1]]])
def test_the_letter_is_never_mirrored_on_its_way(matrix):
    frames = circle_animation(svd(matrix)).frames
    letters = [np.array([frame.data[1].x, frame.data[1].y]) for frame in frames]
    assert_allclose(letters[-1], matrix @ letters[0], atol=1e-12)
    maps = [np.linalg.lstsq(letters[0].T, letter.T)[0] for letter in letters]
    assert np.linalg.det(maps).min() > 0


def test_the_caption_gives_the_turns_and_stretches():
    def turn(degrees):
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return np.array([[cos, -sin], [sin, cos]])

    assert motion_sentence(svd(turn(30) @ np.diag([5, 2]) @ turn(-20))) == (
        "Vᵀ turns by -20°. Σ stretches the axes by 5 and 2. U turns by 30°."
    )
    assert "U mirrors and turns by 30°" in motion_sentence(svd(turn(30) @ np.diag([5, -2])))


def test_the_error_of_keeping_k_is_made_of_the_dropped_sigma():
    pieces = truncation(svd(np.diag([3.0, 12, 4])), 1).pieces
    assert pieces[1] == r"\|A-A_k\|_F=\sqrt{4^2+3^2}=5"


def test_a_sparse_matrix_is_made_dense_only_within_the_limit(monkeypatch):
    sparse = scipy.sparse.csr_array(np.diag([2.0, 3, 0]))
    assert worked(sparse).factors[1].startswith(r"\Sigma=\begin{bmatrix}3&0&0\\0&2&0")
    monkeypatch.setenv("SVDLAB_MAX_CELLS", "8")
    with pytest.raises(InputError, match="every cell of the sparse 3×3 matrix"):
        worked(sparse)
