"""Principal component analysis as the SVD of centred data."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svdcore.arrays import Floats, as_floats, as_matrix, check_k, slabs
from svdcore.decompose import svd
from svdcore.errors import InputError
from svdcore.result import SVD
from svdcore.scaling import Scaling, fit_scaling

_CONFIDENCE = 0.99


@dataclass(frozen=True, eq=False)
class PCA:
    """Components of an n × p table, r of them. Variances divide by n − 1, as R's prcomp does.

    `svd` factors the centred, and perhaps standardised, table.
    """

    svd: SVD
    _scaling: Scaling

    @property
    def means(self) -> Floats:
        return self._scaling.means

    @property
    def scales(self) -> Floats:
        """Each column's standard deviation if standardised, else 1."""
        return self._scaling.scales

    @property
    def variances(self) -> Floats:
        return self.svd.s**2 / (self.svd.shape[0] - 1)

    @property
    def explained(self) -> Floats:
        """Each component's share of the total variance."""
        return (self.svd.s / (self.svd.error(0) or 1.0)) ** 2

    @property
    def loadings(self) -> Floats:
        """p × r, with columns of unit length."""
        return self.svd.Vt.T

    @property
    def scores(self) -> Floats:
        """n × r."""
        return self.svd.U * self.svd.s

    def transform(self, X: ArrayLike) -> Floats:
        """The scores of new rows, with the fitted means, scales and loadings."""
        rows = as_matrix(np.atleast_2d(as_floats(X)))
        if rows.shape[1] != len(self.means):
            raise InputError(
                f"The new rows have {rows.shape[1]} columns, but the fit has {len(self.means)}. "
                "Give the same columns in the same order."
            )
        return self._scaling.apply(rows) @ self.loadings


def pca(X: ArrayLike, *, scale: bool = False, k: int | None = None) -> PCA:
    """PCA of rows × variables. `scale` standardises each column; `k` computes the top k only."""
    table = as_matrix(X)
    scaling = fit_scaling(table, "standardize" if scale else "center")
    return PCA(svd(scaling.apply(table), k), scaling)


class Quality(NamedTuple):
    """By component: coordinates, % contributed to it, and cos² (the share it represents)."""

    coordinates: Floats
    contributions: Floats
    cos2: Floats


def variable_quality(model: PCA, X: Floats) -> Quality:
    """For standardised data the coordinates are correlations with the components."""
    return _quality(model.loadings, model, _lengths(model, X, axis=0), np.sqrt(len(X) - 1))


def row_quality(model: PCA, X: Floats, k: int) -> Quality:
    return _quality(model.svd.U[:, :k], model, _lengths(model, X, axis=1), 1.0)


def _lengths(model: PCA, X: Floats, axis: int) -> Floats:
    prepared = model._scaling.apply(X) / (model.svd.s[0] or 1.0)
    return np.asarray(np.linalg.norm(prepared, axis=axis) * model.svd.s[0])


def _quality(vectors: Floats, model: PCA, lengths: Floats, divisor: float) -> Quality:
    projected = vectors * model.svd.s[: vectors.shape[1]]
    visible = np.where(lengths > model.svd.tolerance, lengths, np.inf)
    return Quality(projected / divisor, 100 * vectors**2, (projected / visible[:, None]) ** 2)


class Distances(NamedTuple):
    """Hotelling's T² within the first k components, and the distance from them."""

    t2: Floats
    residual: Floats


def distances(model: PCA, X: Floats, k: int) -> Distances:
    result = model.svd
    k = min(check_k(k, 1, len(result.s)), result.rank)
    Vt, unit = result.Vt[:k], result.s[0] or 1.0
    t2, residual = np.empty((2, len(X)))
    for rows in slabs(*X.shape):
        prepared = model._scaling.apply(X[rows])
        scores = prepared @ Vt.T
        t2[rows] = ((scores / result.s[:k]) ** 2).sum(axis=1) * (result.shape[0] - 1)
        residual[rows] = np.linalg.norm((prepared - scores @ Vt) / unit, axis=1) * unit
    return Distances(t2, np.where(residual > 10 * result.tolerance, residual, 0.0))


def distance_limits(fitted: Distances, k: int) -> tuple[float, float]:
    """Approximate 99% limits for normal data: χ² for T², Box's scaled χ² for the residual."""
    unit = float(fitted.residual.max()) or 1.0
    squares = (fitted.residual / unit) ** 2
    mean, variance = float(squares.mean()), float(squares.var())
    limit = 1.0 if mean else 0.0
    if variance > 1e-12:
        limit = variance / (2 * mean) * _chi2_quantile(2 * mean**2 / variance)
    return _chi2_quantile(k), unit * limit**0.5


def _chi2_quantile(degrees: float) -> float:
    """Wilson and Hilferty's cube-root approximation: within 1% from one degree of freedom."""
    spread = 2 / (9 * max(degrees, 0.1))
    return float(degrees * (1 - spread + NormalDist().inv_cdf(_CONFIDENCE) * spread**0.5) ** 3)
