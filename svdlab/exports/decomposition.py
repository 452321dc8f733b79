"""The files of one decomposition, each built only when asked for."""

import numpy as np

from svdcore.arrays import Floats
from svdlab.analysis import Analysis
from svdlab.exports.tables import Builders, components, matrix_csv

_SCRIPT = '''\
"""Reproduces an SVD Lab analysis with numpy. Keep {source} beside this script."""

import csv
from pathlib import Path

import numpy as np

with Path(__file__).with_name("{source}").open(encoding="utf-8-sig", newline="") as file:
    header, *rows = csv.reader(file)
A = np.array([row[1:] for row in rows], dtype=float)
k = {k}

{preparation}
U, s, Vt = np.linalg.svd((A - means) / scales, full_matrices=False)

# The largest entry of each row of Vt is positive; among near ties, the first.
first = np.argmax(abs(Vt) >= abs(Vt).max(axis=1, keepdims=True) * (1 - 1e-9), axis=1)
signs = np.sign(Vt[np.arange(len(Vt)), first])
U, Vt = U * signs, Vt * signs[:, None]

Ak = (U[:, :k] * s[:k]) @ Vt[:k] * scales + means
print("singular values:", s)
print("error at k over all cells:", np.linalg.norm(A - Ak))
'''
_PREPARATION = {
    "none": "means, scales = 0.0, 1.0",
    "center": "means, scales = A.mean(axis=0), 1.0",
    "standardize": (
        "constant = np.ptp(A, axis=0) <= 2 * np.finfo(float).eps * abs(A).max(axis=0)\n"
        "means, scales = A.mean(axis=0), np.where(constant, 1.0, A.std(axis=0, ddof=1))"
    ),
}


def decomposition_files(analysis: Analysis, k: int) -> Builders:
    """U, S and Vt hold every computed component; Ak and the residual are at rank k."""
    table, result, fit = analysis.table, analysis.result, analysis.fit
    rows, columns, count = table.row_labels, table.col_labels, len(result.s)

    def labelled(values: Floats) -> bytes:
        return matrix_csv(values, rows, columns)

    files = {
        "U.csv": lambda: matrix_csv(result.U, rows, components("u", count)),
        "S.csv": lambda: matrix_csv(result.s[:, None], components("σ", count), ["sigma"]),
        "Vt.csv": lambda: matrix_csv(result.Vt, components("v", count), columns),
        "Ak.csv": lambda: labelled(fit.rebuilt(k)),
        "residual.csv": lambda: labelled(fit.residual(k)),
        "A.csv": lambda: labelled(table.values),
    }
    source = "A.csv"
    if (filled := table.filled) is not None:
        source = "completed.csv"
        files[source] = files["A.csv"]
        files["A.csv"] = lambda: labelled(np.where(filled, np.nan, table.values))
    script = _SCRIPT.format(source=source, k=k, preparation=_PREPARATION[fit.scaling.mode])
    return {**files, "reproduce.py": script.encode}
