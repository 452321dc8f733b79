"""(user, item, value) entries of a sparse matrix: their checks, and products with numpy alone."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svdcore.arrays import Floats, Indices, Mask, as_floats, slabs
from svdcore.errors import InputError
from svdcore.messages import msg

# Rankings need few digits, and single precision halves the time and the memory.
Singles = NDArray[np.float32]
_PADDING = 1.25


class Pairs(NamedTuple):
    """Ratings, or the weights of choices. `shape` is users × items."""

    users: Indices
    items: Indices
    values: Floats
    shape: tuple[int, int]

    def take(self, rows: Indices | Mask) -> "Pairs":
        return Pairs(self.users[rows], self.items[rows], self.values[rows], self.shape)

    def split(self, seed: int, parts: int) -> tuple["Pairs", "Pairs"]:
        """All but one of `parts` equal random parts, and that one."""
        order = np.random.default_rng(seed).permutation(len(self.values))
        held, kept = np.split(order, [max(len(order) // parts, 1)])
        return self.take(kept), self.take(held)

    def of_users(self, users: Indices) -> "Pairs":
        """The rows of these distinct users, numbered from 0 in the order given."""
        row_of = np.full(self.shape[0], -1)
        row_of[users] = np.arange(len(users))
        own = self.take(row_of[self.users] >= 0)
        return Pairs(row_of[own.users], own.items, own.values, (len(users), self.shape[1]))

    def summed(self) -> "Pairs":
        """One entry for each pair, sorted by user and then item."""
        cells, places = np.unique(self.cells(), return_inverse=True)
        users, items = np.divmod(cells, self.shape[1])
        return Pairs(users, items, np.bincount(places, self.values).astype(float), self.shape)

    def cells(self) -> Indices:
        return self.users * self.shape[1] + self.items

    def transposed(self) -> "Pairs":
        return Pairs(self.items, self.users, self.values, self.shape[::-1])


def one_user(items: ArrayLike, values: ArrayLike, width: int) -> Pairs:
    chosen = np.asarray(items, dtype=np.intp)
    return Pairs(np.zeros_like(chosen), chosen, np.asarray(values, dtype=float), (1, width))


class Batch(NamedTuple):
    """Rows with about as many entries each, padded to one length for batched algebra.

    Padding has the column -1 and the value 0.
    """

    rows: Indices
    columns: Indices
    values: Floats


def batches(pairs: Pairs, width: int) -> Iterator[Batch]:
    """Every row that has entries, in batches that stay small at `width` numbers to an entry."""
    order = np.argsort(pairs.users, kind="stable")
    counts = np.bincount(pairs.users)
    starts, filled = np.cumsum(counts) - counts, np.flatnonzero(counts)
    columns, values = np.append(pairs.items[order], -1), np.append(pairs.values[order], 0.0)
    classes = np.ceil(np.log(counts[filled]) / np.log(_PADDING))
    for size_class in np.unique(classes):
        members = filled[classes == size_class]
        steps = np.arange(counts[members].max())
        for part in slabs(len(members), width * len(steps)):
            rows = members[part]
            places = np.where(steps < counts[rows, None], starts[rows, None] + steps, -1)
            yield Batch(rows, columns[places], values[places])


class SparseMatrix:
    """Multiplies blocks of about `width` columns: BLAS sums the rows that each entry picks."""

    def __init__(self, pairs: Pairs, width: int) -> None:
        self.shape = pairs.shape
        self._batches = [
            (rows, columns, values[:, None].astype(np.float32))
            for rows, columns, values in batches(pairs, width)
        ]

    def __matmul__(self, block: Singles) -> Singles:
        product = np.zeros((self.shape[0], block.shape[1]), np.float32)
        for rows, columns, values in self._batches:
            product[rows] = (values @ block.take(columns, axis=0))[:, 0]
        return product


def as_indices(values: ArrayLike, name: str) -> Indices:
    array: NDArray[Any] = np.asarray(values)
    whole = array.dtype.kind == "f" and np.isfinite(array).all() and not (array % 1).any()
    if array.dtype.kind not in "iu" and not whole:
        raise InputError(
            msg("{name} must be whole-number indices from 0. Number the ids first.", name=name)
        )
    return array.astype(np.intp)


def as_pairs(users: ArrayLike, items: ArrayLike, values: ArrayLike, name: str) -> Pairs:
    """`name` is the caller's argument that holds the values."""
    who, what = as_indices(users, "users"), as_indices(items, "items")
    numbers = as_floats(values, name)
    if not (who.shape == what.shape == numbers.shape and numbers.ndim == 1 and numbers.size):
        raise InputError(
            msg(
                "users, items and {name} have shapes {users}, {items} and {values}. "
                "Give lists of the same length, with at least one entry.",
                name=name,
                users=who.shape,
                items=what.shape,
                values=numbers.shape,
            )
        )
    if not np.isfinite(numbers).all():
        place = int(np.argmin(np.isfinite(numbers)))
        raise InputError(
            msg(
                "Entry {place} of {name} is {value}. Leave that pair out.",
                place=place + 1,
                name=name,
                value=numbers[place],
            )
        )
    # Memory follows the largest index, so raw ids such as ISBNs must be numbered first.
    limit = max(10 * len(numbers), 2_000_000)
    for side, indices in ("users", who), ("items", what):
        if indices.min() < 0 or indices.max() >= limit:
            raise InputError(
                msg(
                    "{name} run from {low} to {high}, but must be indices from 0 to {most}. "
                    "Number the ids first.",
                    name=side,
                    low=indices.min(),
                    high=indices.max(),
                    most=limit - 1,
                )
            )
    return Pairs(who, what, numbers, (int(who.max()) + 1, int(what.max()) + 1))
