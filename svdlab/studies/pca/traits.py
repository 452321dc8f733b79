"""What sets each segment apart from the whole table, in the columns' own units."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from svdcore.arrays import Floats, Indices
from svdcore.messages import msg
from svdcore.scaling import fit_scaling
from svdcore.values import column_ranges, is_sparse
from svdlab.matrix import distinct
from svdlab.shaping.annotations import measurements
from svdlab.shaping.categories import BLANK, as_levels
from svdlab.shaping.table import Table
from svdlab.wording import number, quoted

_MOST_TRAITS = 5
_NOTABLE = 0.25  # of a column's standard deviation
_LEAST_SHARE = 0.15  # a level that fewer of its rows have does not describe a segment
_MOST_LEVELS = 50


class Measure(NamedTuple):
    """The mean of a column, or the share of the rows in which it holds `level`."""

    column: str
    level: str | None = None

    @property
    def heading(self) -> str:
        return self.column if self.level is None else f"{self.column} = {self.level}"

    def spelled(self, value: float) -> str:
        return number(value, 3) if self.level is None or np.isnan(value) else f"{value:.0%}"


class Trait(NamedTuple):
    measure: Measure
    inside: float
    overall: float
    stands_out: bool = True

    def phrase(self, mark: Callable[[str], str] = quoted) -> str:
        """`mark` sets the user's own words off, where they stand in a sentence."""
        column, level = self.measure
        if level is not None:
            return msg("{column} = {level}", column=mark(column), level=mark(level))
        if not self.stands_out:
            return mark(column)
        if self.inside > self.overall:
            return msg("high {column}", column=mark(column))
        return msg("low {column}", column=mark(column))

    def on_card(self, mark: Callable[[str], str]) -> tuple[str, str]:
        """The segment's own figure stands with the phrase, since a level may be rare in it."""
        inside, overall = map(self.measure.spelled, (self.inside, self.overall))
        return (
            msg("{trait}: {figure}", trait=self.phrase(mark), figure=inside),
            msg("all rows: {figure}", figure=overall),
        )

    def as_present(self) -> "Trait":
        """Few 1s in a column of 0 and 1 are told as many 0s."""
        if self.measure.level != "1" or self.inside >= self.overall:
            return self
        return Trait(Measure(self.measure.column, "0"), 1 - self.inside, 1 - self.overall)

    def repeats(self, other: "Trait") -> bool:
        has_same_figures = np.allclose(self[1:3], other[1:3], rtol=1e-9, atol=0)
        return self.measure.column == other.measure.column or has_same_figures

    @property
    def figures(self) -> str:
        inside, overall = map(self.measure.spelled, (self.inside, self.overall))
        if self.measure.level is None:
            return msg("mean {inside}, against {overall} overall", inside=inside, overall=overall)
        return msg("{inside}, against {overall} overall", inside=inside, overall=overall)


@dataclass(frozen=True, eq=False)
class Profile:
    """`means` and `effects` are segments × measures. An effect is in standard deviations."""

    measures: list[Measure]
    means: Floats
    overall: Floats
    effects: Floats

    def trait(self, segment: int, place: int) -> Trait:
        inside, overall = self.means[segment, place], self.overall[place]
        stands_out = bool(self.effects[segment, place] >= _NOTABLE)
        return Trait(self.measures[place], float(inside), float(overall), stands_out)

    def traits(self, segment: int) -> list[Trait]:
        """The strongest first. Columns that only repeat another's figures are passed over."""
        found: list[Trait] = []
        for place in np.argsort(-self.effects[segment].round(9), kind="stable").tolist():
            least = _NOTABLE if found else 0.0
            if len(found) == _MOST_TRAITS or self.effects[segment, place] < least:
                break
            new = self.trait(segment, place).as_present()
            if not any(map(new.repeats, found)):
                found.append(new)
        return found

    def says_it_all(self, place: int) -> bool:
        """Whether this one figure describes its column, as a mean or one of two shares does."""
        return sum(one.column == self.measures[place].column for one in self.measures) <= 2

    def most_different(self, columns: Collection[str]) -> str:
        """Of those that one figure describes. Empty if the segments differ little in any."""
        sizes = self.effects.max(axis=0)
        places = [at for at, one in enumerate(self.measures) if one.column in columns]
        notable = [at for at in places if sizes[at] >= _NOTABLE and self.says_it_all(at)]
        return self.measures[max(notable, key=sizes.__getitem__)].column if notable else ""

    def most_telling(self, column: str) -> int | None:
        """The measure of this column that differs most between the segments. Of two, the rarer."""
        places = [place for place, one in enumerate(self.measures) if one.column == column]
        widths = np.ptp(np.nan_to_num(self.means[:, places]), axis=0)
        ranked = np.lexsort((self.overall[places], -widths.round(9)))
        return places[ranked[0]] if places else None


