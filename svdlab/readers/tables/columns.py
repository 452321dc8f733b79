"""Which columns are labels, groups and numbers."""

import re
from dataclasses import dataclass

import numpy as np

from svdcore import InputError
from svdcore.messages import msg
from svdlab.readers.options import Overrides, find_column
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.body import Body
from svdlab.readers.tables.codes import gene_positions, measurements
from svdlab.readers.tables.keys import key_columns
from svdlab.readers.tables.labels import fill_outer_labels, index_levels, label_columns
from svdlab.readers.tables.numbers import TRUTH
from svdlab.wording import quoted

_MOST_GROUPS = 50
_NUMBER_WITH_EXTRAS = re.compile(r"[<>≤≥~±]? ?[-+]?\d[\d.,]*( ?[^\d\s/:.,_-].{0,9}|( [\d.,-]+)+)?")
_PERIOD = re.compile(r"\d{4} ?(年.*|[QMHWK]\d+)|\d\d?(月.*|[日時期])")


@dataclass(frozen=True)
class Roles:
    """`texts` are the columns that can group the rows, which the labels are among."""

    numbers: list[int]
    labels: list[int]
    texts: list[int]


def assign_roles(body: Body, overrides: Overrides, remarks: Remarks, *, seek_codes: bool) -> Roles:
    chosen = [find_column(wanted, body.names) for wanted in overrides.columns or []]
    is_text = body.words > body.numbers
    is_text[[] if chosen else _truth_groups(body, remarks)] = True
    texts = [column for column in body.present if is_text[column]]
    numeric = [column for column in body.present if not is_text[column]]
    body.load_texts(texts)
    texts, levels = texts[:_MOST_GROUPS], index_levels(body, texts)
    fill_outer_labels(body, texts, levels)

    if overrides.label_columns is None:
        keys = levels or key_columns(body, numeric, chosen, remarks)
    else:
        keys = list(range(min(overrides.label_columns, body.cells.width)))
    used = _without(numeric, keys)
    if chosen:
        used = chosen if overrides.label_columns is None else _without(chosen, keys)
    elif seek_codes:
        used = measurements(body, used, keys, remarks)
    if not body.numbers[used].any():
        raise InputError(
            msg("No column of numbers is left. Choose other columns, or fewer labels.")
        )

    labels = keys
    if overrides.label_columns is None and not levels:
        labels = label_columns(body, _without(texts, used), keys, min(used))
    if not chosen:
        explained = [*keys, *gene_positions(body), *body.layout.apart, *labels[:1] * (0 in labels)]
        _doubt_near_numbers(body, _without(texts, explained), remarks)
    _note_roles(body, used, labels, remarks)
    return Roles(used, labels, sorted({*texts, *keys, *body.layout.apart.intersection(numeric)}))


def _without(columns: list[int], dropped: list[int]) -> list[int]:
    unwanted = set(dropped)
    return [column for column in columns if column not in unwanted]


def _truth_groups(body: Body, remarks: Remarks) -> list[int]:
    """TRUE/FALSE columns are groups if they are few; else they are the data, as 1 and 0."""
    columns = list(map(int, np.flatnonzero((body.kinds[:100] == TRUTH).any(axis=0))))
    if not columns:
        return []
    names = body.named(columns)
    if 2 * len(columns) < np.count_nonzero(body.numbers):
        remarks.doubts.append(
            msg(
                "TRUE and FALSE in {names} were read as groups. If that is wrong, change their "
                "roles.",
                names=names,
            )
        )
        return columns
    remarks.doubts.append(
        msg(
            "TRUE and FALSE in {names} were read as 1 and 0. If that is wrong, change their roles.",
            names=names,
        )
    )
    return []


def _doubt_near_numbers(body: Body, columns: list[int], remarks: Remarks) -> None:
    """A column that is nearly numbers must not vanish without a word."""
    for column in columns:
        filled = [cell for cell in body.texts(column)[:200] if cell]
        near = [x for x in filled if _NUMBER_WITH_EXTRAS.fullmatch(x) and not _PERIOD.fullmatch(x)]
        is_near = 10 * body.numbers[column] >= len(body) or 2 * len(near) > len(filled)
        # One text throughout, such as 5 kg, is a heading and not a spoilt measurement.
        if body.words[column] and is_near and (len(set(filled)) > 1 or len(body) < 3):
            example = next((cell for cell in filled if not cell.replace(".", "").isdigit()), "")
            remarks.doubts.append(
                msg(
                    "Column {name} was read as text because of cells such as {cell}. If it holds "
                    "numbers, correct those cells, or make it data to treat them as missing.",
                    name=quoted(body.names[column]),
                    cell=quoted(example),
                )
            )


def _note_roles(body: Body, used: list[int], labels: list[int], remarks: Remarks) -> None:
    notes = remarks.notes
    notes.append(
        msg("Row labels: {names}.", names=body.named(labels))
        if labels
        else msg("Row labels: none.")
    )
    if left_out := _without(body.present, used + labels):
        notes.append(msg("Left out of the matrix: {names}.", names=body.named(left_out)))
    if empty := _without(list(range(min(used), max(used))), body.present):
        notes.append(
            msg("Dropped for having no name and no values: {names}.", names=body.named(empty))
        )
