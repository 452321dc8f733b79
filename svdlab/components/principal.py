"""PCA of a labelled table, and what it says in words."""

from typing import NamedTuple

import numpy as np

from svdcore import InputError, pca
from svdcore.arrays import Floats, Indices
from svdcore.components.principal import Distances, distance_limits, distances
from svdcore.messages import listed, msg, plural, sentences
from svdlab.analysis import Analysis
from svdlab.components.space import NO_VARIANCE, Space
from svdlab.wording import number, percent, quoted

_STRONG = 0.4  # of a component's largest weight


def principal_space(analysis: Analysis) -> Space:
    """`analysis` must be centred or standardised; its SVD is the PCA."""
    result = analysis.result
    if not result.rank:
        raise InputError(
            msg("Every column is constant, so there is no variance to explain. Load other data.")
        )
    count = min(len(result.s), result.shape[0] - 1)
    shares = analysis.model.explained[:count]
    return Space(analysis.table, "PC", shares, result.U, result.s, result.Vt.T)


def variances_of(analysis: Analysis, count: int) -> Floats:
    """Those of the first components, with rounding noise as 0."""
    model = analysis.model
    with np.errstate(over="ignore"):
        return np.where(model.explained > NO_VARIANCE, model.variances, 0.0)[:count]


class Scalings(NamedTuple):
    """The leading components' shares of the variance, either way."""

    centred: Floats
    standardised: Floats

    @property
    def sentence(self) -> str:
        return msg(
            "PC1 holds {centred} when centred and {standardised} when standardised.",
            centred=percent(self.centred[0]),
            standardised=percent(self.standardised[0]),
        )


def both_scalings(analysis: Analysis) -> Scalings:
    values, is_scaled = analysis.table.values, analysis.fit.scaling.mode == "standardize"
    count = min(10, values.shape[0] - 1, len(analysis.result.s))
    own = analysis.model.explained[:count]
    other = pca(values, scale=not is_scaled, k=count).explained
    return Scalings(other, own) if is_scaled else Scalings(own, other)


def divisor_sentence(rows: int) -> str:
    return msg(
        "Standardised scores from scikit-learn's StandardScaler and PCA are √(n/(n − 1)) = "
        "{factor:.6g} times these: it divides by n for the standard deviation, where SVD Lab and "
        "R divide by n − 1. Loadings and shares are the same.",
        factor=np.sqrt(rows / (rows - 1)),
    )


def reading_of(space: Space, component: int) -> str:
    """A component in plain words, from its strong weights."""
    if space.shares[component] < NO_VARIANCE:
        return msg("PC{number} holds no variance.", number=component + 1)
    weights, title = space.columns[:, component], space.title(component)
    high, low = (_strongest(sign * weights, space.table.col_labels) for sign in (1, -1))
    if low:
        return msg(
            "{name} is high for rows with high {high}, and low {low}.",
            name=title,
            high=high,
            low=low,
        )
    return msg("{name} is high for rows with high {high}.", name=title, high=high)


def _strongest(weights: Floats, labels: list[str], most: int = 4) -> str:
    strong = np.flatnonzero(weights >= _STRONG * np.abs(weights).max())
    first = strong[np.argsort(-weights[strong], kind="stable")[:most]]
    names = listed(quoted(labels[column], 30) for column in first)
    if len(strong) <= most:
        return names
    return msg("{items} and {more:,} more", items=names, more=len(strong) - most)


class Outliers(NamedTuple):
    """`excess` is each row's larger distance, as a multiple of its 99% limit."""

    found: Distances
    limits: tuple[float, float]
    excess: Floats
    worst: Indices


def outliers(analysis: Analysis, k: int, new: Floats | None = None) -> Outliers:
    """Among the fitted rows, or among `new` ones, whose limits are wider."""
    model, k = analysis.model, min(k, analysis.result.rank)
    fitted = distances(model, analysis.table.values, k)
    limits = distance_limits(fitted, k, new=new is not None)
    found = fitted if new is None else distances(model, new, k)
    off = found.residual / limits[1] if limits[1] else np.where(found.residual, np.inf, 0)
    excess = np.maximum(found.t2 / limits[0], off)
    return Outliers(found, limits, excess, np.argsort(-excess, kind="stable")[:10])


def outlier_sentence(unusual: Outliers, labels: list[str], k: int) -> str:
    return sentences(
        plural(
            "{count:,} row is beyond the 99% limits; the most unusual is {name}.",
            "{count:,} rows are beyond the 99% limits; the most unusual is {name}.",
            int((unusual.excess > 1 + 1e-9).sum()),
            name=quoted(labels[unusual.worst[0]]),
        ),
        msg(
            "The limits are {t2} for T² and {residual} for the residual.",
            t2=number(unusual.limits[0], 3),
            residual=number(unusual.limits[1], 3),
        ),
        plural(
            "A high T² is extreme along the first {count} component; a high residual does not "
            "follow it.",
            "A high T² is extreme along the first {count} components; a high residual does not "
            "follow them.",
            k,
        ),
    )
