"""A correlation or covariance matrix, whose rows are variables and not observations."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdlab.advice import ASKED, Advice
from svdlab.roles.vocabulary import means
from svdlab.shaping.advising import Case

_MOST_EXTRAS = 3  # columns such as the mean, the standard deviation and N
_LARGEST = 2000
# Printed matrices are rounded, which can take an eigenvalue of the correlations below zero.
_ROUNDING, _LOWEST_EIGENVALUE = 0.011, -0.1


def covariance_matrix(case: Case) -> Iterator[Advice]:
    m, n = case.table.values.shape
    if not (case.has_cells and 2 < m <= _LARGEST and 0 <= n - m <= _MOST_EXTRAS):
        return
    for first in dict.fromkeys((0, n - m)):
        square = case.table.values[:, first : first + m]
        if is_covariance(square):
            extras = [*range(first), *range(first + m, n)]
            yield _advice(case, square, extras)
            return


def completed(square: Floats) -> Floats:
    """Papers print one triangle, and often dashes for the ones of the diagonal."""
    whole = np.where(np.isnan(square), square.T, square)
    if np.isnan(np.diag(whole)).all() and not (np.abs(whole) > 1).any():
        np.fill_diagonal(whole, 1.0)
    return whole


def is_covariance(square: Floats) -> bool:
    whole = completed(square)
    variances = np.diag(whole)
    if np.isnan(whole).any() or not (variances > 0).all():
        return False
    with np.errstate(over="ignore"):
        correlations = whole / np.sqrt(variances) / np.sqrt(variances)[:, None]
    if np.abs(correlations).max() > 1 + _ROUNDING:
        return False
    if np.abs(correlations - correlations.T).max() > _ROUNDING:
        return False
    return bool(np.linalg.eigvalsh(correlations)[0] > _LOWEST_EIGENVALUE)


def _advice(case: Case, square: Floats, extras: list[int]) -> Advice:
    if np.allclose(np.diag(completed(square)), 1):
        text = msg(
            "This looks like a correlation matrix, but its rows are taken for observations. To "
            "factor it as such, give the number of observations behind it."
        )
    else:
        text = msg(
            "This looks like a covariance matrix, but its rows are taken for observations. To "
            "factor it as such, give the number of observations behind it."
        )
    changes: dict[str, Any] = {"covariance": ASKED}
    if extras:
        changes["leave_out"] = tuple(case.names[place] for place in extras)
    for place in extras:
        column = case.table.values[:, place]
        is_count = (column == column[0]).all() and column[0] > 2 and column[0] % 1 == 0
        if is_count and means(case.names[place], "observations"):
            text = msg(
                "The table relates its columns to one another, over {count:,} observations.",
                count=int(column[0]),
            )
            changes["covariance"], action = int(column[0]), msg("Factor as a covariance matrix")
            return Advice(
                "covariance-matrix", text, action=action, changes=changes, recommended=True
            )
    return Advice("covariance-matrix", text, action=msg("Observations"), changes=changes)
