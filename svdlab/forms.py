"""The thin, truncated and full forms of one factorisation."""

from dataclasses import replace

import numpy as np

from svdcore import SVD
from svdcore.arrays import Floats
from svdcore.signs import leading_signs

FULL_SIDE = 60


def has_full_form(result: SVD) -> bool:
    return result.complete and max(result.shape) <= FULL_SIDE


def form_on_offer(result: SVD, form: str) -> str:
    return "thin" if form == "full" and not has_full_form(result) else form


def in_form(result: SVD, form: str, k: int) -> SVD:
    """`form` is "thin", "truncated" or "full". All three share their leading vectors."""
    if form == "truncated":
        return result.truncate(k)
    return full_form(result) if form_on_offer(result, form) == "full" else result


def full_form(result: SVD) -> SVD:
    return replace(result, U=_completed(result.U.T).T, Vt=_completed(result.Vt))


def _completed(rows: Floats) -> Floats:
    """Orthonormal rows, and after them a basis of what they leave out."""
    rest = np.linalg.qr(rows.T, mode="complete")[0].T[len(rows) :]
    return np.vstack([rows, rest * leading_signs(rest)[:, None]])
