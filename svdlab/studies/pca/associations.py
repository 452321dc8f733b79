"""How strongly each annotation goes with each component."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from svdcore.arrays import Floats
from svdcore.components.association import share_by_class, share_by_line
from svdcore.components.quantiles import beta_quantile
from svdcore.messages import listed, msg
from svdlab.shaping.annotations import measurements
from svdlab.shaping.categories import as_levels
from svdlab.studies.pca.space import NO_VARIANCE, Space
from svdlab.wording import quoted

_LEAST_TOLD, _MOST_COMPARED = 4, 10
_MOST_TESTED = 20
_FALSE_ALARMS = 0.05
WORTH_SAYING = 0.02  # the r² of a small effect, after Cohen


class Association(NamedTuple):
    """`shares` has r² for each leading component, from `rows` values and `degrees` of freedom."""

    shares: Floats
    rows: int
    degrees: int


def associations(space: Space) -> dict[str, Association]:
    """By a line if the annotation is continuous, and otherwise by its class means (η²).

    An annotation that nearly names the rows would fit any component, and is passed over.
    """
    count = min(space.count, _MOST_COMPARED)
    scores = space.scores(range(count)) * (space.shares[:count] >= NO_VARIANCE)
    found = {}
    for name, texts in space.table.groups.items():
        if (amounts := measurements(texts)) is not None:
            rows = int(np.isfinite(amounts).sum())
            found[name] = Association(share_by_line(scores, amounts), rows, 1)
            continue
        codes, classes = pd.factorize(
            np.array([text or None for text in as_levels(texts)], dtype=object)
        )
        rows = int((codes >= 0).sum())
        if 1 < len(classes) <= max(rows / 2, 2 * (rows > 2)):
            found[name] = Association(share_by_class(scores, codes), rows, len(classes) - 1)
    return found


def strongest_first(found: Mapping[str, Association]) -> list[str]:
    return sorted(found, key=lambda name: -found[name].shares.max())


def association_sentence(space: Space, found: Mapping[str, Association], k: int) -> str:
    """Of the `k` kept components, and at least of the first few. Nobody reads the others."""
    count = max(k, _LEAST_TOLD)
    found = {name: link._replace(shares=link.shares[:count]) for name, link in found.items()}
    pairs = [
        msg(
            "{name} with {component} (r² = {share:.2f})",
            name=quoted(name, 30),
            component=space.called(component),
            share=found[name].shares[component],
        )
        for name in strongest_first(found)[:_MOST_TESTED]
        if (component := _beyond_chance(space, found[name])) is not None
    ]
    if pairs:
        return msg("The strongest links: {pairs}.", pairs=listed(pairs, 4))
    if not found:
        return ""
    if all(link.shares.max() < WORTH_SAYING for link in found.values()):
        return msg("The annotations have next to nothing to do with these components.")
    return msg("No annotation has a stronger link than chance could give with this many rows.")


def _beyond_chance(space: Space, link: Association) -> int | None:
    """The best component among those that pass the F test.

    With few rows, some minor component fits any annotation. The components therefore share one
    rate of false alarms, each by its variance.
    """
    shares = space.shares[: len(link.shares)]
    a, b = link.degrees / 2, (link.rows - link.degrees - 1) / 2
    for component in np.argsort(-link.shares, kind="stable").tolist():
        rate = _FALSE_ALARMS * shares[component] / shares.sum()
        if link.shares[component] < WORTH_SAYING:
            break
        if 1 - link.shares[component] < beta_quantile(rate, b, a):
            return int(component)
    return None
