"""Levels and numbers on the components of an MCA or FAMD: where they lie, and what they make."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Floats
from svdcore.messages import listed, msg, sentences
from svdcore.scaling import fit_scaling
from svdcore.values import window
from svdlab.figures.points import Cloud, sampling_note, scatter
from svdlab.figures.style import GREY, ORANGE
from svdlab.shaping.categories import Category
from svdlab.studies.pca.grids import share_grid
from svdlab.studies.pca.score_plot import Captioned, rows_cloud, score_plot
from svdlab.studies.pca.space import Space
from svdlab.studies.pca.view import View
from svdlab.wording import quoted

_MOST_NAMED, _MOST_IN_GRID, _MOST_DIMENSIONS = 2, 12, 8
_MOST_ON_MAP, _FEW_ROWS = 20, 30
_TELLING_LENGTH = 4  # Yes, 1 or High would say nothing
_STRONG = 0.33  # of a component's largest weight, or of its largest r²


@dataclass(frozen=True, eq=False)
class Variables:
    """What the columns of a space's table stand for: `numbers`, then each category's levels."""

    numbers: list[str]
    categories: list[Category]

    @property
    def names(self) -> list[str]:
        return [*self.numbers, *(category.name for category in self.categories)]

    @property
    def short_labels(self) -> list[str]:
        """A level goes without its column's name if it is a word that no other column has."""
        uses = Counter(level for category in self.categories for level in category.levels)
        return [
            level if uses[level] == 1 and len(level) > _TELLING_LENGTH else label
            for category in self.categories
            for level, label in zip(category.levels, category.labels, strict=True)
        ]

    def coordinates(self, space: Space, components: Sequence[int]) -> Floats:
        """FactoMineR's: a number's correlation, and a level's mean score, in MCA standardised."""
        scores = space.scores(components)
        means = self._level_means(space, scores)[0]
        if not self.numbers:
            return np.asarray(means / scores.std(axis=0))
        return np.vstack([self._correlations(space, scores), means])

    def links(self, space: Space, components: Sequence[int]) -> Floats:
        """For each variable, the share of each component's variance that it accounts for."""
        scores = space.scores(components)
        means, shares = self._level_means(space, scores)
        starts = np.cumsum([0, *(len(category.levels) for category in self.categories[:-1])])
        between = np.add.reduceat(shares[:, None] * means**2, starts) / scores.var(axis=0)
        return np.vstack([self._correlations(space, scores) ** 2, between])

    def _level_means(self, space: Space, scores: Floats) -> tuple[Floats, Floats]:
        """Also each level's share of the rows."""
        values, width = space.table.values, len(self.numbers)
        sizes = np.asarray(values.sum(axis=0))[width:]
        return (values.T @ scores)[width:] / sizes[:, None], sizes / len(scores)

    def _correlations(self, space: Space, scores: Floats) -> Floats:
        if not self.numbers:
            return np.empty((0, scores.shape[1]))
        numbers = window(space.table.values, columns=slice(len(self.numbers)))
        standardised = fit_scaling(numbers, "standardize").apply(numbers)
        return np.asarray(standardised.T @ scores / scores.std(axis=0, ddof=1) / (len(scores) - 1))


def level_map(space: Space, variables: Variables, view: View) -> Captioned:
    """The levels that weigh most on these components are named first."""
    if space.count < 2:
        return score_plot(space, view)
    width, shown = len(variables.numbers), view.components
    points = variables.coordinates(space, shown)[width:]
    weights = np.linalg.norm(space.columns[width:, shown], axis=1)
    levels = Cloud(
        msg("levels"),
        points,
        variables.short_labels,
        colour=GREY if view.marks else ORANGE,
        symbol="diamond" if len(shown) == 3 else "triangle-up",
        named=np.argsort(-weights, kind="stable")[:_MOST_ON_MAP],
    )
    rows = rows_cloud(space, view)
    if len(rows.points) > _FEW_ROWS:
        rows = replace(rows, named=False)
    # The levels are named first, and drawn last. They are no rows, and cannot be picked as such.
    chart = scatter([levels, rows], [space.axis_title(one) for one in shown], 460)
    chart.data = *chart.data[1:], chart.data[0].update(customdata=None)
    # The more rows there are, the fainter, so that the levels' names can be read over them.
    chart.update_traces(marker_opacity=float(np.clip(6 / len(rows.points) ** 0.5, 0.15, 0.85)))
    chart.update_traces(marker_opacity=1, marker_size=4 if len(shown) == 3 else 9, selector=-1)
    if chart.data[0].type == "scattergl":  # WebGL is drawn over all else, so the levels join it
        *others, last = chart.data
        on_top = go.Scattergl(last.to_plotly_json(), skip_invalid=True)
        chart = go.Figure([*others, on_top], chart.layout)
    chart.update_traces(textfont_weight="bold", selector=-1)
    meaning = msg(
        "Each level lies in the direction of the rows that have it. Levels that lie together, far "
        "from the centre, tend to occur in the same rows."
    )
    return Captioned(chart, sentences(meaning, sampling_note(len(rows.points))))


def reading_of_levels(space: Space, variables: Variables, component: int) -> str:
    links = variables.links(space, [component])[:, 0]
    makers = [quoted(variables.names[at], 30) for at in _strongest(links)]
    width, labels = len(variables.numbers), space.table.col_labels
    weights = space.columns[:, component]
    strong = _strongest(np.abs(weights))
    # A number marks both ends, so it is told at the upper one alone.
    high = [at for at in strong if weights[at] > 0 or at < width][:_MOST_NAMED]
    low = [at for at in strong if weights[at] < 0 and at >= width][:_MOST_NAMED]
    highs, lows = (
        listed(_phrase(labels[at], weights[at], at < width) for at in end) for end in (high, low)
    )
    return sentences(
        msg(
            "{name} is made mostly by {variables}.",
            name=space.with_share(space.called(component), component),
            variables=listed(makers, _MOST_NAMED + 1),
        ),
        highs and msg("High scores go with {levels}.", levels=highs),
        lows and msg("Low scores go with {levels}.", levels=lows),
    )


def _phrase(label: str, weight: float, is_number: bool) -> str:
    if not is_number:
        return quoted(label, 50)
    if weight > 0:
        return msg("high {column}", column=quoted(label, 30))
    return msg("low {column}", column=quoted(label, 30))


def _strongest(sizes: Floats) -> list[int]:
    order = np.argsort(-sizes, kind="stable")
    return [int(at) for at in order if sizes[at] > _STRONG * sizes[order[0]]]


def variable_grid(space: Space, variables: Variables, k: int) -> Captioned:
    count = min(max(k, 3), space.count, _MOST_DIMENSIONS)
    links = variables.links(space, range(count))
    # Each component's strongest variables, or those of the first would fill the grid.
    places = (-links).argsort(axis=0).argsort(axis=0).min(axis=1)
    chosen = np.argsort(places, kind="stable")[:_MOST_IN_GRID]
    strongest = chosen[np.argsort(-links[chosen].max(axis=1), kind="stable")]
    order = strongest[np.argsort(links[strongest].argmax(axis=1), kind="stable")]
    meaning = msg(
        "Which variables make each component: the share of its variance that each accounts for "
        "(r²)."
    )
    cut = msg("The strongest {shown} of {count:,} are shown.", shown=len(order), count=len(links))
    return Captioned(
        share_grid(space, [variables.names[at] for at in order], links[order]),
        sentences(meaning, cut if len(order) < len(links) else ""),
    )
