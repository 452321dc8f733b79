"""MATLAB's .mat, versions 5 to 7."""

import io
import struct
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from svdcore import InputError
from svdcore.messages import listed, msg
from svdlab import limits
from svdlab.advice import Advice
from svdlab.readers.arrays.stored import (
    Shape,
    check_dense,
    check_sparse,
    checked_indices,
    choose_array,
)
from svdlab.readers.formats import damaged
from svdlab.readers.packing import Content
from svdlab.wording import quoted

_HEADER_BYTES, _MATRIX, _COMPRESSED = 128, 14, 15
_CELL_CLASS, _STRUCT_CLASS, _SPARSE_CLASS, _LAST_NUMBER_CLASS = 1, 2, 5, 15
_NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}
_DEEPEST = 3  # structs within structs
_HEAD_BYTES = 1000  # enough for a variable's flags, shape and name


class _Variable(NamedTuple):
    """`element` is its bytes in the file, tag included."""

    name: str
    shape: Shape
    matlab_class: int
    entries: int
    element: memoryview

    @property
    def is_sparse(self) -> bool:
        return self.matlab_class == _SPARSE_CLASS

    @property
    def is_collection(self) -> bool:
        is_struct_array = self.matlab_class == _STRUCT_CLASS and max(self.shape) > 1
        return is_struct_array or self.matlab_class == _CELL_CLASS

    @property
    def holds_numbers(self) -> bool:
        return self.matlab_class >= _SPARSE_CLASS and all(self.shape)


def read_mat(content: Content, keep_sparse: bool) -> Any:
    content.remarks.notes.append(msg("Format: MATLAB (.mat)."))
    try:
        return _read(content, "<" if content.data[126:128] == b"IM" else ">", keep_sparse)
    except InputError:
        raise
    except Exception:  # scipy's reader has no error of its own
        raise damaged(".mat") from None


def _read(content: Content, order: str, keep_sparse: bool) -> Any:
    import scipy.io

    named = [x for x in _variables(content.data, order) if x.name]
    variables = _with_fields(named, order)
    found = {x.name: x for x in variables if x.holds_numbers}
    chosen = found[choose_array({name: x.shape for name, x in found.items()}, content)]
    if min(chosen.shape) == 1 and (unread := [x.name for x in variables if x.is_collection]):
        doubt = msg(
            "Cell arrays and struct arrays were not read: {names}. If the matrix is in one, save "
            "it as a variable of its own.",
            names=listed(map(quoted, unread)),
        )
        content.remarks.doubts.append(Advice("cell-arrays", doubt))
    if chosen.is_sparse:
        check_sparse(chosen.shape, chosen.entries, keep_sparse)
    else:
        check_dense(chosen.shape)
    # scipy sees this variable alone, already unpacked, and crashes on a type that it does not know.
    element = _unpacked(chosen.element, order)
    kinds = [kind for kind, _ in _parts(element[8:], order)][3:]
    if not _NUMBER_TYPES.issuperset(kinds):
        raise ValueError(f"{chosen.name}: {kinds}")
    file = io.BytesIO(content.data[:_HEADER_BYTES] + element)
    *_, array = scipy.io.loadmat(file, spmatrix=False).values()
    return checked_indices(array) if chosen.is_sparse else array


def _variables(data: bytes, order: str) -> Iterator[_Variable]:
    rest = memoryview(data)[_HEADER_BYTES:]
    while len(rest) >= 8:
        kind, size = struct.unpack_from(order + "II", rest)
        element, rest = rest[: 8 + size], rest[8 + size :]
        if kind in (_MATRIX, _COMPRESSED):
            yield from _described(element, order)


def _with_fields(variables: list[_Variable], order: str) -> list[_Variable]:
    """The variables, and the fields of those that are structs, such as Problem.A."""
    found, level, unpacked = list(variables), variables, 0
    for _ in range(_DEEPEST):
        structs = [x for x in level if x.matlab_class == _STRUCT_CLASS and x.shape == (1, 1)]
        level = []
        for owner in structs:
            element = _unpacked(owner.element, order, unpacked)
            unpacked += len(element)
            level += _fields(owner.name, element, order)
        found += level
    return found


def _fields(owner: str, element: memoryview, order: str) -> Iterator[_Variable]:
    parts = [part for _, part in _parts(element[8:], order)]
    (width,), names, bodies = struct.unpack(order + "I", parts[3]), parts[4], parts[5:]
    names_of_fields = struct.iter_unpack(f"{width}s", names) if bodies else ()
    for (name,), body in zip(names_of_fields, bodies, strict=True):
        field = memoryview(struct.pack(order + "II", _MATRIX, len(body)) + body)
        path = owner + "." + name.partition(b"\0")[0].decode("latin-1")
        yield from (x._replace(name=path) for x in _described(field, order))


def _described(element: memoryview, order: str) -> Iterator[_Variable]:
    """The variable, unless it is empty or an object, which has no shape."""
    head = element[:_HEAD_BYTES]
    if struct.unpack_from(order + "I", element)[0] == _COMPRESSED:
        head = memoryview(zlib.decompressobj().decompress(element[8:], _HEAD_BYTES))
    parts = (part for _, part in _parts(head[8:], order))
    flags, entries = struct.unpack(order + "II", next(parts, bytes(8)))
    if 0 < flags & 0xFF <= _LAST_NUMBER_CLASS:
        shape = tuple(side for (side,) in struct.iter_unpack(order + "I", next(parts)))
        yield _Variable(bytes(next(parts)).decode("latin-1"), shape, flags & 0xFF, entries, element)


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


def _unpacked(element: memoryview, order: str, earlier: int = 0) -> memoryview:
    """`earlier` counts the bytes that were unpacked before it."""
    if struct.unpack_from(order + "I", element)[0] != _COMPRESSED:
        return element
    tag = zlib.decompressobj().decompress(element[8:], 8)
    size = 8 + struct.unpack(order + "II", tag)[1]
    limits.UNPACKED.check((earlier + size) / limits.MB, msg("The file is too large once unpacked."))
    return memoryview(zlib.decompressobj().decompress(element[8:], size))
