"""The SVD of a matrix, and its approximation of rank k."""

import math
from dataclasses import dataclass
from typing import Any

from svdcore.messages import listed, msg, sentences
from svdlab.figures.looks import matrix_look
from svdlab.forms import form_on_offer
from svdlab.options import SWITCH, WHOLE, choice, option
from svdlab.shaping.in_use import discreet
from svdlab.studies.decompose.files import decomposition_files
from svdlab.studies.decompose.report import decomposition_report
from svdlab.studies.matrices import (
    ANNOTATIONS_FILE,
    MATRICES,
    Factored,
    MatrixOptions,
    factor,
    factors_of,
)
from svdlab.studies.study import Study
from svdlab.wording import number


@dataclass(frozen=True)
class DecomposeOptions(MatrixOptions):
    log: bool = option(False, SWITCH, view=True)
    form: str = option("thin", choice("thin", "truncated", "full"), view=True)
    first: int = option(1, WHOLE, view=True)
    cells_of: str = option("A", choice("A", "Ak", "residual", "U", "S", "Vt"), view=True)
    from_row: int = option(1, WHOLE, view=True)
    from_column: int = option(1, WHOLE, view=True)


def look_of(factored: Factored, options: DecomposeOptions) -> dict[str, Any]:
    analysis = factored.analysis
    form = form_on_offer(analysis.result, options.form)
    return matrix_look(analysis.fit.scaling, log=options.log, form=form, first=options.first)


def report(factored: Factored, options: DecomposeOptions, k: int) -> bytes:
    notes = discreet(factored.notes + factored.doubts, factored.analysis.table, factored.matrix)
    return decomposition_report(
        factored.analysis, k, factored.name, notes, look_of(factored, options)
    )


def summary(factored: Factored, options: DecomposeOptions, k: int) -> list[str]:
    analysis, result = factored.analysis, factored.analysis.overall
    sigma = listed((number(s, 9, result.tolerance) for s in result.s), max(k, 20))
    error = number(analysis.errors[k], 8, analysis.noise)
    return [
        msg("Matrix: {rows}×{columns}", rows=result.shape[0], columns=result.shape[1]),
        msg("σ: {values}", values=sigma),
        analysis.facts_sentence(),
        analysis.advice_sentence(),
        sentences(
            msg("At k = {k} the Frobenius error is {error}.", k=k, error=error),
            analysis.kept_sentence(k),
        ),
    ]


def record(factored: Factored, options: DecomposeOptions, k: int) -> dict[str, Any]:
    analysis, result = factored.analysis, factored.analysis.overall
    return {
        "shape": result.shape,
        "row_labels": analysis.table.row_labels,
        "col_labels": analysis.table.col_labels,
        "notes": factored.notes,
        "doubts": factored.doubts,
        "method": result.method,
        "complete": result.complete,
        "singular_values": result.s.tolist(),
        "rank": result.rank,
        "condition": result.condition if math.isfinite(result.condition) else None,
        "suggested_k": analysis.rank_advice.k,
        "k": k,
        "error": float(analysis.errors[k]),
        "spectral_error": result.error(k, "spectral"),
        "energy": result.energy(k),
    }


STUDY = Study(
    "decompose",
    MATRICES,
    DecomposeOptions,
    factor,
    lambda factored: factored.ranks,
    lambda factored, options, k: decomposition_files(factored.analysis, k, options.form),
    record,
    summary,
    same_for_every_k=("U.csv", "S.csv", "Vt.csv", "A.csv", "completed.csv", "data.npz"),
    attachments=[ANNOTATIONS_FILE],
    vet=factors_of,  # the picture need not wait for the advice
)
