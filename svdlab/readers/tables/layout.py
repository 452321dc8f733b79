"""Where a table starts and ends, and which lines name its columns.

Every line near an end gets points for being no row. Each possible edge scores the sum of the
lines outside it, the best score wins, and a small margin over the next is a doubt.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile

import numpy as np

from svdcore.messages import listed, msg, plural, sentences
from svdlab.advice import Advice
from svdlab.readers.options import Overrides
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables import descriptions, evidence
from svdlab.readers.tables.evidence import ROW, Score
from svdlab.readers.tables.grid import Grid
from svdlab.readers.tables.numbers import WORD, clean_label
from svdlab.readers.tables.pattern import RowPattern
from svdlab.roles import series
from svdlab.wording import quoted

_MARGIN = 2.0
_GAP = 2.0  # for an edge at a blank line
_HOPELESS = 8 * ROW  # this far under the best score, no later line can make up for it
_REACH = 2000  # the most lines that stand above or below a table
_MOST_TITLE_LINES = 4
_MOST_ODD_ENDS = 100


@dataclass(frozen=True)
class Layout:
    """`header` has the cells of each row of names, and `body` the grid's rows under them.

    `declared` are the columns that the file says are no measurements.
    """

    pattern: RowPattern
    header: list[list[str]]
    body: range
    declared: set[int] = field(default_factory=set)


def find_layout(
    grid: Grid,
    overrides: Overrides,
    remarks: Remarks,
    *,
    is_matrix: bool,
    headings: str = "heading",
) -> Layout:
    """`headings` is the topic of the names that are usual in this kind of table."""
    end, count = max(len(grid.rows) - (overrides.skip_footer or 0), 0), overrides.header_rows
    pattern = RowPattern(grid.keep(range(max(end, 1))))
    scores, top, rival = _top_edge(pattern, headings)
    names = _rows_of_names(pattern, scores[:top])
    declared = descriptions.declared_apart(
        [grid.cells(x.line.row) for x in scores[:top] if x.part == "description"]
    )
    if stated := count is None and _stated_shape(pattern, scores[:top], names):
        top, declared = stated
    start = names[0].line.row if names else top
    if overrides.skip_rows is not None and (count is not None or not names):
        start, top = 0, top * bool(names)
    header = [_cells(grid, score) for score in names]
    if count is None and not stated:
        _doubt_top(pattern, scores, top, rival, names, remarks, is_matrix)
    if count is not None and not (names and (start, start + count) == (names[0].line.row, top)):
        top, declared = min(start + count, end), set()
        header = [_cells(grid, x) for x in scores[start:top]]
        header += [grid.cells(row) for row in range(max(start, len(scores)), top)]
    if "header_rows" not in grid.known:
        _note_top(grid, start, top if header else start, remarks)

    is_open = overrides.skip_footer is None
    bottom = _bottom_edge(pattern, top, remarks, is_matrix) if is_open else max(end, top)
    if bottom < len(grid.rows):
        remarks.notes.append(
            plural(
                "Skipped {count:,} line below the table, from {place} on.",
                "Skipped {count:,} lines below the table, from {place} on.",
                len(grid.rows) - bottom,
                place=grid.place(bottom),
            )
        )
    header = [list(map(clean_label, cells)) for cells in header]
    return Layout(pattern, header, range(top, bottom), declared)


def joined_names(levels: Sequence[Sequence[str]]) -> list[str]:
    """One name for each column, from the cells of several header rows."""
    if len(levels) == 1:
        return list(levels[0])
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*levels, strict=True)]


def _top_edge(pattern: RowPattern, headings: str) -> tuple[list[Score], int, int | None]:
    """The lines that were scored, the first row, and another edge if it scores nearly as well."""
    scores: list[Score] = []
    totals, best, total, lost = [0.0], 0.0, len(pattern.grid.rows), 0
    for row in range(min(total - 1, _REACH)):
        scores.append(score := evidence.score_above(pattern, row, scores[-40:], headings))
        lost += score.points <= ROW / 2
        if lost > total - row - 1 or totals[-1] + score.points < best + _HOPELESS:
            break
        totals.append(totals[-1] + score.points)
        best = max(best, totals[-1])
    top = totals.index(best)
    # Only a line of numbers that may be names leaves the edge open: others could not be rows.
    rivals = [
        row + (row >= top)
        for row in range(max(top - 1, 0), min(top + 1, len(totals) - 1))
        if scores[row].part == "names" and scores[row].line.numbers
        if abs(scores[row].points) < _MARGIN
    ]
    return scores, top, next(iter(rivals), None)


def _rows_of_names(pattern: RowPattern, outside: list[Score]) -> list[Score]:
    """The run of lines with the most different names. Notes and annotations part the runs."""

    def is_names(score: Score) -> bool:
        line = score.line
        is_detail = line.label and line.filled < min(pattern.used, 3) and score is not outside[-1]
        is_numbers = line.numbers and score.points <= 0
        return score.part == "names" and not (is_detail or is_numbers)

    if pattern.used <= 2:  # settings are pairs too, so no header stands above one
        outside = list(takewhile(lambda x: x.part != "aside", reversed(outside)))[::-1]
    runs = [_one_header(pattern, list(run)) for fits, run in groupby(outside, is_names) if fits]

    is_one_block = pattern.used > 3 and not any(map(pattern.follows_gap, range(len(outside))))

    def variety(run: list[Score]) -> tuple[int, bool]:
        """Of equals the last wins, unless a file of series opens with their titles."""
        names = ({cell for x, cell in score.line.cells.items() if x and cell} for score in run)
        return max(map(len, names)), run[0].line.row == 0 and is_one_block

    return max(reversed(runs), key=variety, default=[])


def _one_header(pattern: RowPattern, run: list[Score]) -> list[Score]:
    """Pairs of words and titles split at spaces look like names, so there only the last counts."""
    if pattern.grid.separator == " " or (pattern.used <= 2 and len(run) > 2):
        has_units = descriptions.are_units(list(run[-1].line.cells.values()))
        return run[-1 - has_units :]
    for index in range(len(run) - 1, 0, -1):  # a blank line ends it, once every column has a name
        named = {x for score in run[index:] for x, cell in score.line.cells.items() if cell}
        if pattern.follows_gap(run[index].line.row) and named >= {*pattern.numeric} - {0}:
            return run[index:]
    return run


def _stated_shape(
    pattern: RowPattern, outside: list[Score], names: list[Score]
) -> tuple[int, set[int]] | None:
    """GCT files count their rows, columns, row annotations and column annotations in one line."""
    stated = [list(x.line.numbers.values()) for x in outside[:2] if x.line.filled == 4]
    if not (names and stated and len(stated[0]) == 4):
        return None
    rows, columns, row_annotations, column_annotations = stated[0]
    top = names[0].line.row + 1 + column_annotations
    if (top + rows, 1 + row_annotations + columns) != (len(pattern.grid.rows), pattern.used):
        return None
    del names[1:]
    return int(top), set(range(1, int(row_annotations) + 1))


def _cells(grid: Grid, score: Score) -> list[str]:
    row = score.line.row
    return [""] * (score.line.count - grid.counts[row]) + grid.cells(row)


def _note_top(grid: Grid, start: int, top: int, remarks: Remarks) -> None:
    if start:
        remarks.notes.append(
            plural(
                "Skipped {count:,} title line above the table.",
                "Skipped {count:,} title lines above the table.",
                start,
            )
        )
    places = listed(map(grid.place, range(start, top)))
    remarks.notes.append(
        msg("Header: {places}.", places=places) if places else msg("Header: none.")
    )


def _doubt_top(
    pattern: RowPattern,
    scores: list[Score],
    top: int,
    rival: int | None,
    names: list[Score],
    remarks: Remarks,
    is_matrix: bool,
) -> None:
    grid = pattern.grid
    if rival is not None:
        count = len(names) + rival - top
        numbers = list(scores[min(top, rival)].line.numbers.values())
        text = msg(
            "{place}, with {first:.10g}…{last:.10g}, could name the columns, or be data.",
            place=grid.opening_place(min(top, rival)),
            first=numbers[0],
            last=numbers[-1],
        )
        if rival < top:
            outcome = msg(
                "It was read as the header. If that is wrong, set the header rows to {n}.",
                n=max(count, 0),
            )
        else:
            outcome = msg(
                "It was read as data. If that is wrong, set the header rows to {n}.", n=count
            )
        action = msg("Read it as data") if rival < top else msg("Read it as the header")
        remarks.doubts.append(
            Advice(
                "header",
                sentences(text, outcome),
                action=action,
                changes={"header_rows": max(count, 0)},
            )
        )
    if names and names[0].line.count > grid.counts[names[0].line.row] and _may_be_data(pattern):
        text = msg(
            "The header is one cell short, so the first column was read as row labels. If it is "
            "data, set the label columns to 0."
        )
        remarks.doubts.append(Advice("short-header", text))
    asides = [x for x in scores[:top] if x.part in ("names", "aside") and x not in names]
    start = names[0].line.row if names else top
    # Settings come in pairs, so a table above takes more columns than two.
    wide = (score.line.row for score in scores[:start] if score.line.filled > 2)
    earlier = (row for row in wide if evidence.starts_table(pattern, row))
    if is_matrix and (row := next(earlier, None)) is not None:
        remarks.doubts.append(_doubt_other_table(grid, row, skip_footer=len(grid.rows) - start))
    elif lost := [score for score in asides if _could_be_row(pattern, score)]:
        advice = msg("To keep them, set the lines to skip and the header rows.")
        remarks.doubts.append(_doubt_lost("rows-above", lost, grid, advice))
    if top and not names and is_matrix:
        _check_title(pattern, scores[top - 1], remarks)


def _may_be_data(pattern: RowPattern) -> bool:
    """Whether the first column holds numbers that are neither quoted nor a count of the rows."""
    is_index = series.is_counter(pattern.first_column(pattern.line(pattern.sample[0].row - 1)))
    return not (pattern.has_labels or pattern.grid.quotes_first_column or is_index)


def _could_be_row(pattern: RowPattern, score: Score) -> bool:
    line = score.line
    is_detail = line.filled <= 2 < pattern.used or (pattern.used == 2 and not pattern.has_labels)
    is_sparse = 2 * len(line.numbers) < len(pattern.numeric)
    return len(line.numbers) > 0 and pattern.fits(line) and not (is_detail or is_sparse)


def _check_title(pattern: RowPattern, title: Score, remarks: Remarks) -> None:
    """A line of several words right above rows without names may be a header of another width."""
    line, grid = title.line, pattern.grid
    if line.filled == 1 or line.numbers or pattern.fits(line) or pattern.follows_gap(line.row + 1):
        return
    if grid.separator != " ":
        raise grid.ragged(line.row, pattern.width)
    text = msg(
        "{place} has {words:,} words for {columns:,} columns, and was skipped as a title. If "
        "it is the header, put names with spaces in quotes.",
        place=grid.opening_place(line.row),
        words=line.filled,
        columns=pattern.used,
    )
    remarks.doubts.append(Advice("title", text))


def _bottom_edge(pattern: RowPattern, top: int, remarks: Remarks, is_matrix: bool) -> int:
    grid, end = pattern.grid, len(pattern.grid.rows)
    if is_matrix and (second := _second_table(pattern, top)):
        end, skipped = second, int(grid.line_numbers[second]) - 1
        remarks.doubts.append(_doubt_other_table(grid, second, skip_rows=skipped))
    scores: list[Score] = []
    best, bottom, total = 0.0, end, 0.0
    for row in range(end - 1, max(top, end - _REACH), -1):
        scores.append(score := evidence.score_below(pattern, row, is_matrix))
        total += score.points
        is_summary = score.part == "aside" and score.points > 0
        if total < best + _HOPELESS or (is_summary and row < top + 2):
            break
        if (here := total + _GAP * pattern.follows_gap(row)) > best:
            best, bottom = here, row
    outside = scores[: end - bottom][::-1]
    lost = [score for score in outside if _could_be_row(pattern, score)]
    if outside and not (lost or pattern.follows_gap(bottom)):
        first = outside[0].line  # perhaps nothing but its shape sets it apart
        lost = outside[:1] if first.numbers and not evidence.reads_as_footnote(first.label) else []
    if lost and is_matrix:
        advice = msg("To keep them, set the footer rows to 0.")
        doubt = _doubt_lost("rows-below", lost, grid, advice)
        remarks.doubts.append(doubt.but(action=msg("Keep them"), changes={"skip_footer": 0}))
    return bottom


def _second_table(pattern: RowPattern, top: int) -> int | None:
    """Where another header, perhaps under a title, breaks the rows."""
    grid = pattern.grid
    is_break = np.diff(grid.line_numbers[top:]) > 1
    is_break |= grid.widths[top + 1 :] != pattern.usual_width
    ends = [row[-1:].isdigit() for row in grid.rows[top + 1 : top + _REACH]]
    if ends.count(False) <= _MOST_ODD_ENDS:  # in more, a last word is the table's own habit
        is_break[: len(ends)] |= ~np.array(ends, np.bool_)
    for start in (top + 1 + np.flatnonzero(is_break)[:_REACH]).tolist():
        lines = map(pattern.line, range(start, len(grid.rows) - 1)[: _MOST_TITLE_LINES + 1])
        line = next((x for x in lines if x.filled > 1 or x.kinds[0] != WORD), None)
        if line is None or (line.row == start and grid.rows[start] in grid.rows[:top]):
            continue  # a header that comes again without a title starts a page of the same table
        is_apart = line.row > start or pattern.follows_gap(start)
        if evidence.heads_rows(pattern, line, is_apart):
            return int(start)
    return None


def _doubt_other_table(grid: Grid, row: int, **changes: int) -> Advice:
    text = msg("Another table starts on {place}, and was not read.", place=grid.place(row))
    return Advice("second-table", text, action=msg("Read that one"), changes=changes)


def _doubt_lost(code: str, lost: list[Score], grid: Grid, advice: str) -> Advice:
    places = [evidence.summary_place(score.line) or 0 for score in lost]
    labels = [clean_label(x.line.cells[place]) for x, place in zip(lost, places, strict=True)]
    text = msg(
        "These rows hold numbers, but look like summaries, notes or annotations, and were left "
        "out: {labels}, from {place} on.",
        labels=listed(map(quoted, labels)),
        place=grid.place(lost[0].line.row),
    )
    return Advice(code, sentences(text, advice), rows=labels)
