"""Tables of counts: genes by samples, and one classification against another."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdcore.values import stored
from svdlab.advice import Advice
from svdlab.matrix import is_numbered
from svdlab.roles.vocabulary import means
from svdlab.shaping.advising import Case
from svdlab.shaping.axes import places_of, times_of
from svdlab.shaping.transforms import totals

_SAMPLE_CELLS = 200_000
_LEAST_FEATURES, _PLAINLY_GENES = 50, 500
# Samples' totals lie within tenfold, and a tenth of the genes hold over 40% of the reads.
_LIKE_TOTALS, _TOP_SHARE = 10, 0.4
# The largest count is over this many times the usual one. Ranks and ratings stop at a ceiling.
_LONG_TAIL = 10
_LONGEST_SIDE = 100  # of a contingency table
_VARIATION = 0.45  # counts in a column differ by about this share of their mean, or more
_SMALL_COUNT = 5


def are_counts(values: Any) -> bool:
    """Whole numbers from 0, where not missing. A large table is judged on a sample."""
    sample = _sample(values)
    return bool(sample.any() and (sample >= 0).all() and (np.floor(sample) == sample).all())


def _sample(values: Any) -> Floats:
    cells = stored(values)
    return np.nan_to_num(cells[:: -(-cells.size // _SAMPLE_CELLS) or 1])


def gene_counts(case: Case) -> Iterator[Advice]:
    """Counts of many features, of which a few take most, in samples of like totals."""
    table, options = case.table, case.options
    if options.transform != "none" or min(table.values.shape) < 3:
        return
    if max(table.values.shape) < _LEAST_FEATURES or case.pixels:
        return
    # Programs that estimate counts give fractions.
    is_assay = means(table.row_title, "feature") or means(table.col_title, "feature")
    if not (are_counts(table.values) or (is_assay and (_sample(table.values) >= 0).all())):
        return
    if not _has_long_tail(table.values):
        return
    with np.errstate(over="ignore"):
        rows, columns = totals(table.values, axis=1), totals(table.values, axis=0)
    changes: dict[str, Any] = {"transform": "log-cpm"}
    if _are_samples(rows, columns) and not means(table.row_title, "feature"):
        features, samples, action = table.col_labels, table.row_labels, msg("Use log-CPM")
        text = msg("These look like gene counts, and the largest few would decide the result.")
    elif _are_samples(columns, rows):
        features, samples = table.row_labels, table.col_labels
        action, changes = msg("Transpose and use log-CPM"), {"transpose": True} | changes
        changes["transpose"] = not options.transpose
        text = msg("These look like gene counts, with a sample in each column.")
    else:
        return
    if is_numbered(samples) or places_of(samples) is None or is_assay:
        is_certain = is_assay or _are_gene_names(features)
        yield Advice("gene-counts", text, action=action, changes=changes, recommended=is_certain)


def _has_long_tail(values: Any) -> bool:
    """Totals cannot show this: blanks and zeros alone make some far larger than others."""
    cells = _sample(values)
    return bool(cells.any() and cells.max() / _LONG_TAIL > np.median(cells[cells > 0]))


def _are_samples(samples: Floats, features: Floats) -> bool:
    if len(features) < _LEAST_FEATURES or not samples.all() or not np.isfinite(samples.sum()):
        return False
    low, high = np.quantile(samples, [0.1, 0.9])
    largest = np.sort(features)[-(len(features) // 10) :]
    return bool(high < _LIKE_TOTALS * low and largest.sum() > _TOP_SHARE * features.sum())


def _are_gene_names(labels: Sequence[str]) -> bool:
    """Such as TP53, Xkr4 or ENSG00000141510, and not words, towns or mere positions."""
    sample = labels[:: len(labels) // 200 + 1]
    coded = [x for x in sample if x.isascii() and " " not in x and any(map(str.isdigit, x))]
    is_many = len(labels) >= _PLAINLY_GENES or any(means(x, "feature_code") for x in sample)
    return is_many and len(coded) > len(sample) / 2 and not is_numbered(labels)


def samples_in_columns(case: Case) -> Iterator[Advice]:
    """Assays and spectrometers write one sample to a column."""
    (m, n), title = case.table.values.shape, case.table.row_title
    is_tall = m >= max(_LEAST_FEATURES, 2 * n) and n > 2
    if is_tall and not case.is_rearranged and means(title, "feature", "spectral"):
        text = msg("Each column is a sample, and PCA compares rows.")
        action, changes = msg("Transpose"), {"transpose": True}
        yield Advice("samples-in-columns", text, action=action, changes=changes, recommended=True)


def is_contingency(case: Case) -> bool:
    """A small table with names on both sides, whose counts vary as frequencies do."""
    table = case.table
    if not (
        case.has_cells and 2 < min(table.values.shape) <= max(table.values.shape) <= _LONGEST_SIDE
    ):
        return False
    if case.options.transform != "none" or not are_counts(table.values):
        return False
    if case.options.pivot:
        return means(case.columns.find(case.options.pivot[2]), "frequency")
    if all(map(str.isdecimal, table.row_labels)) or is_numbered(table.col_labels):
        return False
    if means(table.row_title, "feature") or means(table.row_labels[0], "feature_code"):
        return False
    if times_of(table.row_labels) is not None or case.lies_along_axis:
        return False
    counts = np.nan_to_num(table.values)
    used = counts[:, counts.any(axis=0)]
    varies = np.median(used.std(axis=0) / used.mean(axis=0)) > _VARIATION
    # Ratings stop at a ceiling, and amounts in unlike units have no small cells in common.
    is_open = counts.max() > 10 and np.count_nonzero(counts == counts.max()) <= 2
    is_square_form = counts.shape[0] == counts.shape[1] and (counts == counts.T).all()
    overlap = np.mean(used.min(axis=0) < np.median(used))
    return bool(varies and is_open and overlap > 0.7 and not is_square_form)


def contingency_table(case: Case) -> Iterator[Advice]:
    options, is_chosen = case.options, case.options.method == "correspondence"
    if not (case.has_cells and (is_chosen or is_contingency(case))):
        return
    values = case.table.values
    has_blanks = options.missing == "low-rank" and bool(np.isnan(values).any())
    # Where counts go down to a few and none is 0, the zeros were left blank.
    omits_zeros = 0 < np.nanmin(values) <= _SMALL_COUNT or bool(options.pivot)
    zeros = {"missing": "zero"} if has_blanks else {}
    if zeros and (is_chosen or omits_zeros):
        text, action = msg("In a table of counts, a blank means none."), msg("Fill with zero")
        yield Advice("blank-counts", text, action=action, changes=zeros, recommended=True)
    if not is_chosen and options.prep != "standardize":
        text = msg(
            "If these are counts, correspondence analysis suits them better: it compares the "
            "rows' proportions, whatever their totals."
        )
        action, changes = msg("Use correspondence analysis"), {"method": "correspondence"} | zeros
        yield Advice("contingency-table", text, action=action, changes=changes)
