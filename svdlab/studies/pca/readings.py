"""In plain words: what a component stands for, and whether the columns suit a PCA."""

import numpy as np

from svdcore.arrays import Floats
from svdcore.components.adequacy import Adequacy
from svdcore.messages import listed, msg
from svdlab.studies.pca.space import NO_VARIANCE, Space
from svdlab.wording import quoted

_STRONG = 0.4  # of a component's largest weight
_MOST_READINGS = 3


def worth_telling(space: Space, k: int) -> range:
    """The first of the kept components, and at least the two on the map."""
    return range(min(max(k, 2), space.count, _MOST_READINGS))


def readings(space: Space, k: int) -> list[str]:
    return [reading_of(space, one) for one in worth_telling(space, k)]


def reading_of(space: Space, component: int) -> str:
    """A component in plain words, from its strong weights."""
    if space.shares[component] < NO_VARIANCE:
        return msg("PC{number} holds no variance.", number=component + 1)
    weights = space.columns[:, component]
    title = space.with_share(space.called(component), component)
    high, low = (_strongest(sign * weights, space.table.col_labels) for sign in (1, -1))
    if not high:
        return msg("{name} is high for rows with low {low}.", name=title, low=low)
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


def adequacy_verdict(found: Adequacy) -> str:
    """The marks of 0.6 and 0.8 are Kaiser's."""
    p = "p < 0.001" if found.p < 0.001 else f"p = {found.p:.3f}"
    test = f"χ²({found.df}) = {found.chi2:.1f}, {p}"
    if found.p >= 0.05:
        return msg(
            "KMO is {kmo:.3f} (0.6 is the usual least), and Bartlett's test finds no correlation "
            "beyond chance, so components will mean little: {test}.",
            kmo=found.kmo,
            test=test,
        )
    if found.kmo < 0.6:
        return msg(
            "KMO is {kmo:.3f}, so the columns have little in common (0.6 is the usual least), "
            "though Bartlett's test finds them correlated beyond chance: {test}.",
            kmo=found.kmo,
            test=test,
        )
    if found.kmo < 0.8:
        return msg(
            "KMO is {kmo:.3f}, so the columns have enough in common (0.6 is the usual least), and "
            "Bartlett's test finds them correlated beyond chance: {test}.",
            kmo=found.kmo,
            test=test,
        )
    return msg(
        "KMO is {kmo:.3f}, so the columns have much in common, and Bartlett's test finds them "
        "correlated beyond chance: {test}.",
        kmo=found.kmo,
        test=test,
    )
