"""numpy's .npz: named arrays, or the parts of one of scipy's sparse matrices."""

import io
import math
import zipfile
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits
from svdlab.readers.arrays.npy import Declared, any_header, array_from, matrix_from
from svdlab.readers.arrays.stored import check_sparse, checked_indices, choose_array
from svdlab.readers.formats import damaged, files_in, open_zip, read_member
from svdlab.readers.packing import Content

_LONGEST_HEADER = 20_000
_SPARSE_FORMATS = ("csr", "csc", "bsr", "coo", "dia")


def read_npz(content: Content, keep_sparse: bool) -> Any:
    archive = open_zip(content.data)
    headers = {name.removesuffix(".npy"): _header(archive, name) for name in files_in(archive)}
    if {"data", "shape"} <= set(headers) and {"format", "indptr"} & set(headers):
        content.remarks.notes.append(msg("Format: scipy sparse matrix (.npz)."))
        try:
            return _sparse(archive, headers, keep_sparse)
        except InputError:
            raise
        except (ValueError, TypeError, KeyError, OverflowError):
            raise damaged(".npz") from None
    content.remarks.notes.append(msg("Format: numpy archive (.npz)."))
    shapes = {name: x.shape for name, x in headers.items() if x.holds_numbers and x.shape}
    chosen = choose_array(shapes, content)
    limits.CELLS.check(math.prod(shapes[chosen]))
    return matrix_from(read_member(archive, chosen + ".npy"))


def _header(archive: zipfile.ZipFile, name: str) -> Declared:
    return any_header(io.BytesIO(read_member(archive, name, _LONGEST_HEADER)))


def _sparse(archive: zipfile.ZipFile, headers: dict[str, Declared], keep_sparse: bool) -> Any:
    """`scipy.sparse.load_npz` trusts the declared sizes and the indices, so it is not used."""
    import scipy.sparse

    def part(name: str, most: int) -> np.ndarray:
        if math.prod(headers[name].shape) > most or headers[name].dtype.hasobject:
            raise ValueError(f"{name}: {headers[name].shape} {headers[name].dtype}")
        return array_from(read_member(archive, name + ".npy"))

    shape, count = tuple(map(int, part("shape", 64))), math.prod(headers["data"].shape)
    check_sparse(shape, count, keep_sparse)
    # Before scipy had a format of its own, people saved the parts of a CSR matrix.
    layout = str(part("format", 1).astype(str)) if "format" in headers else "csr"
    if layout not in _SPARSE_FORMATS:
        raise ValueError(f"format: {layout}")
    data = part("data", count)
    if layout == "dia":
        return scipy.sparse.dia_array((data, part("offsets", count)), shape)
    if layout == "coo":
        joined = "coords" in headers
        places = part("coords", 2 * count) if joined else (part("row", count), part("col", count))
        return scipy.sparse.coo_array((data, tuple(places)), shape)
    parts = data, part("indices", count), part("indptr", max(shape) + 1)
    return checked_indices(getattr(scipy.sparse, f"{layout}_array")(parts, shape))
