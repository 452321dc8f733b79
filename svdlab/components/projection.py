"""New rows on the components of a fit that stays as it is."""

from dataclasses import dataclass

import numpy as np

from svdcore import PCA
from svdcore.arrays import Floats
from svdcore.messages import plural
from svdcore.values import stored
from svdlab.shaping.table import Table

_MOST_COMPONENTS = 50


@dataclass(frozen=True, eq=False)
class Projection:
    """`values` are the rows as shaped, with their missing cells filled."""

    labels: list[str]
    values: Floats
    scores: Floats
    notes: list[str]


def project(model: PCA, new: Table, missing: str) -> Projection:
    """Missing cells are filled in the way that `missing` filled the fit's own."""
    values, notes = new.values, list(new.doubts)
    if count := int(np.isnan(stored(values)).sum()):
        values, note = _filled(model, values, missing, count)
        notes.append(note)
    return Projection(new.row_labels, values, model.transform(values), notes)


def _filled(model: PCA, values: Floats, missing: str, count: int) -> tuple[Floats, str]:
    if missing == "zero":
        return np.nan_to_num(values), plural(
            "{count:,} missing cell was taken as zero.",
            "{count:,} missing cells were taken as zero.",
            count,
        )
    if missing == "mean":
        return np.where(np.isnan(values), model.means, values), plural(
            "{count:,} missing cell took the fitted column mean.",
            "{count:,} missing cells took the fitted column means.",
            count,
        )
    return _expected(model, values), plural(
        "{count:,} missing cell was estimated from the rest of its row.",
        "{count:,} missing cells were estimated from the rest of their rows.",
        count,
    )


def _expected(model: PCA, values: Floats) -> Floats:
    """The likeliest values under the fitted covariance, given the other cells of each row."""
    result = model.svd
    count = min(result.rank, _MOST_COMPONENTS)
    factors = model.loadings[:, :count] * (result.s[:count] / result.s[0])
    # What the components leave over is noise on each cell.
    noise = (result.error(count) / result.s[0]) ** 2 / len(factors) + 1e-12
    prepared = (values - model.means) / model.scales
    whole = factors.T @ factors + noise * np.eye(count)
    for row in np.flatnonzero(np.isnan(prepared).any(axis=1)):
        gaps = np.isnan(prepared[row])
        seen = whole - factors[gaps].T @ factors[gaps]
        weights = np.linalg.solve(seen, np.nan_to_num(prepared[row]) @ factors)
        prepared[row, gaps] = factors[gaps] @ weights
    return np.where(np.isnan(values), prepared * model.scales + model.means, values)
