"""A result too large for the app, cut down to open there. Described in docs/large.md.

The file is a saved analysis of some rows and columns, with the factors of the whole attached.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from svdcore import SVD, InputError, RankAdvice
from svdcore.approximation import Approximation
from svdcore.arrays import Floats
from svdcore.messages import listed, msg
from svdcore.scaling import Scaling
from svdlab import limits, sharing
from svdlab.analysis import Analysis
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.shaping.table import Table

WHOLE = "whole"


@dataclass(frozen=True, eq=False)
class Sample:
    """`analysis` has the sample's cells and vectors, but the σ and errors of all `shape`."""

    shape: tuple[int, int]
    analysis: Analysis

    @property
    def sentence(self) -> str:
        (m, n), (rows, columns) = self.shape, self.analysis.result.shape
        of_rows = msg("{count:,} of {all:,} rows", count=rows, all=m)
        of_columns = msg("{count:,} of {all:,} columns", count=columns, all=n)
        return msg(
            "This page shows a sample: {parts}. σ, the vectors, the scores and the errors were "
            "computed from the whole matrix.",
            parts=listed([of_rows] * (rows < m or columns == n) + [of_columns] * (columns < n)),
        )


def to_file(sample: Sample, name: str, k: int) -> bytes:
    analysis, table = sample.analysis, sample.analysis.table
    result, scaling = analysis.result, analysis.fit.scaling
    whole = {
        "shape": sample.shape,
        "prep": scaling.mode,
        "suggested_k": analysis.advice.k,
        "U": result.U,
        "s": result.s,
        "Vt": result.Vt,
        "means": scaling.means,
        "scales": scaling.scales,
        "errors": analysis.errors,
        "next_s": result.next_s,
        "remainder": result.remainder,
        "tolerance": result.tolerance,
        "norm": analysis.norm,
    }
    attached = File("whole.json", json.dumps(whole, default=np.ndarray.tolist).encode())
    matrix = Matrix(table.values, table.row_labels, table.col_labels, groups=table.groups)
    settings = {"k": str(k), "prep": scaling.mode}
    return sharing.to_file(sharing.Saved(matrix, name, settings, {WHOLE: attached}))


def from_attachment(matrix: Matrix, file: File) -> Sample:
    limits.TEXT.check(file.size)
    try:
        return _sample(matrix, json.loads(file.read()))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise InputError(
            msg("This sample's factors are cut off or were edited. Write the file again.")
        ) from None


def _sample(matrix: Matrix, whole: Mapping[str, Any]) -> Sample:
    def numbers(key: str, *shape: int) -> Floats:
        array = np.array(whole[key], dtype=np.float64).reshape(shape)
        if not np.isfinite(array).all():
            raise ValueError(key)
        return array

    (m, n), count, (rows, columns) = matrix.values.shape, len(whole["s"]), whole["shape"]
    if whole["prep"] not in ("none", "center", "standardize") or not count:
        raise ValueError(whole["prep"])
    remainder, tolerance, norm = (float(numbers(key)) for key in ("remainder", "tolerance", "norm"))
    factors = numbers("U", m, count), numbers("s", count), numbers("Vt", count, n)
    result = SVD(*factors, "", numbers("next_s", -1), remainder, _floor=tolerance)
    advice = RankAdvice(int(whole["suggested_k"]), "", None, None, None, None, None, 0.0)
    scaling = plain_scaling(whole["prep"], numbers("means", n), numbers("scales", n))
    table = Table(matrix.values, None, matrix.row_labels, matrix.col_labels, matrix.groups, [])
    fit = Approximation(table.values, None, scaling, result)
    analysis = Analysis(table, fit, advice, numbers("errors", count + 1), norm, [])
    return Sample((int(rows), int(columns)), analysis)


def plain_scaling(prep: Any, means: Floats, scales: Floats) -> Scaling:
    """Enough to rebuild cells with. What the columns were like is not known from a sample."""
    return Scaling(prep, means, scales, np.zeros(len(means), bool), np.full(len(means), np.nan))
