"""A prepared table with its SVD: what the pages, the command line and the exports share."""

import math
from dataclasses import dataclass
from itertools import compress

from svdcore import SVD, RankAdvice, suggest_rank, svd
from svdcore.approximation import Approximation
from svdcore.arrays import Floats
from svdcore.scaling import Preparation, fit_scaling
from svdlab.shaping.table import Table
from svdlab.wording import counted, listed, number, percent, quoted

LEADING_COMPONENTS = 50
_PATIENCE_SECONDS = 2.0
_FLOPS = 4e10  # what one core sustains in LAPACK's SVD


def seconds_to_factor(shape: tuple[int, ...]) -> float:
    """A rough forecast for all components, from the operation count of the R-SVD."""
    short, long = sorted(shape)
    return (6 * long * short**2 + 20 * short**3) / _FLOPS + long * short * 3e-8


def default_components(shape: tuple[int, ...]) -> int:
    """All of them if that is quick, else the leading ones."""
    is_quick = seconds_to_factor(shape) <= _PATIENCE_SECONDS
    return min(shape) if is_quick or min(shape) <= 2 * LEADING_COMPONENTS else LEADING_COMPONENTS


@dataclass(frozen=True, eq=False)
class Analysis:
    """`errors[k]` is ‖A − Aₖ‖ and `norm` is ‖A‖, in the original units over observed cells."""

    table: Table
    fit: Approximation
    advice: RankAdvice
    errors: Floats
    norm: float
    notes: list[str]

    @property
    def result(self) -> SVD:
        return self.fit.result

    @property
    def energy_word(self) -> str:
        return "energy" if self.fit.scaling.mode == "none" else "variance"

    @property
    def default_k(self) -> int:
        return max(self.advice.k, 1)

    @property
    def noise(self) -> float:
        """The size of rounding noise in a cell of Aₖ."""
        return self.norm * 2e-15 * math.sqrt(min(self.result.shape))

    def kept_sentence(self, k: int) -> str:
        verb = "keeps" if k == 1 else "keep"
        share = percent(self.result.energy(k))
        return f"{counted(k, 'component')} {verb} {share} of the {self.energy_word}."

    def advice_sentence(self) -> str:
        bound = "at least " if self.advice.is_bound else ""
        return " ".join(
            [f"Suggested k: {bound}{self.advice.k}, as {self.advice.reason}.", *self.advice.notes]
        )

    def facts_sentence(self) -> str:
        result = self.result
        rank = f"{'' if result.rank_is_exact else 'at least '}{result.rank}"
        is_bound = not result.complete and math.isfinite(result.condition)
        condition = f"{'at least ' if is_bound else ''}{number(result.condition, 3)}"
        scope = "all" if result.complete else f"the leading {len(result.s)}"
        return (
            f"Rank {rank}, condition number {condition}. Method: {result.method}, {scope} "
            f"components."
        )


def analyse(table: Table, prep: Preparation = "none", components: int | None = None) -> Analysis:
    scaling = fit_scaling(table.values, prep)
    result = svd(scaling.apply(table.values), components or default_components(table.values.shape))
    fit = Approximation(table.values, table.filled, scaling, result)
    notes = list(table.notes)
    if prep != "none" and scaling.constant.any():
        names = listed(map(quoted, compress(table.col_labels, scaling.constant)), 4)
        notes.append(f"Constant, so zero once centred and not scaled: {names}.")
    advice = suggest_rank(result, centred=prep != "none")
    return Analysis(table, fit, advice, fit.errors(), fit.observed_norm(), notes)
