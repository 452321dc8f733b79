"""Columns of numbers that measure nothing: ids, constant codes, positions and repeated axes."""

import re

import numpy as np

from svdcore.messages import msg, plural
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables import patterns
from svdlab.readers.tables.body import Body
from svdlab.readers.tables.numbers import is_number
from svdlab.readers.tables.suspects import (
    LEADING,
    doubt_suspects,
    is_constant,
    is_serial,
    named_like_ids,
)

_SEQUENCE = re.compile(r"(?i)#?(chr|chrom(osome)?([ _.]name)?|seqnames?|contig|scaffold|strand)")
_POSITION = re.compile(
    r"(?i)((gene|tx|cds|chrom|exon|peak|transcript)[ _.]?)?"
    r"(start|end|stop|pos|position|tss|bp|mapinfo|coordinate)([ _.]?(pos|position|\(bp\)))?"
)
_EXTENT = re.compile(r"(?i)((gene|transcript|eff(ective)?)[ _.]?)?(length|width)")
_GENE = re.compile(
    r"(?i)(ens|ensembl|entrez)?[ _.]?(gene|transcript)([ _.]?(id|name|symbol))?|target_id|"
    r"(hgnc|hugo|mgi)?[ _.]?symbol|eff(ective)?[ _.]?length"
)
_PERIOD = re.compile(r"(?i)(.*[ _.])?(year|month|date|period)|.*(年度?|年次|時間軸)")


def gene_positions(body: Body) -> list[int]:
    """Start, end and length say where a gene lies, in a table whose names speak of genes."""
    names = [name.strip("'") for name in body.given]
    has_genes = any(map(_GENE.fullmatch, names[:20]))
    if not (has_genes or any(map(_SEQUENCE.fullmatch, names[:20]))):
        return []
    found = [
        column
        for column, name in enumerate(names)
        if _SEQUENCE.fullmatch(name) or _POSITION.fullmatch(name) or _EXTENT.fullmatch(name)
    ]
    return found if has_genes or len(found) > 1 else []


def measurements(body: Body, columns: list[int], keys: list[int], remarks: Remarks) -> list[int]:
    """Those of `columns` that no rule sets aside. A rule that would leave none is not applied."""
    for find, remark in _RULES if body.has_header and columns else ():
        aside = set(find(body, columns, keys))
        kept = [column for column in columns if column not in aside]
        if aside and body.numbers[kept].any():
            remark(body, sorted(aside), remarks)
            columns = kept
    doubt_suspects(body, columns, remarks)
    return columns


def _declared(body: Body, columns: list[int], keys: list[int]) -> list[int]:
    return sorted(body.layout.apart.intersection(columns))


def _positions(body: Body, columns: list[int], keys: list[int]) -> list[int]:
    return sorted(set(gene_positions(body)).intersection(columns))


def _repeated_axes(body: Body, columns: list[int], keys: list[int]) -> list[int]:
    """Instruments write the wavelengths again beside each spectrum."""
    if len(keys) != 1 or len(body) < 3:
        return []
    axis, name = body.values(keys[0]), body.given[keys[0]].rpartition(" ")[2]
    alike = [columns[i] for i in np.flatnonzero(body.top_values(columns)[1] == axis[1])]
    if patterns.is_counter(axis):  # data may count up too, so the names must agree
        alike = [c for c in alike if (name in body.given[c] if name else not body.given[c])]
    return [column for column in alike if np.array_equal(body.values(column), axis)]


def _constant_codes(body: Body, columns: list[int], keys: list[int]) -> list[int]:
    """One value throughout, named or sized like a code or a period, or among the labels."""
    top = body.top_values(columns)
    constant = [columns[i] for i in np.flatnonzero((top == top[0]).all(axis=0) & (top[0] > 0))]
    found = []
    for column in constant if len(body) > 2 else ():
        name, values = body.given[column], body.values(column)
        is_code = patterns.is_code_name(name) or _PERIOD.fullmatch(name) or values[0] >= 1e6
        is_code = (is_code and patterns.is_whole(values)) or _precedes_text(body, column)
        if is_code and is_constant(body, column):
            found.append(column)
    return found


def _precedes_text(body: Body, column: int) -> bool:
    """Whether a column stands before text, which in turn stands before most of the numbers."""
    texts = np.flatnonzero((body.words > body.numbers)[: min(LEADING, body.cells.width // 2)])
    return len(body) > 7 and bool((texts > column).any())


def _spacers(body: Body, columns: list[int], keys: list[int]) -> list[int]:
    """A blank column between the labels and the data holds a caption of the header."""
    first = columns[0]
    is_blank = not body.numbers[first] and not is_number(body.given[first])
    return [first] if is_blank and len(body) > 4 and body.words[:first].any() else []


def _ids(body: Body, columns: list[int], keys: list[int]) -> list[int]:
    """Whole numbers, gaps or not, that are named or written as codes; or a count of the rows."""
    if not keys:  # `key_columns` has judged the first to be data
        columns = [column for column in columns if column != body.present[0]]
    named = [
        column
        for column in named_like_ids(body, columns)
        if (
            patterns.is_whole(body.filled_values(column))
            if patterns.is_code_name(body.given[column])
            else is_serial(body, column) and patterns.is_counter(body.values(column))
        )
    ]
    leading = columns[: min(LEADING, len(columns) - 1)]
    padded = list(filter(body.has_padded_codes, leading))
    if 2 * len(padded) > len(columns):  # every number is written at a fixed width
        padded = []
    return named + padded + [c for c in leading if patterns.are_dates(body.values(c))]


def _note_declared(body: Body, columns: list[int], remarks: Remarks) -> None:
    remarks.notes.append(
        msg("Not measurements, by their types or roles: {names}.", names=body.named(columns))
    )


def _note_axes(body: Body, columns: list[int], remarks: Remarks) -> None:
    remarks.notes.append(msg("Repeats of the row labels: {names}.", names=body.named(columns)))


def _note_constants(body: Body, columns: list[int], remarks: Remarks) -> None:
    remarks.notes.append(msg("The same code in every row: {names}.", names=body.named(columns)))


def _note_spacers(body: Body, columns: list[int], remarks: Remarks) -> None:
    remarks.notes.append(msg("Blank in every row: {names}.", names=body.named(columns)))


def _doubt_positions(body: Body, columns: list[int], remarks: Remarks) -> None:
    remarks.doubts.append(
        plural(
            "Column {names} looks like a gene's position or length, and was left out. If it is "
            "data, change its role.",
            "Columns {names} look like a gene's position or length, and were left out. If they "
            "are data, change their roles.",
            len(columns),
            names=body.named(columns),
        )
    )


def _doubt_ids(body: Body, columns: list[int], remarks: Remarks) -> None:
    remarks.doubts.append(
        plural(
            "Left out for looking like an id: {names}. If it is data, change its role.",
            "Left out for looking like ids: {names}. If they are data, change their roles.",
            len(columns),
            names=body.named(columns),
        )
    )


_RULES = (
    (_declared, _note_declared),
    (_positions, _doubt_positions),
    (_repeated_axes, _note_axes),
    (_constant_codes, _note_constants),
    (_ids, _doubt_ids),
    (_spacers, _note_spacers),
)
