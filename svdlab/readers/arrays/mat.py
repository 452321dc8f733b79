"""MATLAB's .mat, versions 5 to 7."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits
from svdlab.readers.arrays.stored import (
    Shape,
    check_dense,
    check_sparse,
    checked_indices,
    choose_array,
)
from svdlab.readers.formats import damaged
from svdlab.readers.packing import Content

_HEADER_BYTES, _MATRIX, _COMPRESSED = 128, 14, 15
_SPARSE_CLASS, _LAST_NUMBER_CLASS = 5, 15
_NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}
_HEAD_BYTES = 1000  # enough for a variable's flags, shape and name


class _Variable(NamedTuple):
    """`element` is its bytes in the file, tag included."""

    name: str
    shape: Shape
    is_sparse: bool
    entries: int
    element: memoryview


def read_mat(content: Content, keep_sparse: bool) -> Any:
    content.remarks.notes.append(msg("Format: MATLAB (.mat)."))
    try:
        return _read(content, "<" if content.data[126:128] == b"IM" else ">", keep_sparse)
    except InputError:
        raise
    except Exception as error:  # scipy's reader has no error of its own
        raise damaged(".mat", error) from None


def _read(content: Content, order: str, keep_sparse: bool) -> Any:
    import scipy.io

    found = {x.name: x for x in _variables(content.data, order) if x.name and all(x.shape)}
    chosen = found[choose_array({name: x.shape for name, x in found.items()}, content)]
    if chosen.is_sparse:
        check_sparse(chosen.shape, chosen.entries, keep_sparse)
    else:
        check_dense(chosen.shape)
    # scipy sees this variable alone, already unpacked, and crashes on a type that it does not know.
    element = _unpacked(chosen.element, order)
    kinds = [kind for kind, _ in _parts(element[8:], order)][3:]
    if not _NUMBER_TYPES.issuperset(kinds):
        raise ValueError(f"{chosen.name}: {kinds}")
    with warnings.catch_warnings(action="ignore"):
        file = io.BytesIO(content.data[:_HEADER_BYTES] + element)
        array = scipy.io.loadmat(file, spmatrix=False)[chosen.name]
    return checked_indices(array) if chosen.is_sparse else array


def _variables(data: bytes, order: str) -> Iterator[_Variable]:
    """Those that hold numbers."""
    rest = memoryview(data)[_HEADER_BYTES:]
    while len(rest) >= 8:
        kind, size = struct.unpack_from(order + "II", rest)
        element, rest = rest[: 8 + size], rest[8 + size :]
        head = element[:_HEAD_BYTES]
        if kind == _COMPRESSED:
            head = memoryview(zlib.decompressobj().decompress(element[8:], _HEAD_BYTES))
        parts = (part for _, part in _parts(head[8:], order))
        flags, entries = struct.unpack(order + "II", next(parts))
        if kind in (_MATRIX, _COMPRESSED) and _SPARSE_CLASS <= flags & 0xFF <= _LAST_NUMBER_CLASS:
            shape = tuple(side for (side,) in struct.iter_unpack(order + "I", next(parts)))
            name = bytes(next(parts)).decode("latin-1")
            yield _Variable(name, shape, flags & 0xFF == _SPARSE_CLASS, entries, element)


def _parts(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """Each part's type and bytes. One of up to 4 bytes shares its tag's word with its size."""
    while len(data) >= 8:
        kind, size = struct.unpack_from(order + "II", data)
        if kind >> 16:
            yield kind & 0xFFFF, data[4 : 4 + (kind >> 16)]
            data = data[8:]
        else:
            yield kind, data[8 : 8 + size]
            data = data[8 + size + -size % 8 :]


def _unpacked(element: memoryview, order: str) -> memoryview:
    if struct.unpack_from(order + "I", element)[0] != _COMPRESSED:
        return element
    tag = zlib.decompressobj().decompress(element[8:], 8)
    size = 8 + struct.unpack(order + "II", tag)[1]
    limits.UNPACKED.check(size / limits.MB, msg("The file is too large once unpacked."))
    return memoryview(zlib.decompressobj().decompress(element[8:], size))
