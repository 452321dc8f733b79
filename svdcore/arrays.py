"""Array types, input checks and overflow-safe norms that the whole core shares."""

import math
import warnings
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svdcore.errors import InputError
from svdcore.messages import msg

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

EPS = float(np.finfo(np.float64).eps)
# Sums of squares in this range leave room for the squares of rounding noise as well.
SAFE_SQUARES = (1e-200, 1e200)
# Temporaries of 2 MB stay in cache and never show in the peak memory.
_SLAB_CELLS = 1 << 18


class Operator(Protocol):
    """Anything that multiplies like a matrix, such as a scipy sparse array."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    @property
    def T(self) -> Any: ...

    def __matmul__(self, other: Floats, /) -> Any: ...


def as_floats(values: ArrayLike, name: str = msg("The matrix")) -> Floats:
    """`values` as float64, sharing its memory where possible."""
    _warn_if_lazy(values)
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biufO":
            floats = array.astype(np.float64, copy=False)
            masked = np.ma.getmask(values) if np.ma.isMaskedArray(values) else np.ma.nomask
            return floats if masked is np.ma.nomask else np.where(masked, np.nan, floats)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            msg("{name} must hold real numbers, in rows of equal length.", name=name)
        ) from None
    if array.dtype.kind == "c":
        raise InputError(
            msg("{name} holds complex numbers; only real numbers are supported.", name=name)
        )
    raise InputError(
        msg(
            "{name} holds values of type {type}; only real numbers are supported.",
            name=name,
            type=str(array.dtype),
        )
    )


def _warn_if_lazy(values: object) -> None:
    # Dask's protocol, which xarray shares: the graph is None once the data are in memory.
    if getattr(values, "__dask_graph__", lambda: None)() is not None:
        warnings.warn(
            "svdcore is loading this lazy Dask array whole into memory. Call .compute() first if "
            "it fits; if not, save it in parts and run `svdlab decompose --scheduler local`.",
            stacklevel=4,
        )


def check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise InputError(
            msg(
                "A matrix needs 2 dimensions, but this has shape {shape}. Give a list of rows.",
                shape=shape,
            )
        )
    if 0 in shape:
        raise InputError(
            msg(
                "The matrix is empty ({rows}×{columns}). Give at least one row and one column.",
                rows=shape[0],
                columns=shape[1],
            )
        )


def check_finite(A: Floats) -> None:
    if not np.isfinite(A).all():
        row, column = np.argwhere(~np.isfinite(A))[0]
        raise not_finite(row, column, A[row, column])


def not_finite(row: int, column: int, value: float) -> InputError:
    return InputError(
        msg(
            "Row {row}, column {column} is {value}, but every entry must be finite. "
            "Fill or remove that cell.",
            row=row + 1,
            column=column + 1,
            value=value,
        )
    )


def as_matrix(values: ArrayLike) -> Floats:
    """A finite, non-empty, real m×n array."""
    A = as_floats(values)
    check_shape(A.shape)
    check_finite(A)
    return A


def check_k(k: object, lowest: int, highest: int) -> int:
    if isinstance(k, bool) or not isinstance(k, int | np.integer) or not lowest <= k <= highest:
        raise InputError(
            msg(
                "k is {k}, but it must be a whole number from {lowest} to {highest}.",
                k=k,
                lowest=lowest,
                highest=highest,
            )
        )
    return int(k)


def sum_of_squares(A: Floats) -> float:
    """‖A‖² in one BLAS pass; inf or NaN if it overflows or an entry is not finite."""
    flat = A.ravel(order="K")
    with np.errstate(all="ignore"):
        return float(flat @ flat)


def unit_of(A: Floats) -> float:
    """A power of two near A's largest magnitude, so that dividing by it is exact."""
    largest = max(float(A.max(initial=0.0)), -float(A.min(initial=0.0)))
    return math.ldexp(0.5, math.frexp(largest)[1]) if largest else 1.0


def frobenius(A: Floats) -> float:
    squares = sum_of_squares(A)
    if SAFE_SQUARES[0] < squares < SAFE_SQUARES[1]:
        return math.sqrt(squares)
    unit = unit_of(A)
    return unit * math.sqrt(sum_of_squares(A / unit))


def tail_norms(terms: Floats, rest: float = 0.0) -> Floats:
    """out[k] = √(Σ terms[k:]² + rest²), summed from the small end without squaring."""
    return np.hypot.accumulate(np.append(terms, rest)[::-1])[::-1].copy()


def slabs(rows: int, width: int) -> list[slice]:
    """Cut `rows` into runs whose temporaries are small."""
    step = max(1, _SLAB_CELLS // max(width, 1))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def freeze(*arrays: NDArray[Any]) -> None:
    """Results are cached and shared, so writing to them must fail."""
    for array in arrays:
        array.flags.writeable = False
