"""Some rows and columns of a large matrix, with the factors of the whole. See docs/large.md.

The studies run on a sample as on any other matrix, but take these factors in place of its own.
Its file is a saved analysis, with the factors attached.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from svdcore import SVD, InputError, RankAdvice
from svdcore.arrays import Floats, frobenius
from svdcore.messages import listed, msg
from svdcore.rank.approximation import Approximation
from svdcore.scaling import Preparation, Scaling, fit_scaling
from svdlab import limits, sharing
from svdlab.analysis import LEADING_COMPONENTS, Analysis
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.scalings import SCALINGS
from svdlab.shaping.table import Table

FACTORS = "whole"
_ENERGY = 0.9


@dataclass(frozen=True, eq=False)
class Sample(Matrix):
    """`analysis` has the sample's cells and vectors, and the σ and errors of the whole."""

    analysis: Analysis = field(kw_only=True)

    def factored(self, table: Table, prep: Preparation) -> Analysis | None:
        """None once the sample is shaped or scaled otherwise than the whole was."""
        if prep != self.analysis.fit.scaling.mode or not np.array_equal(table.values, self.values):
            return None
        if not self._is_part:
            return replace(self.analysis, table=table, notes=table.notes)
        note = msg(
            "This is a sample: {parts}. σ, the vectors, the scores and the errors were computed "
            "from the whole matrix, and all else from the sample.",
            parts=self._parts,
        )
        notes = [*table.notes, note]
        return replace(self.analysis, table=replace(table, is_sample=True), notes=notes)

    def alone(self, table: Table) -> Table:
        """For an analysis that is not the one of the whole."""
        note = msg(
            "This analysis is of a sample alone: {parts}. The factors of the whole matrix hold "
            "only for the options that it was run with.",
            parts=self._parts,
        )
        return table.noting(note) if self._is_part else table

    @property
    def _is_part(self) -> bool:
        return self.analysis.overall.shape != self.values.shape

    @property
    def _parts(self) -> str:
        (m, n), (rows, columns) = self.analysis.overall.shape, self.analysis.result.shape
        of_rows = msg("{count:,} of {all:,} rows", count=rows, all=m)
        of_columns = msg("{count:,} of {all:,} columns", count=columns, all=n)
        return listed([of_rows] * (rows < m) + [of_columns] * (columns < n))


def sample_of(
    matrix: Matrix,
    whole: SVD,
    vectors: tuple[Floats, Floats],
    scaling: Scaling,
    advice: RankAdvice,
    errors: Floats,
    norm: float,
) -> Sample:
    """`vectors` are the parts of U and Vt that belong to the rows and columns of `matrix`."""
    U, Vt = vectors
    result = replace(whole.truncate(len(Vt)), U=U, Vt=Vt, _floor=whole.tolerance)
    table = Table(matrix.values, None, matrix.row_labels, matrix.col_labels, matrix.groups, [])
    fit = Approximation(matrix.values, None, scaling, result)
    analysis = Analysis(table, fit, errors, norm, advice, [], whole)
    labelled = matrix.values, matrix.row_labels, matrix.col_labels
    return Sample(*labelled, matrix.notes, groups=matrix.groups, analysis=analysis)


def to_file(sample: Sample, name: str, k: int) -> bytes:
    analysis, scaling = sample.analysis, sample.analysis.fit.scaling
    count = min(max(k, analysis.default_k, LEADING_COMPONENTS), len(analysis.result.s))
    result = analysis.result.truncate(count)
    whole = {
        "shape": analysis.overall.shape,
        "prep": scaling.mode,
        "suggested_k": analysis.rank_advice.k,
        "U": result.U,
        "s": result.s,
        "Vt": result.Vt,
        "means": scaling.means,
        "scales": scaling.scales,
        "errors": analysis.errors[: count + 1],
        "next_s": result.next_s,
        "remainder": result.remainder,
        "tolerance": result.tolerance,
        "norm": analysis.norm,
    }
    attached = File("whole.json", json.dumps(whole, default=np.ndarray.tolist).encode())
    settings = {"k": str(k), "prep": scaling.mode}
    return sharing.to_file(sharing.Saved(sample, name, settings, {FACTORS: attached}))


def from_attachment(matrix: Matrix, file: File) -> Sample:
    limits.TEXT.check(file.size)
    try:
        return _read(matrix, json.loads(file.read()))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise InputError(
            msg("This sample's factors are cut off or were edited. Write the file again.")
        ) from None


def _read(matrix: Matrix, stored: Mapping[str, Any]) -> Sample:
    def numbers(key: str, *shape: int) -> Floats:
        array = np.array(stored[key], dtype=np.float64).reshape(shape)
        if not np.isfinite(array).all():
            raise ValueError(key)
        return array

    (m, n), count = matrix.values.shape, len(stored["s"])
    rows, columns = map(int, stored["shape"])
    if stored["prep"] not in SCALINGS or not count or rows < m or columns < n:
        raise ValueError("shape")
    remainder, tolerance, norm = (float(numbers(key)) for key in ("remainder", "tolerance", "norm"))
    whole = SVD(
        np.broadcast_to(np.nan, (rows, count)),
        numbers("s", count),
        np.broadcast_to(np.nan, (count, columns)),
        msg("blocks"),
        numbers("next_s", -1),
        remainder,
        _floor=tolerance,
    )
    U, Vt = numbers("U", m, count), numbers("Vt", count, n)
    own = fit_scaling(matrix.values, stored["prep"])
    # The file lacks the columns' lengths. All components give them, and else the sample does.
    lengths = own.lengths * math.sqrt(rows / m)
    if whole.complete:
        lengths = np.array([frobenius(column) for column in Vt.T * whole.s])
    scaling = replace(own, means=numbers("means", n), scales=numbers("scales", n), lengths=lengths)
    by_energy = int(np.searchsorted(whole.energies(), _ENERGY))
    advice = RankAdvice(
        int(stored["suggested_k"]),
        "",
        None,
        None,
        None,
        None,
        by_energy,
        _ENERGY,
        _is_measured=True,
    )
    return sample_of(matrix, whole, (U, Vt), scaling, advice, numbers("errors", count + 1), norm)
