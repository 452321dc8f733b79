"""numpy's .npy, and its header, which .npz shares."""

import io
import math
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from svdcore import InputError
from svdcore.arrays import check_shape
from svdcore.messages import msg
from svdlab import limits
from svdlab.readers.arrays.stored import Shape
from svdlab.readers.formats import damaged
from svdlab.readers.packing import Content
from svdlab.wording import quoted


class Declared(NamedTuple):
    shape: Shape
    fortran_order: bool
    dtype: np.dtype[Any]
    offset: int

    @property
    def holds_numbers(self) -> bool:
        return self.dtype.kind in "biufc"

    def check_whole(self, file_size: int) -> None:
        needed = self.offset + math.prod(self.shape) * self.dtype.itemsize
        if min(self.shape, default=0) < 0 or file_size < needed:
            raise InputError(
                msg(
                    "This .npy file is cut off: it declares {shape}. Save it again.",
                    shape="×".join(map(str, self.shape)),
                )
            )


def read_npy(content: Content, keep_sparse: bool) -> np.ndarray:
    content.remarks.notes.append(msg("Format: numpy array (.npy)."))
    return matrix_from(content.data)


def matrix_from(data: bytes) -> np.ndarray:
    declared = matrix_header(io.BytesIO(data))
    limits.check_shape(*declared.shape)
    return array_from(data).reshape(declared.shape)


def array_from(data: bytes) -> np.ndarray:
    """A copy, which may be written to."""
    declared = any_header(io.BytesIO(data))
    declared.check_whole(len(data))
    flat = np.frombuffer(data, declared.dtype, math.prod(declared.shape), declared.offset)
    return flat.reshape(declared.shape, order="F" if declared.fortran_order else "C").copy()


def any_header(stream: BinaryIO) -> Declared:
    npy = np.lib.format
    try:
        is_old = npy.read_magic(stream) == (1, 0)
        read = npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0
        return Declared(*read(stream), stream.tell())
    except Exception:  # the header is Python source, and fails in as many ways
        raise damaged(".npy") from None


def matrix_header(stream: BinaryIO) -> Declared:
    """That of a matrix of numbers, whatever its size. A vector is one column."""
    declared = any_header(stream)
    if not declared.holds_numbers:
        raise InputError(
            msg(
                "This .npy file holds {kind} values, not numbers, and pickled objects are never "
                "loaded. Save it again with numpy.save(file, array.astype(float)).",
                kind=quoted(declared.dtype),
            )
        )
    shape = (*declared.shape, 1) if len(declared.shape) == 1 else declared.shape
    check_shape(shape)
    return declared._replace(shape=shape)
