"""The tabs of the Solve page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from svdcore.messages import msg
from svdlab.exact.linear import Vector
from svdlab.exact.notation import Notation
from svdlab.exports.tables import components
from svdlab.figures import formulas as tex
from svdlab.figures.points import sampling_note
from svdlab.locale import tr
from svdlab.matrix import Matrix
from svdlab.studies.solve.figures import fit_charts, l_curve, picard_plot, solution_plot
from svdlab.studies.solve.solution import Fit, Solution
from svdlab.studies.solve.study import Solved, SolveOptions
from svdlab.ui.page import Page
from svdlab.ui.widgets.charts import chart
from svdlab.ui.widgets.elements import aside, labelled_table, records, say
from svdlab.ui.widgets.steps import formulas
from svdlab.wording import number, quoted

Here = Page[Matrix, SolveOptions, Solved]

_MOST_UNKNOWNS_UNDRAWN, _MOST_LISTED = 12, 200
# Longer fractions say less to a reader than decimals do.
_LONGEST_FRACTION = 25


def answer(solution: Solution, fit: Fit) -> None:
    system = solution.system
    fitted, residuals = fit_charts(system, fit.fitted, fit.residuals)
    is_long = len(fit.x) > _MOST_UNKNOWNS_UNDRAWN
    left, right = st.columns(2)
    with left:
        if is_long:
            chart(solution_plot(fit.x, system.col_labels), "the-solution-x")
        else:
            _unknowns(solution, fit)
        say(solution.fit_sentence(fit))
        _null_space(solution)
    with right:
        chart(fitted, "b-and-the-fit")
        aside(sampling_note(len(system.b)))
    left, right = st.columns(2)
    with left:
        _rows(solution, fit)
    with right:
        worst = int(np.argmax(np.abs(fit.residuals)))
        largest = msg(
            "The largest residual is {value}, in row {row}.",
            value=number(fit.residuals[worst]),
            row=quoted(system.row_labels[worst]),
        )
        if fit.residuals.any():
            chart(residuals, "the-residuals", largest)
    if is_long:
        with st.expander(tr("x as a table")):
            _unknowns(solution, fit)


def _unknowns(solution: Solution, fit: Fit) -> None:
    columns: dict[str, Any] = {
        msg("unknown"): solution.system.col_labels[:_MOST_LISTED],
        "x": solution.without_noise(fit)[:_MOST_LISTED],
    }
    records(columns | _exactly(fit.exact.x if fit.exact else ()), "x")
    if len(fit.x) > _MOST_LISTED:
        aside(msg("The first {count} are shown. The download has them all.", count=_MOST_LISTED))


def _rows(solution: Solution, fit: Fit) -> None:
    system, top = solution.system, slice(_MOST_LISTED)
    columns: dict[str, Any] = {
        msg("row"): system.row_labels[top],
        "b": system.b[top],
        msg("fit Ax"): system.b[top] - fit.residuals[top],
        msg("residual"): fit.residuals[top],
    }
    records(columns | _exactly(fit.exact.residuals if fit.exact else ()), "rows")
    if len(system.b) > _MOST_LISTED:
        aside(msg("The first {count} are shown. The download has them all.", count=_MOST_LISTED))


def _exactly(vector: Vector) -> dict[str, list[str]]:
    return {msg("exactly"): _fractions(vector)} if vector and _are_short([vector]) else {}


def _fractions(vector: Vector) -> list[str]:
    return [str(entry.rational_part) for entry in vector]


def _are_short(vectors: Sequence[Vector]) -> bool:
    return all(len(text) <= _LONGEST_FRACTION for vector in vectors for text in _fractions(vector))


def _null_space(solution: Solution) -> None:
    nullity = solution.problem.nullity
    if not nullity:
        aside(msg("The null space holds only 0: the columns of A are independent."))
        return
    say(
        msg(
            "The null space has dimension {count:,}. Adding any combination of these columns to x "
            "leaves the fit as it is.",
            count=nullity,
        )
    )
    labels, names = solution.system.col_labels, components("n", min(nullity, 30))
    if solution.exact and _are_short(solution.exact.null_space):
        vectors = map(_fractions, solution.exact.null_space)
        records({msg("unknown"): labels, **dict(zip(names, vectors, strict=True))}, "null")
    else:
        labelled_table(solution.problem.null_space(len(names)).round(13) + 0.0, labels, names)
    if nullity > len(names):
        aside(msg("The first {count} are shown.", count=len(names)))


def truncation(solution: Solution, k: int) -> None:
    problem = solution.problem
    if not problem.rank:
        say(msg("A is zero, so there is nothing to truncate."))
        return
    if k <= problem.suggested_k:  # otherwise it stands above, as a warning
        say(solution.advice())
    left, right = st.columns(2)
    with left:
        chart(picard_plot(problem), "singular-values-beside-the-coordinates-of-b")
        aside(
            msg(
                "x adds up (uᵢᵀb/σᵢ)vᵢ. Where |uᵢᵀb| levels off while σᵢ keeps falling, each term "
                "is magnified noise. The dotted line is the suggested k."
            )
        )
    with right:
        chart(l_curve(problem, k), "the-length-of-x-against-the-residual")
        aside(
            msg(
                "Each further component shrinks the residual and lengthens x. Past a corner, x "
                "grows for almost no gain."
            )
        )


def pseudoinverse(solution: Solution, fit: Fit) -> None:
    """Of a large matrix, only the corner that is shown is multiplied out."""
    factors, k, side = solution.problem.factors, fit.k, tex.CORNER + 1
    corner = replace(factors, U=factors.U[:side], Vt=factors.Vt[:, :side])
    inverted = np.pad(1 / factors.s[:k], (0, len(factors.s) - k))
    say(msg("Σ⁺ holds 1/σ for each σ that is kept, and 0 for the others. Then x = A⁺b."))
    name = "A^+" if k == factors.rank else f"A_{{{k}}}^+"
    sigma = tex.sigma_matrix(inverted, (len(inverted),) * 2)
    parts = {"V": tex.matrix(corner.Vt.T), r"\Sigma^+": sigma, r"U^\top": tex.matrix(corner.U.T)}
    product = [rf"\underbrace{{{matrix}}}_{{{label}}}" for label, matrix in parts.items()]
    formulas([rf"{name}=V\Sigma^+U^\top=", *product])
    inverse, x = tex.matrix((corner.Vt.T * inverted) @ corner.U.T), tex.matrix(fit.x)
    if fit.exact and max(factors.shape) <= 12 and _are_short(fit.exact.pseudoinverse):
        inverse, x = Notation().matrix(fit.exact.pseudoinverse), Notation().column(fit.exact.x)
    formulas([f"{name}={inverse},", f"x={name}b={x}"])
    if max(factors.shape) > tex.CORNER:
        aside(msg("Large matrices are shown by their top left corner."))
