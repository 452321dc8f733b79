"""Principal component analysis as the SVD of centred data."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svdcore.arrays import Floats, Operator, as_floats, check_k, slabs
from svdcore.components.quantiles import beta_quantile, chi2_quantile, f_quantile
from svdcore.errors import InputError
from svdcore.messages import listed, msg, sentences
from svdcore.result import SVD
from svdcore.scaling import Scaling, fit_scaling
from svdcore.values import Values, as_values, is_sparse

_CONFIDENCE = 0.99
# A difference of squares this far below its terms is rounding.
_CANCELLED = 1e-12


@dataclass(frozen=True, eq=False)
class PCA:
    """Components of an n × p table, r of them. Variances divide by n − 1, as R's prcomp does.

    `svd` factors the centred, and perhaps standardised, table.
    """

    svd: SVD
    _scaling: Scaling
    _column_names: tuple[Hashable, ...] | None = None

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

    def transform(self, X: ArrayLike | Operator) -> Floats:
        """The scores of new rows, with the fitted means, scales and loadings.

        If the fit had named columns, as a DataFrame has, then named ones are matched to them.
        """
        given: Any = X
        order = _order_of(_column_names(X), self._column_names)
        rows = as_values(given if is_sparse(given) else np.atleast_2d(as_floats(given))[:, order])
        if rows.shape[1] != len(self.means):
            raise InputError(
                msg(
                    "The new rows have {given} columns, but the fit has {fitted}. "
                    "Give the same columns in the same order.",
                    given=rows.shape[1],
                    fitted=len(self.means),
                )
            )
        return np.asarray(self._scaling.apply(rows) @ self.loadings)


def _column_names(X: Any) -> tuple[Hashable, ...] | None:
    """Those of a data frame, or of one of its rows, from any library."""
    for attribute in ("column_names", "columns", "index"):
        names = getattr(X, attribute, None)
        if isinstance(names, Iterable) and not isinstance(names, str):
            return tuple(names)
    return None


def _order_of(
    given: tuple[Hashable, ...] | None, fitted: tuple[Hashable, ...] | None
) -> slice | list[int]:
    """Where each fitted column is among the given ones."""
    if given is None or fitted is None or given == fitted:
        return slice(None)
    places, known = {name: place for place, name in enumerate(given)}, set(fitted)
    if absent := [name for name in fitted if name not in places]:
        problem = msg("The new rows lack these columns of the fit: {names}.", names=listed(absent))
    elif extra := [name for name in given if name not in known]:
        problem = msg("The new rows have columns that the fit lacks: {names}.", names=listed(extra))
    elif not len(fitted) == len(given) == len(places):
        problem = msg("Some columns share a name, so they cannot be matched.")
    else:
        return [places[name] for name in fitted]
    advice = msg("Give the same columns, or an array with the columns in the fit's order.")
    raise InputError(sentences(problem, advice))


def pca(X: ArrayLike | Operator, *, scale: bool = False, k: int | None = None) -> PCA:
    """PCA of rows × variables. `scale` standardises each column; `k` computes the top k only.

    A scipy sparse X is centred implicitly, and with `k` is never made dense.

    >>> pca([[1, 2], [2, 4], [3, 6]]).explained.round(12).tolist()
    [1.0, 0.0]
    """
    table = as_values(X)
    scaling = fit_scaling(table, "standardize" if scale else "center")
    return PCA(scaling.factor(table, k), scaling, _column_names(X))


class Quality(NamedTuple):
    """By component: coordinates, % contributed to it, and cos² (the share it represents)."""

    coordinates: Floats
    contributions: Floats
    cos2: Floats


def variable_quality(model: PCA, X: Values) -> Quality:
    """For standardised data the coordinates are correlations with the components."""
    return _quality(model.loadings, model, model._scaling.lengths, np.sqrt(X.shape[0] - 1))


def row_quality(model: PCA, X: Values, k: int) -> Quality:
    return _quality(model.svd.U[:, :k], model, model._scaling.row_lengths(X), 1.0)


def _quality(vectors: Floats, model: PCA, lengths: Floats, divisor: float) -> Quality:
    projected = vectors * model.svd.s[: vectors.shape[1]]
    visible = np.where(lengths > model.svd.tolerance, lengths, np.inf)
    return Quality(projected / divisor, 100 * vectors**2, (projected / visible[:, None]) ** 2)


class Distances(NamedTuple):
    """Hotelling's T² within the first k components, and the distance from them."""

    t2: Floats
    residual: Floats


def distances(model: PCA, X: Values, k: int) -> Distances:
    result, scaling = model.svd, model._scaling
    k = min(check_k(k, 1, len(result.s)), result.rank)
    Vt, unit = result.Vt[:k], result.s[0] or 1.0
    if isinstance(X, np.ndarray):
        scores, residual = np.empty((len(X), k)), np.empty(len(X))
        for rows in slabs(*X.shape):
            prepared = scaling.apply(X[rows]) / unit
            scores[rows] = prepared @ Vt.T
            residual[rows] = np.linalg.norm(prepared - scores[rows] @ Vt, axis=1)
    else:
        # The residual of a sparse row is dense, so its length comes from Pythagoras.
        scores, squares = scaling.apply(X) @ Vt.T / unit, (scaling.row_lengths(X) / unit) ** 2
        left = squares - (scores**2).sum(axis=1)
        residual = np.sqrt(np.where(left > _CANCELLED * squares, left, 0.0))
    t2 = ((scores / (result.s[:k] / unit)) ** 2).sum(axis=1) * (result.shape[0] - 1)
    return Distances(t2, np.where(residual > 10 * result.tolerance / unit, residual * unit, 0.0))


def distance_limits(fitted: Distances, k: int, *, new: bool = False) -> tuple[float, float]:
    """The 99% limits of T² and of the residual for normal data: for fitted rows, or `new` ones."""
    rows = len(fitted.t2)
    return _t2_limit(rows, k, new), _residual_limit(fitted.residual)


def _t2_limit(n: int, k: int, new: bool) -> float:
    """A fitted row pulls the fit towards itself, so its T² is a bounded beta; a new row's is F."""
    if new:
        return k * (n + 1) * (n - 1) / (n * (n - k)) * f_quantile(_CONFIDENCE, k, n - k)
    share = beta_quantile(_CONFIDENCE, k / 2, (n - k - 1) / 2) if k < n - 1 else 1.0
    return (n - 1) ** 2 / n * share


def _residual_limit(residuals: Floats) -> float:
    """Box's approximation: the scaled χ² with the mean and variance of the squares."""
    unit = float(residuals.max())
    squares = (residuals / (unit or 1.0)) ** 2
    mean, variance = float(squares.mean()), float(squares.var())
    if variance <= 1e-8 * mean**2:
        return unit
    degrees = max(2 * mean**2 / variance, 0.1)
    return unit * math.sqrt(variance / (2 * mean) * chi2_quantile(_CONFIDENCE, degrees))
