"""How far a workbook's sheets reach, found before the reader allocates each as a rectangle."""

import io
import re
import struct
import zipfile
from xml.parsers import expat

from svdcore import InputError
from svdlab import limits

_REFERENCE = re.compile(r"\$?([A-Za-z]{1,7})\$?(\d+)")
# BIFF8's DIMENSIONS record: first and last row, first and last column.
_XLS_DIMENSIONS = re.compile(
    rb"\x00\x02\x0e\x00(..\x00\x00..[\x00\x01]\x00.\x00.[\x00\x01])\x00\x00", re.S
)


def open_archive(data: bytes) -> zipfile.ZipFile:
    """zipfile never inflates a member past its declared size, so the declared sum is a bound."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    size = sum(member.file_size for member in archive.infolist())
    limits.UNPACKED.check(size / limits.MB)
    return archive


def check_workbook(data: bytes) -> None:
    extent = _Extent()
    if not data.startswith(b"PK"):
        for record in _XLS_DIMENSIONS.findall(data):
            _, rows, _, columns = struct.unpack("<IIHH", record)
            extent.reach(rows, columns)
        return
    archive = open_archive(data)
    if "xl/workbook.bin" in archive.namelist():
        raise InputError("Binary workbooks (.xlsb) are not supported. Save it as .xlsx or CSV.")
    for name in archive.namelist():
        # A sheet may be stored under any name, so every part that is XML is looked at.
        with archive.open(name) as part:
            is_xml = part.read(64).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
            if is_xml and not name.endswith(".vml"):  # comment boxes, often not well-formed
                part.seek(0)
                parser = expat.ParserCreate()
                parser.StartElementHandler = extent.visit
                parser.ParseFile(part)


class _Extent:
    """Follows the cell position through the XML of .xlsx and .ods sheets."""

    def __init__(self) -> None:
        self.earlier_sheets = self.rows = self.columns = self.row = self.column = 0

    def visit(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if name == "c":
            if found := _REFERENCE.match(attributes.get("r", "")):
                self.row, self.column = int(found[2]), 0
                for letter in found[1].upper():
                    self.column = 26 * self.column + ord(letter) - 64
            else:
                self.column += 1
        elif name in ("v", "is") or tag == "text:p":
            self.reach(self.row, self.column)
        elif name == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif name == "table-row":
            self.row += int(attributes.get("table:number-rows-repeated", 1))
            self.column = 0
        elif name in ("table-cell", "covered-table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self.reach(self.row, self.column)
        elif name in ("sheetData", "table"):
            self.earlier_sheets += self.rows * self.columns
            self.rows = self.columns = self.row = self.column = 0

    def reach(self, row: int, column: int) -> None:
        if row > self.rows or column > self.columns:
            self.rows, self.columns = max(row, self.rows), max(column, self.columns)
            limits.CELLS.check(
                self.earlier_sheets + self.rows * self.columns,
                f"A sheet reaches row {self.rows:,} and column {self.columns:,}, perhaps through "
                "one far-off cell, and every cell up to there counts.",
            )
