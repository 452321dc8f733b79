"""The SVD from eigenvectors, as motion, and as an exercise."""

from dataclasses import dataclass

from svdlab.options import NUMBER, option
from svdlab.studies.matrices import MATRICES, MatrixOptions, factor
from svdlab.studies.study import Study


@dataclass(frozen=True)
class DerivationOptions(MatrixOptions):
    a11: float | None = option(None, NUMBER, view=True)
    a12: float | None = option(None, NUMBER, view=True)
    a21: float | None = option(None, NUMBER, view=True)
    a22: float | None = option(None, NUMBER, view=True)


STUDY = Study("derivation", MATRICES, DerivationOptions, factor, lambda factored: factored.ranks)
