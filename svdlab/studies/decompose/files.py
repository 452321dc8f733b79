"""The files of one decomposition, each built only when asked for."""

import math

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdcore.values import window
from svdlab import limits
from svdlab.analysis import Analysis
from svdlab.exports.script import script_files
from svdlab.exports.tables import Builders, components, matrix_csv
from svdlab.forms import full_form, has_full_form

_REBUILDING = """\
Ak = (U[:, :k] * s[:k]) @ Vt[:k] * scales + means
residual = A - Ak
{leave_out}error = norm(residual)
save("Ak", Ak)"""
_LEAVE_OUT = "residual[missing] = 0  # the error counts observed cells only\n"
_WITHOUT_REBUILDING = """\
# Ak would be dense. Its layers are orthogonal, so the error follows from their sizes.
kept = norm(s[:k, None] * Vt[:k] * scales) / (norm(lengths) or 1.0)
error = norm(lengths) * np.sqrt(max(1 - kept**2, 0))"""
_SAVING = """
for name, factor in ("U", U), ("S", s), ("Vt", Vt):
    save(name, factor)
print("singular values:", s)
print(f"error at k = {k}:", error)"""


def decomposition_files(analysis: Analysis, k: int, form: str = "thin") -> Builders:
    """U, S and Vt hold every computed component, and in the full form U and Vt are square."""
    table, result = analysis.table, analysis.result
    if form == "full" and has_full_form(result):
        result = full_form(result)
    U, s, Vt = result.U, result.s, result.Vt
    factors = {
        "U.csv": lambda: matrix_csv(U, table.row_labels, components("u", U.shape[1])),
        "S.csv": lambda: matrix_csv(s[:, None], components("σ", len(s)), ["sigma"]),
        "Vt.csv": lambda: matrix_csv(Vt, components("v", len(Vt)), table.col_labels),
    }
    script = script_files(table, analysis.fit.scaling.mode, k, _ending(analysis))
    return {**factors, **({} if why_not_dense(analysis) else _dense_files(analysis, k)), **script}


def why_not_dense(analysis: Analysis) -> str:
    """Why the files with every cell are not on offer; empty if they are."""
    cells = math.prod(analysis.result.shape)
    if cells <= limits.CELLS.value:
        return ""
    return msg(
        "A, Aₖ and the residual are not offered as CSV: each would have {cells:,} cells, and the "
        "limit is {limit}. Any part of Aₖ follows from U, S and Vt.",
        cells=cells,
        limit=limits.CELLS.stated,
    )


def _dense_files(analysis: Analysis, k: int) -> Builders:
    table, fit = analysis.table, analysis.fit

    def labelled(values: Floats) -> bytes:
        return matrix_csv(values, table.row_labels, table.col_labels)

    files = {
        "Ak.csv": lambda: labelled(fit.rebuilt(k)),
        "residual.csv": lambda: labelled(fit.residual(k)),
        "A.csv": lambda: labelled(window(table.values)),
    }
    if (filled := table.filled) is not None:
        files["completed.csv"] = files["A.csv"]
        files["A.csv"] = lambda: labelled(np.where(filled, np.nan, window(table.values)))
    return files


def _ending(analysis: Analysis) -> str:
    table = analysis.table
    if not isinstance(table.start, np.ndarray):
        return _WITHOUT_REBUILDING + _SAVING
    return _REBUILDING.format(leave_out="" if table.filled is None else _LEAVE_OUT) + _SAVING
