"""One method to a file. Each takes a tall matrix (m ≥ n) of moderate scale."""

from typing import NamedTuple

from svdcore.arrays import Floats
from svdcore.signs import DIRECT_TIE

# What every iterative solver promises: ‖Aᵀuᵢ − σᵢvᵢ‖ ≤ RESIDUAL·σᵢ, or is rounding beside σ₁.
RESIDUAL = 1e-5


class Triplets(NamedTuple):
    U: Floats
    s: Floats
    Vt: Floats
    method: str
    converged: bool = True
    # An iterative solver widens the sign rule's ties to cover the error in its vectors.
    tie: float = DIRECT_TIE
