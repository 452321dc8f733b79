"""A workbook's sheet as a grid."""

import io

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from svdcore import InputError
from svdcore.messages import listed, msg
from svdlab.readers.options import find_sheet
from svdlab.readers.packing import Content
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.comments import drop_comments
from svdlab.readers.tables.grid import JOINER, Grid, plain_cell, spread
from svdlab.readers.tables.numbers import is_number
from svdlab.readers.workbooks.legacy import check_legacy
from svdlab.readers.workbooks.zipped import check_zipped
from svdlab.wording import quoted


def read_sheet(content: Content, *, prose: bool) -> Grid:
    """The chosen sheet, or else the first with a table."""
    remarks = content.remarks
    try:
        names, grids = _read_sheets(content)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust code is not an Exception
        raise InputError(
            msg(
                "This workbook is damaged, protected by a password, or not a workbook ({cause}). "
                "Open it in a spreadsheet and save it again, or as CSV.",
                cause=quoted(error),
            )
        ) from None
    if not remarks.sheets:  # else the choice is among the files of an archive
        remarks.sheets = names
    if not grids:
        raise InputError(msg("The sheet is empty. Choose another sheet or file."))
    chosen = _first_table(grids, remarks, prose)
    remarks.sheet = remarks.sheet or chosen
    return drop_comments(grids[chosen], remarks, prose=prose)


def _read_sheets(content: Content) -> tuple[list[str], dict[str, Grid]]:
    """Every sheet's name, and the grids of those that may be meant."""
    check_size = check_zipped if content.data.startswith(b"PK") else check_legacy
    check_size(content.data)
    book, overrides = CalamineWorkbook.from_filelike(io.BytesIO(content.data)), content.overrides
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    wanted = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible] or names[:1]
    if overrides.sheet is not None:
        wanted = [names[find_sheet(overrides.sheet, names)]]
    grids = {name: _grid(book, name, overrides.skip_rows or 0) for name in wanted}
    return names, {name: grid for name, grid in grids.items() if grid.rows}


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
        remarks.doubts.append(
            msg(
                "Several sheets hold tables ({names}), and {name} was read. Choose the sheet if "
                "you meant another.",
                names=listed(map(quoted, tables)),
                name=quoted(chosen),
            )
        )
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
