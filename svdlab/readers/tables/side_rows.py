"""Rows at either end of a table that look like the others, but sum them up or describe them."""

import re

from svdcore.arrays import Floats
from svdcore.messages import listed, msg, plural
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables import patterns
from svdlab.readers.tables.grid import spread
from svdlab.readers.tables.numbers import clean_label
from svdlab.readers.tables.tally import Tally
from svdlab.wording import quoted

# Programs set their own tallies apart from the user's labels with a mark, as in __ambiguous.
_RESERVED = re.compile(r"(__?|[;>*$~])[^\W\d_]|.*[:：=]$")
# Or they count, in rows of their own, what fell into none of the others.
_LEFTOVER = re.compile(
    r"(?i)([a-z]+_)+(unmapped|unassigned|multi_?mapp(ing|ed)|(no)?feature|ambiguous|aligned|unique|"
    r"aqual)|unmapped|ambiguous|(lower )?detection limits?|lo[dq]|検出限界|定量下限"
)
_STATISTIC = re.compile(
    r"(?i)(r?sd|s\.d\.|sem|st(an)?d(ard)?\.? ?(dev(iation)?|err(or)?)?\.?|stdev|variance|%?cv|"
    r"median|m(in|ax)(imum)?\.?|count|標準偏差|分散|中央値|最[大小]値?):?"
)
# A row that says something about each sample, where the other rows measure it.
_TRAIT = re.compile(
    r"(?i)(sample[ _.]?)?(labels?|class(es)?|groups?|condition|treatment|batch|type|replicate|"
    r"phenotype|.weight)|群|グループ|クラス"
)
_MOST_SUMMARIES = 20


def below_side_rows(table: Tally, top: int, has_header: bool, remarks: Remarks) -> int:
    """The first rows may hold leftover counts, or each column's class as a few codes."""
    labels: list[str] = []
    for row in range(top, len(table.fits) - 5):
        label, codes = clean_label(table.grid.cells(row, 1)[0]), table.row_numbers(row)
        is_trait = _TRAIT.fullmatch(label) and _are_few_codes(codes)
        is_of_header = has_header and (is_trait or _numbers_the_columns(table, row))
        if not (is_of_header or _is_set_apart(table, row)) or label in labels:
            break
        labels.append(label)
    if not labels or table.grid.cells(top + len(labels), 1)[0].strip() in labels:
        return top
    remarks.doubts.append(
        msg(
            "Left out at the top of the table, for looking like classes or tallies: {labels}. To "
            "keep such rows, set the header rows.",
            labels=listed(map(quoted, labels)),
        )
    )
    return top + len(labels)


def above_summaries(table: Tally, top: int, bottom: int, remarks: Remarks) -> int:
    labels: list[str] = []
    while bottom - 2 > top and (label := _summary_label(table, bottom - 1)):
        if len(labels) == _MOST_SUMMARIES:  # so many are rows like any other
            return bottom + len(labels)
        labels, bottom = [label, *labels], bottom - 1
    # Max may be a person, and a table of statistics has no other rows to speak of.
    if any(map(_STATISTIC.fullmatch, labels)) and (len(labels) == 1 or bottom - top < 4):
        return bottom + len(labels)
    if labels:
        remarks.doubts.append(
            plural(
                "The row {labels} on {place} looks like a summary, and was left out. To keep it, "
                "set the footer rows to 0.",
                "The rows {labels}, from {place} on, look like summaries, and were left out. To "
                "keep them, set the footer rows to 0.",
                len(labels),
                labels=listed(map(quoted, labels)),
                place=table.grid.place(bottom),
            )
        )
    return bottom


def _summary_label(table: Tally, row: int) -> str | None:
    texts = _ends(table, row)
    if _STATISTIC.fullmatch(texts[0]) or _is_set_apart(table, row):
        return texts[0]
    return next(filter(patterns.TOTAL.fullmatch, texts), None)


def _ends(table: Tally, row: int) -> list[str]:
    """The cells where a row's label may stand."""
    texts = table.cells.texts(row)
    return list(map(clean_label, texts[:3] + texts[-1:]))


def _are_few_codes(values: Floats) -> bool:
    return patterns.is_whole(values) and 2 * len(set(values)) <= len(values) + 1


def _is_set_apart(table: Tally, row: int) -> bool:
    """By its label, unless the table is made of such rows."""
    labels = table.grid.column(0, [row, *spread(range(len(table.fits)), 20)])
    own, *others = (bool(_RESERVED.match(x) or _LEFTOVER.fullmatch(x)) for x in labels)
    return own and sum(others) < 0.6 * len(others)


def _numbers_the_columns(table: Tally, row: int) -> bool:
    """Printed tables count 1, 2, 3 under the names, with a digit or a letter for the labels."""
    own, below = (len(label.strip()) for label in table.grid.column(0, [row, row + 1]))
    values = table.row_numbers(row)
    return own < 2 < below and len(values) > 3 and patterns.is_counter(values)
