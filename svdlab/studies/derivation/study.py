"""The SVD from eigenvectors, as motion, and as an exercise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.errors import message_of
from svdcore.messages import msg
from svdcore.teaching.eigen_route import eigen_route
from svdcore.teaching.marking import Mark, check_answer
from svdcore.teaching.practice import LEVELS, SIZES
from svdlab.analysis import Analysis, seconds_to_factor
from svdlab.exact.decomposition import characteristic, decompose_exactly, exact_rows
from svdlab.exact.notation import Notation
from svdlab.figures import formulas
from svdlab.figures.formulas import Step
from svdlab.matrix import Matrix
from svdlab.options import NUMBER, SWITCH, WHOLE, choice, option
from svdlab.readers.answers import read_with_errors
from svdlab.shaping.dense import dense
from svdlab.stages import Stage
from svdlab.studies.derivation.eigen_steps import eigen_steps
from svdlab.studies.derivation.latex import latex_document
from svdlab.studies.derivation.worked_solution import (
    factor_formulas,
    polynomial_formulas,
    worked_solution,
)
from svdlab.studies.matrices import MATRICES, Factored, MatrixOptions, factor
from svdlab.studies.study import Data, Study

_TABS_WITHOUT_STEPS = "geometry", "answer", "practice"


@dataclass(frozen=True)
class DerivationOptions(MatrixOptions):
    decimals: bool = option(False, SWITCH, view=True)
    a11: float | None = option(None, NUMBER, view=True)
    a12: float | None = option(None, NUMBER, view=True)
    a21: float | None = option(None, NUMBER, view=True)
    a22: float | None = option(None, NUMBER, view=True)
    size: str = option("2x2", choice(*SIZES), view=True)
    level: str = option("easy", choice(*LEVELS), view=True)
    seed: int = option(1, WHOLE, view=True)


class Worked(NamedTuple):
    """A and its `factors` are LaTeX. `obstacle` says why there are no exact steps, if so."""

    A: str
    factors: list[str]
    steps: list[Step]
    obstacle: str = ""

    def document(self) -> bytes:
        return latex_document(self.A, self.steps)


@dataclass(frozen=True, eq=False)
class Derivation:
    """`worked` is None while a tab is open that does not show the steps."""

    factored: Factored
    worked: Worked | None


def run(data: Data[Matrix], options: DerivationOptions, stage: Stage) -> Derivation:
    factored = factor(data, options, stage)
    if options.tab in _TABS_WITHOUT_STEPS:
        return Derivation(factored, None)
    worked = stage(
        msg("Working it out"),
        (options.key(), options.decimals),
        seconds_to_factor(factored.analysis.result.shape),
        lambda: work_out(factored.analysis, options.decimals),
    )
    return Derivation(factored, worked)


def prepared(analysis: Analysis) -> Floats:
    """The matrix that was factored."""
    return analysis.fit.scaling.apply(dense(analysis.table.values))


def typeset(A: Floats) -> str:
    """In fractions, where that is what its entries are."""
    try:
        return Notation().matrix(exact_rows(A))
    except InputError:
        return formulas.matrix(A)


def exactly(A: Floats, decimals: bool = False) -> Worked:
    """Raises an InputError that says why, if there are no exact steps."""
    found, tex = decompose_exactly(A), Notation(decimals)
    return Worked(tex.matrix(found.A), factor_formulas(found, tex), worked_solution(found, tex))


def work_out(analysis: Analysis, decimals: bool) -> Worked:
    """Exact steps, or else the steps in decimals."""
    A = prepared(analysis)
    try:
        return exactly(A, decimals)
    except InputError as error:
        obstacle = message_of(error)
    steps = eigen_steps(eigen_route(A), analysis.result, _polynomial(A))
    return Worked(formulas.matrix(A), [], steps, obstacle)


def _polynomial(A: Floats) -> Sequence[str]:
    """A student gets this far by hand, even if it does not split."""
    try:
        found = characteristic(exact_rows(A))
    except InputError:
        return ()
    return polynomial_formulas(found, Notation(decimals=bool((A % 1).any()))).pieces


def mark(A: Floats, U: str, sigma: str, right: str, *, is_v: bool = False) -> Mark:
    """Of typed factors. `right` is Vᵀ, or V if `is_v`."""
    factors, faults = [], []
    for name, text in ("U", U), ("Σ", sigma), ("V" if is_v else "Vᵀ", right):
        if not text.strip():
            faults.append(msg("Fill in {name} too.", name=name))
            continue
        try:
            factors.append(read_with_errors(text))
        except InputError as error:
            faults.append(msg("In {name}: {fault}", name=name, fault=message_of(error)))
    return Mark(False, tuple(faults)) if faults else check_answer(A, *factors, is_v=is_v)


STUDY = Study(
    "derivation",
    MATRICES,
    DerivationOptions,
    run,
    lambda derivation: derivation.factored.ranks,
    landing="homework",
    tabs_without_data=("practice",),
    vet=factor,
)
