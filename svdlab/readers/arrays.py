"""Formats that declare their shape, which is checked before anything is allocated."""

import io
import math
import re

import numpy as np

from svdcore import InputError
from svdcore.arrays import as_floats, check_shape
from svdlab import limits
from svdlab.matrix import Matrix, unlabelled
from svdlab.wording import quoted


def read_npy(data: bytes) -> Matrix:
    stream, npy = io.BytesIO(data), np.lib.format
    try:
        is_old = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0
        shape, fortran_order, dtype = read_header(stream)
    except Exception as error:  # the header is Python source, and fails in as many ways
        raise _damaged(".npy", error) from None
    if dtype.kind not in "biufc":
        raise InputError(
            f"This .npy file holds {quoted(dtype)} values, not numbers, and pickled objects are "
            "never loaded. Save it again with numpy.save(file, array.astype(float))."
        )
    shape = (shape[0], 1) if len(shape) == 1 else shape
    check_shape(shape)
    limits.check_shape(shape[0], shape[1])
    if min(shape) < 0 or len(data) - stream.tell() < math.prod(shape) * dtype.itemsize:
        raise InputError(
            f"This .npy file is cut off: it declares {shape[0]}×{shape[1]}. Save it again."
        )
    flat = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
    array = flat.reshape(shape, order="F" if fortran_order else "C")
    return _finite(array.copy(), "Format: numpy array (.npy).")


def read_matrix_market(data: bytes) -> Matrix:
    import scipy.io

    data = b"%%" + data.lstrip(b"%")
    # scipy's parser reads past the end of a last line that has no line feed.
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\0", b"?") + b"\n"
    try:
        rows, columns, entries, layout, field, symmetry = scipy.io.mminfo(io.BytesIO(data))
        check_shape((rows, columns))
        limits.check_shape(rows, columns)
        if layout == "coordinate" and entries > len(data):
            raise ValueError(f"it declares {entries:,} entries in {len(data):,} bytes")
        if symmetry != "general" and rows != columns:
            raise ValueError(f"a {symmetry} matrix must be square")
        # It also stops at the first odd character of a number, and would read 7,5 as 7.
        if odd := re.search(rb"(?im)^[-+.\de \t]*+(?!%|nan|inf)[^\n]", data):
            line = data.count(b"\n", 0, odd.start()) + 1
            raise ValueError(f"line {line} holds something other than plain numbers")
        stored = scipy.io.mmread(io.BytesIO(data), spmatrix=False)
    except InputError:
        raise
    except (ValueError, OverflowError, RuntimeError) as error:
        raise _damaged("Matrix Market", error) from None
    dense = stored if isinstance(stored, np.ndarray) else stored.toarray()
    return _finite(dense, f"Format: Matrix Market ({layout}, {field}, {symmetry}).")


def _damaged(kind: str, error: Exception) -> InputError:
    return InputError(f"This {kind} file is damaged: {quoted(error, 100)}. Save it again.")


def _finite(array: np.ndarray, note: str) -> Matrix:
    values = as_floats(array)
    if np.isinf(values).any():
        row, column = np.argwhere(np.isinf(values))[0] + 1
        raise InputError(
            f"Row {row}, column {column} is infinite. Replace it with a number or NaN."
        )
    return unlabelled(values, note)