def profile(table: Table, labels: Indices) -> Profile:
    """Of the table's columns and its annotations. Filled cells take no part."""
    members = (labels == np.arange(labels.max() + 1)[:, None]).astype(np.float64)
    nothing = Profile([], members[:, :0], np.empty(0), members[:, :0])
    blocks = [nothing, *_columns(table, members), *_annotations(table, labels, members)]
    return Profile(
        [measure for block in blocks for measure in block.measures],
        np.hstack([block.means for block in blocks]),
        np.hstack([block.overall for block in blocks]),
        np.nan_to_num(np.hstack([block.effects for block in blocks])),
    )


def _columns(table: Table, members: Floats) -> Iterator[Profile]:
    """A column of 0 and 1 is told as the share of its 1s."""
    values: Any = table.values
    if not values.shape[1]:
        return
    low, high = column_ranges(values)
    is_flag = (low == 0) & (high == 1) & (not is_sparse(values))
    if is_flag.any():
        is_known = True if table.filled is None else ~table.filled[:, is_flag]
        is_flag[is_flag] = ~((values[:, is_flag] % 1 > 0) & is_known).any(axis=0)
    names = zip(distinct(table.col_labels), is_flag, strict=True)
    measures = [Measure(name, "1" if flag else None) for name, flag in names]
    yield _numbers(measures, values, table.filled, members)


def _annotations(table: Table, labels: Indices, members: Floats) -> Iterator[Profile]:
    for name, texts in table.groups.items():
        if (amounts := measurements(texts)) is not None:
            gaps = np.isnan(amounts)[:, None]
            whole = np.where(gaps, np.nanmean(amounts), amounts[:, None])
            yield _numbers([Measure(name)], whole, gaps, members)
            continue
        codes, levels = pd.factorize(as_levels(texts), sort=True)
        if 1 < len(levels) <= min(_MOST_LEVELS, max(len(texts) / 2, 2)):
            yield _levels([Measure(name, level or BLANK) for level in levels], codes, labels)


def _numbers(measures: list[Measure], values: Any, gaps: Any, members: Floats) -> Profile:
    if gaps is None:
        sums, counts = members @ values, members.sum(axis=1, keepdims=True)
    else:
        sums, counts = members @ np.where(gaps, 0, values), members @ ~gaps
    scaling = fit_scaling(values, "standardize")
    with np.errstate(invalid="ignore"):  # a segment may have no value in a column
        means, overall = sums / counts, sums.sum(axis=0) / counts.sum(axis=0)
    return Profile(measures, means, overall, np.abs(means - overall) / scaling.scales)


def _levels(measures: list[Measure], codes: Indices, labels: Indices) -> Profile:
    """A segment is told by the levels that it has more of, so these effects keep their signs."""
    counts = np.zeros((labels.max() + 1, len(measures)))
    np.add.at(counts, (labels, codes), 1)
    shares, overall = counts / counts.sum(axis=1, keepdims=True), counts.sum(axis=0) / len(codes)
    effects = (shares - overall) / np.sqrt(overall * (1 - overall))
    return Profile(
        measures, shares, overall, np.where(shares < _LEAST_SHARE, -np.abs(effects), effects)
    )
