"""CSV that Excel opens properly and `read_matrix` reads back to the last bit."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence

from svdcore.arrays import Floats
from svdlab.roles.profile import CORNER

Builders = Mapping[str, Callable[[], bytes]]
_NEGATIVE = re.compile(r"-[0-9]{1,15}(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")


def text_cell(text: str) -> str:
    """Quoted, with an apostrophe before anything a spreadsheet would run as a formula."""
    if text.lstrip().lstrip("'").startswith(("=", "+", "-", "@")):
        text = "'" + text.lstrip()
    return '"' + text.replace('"', '""') + '"'


def carried_cell(text: str) -> str | float:
    """A cell of the user's own. As text, a negative number would be shielded like a formula."""
    if not _NEGATIVE.fullmatch(text):
        return text
    return int(text) if text[1:].isdigit() else float(text)


def matrix_csv(values: Floats, row_labels: Sequence[str], col_labels: Sequence[str]) -> bytes:
    """Missing cells are blank. `repr` gives the shortest digits that read back exactly."""
    rows = (
        f"{text_cell(label)},{','.join(map(repr, row.tolist())).replace('nan', '')}"
        for label, row in zip(row_labels, values, strict=True)
    )
    return _join([CORNER, *col_labels], rows)


def records_csv(header: Sequence[str], records: Iterable[Sequence[str | float]]) -> bytes:
    rows = (
        ",".join(text_cell(cell) if isinstance(cell, str) else str(cell) for cell in record)
        for record in records
    )
    return _join(header, rows)


def _join(header: Sequence[str], rows: Iterable[str]) -> bytes:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    out = io.BytesIO()
    out.write(f"\ufeff{','.join(map(text_cell, header))}\r\n".encode())
    out.writelines(f"{row}\r\n".encode() for row in rows)
    return out.getvalue()


def components(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{index + 1}" for index in range(count)]


def zipped(files: Builders) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, build in files.items():
            archive.writestr(name, build())
    return out.getvalue()
