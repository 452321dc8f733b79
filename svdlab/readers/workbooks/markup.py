"""What the XML of one sheet of .xlsx or .ods says about hidden cells and bare formulas."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, iterparse

from svdlab.readers.formats import open_zip, read_member
from svdlab.readers.workbooks.unseen import Unseen
from svdlab.readers.workbooks.zipped import place_of

_TRUE = "1", "true"
_EXCEL_SIGNS = re.compile(rb"hidden=.[1t]|[<:]f[ >]")
_OPEN_DOCUMENT_SIGNS = re.compile(rb":visibility=|:formula=")


def unseen_in_zipped(data: bytes, sheet: str) -> Unseen:
    archive = open_zip(data)
    if "content.xml" in archive.namelist():
        return _in_open_document(read_member(archive, "content.xml"), sheet)
    return _in_excel(archive, sheet)


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.attrib.items()}


def _in_excel(archive: zipfile.ZipFile, sheet: str) -> Unseen:
    def part_at(ending: str) -> bytes:
        ending = "/" + ending.lower().lstrip("./")
        names = (name for name in archive.namelist() if f"/{name}".lower().endswith(ending))
        return read_member(archive, min(names, key=len))

    book, links = fromstring(part_at("workbook.xml")), fromstring(part_at("workbook.xml.rels"))
    ids = {x.get("name"): _attributes(x)["id"] for x in book.iterfind(".//{*}sheet")}
    part = part_at({link.get("Id"): link.get("Target", "") for link in links}[ids[sheet]])
    unseen, zeros, has_results = Unseen(), Unseen(), False
    for row, column, value in _excel_formulas(part, unseen) if _EXCEL_SIGNS.search(part) else ():
        if not value:
            unseen.add_bare_formula(row, column)
        elif value == "0":
            zeros.add_bare_formula(row, column)
        else:
            has_results = True
    # Some writers store 0 for every formula, and ask the spreadsheet to calculate on opening.
    is_pending = any(x.get("fullCalcOnLoad") in _TRUE for x in book.iterfind("{*}calcPr"))
    if is_pending and zeros.bare_formulas and not has_results:
        unseen.add_bare_formula(*zeros.first_formula, zeros.bare_formulas)
    return unseen


def _excel_formulas(part: bytes, unseen: Unseen) -> Iterator[tuple[int, int, str | None]]:
    """The place and stored value of each numeric formula. Hidden lines go into `unseen`."""
    row = 0
    for _, element in iterparse(io.BytesIO(part)):
        tag, is_hidden = _local(element.tag), element.get("hidden") in _TRUE
        if tag == "col" and is_hidden:
            first, last = int(element.attrib["min"]), int(element.attrib["max"])
            unseen.hidden_columns.append(range(first, last + 1))
        elif tag == "row":
            row = int(element.get("r", row + 1))
            if is_hidden:
                unseen.hidden_rows.append(range(row, row + 1))
            for column, cell in enumerate(element, 1):
                if cell.find("{*}f") is not None and cell.get("t") != "str":
                    yield *(place_of(cell.get("r", "")) or (row, column)), cell.findtext("{*}v")
            element.clear()


def _in_open_document(content: bytes, sheet: str) -> Unseen:
    unseen, rows, columns = Unseen(), range(1, 1), range(1, 1)
    for _, element in (
        iterparse(io.BytesIO(content)) if _OPEN_DOCUMENT_SIGNS.search(content) else ()
    ):
        tag, attributes = _local(element.tag), _attributes(element)
        is_hidden = attributes.get("visibility", "visible") != "visible"
        if tag == "table-column":
            columns = _next_span(columns, attributes.get("number-columns-repeated"))
            if is_hidden:
                unseen.hidden_columns.append(columns)
        elif tag == "table-row":
            rows = _next_span(rows, attributes.get("number-rows-repeated"))
            if is_hidden:
                unseen.hidden_rows.append(rows)
            _note_formulas(element, rows, unseen)
            element.clear()
        elif tag == "table":
            if attributes.get("name") == sheet:
                return unseen
            unseen, rows, columns = Unseen(), range(1, 1), range(1, 1)
    return Unseen()


def _next_span(previous: range, repeats: str | None) -> range:
    return range(previous.stop, previous.stop + int(repeats or 1))


def _note_formulas(row: Element, rows: range, unseen: Unseen) -> None:
    columns = range(1, 1)
    for cell in row:
        attributes = _attributes(cell)
        columns = _next_span(columns, attributes.get("number-columns-repeated"))
        if "formula" in attributes and "value-type" not in attributes and not len(cell):
            unseen.add_bare_formula(rows.start, columns.start, len(rows) * len(columns))
