"""reproduce.py: a script that holds its data, and repeats an analysis without SVD Lab."""

import io
import textwrap
from typing import Any

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg, sentences
from svdcore.scaling import Preparation
from svdcore.values import stored
from svdlab.exports.tables import Builders
from svdlab.shaping.table import Table

MOST_EMBEDDED = 2_000_000
_MOST_LINES = 100

_OPENING = '''\
"""Repeats an SVD Lab analysis, and saves the results beside this script.

{needs}
"""

from pathlib import Path

import numpy as np


def save(name, values):
    np.savetxt(Path(__file__).with_name(f"reproduced_{{name}}.csv"), values, delimiter=",")

'''
_FIND_DATA = """\
if not (path := Path(__file__).with_name("data.npz")).exists():
    raise SystemExit("Download data.npz from SVD Lab too, and keep it beside this script.")"""
_TO_SPARSE = """\
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, svds

A = csr_array((values, columns.astype(int), row_starts.astype(int)), shape={shape})"""
_DROP = """\
# Rows and columns that the app left out for their missing cells.
if A.shape != {shape}:
    A = A[:, ~np.isnan(A).all(axis=0)]
    A = A[~np.isnan(A).{test}(axis=1)]"""
_FILL = """\
# The app's values for the missing cells.
missing = tuple(fills[:, :2].T.astype(int))
A[missing] = fills[:, 2]"""
_DENSE_SCALING = {
    "none": "means, scales = np.zeros(A.shape[1]), np.ones(A.shape[1])",
    "center": "means, scales = A.mean(axis=0), np.ones(A.shape[1])",
    "standardize": """\
constant = np.ptp(A, axis=0) <= 2 * np.finfo(float).eps * abs(A).max(axis=0)
means, scales = A.mean(axis=0), np.where(constant, 1.0, A.std(axis=0, ddof=1))""",
}
_DENSE_SVD = """\
U, s, Vt = np.linalg.svd((A - means) / scales, full_matrices=False)
squares = ((A - means) ** 2).sum(axis=0)"""
_SPARSE_SVD = """\
# Centring would fill every zero, so it is applied to the products instead.
m, n = A.shape
means = {means}
squares = np.bincount(A.indices, (A.data - means[A.indices]) ** 2, n)
squares += (m - np.bincount(A.indices, minlength=n)) * means**2
scales = {scales}
prepared = LinearOperator(
    A.shape,
    matvec=lambda x: A @ (x.ravel() / scales) - (means / scales) @ x.ravel(),
    rmatvec=lambda y: (A.T @ y.ravel() - means * y.sum()) / scales,
    dtype=float,
)
U, s, Vt = svds(prepared, min(k, m - 1, n - 1), random_state=0)
U, s, Vt = U[:, ::-1], s[::-1], Vt[::-1]"""
_SPARSE_SCALES = "np.where(squares > m * (1e-15 * means) ** 2, np.sqrt(squares / (m - 1)), 1.0)"
_SIGNS = """\
# The largest entry of each row of Vt is positive; among near ties, the first.
first = np.argmax(abs(Vt) >= abs(Vt).max(axis=1, keepdims=True) * (1 - 1e-9), axis=1)
signs = np.sign(Vt[np.arange(len(Vt)), first])
U, Vt = U * signs, Vt * signs[:, None]"""


def script_files(table: Table, prep: Preparation, k: int, body: str) -> Builders:
    """reproduce.py, and data.npz if the data is too large for it.

    `body` ends the script. It finds A, k, U, s, Vt, `save(name, array)`, and by column `means`,
    `scales` and the `squares` of A − means. If cells were filled, `missing` indexes them.
    """
    files = {"reproduce.py": lambda: _script(table, prep, k, body).encode()}
    return files if _is_embedded(table) else files | {"data.npz": lambda: _archive(table)}


def script_needs(table: Table) -> str:
    return sentences(
        msg("reproduce.py repeats the analysis with numpy alone.")
        if isinstance(table.start, np.ndarray)
        else msg("reproduce.py repeats the analysis with numpy and scipy."),
        msg("It holds its own data.")
        if _is_embedded(table)
        else msg("The data is too large for it to hold, so keep data.npz beside it."),
    )


def _is_embedded(table: Table) -> bool:
    return table.start.size <= MOST_EMBEDDED


def _data(table: Table) -> dict[str, Any]:
    start: Any = table.start
    if isinstance(start, np.ndarray):
        arrays = {"A": start}
    else:
        arrays = {"values": start.data, "columns": start.indices, "row_starts": start.indptr}
    if table.filled is not None:
        arrays["fills"] = np.column_stack([*np.nonzero(table.filled), table.values[table.filled]])
    return arrays


def _archive(table: Table) -> bytes:
    out = io.BytesIO()
    np.savez(out, allow_pickle=False, **_data(table))
    return out.getvalue()


def _script(table: Table, prep: Preparation, k: int, body: str) -> str:
    opening = _OPENING.format(needs=textwrap.fill(script_needs(table), 96))
    parts = [opening, *_loading(table), *_shaping(table), f"k = {k}", _factoring(table, prep)]
    return "\n\n".join([*parts, _SIGNS, body.strip()]) + "\n"


def _loading(table: Table) -> list[str]:
    arrays = _data(table)
    if _is_embedded(table):
        lines = [f"{name} = {_spelled_out(array)}" for name, array in arrays.items()]
    else:
        lines = [_FIND_DATA, *(f'{name} = np.load(path)["{name}"]' for name in arrays)]
    return lines if "A" in arrays else [*lines, _TO_SPARSE.format(shape=table.start.shape)]


def _spelled_out(array: Floats) -> str:
    """A long array takes one line, so that the code after it is easy to find."""
    rows = np.atleast_2d(array)
    between = "\n" if len(rows) <= _MOST_LINES else "  "
    text = between.join(" ".join(map(repr, row.tolist())) for row in rows)
    return f'np.array("""\n{text}\n""".split(), dtype=float).reshape({array.shape})'


def _shaping(table: Table) -> list[str]:
    parts = [f"{_comment(step.sentence)}\n{step.code}".strip() for step in table.steps]
    has_filled = table.filled is not None
    if any(step.code for step in table.steps) or np.isnan(stored(table.start)).any():
        parts.append(_DROP.format(shape=table.values.shape, test="all" if has_filled else "any"))
    return [*parts, _FILL] if has_filled else parts


def _comment(sentence: str) -> str:
    """The sentence may quote a user's text, which must not break out of the comment."""
    printable = "".join(letter if letter.isprintable() else " " for letter in sentence)
    return textwrap.fill(printable, 96, initial_indent="# ", subsequent_indent="# ")


def _factoring(table: Table, prep: Preparation) -> str:
    if isinstance(table.start, np.ndarray):
        return f"{_DENSE_SCALING[prep]}\n{_DENSE_SVD}"
    return _SPARSE_SVD.format(
        means="np.zeros(n)" if prep == "none" else "A.sum(axis=0) / m",
        scales=_SPARSE_SCALES if prep == "standardize" else "np.ones(n)",
    )
