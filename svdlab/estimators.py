"""SVD Lab's PCA as a scikit-learn transformer. This module alone needs scikit-learn."""

import math
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import _check_feature_names_in, check_is_fitted, validate_data
except ModuleNotFoundError as error:
    raise ImportError("svdlab.estimators needs scikit-learn: pip install scikit-learn") from error

import svdcore
from svdcore.arrays import Floats, sum_of_squares
from svdcore.components.tall import tall_pca
from svdcore.rank.columns import measured_columns
from svdcore.rank.completion import complete
from svdcore.rank.suggestion import advise, components_to_read
from svdcore.rank.worth_reading import horn_of
from svdcore.values import Values, as_values, is_sparse, stored, window
from svdlab.analysis import default_components
from svdlab.studies.pca.projection import expected_values

__all__ = ["PCA"]

_CHECKS = {"accept_sparse": "csr", "dtype": np.float64, "ensure_all_finite": False}


class PCA(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Principal components, of a table that may have blanks or be sparse.

    `n_components` is a count, or a share of the variance between 0 and 1. By default it is the
    suggested k, and at least 1. `standardize` divides each column by its standard deviation.

    Fitting sets `components_`, `n_components_`, `explained_variance_`, `explained_variance_ratio_`,
    `singular_values_`, `mean_` and `scale_`. Its blanks are filled by low-rank completion. A blank
    in a later row is estimated from the fit and the rest of that row alone.
    """

    def __init__(self, n_components: float | None = None, *, standardize: bool = False) -> None:
        self.n_components = n_components
        self.standardize = standardize

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        values = validate_data(self, X, ensure_min_samples=2, **_CHECKS)
        count, model = self._count_to_compute(values.shape), None
        if self.n_components is not None and not is_sparse(values):
            model = tall_pca(values, self.standardize, count)
        if model is None:
            if _has_blanks(values):
                # Later blanks are estimated better from more components than are kept.
                values, count = _completed(values), max(count, default_components(values.shape))
            model = svdcore.pca(values, scale=self.standardize, k=count)
        k = self._count_to_keep(model, values)
        # The fitted rows are not needed again, and must not travel in a pickle.
        self._model = replace(model, svd=replace(model.svd, U=np.empty((values.shape[0], 0))))
        self.n_components_, self.mean_, self.scale_ = k, model.means.copy(), model.scales.copy()
        self.components_, self.singular_values_ = model.svd.Vt[:k].copy(), model.svd.s[:k].copy()
        self.explained_variance_ = model.variances[:k]
        self.explained_variance_ratio_ = model.explained[:k]
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        values = validate_data(self, X, reset=False, **_CHECKS)
        weights = (self.components_ / self.scale_).T
        with np.errstate(invalid="ignore"):
            scores = (weights.T @ values.T).T  # BLAS is quickest with the thin factor first
        if not np.isfinite(scores).all() and _has_blanks(values):
            scores = expected_values(self._model, window(values)) @ weights
        scores -= self.mean_ @ weights
        return np.asarray(scores)

    def inverse_transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        return np.asarray(np.asarray(X, np.float64) @ self.components_ * self.scale_ + self.mean_)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        _check_feature_names_in(self, input_features, generate_names=False)
        return np.array([f"PC{index + 1}" for index in range(self.n_components_)], dtype=object)

    def _count_to_compute(self, shape: tuple[int, int]) -> int:
        wanted = self.n_components
        if wanted is None:
            return default_components(shape)
        if isinstance(wanted, Integral) and 1 <= int(wanted) <= min(shape):
            return int(wanted)
        if isinstance(wanted, Real) and 0 < float(wanted) < 1:
            return min(shape)
        raise ValueError(
            f"n_components={wanted!r} must be None, a share between 0 and 1, or a whole number "
            f"from 1 to min(n_samples={shape[0]}, n_features={shape[1]})."
        )

    def _count_to_keep(self, model: svdcore.PCA, values: Values) -> int:
        if self.n_components is None:
            return max(_suggested_k(model, values), 1)
        if self.n_components >= 1:
            return int(self.n_components)
        return int(np.searchsorted(model.svd.energies()[1:-1], self.n_components)) + 1


def _has_blanks(values: Values) -> bool:
    """Infinity is refused."""
    cells = stored(values)
    if math.isfinite(sum_of_squares(cells)):
        return False
    if np.isinf(cells).any():
        raise ValueError("X holds infinity. Replace it with a number, or with NaN for a blank.")
    return bool(np.isnan(cells).any())


def _completed(values: Values) -> Floats:
    """A column with no values becomes a constant one, which has no weight."""
    cells = window(values)
    return complete(np.where(np.isnan(cells).all(axis=0), 0.0, cells)).values


def _suggested_k(model: svdcore.PCA, values: Values) -> int:
    if not model.svd.rank:
        return 0
    advice = advise(model.svd, measured_columns(as_values(values), model._scaling, model.svd))
    return components_to_read(model, advice, None if is_sparse(values) else horn_of(model)).k
