"""For the pages that need every cell of a matrix."""

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdcore.values import Values, is_sparse, window
from svdlab import limits


def dense(values: Values) -> Floats:
    if is_sparse(values):
        m, n = values.shape
        context = msg(
            "This page works on every cell of the sparse {m:,}×{n:,} matrix, zeros included.",
            m=m,
            n=n,
        )
        limits.CELLS.check(m * n, context)
    return window(values)
