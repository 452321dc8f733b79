"""A column of the file, such as a rating or a branch, set against the groups."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.messages import listed, msg
from svdlab.matrix import Column
from svdlab.readers.documents import Corpus
from svdlab.roles.profile import Profile
from svdlab.studies.topics.groups import Grouping
from svdlab.wording import number, quoted, whole_percent

_MOST_SHOWN, _MOST_TESTED, MOST_NUMBERS = 200, 2000, 12
_FALSE_FINDINGS = 0.05


@dataclass(frozen=True, eq=False)
class Crosstab:
    """`counts` is groups × `values`, with a last row for the documents in no group.

    A column of amounts has `means`, and `values` only if they are few.
    """

    name: str
    values: list[str]
    counts: Indices
    means: Floats | None
    findings: list[str]


def comparable_columns(corpus: Corpus) -> list[str]:
    """Those that vary, and hold amounts or repeated values. Ids and other texts say nothing."""
    names = []
    for name in corpus.other_columns:
        cells = corpus.columns[name]
        filled = Counter(filter(None, cells))
        is_repeated = 3 * len(filled) <= 2 * filled.total()
        varies = len(set(cells)) > 1 and cells != corpus.labels
        if varies and (is_repeated or holds_amounts(name, corpus.column(name))):
            names.append(name)
    return names


def holds_numbers(column: Column) -> bool:
    """A few cells such as "n/a" may stand among them."""
    return bool(np.count_nonzero(~np.isnan(column.numbers)) > 0.8 * sum(map(bool, column.texts)))


def holds_amounts(name: str, column: Column) -> bool:
    """Numbers whose mean says something, as that of branch codes or years does not."""
    profile = Profile(name, column)
    return holds_numbers(column) and not (
        profile.is_code or profile.are_years or _are_numbered_in_a_row(profile)
    )


def _are_numbered_in_a_row(profile: Profile) -> bool:
    """As branches 101 to 116 are: recurring whole numbers that fill a short range far from 0."""
    if not profile.is_whole or 2 * profile.level_count > len(profile):
        return False
    if profile.named("subject", "class"):
        return True
    low, span = profile.values.min(), np.ptp(profile.values) + 1
    starts_a_hundred = low >= 100 and low % 100 <= 1
    return bool(starts_a_hundred and span < low / 2 and 2 * profile.level_count > span)


def tabulate(name: str, column: Column, grouping: Grouping, *, as_amounts: bool) -> Crosstab:
    if not as_amounts:
        findings = _standing_out(name, *_counts(column, grouping, _MOST_TESTED), grouping)
        return Crosstab(name, *_counts(column, grouping, _MOST_SHOWN), None, findings)
    means = np.array([_mean(column.numbers[group.members]) for group in grouping.groups])
    values, counts = _counts(column, grouping, MOST_NUMBERS)
    if len(values) > MOST_NUMBERS:
        values, counts = [], counts[:, :0]
    return Crosstab(name, values, counts, means, _extremes(name, means, grouping))


def above_chance(counts: Indices) -> list[tuple[int, int]]:
    """The cells that are fuller than their row and column explain, from the surest.

    Fisher's exact test, with Bonferroni's bound for the number of cells.
    """
    total, rows, columns = counts.sum(), counts.sum(axis=1), counts.sum(axis=0)
    # No cell passes without being this far up, and the test takes a while to import.
    cells = np.argwhere(counts >= np.outer(rows, columns) / max(total, 1) + 2)
    if not len(cells):
        return []
    from scipy.stats import hypergeom

    row, column = cells.T
    chances = hypergeom.sf(counts[row, column] - 1, total, rows[row], columns[column])
    surest = np.argsort(chances, kind="stable")
    return [(row[at], column[at]) for at in surest if chances[at] < _FALSE_FINDINGS / counts.size]


def _standing_out(name: str, values: list[str], counts: Indices, grouping: Grouping) -> list[str]:
    """A sentence for each group that has such values."""
    totals, by_group = counts.sum(axis=0), defaultdict(list)
    for group, value in above_chance(counts):
        if group < len(grouping.groups) and value < _MOST_TESTED:
            by_group[group].append(
                msg(
                    "{value} ({count:,} of {total:,}, {share})",
                    value=quoted(values[value]) if values[value] else msg("(blank)"),
                    count=counts[group, value],
                    total=totals[value],
                    share=whole_percent(counts[group, value] / totals[value]),
                )
            )
    findings: list[str] = [
        msg(
            "Group {group} has {usual} of all documents, but a larger share of those whose {name} "
            "is {values}.",
            group=quoted(grouping.groups[group].title),
            usual=whole_percent(counts[group].sum() / len(grouping.labels)),
            name=quoted(name),
            values=listed(found, len(found)),
        )
        for group, found in sorted(by_group.items())
    ]
    return findings or [msg("No value of {name} stands out in any group.", name=quoted(name))]


def _extremes(name: str, means: Floats, grouping: Grouping) -> list[str]:
    if np.count_nonzero(~np.isnan(means)) < 2:
        return []
    low, high = int(np.nanargmin(means)), int(np.nanargmax(means))
    finding = msg(
        "The mean of {name} runs from {least} in group {low} to {most} in group {high}.",
        name=quoted(name),
        least=number(means[low], 3),
        low=quoted(grouping.groups[low].title),
        most=number(means[high], 3),
        high=quoted(grouping.groups[high].title),
    )
    return [finding]


def _counts(column: Column, grouping: Grouping, most: int) -> tuple[list[str], Indices]:
    """The values in order, of which all beyond the `most` commonest share the last place."""
    cells, seen = column.texts, Counter(column.texts)
    numbers = dict(zip(cells, np.nan_to_num(column.numbers, nan=np.inf), strict=True))
    common = (cell for cell, _ in seen.most_common(most))
    values = sorted(common, key=lambda cell: (numbers[cell], not cell, cell))
    places = {cell: place for place, cell in enumerate(values)}
    codes = np.array([places.get(cell, len(values)) for cell in cells])
    if len(seen) > most:
        values.append(msg("all others"))
    counts = np.zeros((len(grouping.groups) + 1, len(values)), np.intp)
    np.add.at(counts, (grouping.labels, codes), 1)
    return values, counts


def _mean(numbers: Floats) -> float:
    known = numbers[~np.isnan(numbers)]
    return float(np.sum(known / len(known))) if len(known) else np.nan
