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


def norm(values, axis=None):
    return np.hypot.reduce(values, axis)  # takes no squares, so any scale is safe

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
_DENSE_RANGES = "low, high = A.min(axis=0), A.max(axis=0)"
_SPARSE_RANGES = "low, high = A.min(axis=0).toarray().ravel(), A.max(axis=0).toarray().ravel()"
_UNCENTRED = "constant, means = np.zeros(n, bool), np.zeros(n)"
_CENTRED = """\
constant = high - low <= 2 * np.finfo(float).eps * np.maximum(high, -low)
means = np.where(constant, high, (A / m).sum(axis=0))"""
_DENSE_LENGTHS = "lengths = norm(A - means, axis=0)"
_SPARSE_LENGTHS = """\
lengths = np.sqrt(m - np.bincount(A.indices, minlength=n)) * abs(means)  # of the zeros
np.hypot.at(lengths, A.indices, A.data - means[A.indices])"""
_UNSCALED = "scales = np.ones(n)"
_STANDARDISED = "scales = np.where(constant, 1.0, lengths / np.sqrt(m - 1))"
_DENSE_SVD = "U, s, Vt = np.linalg.svd((A - means) / scales, full_matrices=False)"
_SPARSE_SVD = """\
# Centring would fill every zero, so it is applied to the products instead.
unit = norm(lengths / scales) or 1.0  # svds takes squares, which must not overflow
weights = np.where(constant, 0.0, 1 / scales / unit)
prepared = LinearOperator(
    A.shape,
    matvec=lambda x: A @ (x.ravel() * weights) - (means * weights) @ x.ravel(),
    rmatvec=lambda y: (A.T @ y.ravel() - means * y.sum()) * weights,
    dtype=float,
)
U, s, Vt = svds(prepared, min(k, m - 1, n - 1), random_state=0)
U, s, Vt = U[:, ::-1], s[::-1] * unit, Vt[::-1]"""
_SIGNS = """\
# The largest entry of each row of Vt is positive; among near ties, the first.
first = np.argmax(abs(Vt) >= abs(Vt).max(axis=1, keepdims=True) * (1 - 1e-9), axis=1)
signs = np.sign(Vt[np.arange(len(Vt)), first])
U, Vt = U * signs, Vt * signs[:, None]"""


def script_files(table: Table, prep: Preparation, k: int, body: str) -> Builders:
    """reproduce.py, and data.npz if the data is too large for it.

    `body` ends the script. It finds A, k, U, s, Vt, `save(name, array)`, `norm(array)`, and by
    column `means`, `scales` and the `lengths` of A − means. `missing` indexes any filled cells.
    """
    if table.is_sample:
        return {}
    files = {"reproduce.py": lambda: _script(table, prep, k, body).encode()}
    return files if _is_embedded(table) else files | {"data.npz": lambda: _archive(table)}


def script_needs(table: Table) -> str:
    if table.is_sample:
        return msg("These files hold the sample only. The command wrote those of the whole matrix.")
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
    is_dense = isinstance(table.start, np.ndarray)
    ranges = _DENSE_RANGES if is_dense else _SPARSE_RANGES
    lines = [
        "m, n = A.shape",
        _UNCENTRED if prep == "none" else f"{ranges}\n{_CENTRED}",
        _DENSE_LENGTHS if is_dense else _SPARSE_LENGTHS,
        _STANDARDISED if prep == "standardize" else _UNSCALED,
        _DENSE_SVD if is_dense else _SPARSE_SVD,
    ]
    return "\n".join(lines)
