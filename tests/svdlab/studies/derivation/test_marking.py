import numpy as np
import pytest

from benchmarks.marking import SLIPS, is_passed, right_answers
from svdlab.studies.derivation.study import mark

A = np.array([[3.0, 1, 2], [-1, 4, 0], [2, 2, -5]])
U, S, VT = np.linalg.svd(A)
WIDE = np.array([[3.0, 2, 2], [2, 3, -2]])
WIDE_U, WIDE_VT = "[1 1; 1 -1]/√2", "[1/√2 1/√2 0; 1/√18 -1/√18 4/√18; 2/3 -2/3 -1/3]"
HOMEWORK = np.array([[3.0, 0], [4, 5]])


def typed(values):
    return "\n".join(" ".join(f"{x:.3f}" for x in row) for row in np.atleast_2d(values))


def test_any_valid_rounded_answer_passes():
    assert all(map(is_passed, right_answers(200, seed=11)))


@pytest.mark.parametrize("slip", SLIPS)
def test_an_answer_with_one_slip_fails(slip):
    assert not any(is_passed(SLIPS[slip](answer)) for answer in right_answers(25, seed=12))


@pytest.mark.parametrize(
    ("u", "s", "vt", "finding"),
    [
        (U, S, VT.T, "V, not Vᵀ"),
        (U.T, S, VT, "Uᵀ, not U"),
        (U, S**2, VT, "eigenvalues λ"),
        (U * [1, -1, 1], S, VT, "u2 or v2 is flipped on one side only"),
        (U * [1, 1, 2], S, VT, "Column 3 of U has length 2"),
        (U, S + np.array([0, 0.05, 0]), VT, "σ2 should be"),
        (U[:, ::-1], S[::-1], VT[::-1], "descending"),
        (U * [1, 1, -1], S * [1, 1, -1], VT, "negative"),
        (U[:, [1, 0, 2]], S, VT, "do not belong together"),
        (U[:2, :2], S, VT, "shapes"),
        (U + np.diag([0, 0.004, 0]), S, VT, f"Entry 2 of u2 should be {U[1, 1]:.6g}"),
    ],
)
def test_each_mistake_is_named(u, s, vt, finding):
    marked = mark(A, typed(u), typed(np.diag(s)), typed(vt))
    assert not marked.correct
    assert finding in marked.findings[0]


@pytest.mark.parametrize(
    ("sigma", "finding"),
    [
        ("5 0; 0 3", "Σ is 2×2, but between your U and Vᵀ it must be 2×3."),
        ("diag(5, 3, 0)", "Σ is 3×3, but between your U and Vᵀ it must be 2×3."),
        ("5 0; 0 3; 0 0", "Σ is transposed: between your U and Vᵀ it must be 2×3."),
        ("5", "σ2 should be 3, not 0."),
    ],
)
def test_sigma_must_fit_between_its_factors(sigma, finding):
    assert mark(WIDE, WIDE_U, sigma, WIDE_VT).findings == (finding,)


@pytest.mark.parametrize(
    ("true", "given", "is_right"),
    [
        (2**0.5, "3/2 1", False),
        (200**0.5, "14 1", False),
        (43**0.5, "13/2 1", False),
        (4.002, "4 1", False),
        (20, "21 1", False),
        (43**0.5, "6.50 1", False),
        (43**0.5, "6.6 1", True),
        (4.002, "4 1.00", True),
        (200**0.5, "10√2 1", True),
        (200**0.5, "10*1.41 1", True),
        (200**0.5, "10*1.43 1", False),
        (123.4, "1.23e2 1", True),
    ],
)
def test_what_is_exact_is_marked_exactly_and_a_decimal_to_its_last_place(true, given, is_right):
    assert mark(np.diag([true, 1]), "1 0; 0 1", given, "1 0; 0 1").correct == is_right


@pytest.mark.parametrize(
    ("sigma", "vectors", "is_right", "remark"),
    [
        ("6.7 2.2", ("0.3 -0.9; 0.9 0.3", "0.7 0.7; -0.7 0.7"), True, "one decimal"),
        ("6.70 2.23", ("0.31 -0.94; 0.94 0.31", "0.70 0.70; -0.70 0.70"), True, "cut off"),
        ("6.8 2.3", ("[1 -3; 3 1]/√10", "[1 1; -1 1]/√2"), False, "σ1 should be 6.7082"),
    ],
)
def test_rough_decimals(sigma, vectors, is_right, remark):
    marked = mark(HOMEWORK, vectors[0], sigma, vectors[1])
    assert marked.correct == is_right
    assert remark in marked.findings[0]


def test_three_decimals_that_are_cut_off_are_not_called_one():
    marked = mark(HOMEWORK, "0.316 -0.948; 0.948 0.316", "6.708 2.236", "0.707 0.707; -0.707 0.707")
    assert marked.findings == ("Your decimals are cut off. Rounding them would be closer.",)


def test_exact_single_decimals_need_no_caution():
    marked = mark(np.array([[3.0, -0.8], [4, 0.6]]), "0.6 -0.8; 0.8 0.6", "5 1", "1 0; 0 1")
    assert (marked.correct, marked.findings) == (True, ())


def test_a_wrong_sign_shows_however_small_its_sigma():
    vectors = "0.63 0.77; 0.77 -0.63"
    marked = mark(np.array([[4.0, 5], [5, 6]]), vectors, "10.10 0.10", vectors)
    assert not marked.correct
    assert "u2 or v2 is flipped on one side only" in marked.findings[0]


def test_the_first_components_alone_are_not_called_correct():
    marked = mark(A, typed(U[:, :2]), typed(S[:2]), typed(VT[:2]))
    assert (marked.correct, marked.partial) == (False, True)
    assert "first 2 of 3" in marked.findings[0]


def test_a_compact_answer_is_whole():
    assert mark(np.array([[1.0, 2], [2, 4]]), "[1; 2]/√5", "5", "[1 2]/√5").correct


def test_v_is_accepted_when_it_is_called_v():
    u, s = typed(U), typed(S)
    assert mark(A, u, s, typed(VT.T), is_v=True).correct
    assert mark(A, u, s, typed(VT), is_v=True).findings == (
        "You gave Vᵀ, not V. Transpose it, or say that it is Vᵀ.",
    )
    stretched = mark(A, u, s, typed(VT.T * [1, 2, 1]), is_v=True)
    assert "Column 2 of V has length 2" in stretched.findings[0]


def test_rounding_noise_is_never_asked_for():
    vectors = "[1 2; 2 -1]/√5"
    marked = mark(np.array([[1.0, 2], [2, 4]]) / 7, vectors, "5/7 0.3", vectors)
    assert marked.findings == ("σ2 should be 0, not 0.3.",)


def test_a_last_vector_outside_the_null_space_fails():
    wrong = WIDE_VT.replace("2/3 -2/3 -1/3", "2/3 2/3 -1/3")
    assert "Vector 3 belongs to no σ" in mark(WIDE, WIDE_U, "5 3", wrong).findings[-1]


@pytest.mark.parametrize("entry", ["1e308", "0", "1e-320"])
def test_extreme_entries_are_simply_wrong(entry):
    factor = f"{entry} {entry}; {entry} {entry}"
    assert not mark(HOMEWORK, factor, f"{entry} {entry}", factor).correct
