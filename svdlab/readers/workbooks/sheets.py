"""A workbook's sheet as a grid."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from svdcore import InputError
from svdcore.arrays import Indices
from svdcore.messages import listed, msg
from svdlab.advice import Advice
from svdlab.readers.options import Overrides, find_sheet
from svdlab.readers.packing import Content
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.comments import drop_comments
from svdlab.readers.tables.grid import JOINER, Grid, plain_cell, spread
from svdlab.readers.tables.numbers import is_number
from svdlab.readers.workbooks.legacy import check_legacy, unseen_in_legacy
from svdlab.readers.workbooks.markup import unseen_in_zipped
from svdlab.readers.workbooks.zipped import check_zipped
from svdlab.wording import quoted


def read_sheet(content: Content, *, prose: bool) -> Grid:
    """The chosen sheet, or else the first with a table."""
    data, remarks = content.data, content.remarks
    is_zipped = data.startswith(b"PK")
    with _undamaged():
        (check_zipped if is_zipped else check_legacy)(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names, grids = _read_sheets(book, content.overrides)
    if not remarks.sheets:  # else the choice is among the files of an archive
        remarks.sheets = names
    if not grids:
        raise InputError(msg("The sheet is empty. Choose another sheet or file."))
    chosen = _first_table(grids, remarks, prose)
    remarks.sheet = remarks.sheet or chosen
    with _undamaged():
        place = book.sheet_names.index(chosen)
        unseen = unseen_in_zipped(data, chosen) if is_zipped else unseen_in_legacy(data, place)
    grid, formulas = grids[chosen], unseen.formula_doubts()
    if formulas and not (prose or _count_numbers(grid)):
        raise InputError(formulas[0])
    remarks.doubts += formulas
    if unseen.hidden_rows or unseen.hidden_columns:
        remarks.doubts += unseen.hidden_doubts(grid.line_numbers, _filled_columns(book, chosen))
    return drop_comments(grid, remarks, prose=prose)


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in calamine's Rust code is not an Exception
        raise InputError(
            msg(
                "This workbook is damaged, protected by a password, or not a workbook. Open it in "
                "a spreadsheet and save it again, or as CSV."
            )
        ) from None


def _read_sheets(book: CalamineWorkbook, overrides: Overrides) -> tuple[list[str], dict[str, Grid]]:
    """Every sheet's name, and the grids of those that may be meant."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    wanted = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible] or names[:1]
    if overrides.sheet is not None:
        wanted = [names[find_sheet(overrides.sheet, names)]]
    grids = {name: _grid(book, name, overrides.skip_rows or 0) for name in wanted}
    return names, {name: grid for name, grid in grids.items() if grid.rows}


def _filled_columns(book: CalamineWorkbook, name: str) -> Indices:
    """Counted from 1, as the sheet counts them."""
    sheet = book.get_sheet_by_name(name)
    is_filled = [any(x != "" for x in column) for column in zip(*sheet.to_python(), strict=True)]
    return np.flatnonzero(is_filled) + (sheet.start or (0, 0))[1] + 1


def _first_table(grids: dict[str, Grid], remarks: Remarks, prose: bool) -> str:
    """A cover sheet may hold a date or a version, but little beside the data."""
    sizes = {name: _count_numbers(grid) for name, grid in grids.items()}
    if prose or not any(sizes.values()):
        sizes = {name: len(grid.rows) for name, grid in grids.items()}
    largest = max(sizes.values())
    tables = [name for name, size in sizes.items() if size >= min(largest, 4)]
    chosen = next(name for name in tables if 50 * sizes[name] >= largest)
    remarks.notes.append(msg("Sheet: {name}.", name=quoted(chosen)))
    if len(tables) > 1:
        doubt = msg(
            "Several sheets hold tables ({names}), and {name} was read. Choose the sheet if "
            "you meant another.",
            names=listed(map(quoted, tables)),
            name=quoted(chosen),
        )
        remarks.doubts.append(Advice("several-tables", doubt))
    return chosen


def _grid(book: CalamineWorkbook, name: str, skipped: int) -> Grid:
    sheet = book.get_sheet_by_name(name)
    rows = {}
    if sheet.start is not None:
        for number, row in enumerate(sheet.to_python(), sheet.start[0] + 1):
            line = JOINER.join(map(_text, row))
            if number > skipped and line.strip(JOINER + " \u3000"):
                rows[number] = line
    return Grid(list(rows.values()), np.array(list(rows), dtype=np.intp))


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return plain_cell(str(cell))
    text = repr(cell).removesuffix(".0")
    # A stored number is never ambiguous: keep 1.234 from passing for a thousand and more.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def _count_numbers(grid: Grid) -> int:
    sample = spread(grid.rows, 50)
    found = sum(is_number(cell) for row in sample for cell in row.split(JOINER, 200)[:200])
    return found * len(grid.rows) // len(sample)
