"""Small files made on the spot."""

import io
import struct
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import scipy.io
from PIL import Image


def saved(write):
    out = io.BytesIO()
    write(out)
    return out.getvalue()


def npy(array, **options):
    return saved(lambda out: np.save(out, array, **options))


def xlsx(far_cell=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if far_cell:
            sheet[far_cell] = 1
    return saved(book.save)


def ods(frame):
    return saved(lambda out: frame.to_excel(out, engine="odf"))


def picture(pixels, kind="PNG", **options):
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    return saved(lambda out: image.save(out, kind, **options))


def labelled_csv(values, rows=None, columns=None):
    rows = rows or [f"row {i}" for i in range(len(values))]
    columns = columns or [f"col {j}" for j in range(len(values[0]))]
    return pd.DataFrame(values, rows, columns).to_csv().encode()


def zipped(**files):
    """A name's underscore stands for its dot."""

    def write(out):
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(".".join(name.rsplit("_", 1)), data)

    return saved(write)


def rezipped(data, change=lambda part: part, added=()):
    def write(out):
        with (
            zipfile.ZipFile(io.BytesIO(data)) as old,
            zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new,
        ):
            for name in old.namelist():
                new.writestr(name, change(old.read(name)))
            for name, part in added:
                new.writestr(name, part)

    return saved(write)


def npz(**arrays):
    return saved(lambda out: np.savez_compressed(out, **arrays))


def mat(compressed=True, **arrays):
    return saved(lambda out: scipy.io.savemat(out, arrays, do_compression=compressed))


def xls(text, rows):
    """One sheet, each of whose rows is a shared `text` in ASCII and the row's number."""

    def record(kind, body):
        return struct.pack("<HH", kind, len(body)) + body

    def part(kind, body):
        return record(0x809, struct.pack("<HH12x", 0x600, kind)) + body + record(0x0A, b"")

    pieces = [text[start : start + 8000].encode() for start in range(0, len(text), 8000)]
    strings = record(0xFC, struct.pack("<IIHB", rows, 1, len(text), 0) + pieces[0])
    strings += b"".join(record(0x3C, b"\0" + piece) for piece in pieces[1:])
    start = len(part(5, strings)) + 13
    stream = part(5, record(0x85, struct.pack("<IHBB", start, 0, 1, 0) + b"s") + strings)
    cells = (
        record(0xFD, struct.pack("<HHHI", row, 0, 0, 0))
        + record(0x203, struct.pack("<HHHd", row, 1, 0, row))
        for row in range(rows)
    )
    stream += part(0x10, record(0x200, struct.pack("<IIHHH", 0, rows, 0, 2, 0)) + b"".join(cells))
    return _compound_file(stream.ljust(max(4096, len(stream) + -len(stream) % 512), b"\0"))


def _compound_file(stream):
    """Sectors of 512 bytes: the stream, the directory, then the table of which follows which."""
    count, end = len(stream) // 512, -2
    tables = count // 120 + 1

    def entry(name, kind, child, first, size):
        fields = 2 * len(name) + 2, kind, 1, -1, -1, child, first, size
        return struct.pack("<64sHBBiii36xiQ", name.encode("utf-16-le"), *fields)

    directory = entry("Root Entry", 5, 1, end, 0) + entry("Workbook", 2, -1, 0, len(stream))
    header = struct.pack(
        "<8s16xHHHHH10xII4xIiIiI", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
        62, 3, 0xFFFE, 9, 6, tables, count, 4096, end, 0, end, 0,
    )  # fmt: skip
    header += np.arange(count + 1, count + 1 + tables, dtype="<i4").tobytes()
    following = np.array([*range(1, count), end, end, *[-3] * tables], "<i4").tobytes()
    sectors = stream + directory.ljust(512, b"\0") + following.ljust(512 * tables, b"\xff")
    return header.ljust(512, b"\xff") + sectors
