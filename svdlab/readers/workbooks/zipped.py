"""The cells and text that the XML of .xlsx and .ods stands for, counted against the limits."""

import re
from collections import Counter
from xml.parsers import expat

from svdcore import InputError
from svdcore.messages import msg
from svdlab.readers.expansion import Expansion
from svdlab.readers.formats import open_zip, read_member
from svdlab.readers.workbooks.extents import Extent

_REFERENCE = re.compile(r"\$?([A-Za-z]{1,7})\$?(\d+)")
_SMALLEST_CELL = len('<c r="A1"><v>1</v></c>')


def check_zipped(data: bytes) -> None:
    archive = open_zip(data)
    names = archive.namelist()
    if "xl/workbook.bin" in names:
        raise InputError(
            msg("Binary workbooks (.xlsb) are not supported. Save it as .xlsx or CSV.")
        )
    excel, open_document = _Excel(), _OpenDocument()
    is_excel = "mimetype" not in names or any("workbook" in name.lower() for name in names)
    for name in names:
        # Excel's sheets may be stored under any name. Its comment boxes are often not well-formed,
        # and an OpenDocument's other parts are styles and charts.
        start = read_member(archive, name, 64).lstrip(b"\xef\xbb\xbf \t\r\n")
        is_sheets = name.lower() == "content.xml"
        if is_sheets or (is_excel and start.startswith(b"<") and not name.endswith(".vml")):
            excel.room = archive.getinfo(name).file_size // _SMALLEST_CELL
            walker = open_document if is_sheets else excel
            parser = expat.ParserCreate()
            parser.buffer_text = True
            parser.StartElementHandler, parser.CharacterDataHandler = walker.start, walker.text
            parser.EndElementHandler = open_document.end if is_sheets else None
            with archive.open(name) as part:
                parser.ParseFile(part)
    excel.check_strings()


def place_of(reference: str) -> tuple[int, int] | None:
    """
    >>> place_of("AB7")
    (7, 28)
    """
    if not (found := _REFERENCE.match(reference)):
        return None
    column = 0
    for letter in found[1].upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(found[2]), column


class _Excel:
    """A text is stored once, in a list, and each cell holds its index."""

    def __init__(self) -> None:
        self.extent, self.row, self.column = Extent(), 0, 0
        self.room = 0  # the most cells that the part at hand could hold
        self.lengths: list[int] = []
        self.uses: Counter[int] = Counter()
        self.tag, self.in_string, self.is_shared = "", False, False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.tag = name = tag.rpartition(":")[2]
        if name == "c":
            place = place_of(attributes.get("r", ""))
            self.row, self.column = place or (self.row, self.column + 1)
            self.is_shared = attributes.get("t") == "s"
        elif name in ("v", "is"):
            self.extent.reach(self.row, self.column)
        elif name == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif name == "si":
            self.in_string = True
            self.lengths.append(0)
        elif name == "dimension":  # formats alone can stretch it, so the size must agree
            rows, columns = place_of(attributes.get("ref", "").rpartition(":")[2]) or (0, 0)
            if rows * columns <= self.room:
                Extent().reach(rows, columns)
        elif name == "sheetData":
            self.extent.next_sheet()
            self.row, self.column, self.in_string = 0, 0, False

    def text(self, text: str) -> None:
        if self.is_shared and self.tag == "v" and text.strip():
            self.uses[int(text) if text.isdecimal() else 0] += 1
            self.is_shared = False
        elif self.in_string and self.tag == "t":
            self.lengths[-1] += len(text)

    def check_strings(self) -> None:
        expansion = Expansion()
        for index, length in enumerate(self.lengths):
            expansion.add(length, self.uses[index])
        expansion.check()


class _OpenDocument:
    """Rows, cells and spaces each carry a count of their repeats."""

    def __init__(self) -> None:
        self.extent, self.expansion = Extent(), Expansion()
        self.row = self.column = self.length = self.depth = 0
        self.rows_repeated = self.copies = 1

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table" and not self.depth:
            self.extent.next_sheet()
            self.row = self.column = 0
        elif tag == "table:table-row":
            self.rows_repeated = _repeats(attributes, "table:number-rows-repeated")
            self.row, self.column = self.row + self.rows_repeated, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            repeats = _repeats(attributes, "table:number-columns-repeated")
            self.column, self.copies = self.column + repeats, repeats * self.rows_repeated
            self.depth += 1
            stored = [x for name, x in attributes.items() if name.startswith("office:")]
            self.length = max(map(len, stored), default=0)
        elif tag == "text:s":
            self.length += _repeats(attributes, "text:c")
        elif tag == "text:p":
            self.length += 1

    def text(self, text: str) -> None:
        self.length += len(text if self.length else text.strip())

    def end(self, tag: str) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self.depth -= 1
            if self.length:
                self.extent.reach(self.row, self.column)
                self.expansion.add(self.length, self.copies)
        elif tag == "office:body" or (tag == "table:table" and not self.depth):
            self.expansion.check()


def _repeats(attributes: dict[str, str], name: str) -> int:
    return max(int(attributes.get(name, 1)), 1)
