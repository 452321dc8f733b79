"""A column of the file, such as a rating or a branch, set against the groups."""

from collections import Counter
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.messages import msg
from svdlab.matrix import Column
from svdlab.readers.documents import Corpus
from svdlab.text.groups import Grouping
from svdlab.wording import number, percent, quoted

_MOST_VALUES, _MOST_NUMBERS = 50, 12


@dataclass(frozen=True, eq=False)
class Crosstab:
    """`counts` is groups × `values`. A column of numbers has `means`, and `values` only if few."""

    name: str
    values: list[str]
    counts: Indices
    means: Floats | None

    @property
    def finding(self) -> str:
        return self._commonest() if self.means is None else self._extremes(self.means)

    def _extremes(self, means: Floats) -> str:
        if np.count_nonzero(~np.isnan(means)) < 2:
            return ""
        low, high = int(np.nanargmin(means)), int(np.nanargmax(means))
        return msg(
            "The mean of {name} runs from {least} in group {low} to {most} in group {high}.",
            name=quoted(self.name),
            least=number(means[low], 3),
            low=low + 1,
            most=number(means[high], 3),
            high=high + 1,
        )

    def _commonest(self) -> str:
        """The cell furthest above chance by its adjusted residual, with Bonferroni's bound."""
        total = max(self.counts.sum(), 1)
        groups, values = self.counts.sum(axis=1) / total, self.counts.sum(axis=0) / total
        expected = total * np.outer(groups, values)
        spread = np.sqrt(expected * np.outer(1 - groups, 1 - values))
        # Half a count is taken off, or one document in a rare cell would pass for a finding.
        excess = (self.counts - expected - 0.5) / np.where(spread > 0, spread, np.inf)
        excess[self.counts < 3] = 0
        if not excess.size or excess.max() < NormalDist().inv_cdf(1 - 0.05 / excess.size):
            return msg("No value of {name} stands out in any group.", name=quoted(self.name))
        group, value = np.unravel_index(excess.argmax(), excess.shape)
        return msg(
            "{value} stands out in group {group}: {share} of its documents, against {usual} of "
            "all.",
            value=quoted(self.values[value]) if self.values[value] else msg("(blank)"),
            group=group + 1,
            share=percent(self.counts[group, value] / self.counts[group].sum()),
            usual=percent(values[value]),
        )


def comparable_columns(corpus: Corpus) -> list[str]:
    """Those that vary, and hold numbers or repeated values. Ids and other texts say nothing."""
    names = []
    for name in corpus.other_columns:
        cells = corpus.columns[name]
        filled = Counter(filter(None, cells))
        is_repeated = 3 * len(filled) <= 2 * filled.total()
        varies = len(set(cells)) > 1 and cells != corpus.labels
        if varies and (is_repeated or holds_numbers(corpus.column(name))):
            names.append(name)
    return names


def holds_numbers(column: Column) -> bool:
    """A few cells such as "n/a" may stand among them."""
    return bool(np.count_nonzero(~np.isnan(column.numbers)) > 0.8 * sum(map(bool, column.texts)))


def tabulate(name: str, column: Column, grouping: Grouping) -> Crosstab:
    is_numeric = holds_numbers(column)
    values, codes = _categories(column, is_numeric)
    counts = np.zeros((len(grouping.groups), len(values)), np.intp)
    if values:
        grouped = grouping.labels >= 0
        np.add.at(counts, (grouping.labels[grouped], codes[grouped]), 1)
    means = [_mean(column.numbers[group.members]) for group in grouping.groups]
    return Crosstab(name, values, counts, np.array(means) if is_numeric else None)


def _categories(column: Column, is_numeric: bool) -> tuple[list[str], Indices]:
    """The values in order, and each cell's place among them. The rarest of many share the last."""
    cells = column.texts
    seen, numbers = (
        Counter(cells),
        dict(zip(cells, np.nan_to_num(column.numbers, nan=np.inf), strict=True)),
    )
    if is_numeric and len(seen) > _MOST_NUMBERS:
        return [], np.empty(0, np.intp)
    common = (cell for cell, _ in seen.most_common(_MOST_VALUES))
    values = sorted(common, key=lambda cell: (numbers[cell], not cell, cell))
    places = {cell: place for place, cell in enumerate(values)}
    codes = np.array([places.get(cell, len(values)) for cell in cells])
    return values + [msg("all others")] * (len(seen) > len(values)), codes


def _mean(numbers: Floats) -> float:
    known = numbers[~np.isnan(numbers)]
    return float(np.sum(known / len(known))) if len(known) else np.nan
