"""The sign rule that makes every solver return the same vectors."""

import numpy as np

from svdcore.arrays import Floats

# Entries this close in relative size are tied: far above a direct solver's rounding.
DIRECT_TIE = 1e-9


def leading_signs(rows: Floats, tie: float = DIRECT_TIE) -> Floats:
    """For each row, the sign of its largest entry; among near ties, of the first."""
    highest, lowest = rows.max(axis=1), rows.min(axis=1)
    signs = np.where(highest >= -lowest, 1.0, -1.0)
    cutoff = np.maximum(highest, -lowest) * (1 - tie)
    for row in np.flatnonzero(np.minimum(highest, -lowest) >= cutoff):
        signs[row] = np.copysign(1.0, rows[row, np.argmax(np.abs(rows[row]) >= cutoff[row])])
    return signs


def apply_sign_rule(U: Floats, Vt: Floats, tie: float = DIRECT_TIE) -> None:
    """Flip pairs (uᵢ, vᵢ) in place. Columns of a full U without a partner stand alone."""
    signs = leading_signs(Vt, tie)
    paired = min(U.shape[1], len(Vt))
    Vt *= signs[:, None]
    U *= np.concatenate([signs[:paired], leading_signs(U[:, paired:].T, tie)])
