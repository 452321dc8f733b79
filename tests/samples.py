"""Small files made on the spot."""

import io

import numpy as np
import openpyxl
import pandas as pd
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
