"""Excel and OpenDocument workbooks as grids."""

import io

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from svdcore import InputError
from svdlab.readers.extents import check_workbook
from svdlab.readers.options import Overrides, Remarks, find_named
from svdlab.readers.tables.grid import Grid, spread
from svdlab.readers.tables.numbers import is_number
from svdlab.readers.tables.separators import JOINER
from svdlab.wording import listed, quoted


class SheetError(InputError):
    """A fault in one sheet, where choosing one of the other `sheets` may help."""

    def __init__(self, message: str, sheets: list[str]) -> None:
        super().__init__(message)
        self.sheets = sheets


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_sheet(data: bytes, overrides: Overrides, remarks: Remarks) -> tuple[Grid, list[str]]:
    """The chosen sheet, or else the first with a table of numbers; and every sheet's name."""
    try:
        check_workbook(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        wanted = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible] or names[:1]
        if overrides.sheet is not None:
            wanted = [names[find_named(overrides.sheet, names, "sheet")]]
        grids = {name: _grid(book, name, overrides.skip_rows or 0) for name in wanted}
        sizes = {name: _count_numbers(grid) for name, grid in grids.items() if grid.rows}
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust code is not an Exception
        raise InputError(
            f"This workbook is damaged, protected by a password, or not a workbook "
            f"({quoted(error)}). Open it in a spreadsheet and save it again, or as CSV."
        ) from None
    if not sizes:
        raise SheetError("The sheet is empty. Choose another sheet or file.", names)
    # A cover sheet may hold a date or a version, but few numbers beside the data's.
    tables = [name for name, size in sizes.items() if size >= min(max(sizes.values()), 4)]
    chosen = next(name for name in tables if 50 * sizes[name] >= max(sizes.values()))
    remarks.notes.append(f"Sheet: {quoted(chosen)}.")
    if len(tables) > 1:
        remarks.doubts.append(
            f"Several sheets hold numbers ({listed(map(quoted, tables))}), and {quoted(chosen)} "
            "was read. Choose the sheet if you meant another."
        )
    return grids[chosen], names


def _grid(book: CalamineWorkbook, name: str, skipped: int) -> Grid:
    sheet = book.get_sheet_by_name(name)
    rows = {}
    if sheet.start is not None:
        for number, row in enumerate(sheet.to_python(), sheet.start[0] + 1):
            line = JOINER.join(map(_text, row))
            if number > skipped and line.strip(JOINER + " \u3000"):
                rows[number] = line
    return Grid(list(rows.values()), list(rows))


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell).replace(JOINER, " ").replace("\n", " ").replace("\r", " ")
    text = repr(cell).removesuffix(".0")
    # A stored number is never ambiguous: keep 1.234 from passing for a thousand and more.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def _count_numbers(grid: Grid) -> int:
    sample = spread(grid.rows, 50)
    found = sum(is_number(cell) for row in sample for cell in row.split(JOINER, 200)[:200])
    return found * len(grid.rows) // len(sample)
