"""What to tell a student about a slip in U or V, in the terms in which they wrote it."""

from enum import Enum

from svdcore.messages import msg


class Basis(Enum):
    """A factor as it was given. Its vectors are rows in Vᵀ, and columns otherwise."""

    U = "U"
    V = "V"
    VT = "Vᵀ"


def transposed(basis: Basis) -> str:
    return {
        Basis.U: msg("You gave Uᵀ, not U. Each uᵢ must be a column: transpose it."),
        Basis.V: msg("You gave Vᵀ, not V. Transpose it, or say that it is Vᵀ."),
        Basis.VT: msg("You gave V, not Vᵀ. Transpose it, or say that it is V."),
    }[basis]


def unfit(
    A: tuple[int, ...], U: tuple[int, ...], count: int, right: tuple[int, ...], basis: Basis
) -> str:
    return msg(
        "The shapes do not fit. A is {m}×{n}, so each σ needs a u of {m} entries and a v of {n}. "
        "You gave U {left}, {count} σ and {name} {right}.",
        m=A[0],
        n=A[1],
        left=f"{U[0]}×{U[1]}",
        count=count,
        name=basis.value,
        right=f"{right[0]}×{right[1]}",
    )


def not_unit(basis: Basis, i: int, length: float) -> str:
    if basis is Basis.VT:
        return msg(
            "Row {i} of Vᵀ has length {length:.4g}, not 1. Scale it to unit length.",
            i=i,
            length=length,
        )
    return msg(
        "Column {i} of {name} has length {length:.4g}, not 1. Scale it to unit length.",
        i=i,
        name=basis.value,
        length=length,
    )


def not_perpendicular(basis: Basis, i: int, j: int, dot: float) -> str:
    if basis is Basis.VT:
        return msg(
            "Rows {i} and {j} of Vᵀ are not perpendicular: their dot product is {dot:.3g}.",
            i=i,
            j=j,
            dot=dot,
        )
    return msg(
        "Columns {i} and {j} of {name} are not perpendicular: their dot product is {dot:.3g}.",
        i=i,
        j=j,
        name=basis.value,
        dot=dot,
    )


def unpaired(i: int, only_by_sign: bool) -> str:
    if only_by_sign:
        return msg(
            "The sign of u{i} or v{i} is flipped on one side only. Flip both or neither.", i=i
        )
    return msg(
        "u{i} and v{i} do not belong together: Av{i} is not σ{i}u{i}. "
        "Take each vᵢ from AᵀA, then uᵢ = Avᵢ/σᵢ.",
        i=i,
    )


def not_null(i: int) -> str:
    return msg("Vector {i} belongs to no σ above 0, so it needs Av{i} = 0 or Aᵀu{i} = 0.", i=i)


def near_miss(vector: str, entry: int, true: float, given: float) -> str:
    return msg(
        "Entry {entry} of {vector} should be {true:.6g}, not {given:.6g}. Keep more digits while "
        "you work, and round at the end.",
        entry=entry,
        vector=vector,
        true=round(true, 12) + 0.0,  # neither rounding noise nor −0
        given=given,
    )


def misshapen_sigma(given: tuple[int, ...], fitting: tuple[int, int]) -> str:
    m, n = fitting
    if given == (n, m):
        return msg("Σ is transposed: between your U and Vᵀ it must be {m}×{n}.", m=m, n=n)
    return msg(
        "Σ is {rows}×{columns}, but between your U and Vᵀ it must be {m}×{n}.",
        rows=given[0],
        columns=given[1],
        m=m,
        n=n,
    )


def partial(given: int, rank: int) -> str:
    return msg(
        "Right so far, but these are only the first {given} of {rank} components. They give the "
        "best rank-{given} approximation, not A itself.",
        given=given,
        rank=rank,
    )
