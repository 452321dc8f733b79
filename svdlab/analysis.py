"""A prepared table with its SVD: what the pages, the command line and the exports share."""

import math
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from svdcore import PCA, SVD, RankAdvice
from svdcore.accuracy import PASS_MARK, Ratios, Residuals, lapack_ratios, residuals
from svdcore.arrays import Floats
from svdcore.messages import listed, msg, plural, sentences
from svdcore.rank.approximation import Approximation
from svdcore.rank.columns import measured_columns
from svdcore.rank.completion import FILL_ROUNDING
from svdcore.rank.redundancy import Redundant
from svdcore.rank.suggestion import advise
from svdcore.scaling import Preparation, Scaling, fit_scaling
from svdcore.solvers import RESIDUAL
from svdcore.values import Values, is_sparse
from svdlab import limits
from svdlab.shaping.table import Table
from svdlab.wording import number, percent, quoted

LEADING_COMPONENTS, _FEWEST_COMPONENTS = 50, 10
_PATIENCE_SECONDS = 2.0
_FLOPS = 4e10  # what one core sustains in LAPACK's SVD
_MOST_NAMES, _FEW_ROWS = 4, 8


def seconds_to_factor(shape: tuple[int, ...]) -> float:
    """A rough forecast for all components, from the operation count of the R-SVD."""
    short, long = sorted(shape)
    return (6 * long * short**2 + 20 * short**3) / _FLOPS + long * short * 3e-8


def default_components(shape: tuple[int, ...]) -> int:
    """All of them if that is quick, else the leading ones."""
    is_quick = seconds_to_factor(shape) <= _PATIENCE_SECONDS
    return min(shape) if is_quick or min(shape) <= 2 * LEADING_COMPONENTS else LEADING_COMPONENTS


def most_components(values: Values) -> int:
    """The factors of a sparse matrix are dense, so they may fill what a dense matrix may."""
    short, long = sorted(values.shape)
    room = max(limits.CELLS.value, limits.CELLS.default) // long
    return min(short, max(room, 1)) if is_sparse(values) else short


@dataclass(frozen=True, eq=False)
class Factors:
    """`errors[k]` is ‖A − Aₖ‖ and `norm` is ‖A‖, in the original units over observed cells."""

    table: Table
    fit: Approximation
    errors: Floats
    norm: float

    @property
    def result(self) -> SVD:
        return self.fit.result

    @property
    def is_centred(self) -> bool:
        return self.fit.scaling.is_centred

    @property
    def noise(self) -> float:
        """The size of rounding noise in a cell of Aₖ."""
        return self.norm * 2e-15 * math.sqrt(min(self.result.shape))


@dataclass(frozen=True, eq=False)
class Analysis(Factors):
    """The factors, with the advice on how many to keep.

    A matrix that was factored in blocks has its σ and shape in `whole`. `table` and the vectors
    are then those of a sample.
    """

    rank_advice: RankAdvice
    notes: list[str]
    whole: SVD | None = None

    @property
    def overall(self) -> SVD:
        """For the figures that need no vectors."""
        return self.whole or self.result

    @property
    def model(self) -> PCA:
        """Only a centred or standardised analysis is a PCA."""
        return PCA(self.result, self.fit.scaling)

    @property
    def default_k(self) -> int:
        return max(self.rank_advice.k, 1)

    def kept_sentence(self, k: int) -> str:
        share = percent(self.result.energy(k))
        if self.is_centred:
            return plural(
                "{count:,} component keeps {share} of the variance.",
                "{count:,} components keep {share} of the variance.",
                k,
                share=share,
            )
        return plural(
            "{count:,} component keeps {share} of the energy.",
            "{count:,} components keep {share} of the energy.",
            k,
            share=share,
        )

    def advice_sentence(self) -> str:
        """The one k and its one reason. What other rules say is in `rank_advice.notes`."""
        k = _at_least(str(self.rank_advice.k), self.rank_advice.is_bound)
        return sentences(msg("Suggested k: {k}.", k=k), self.rank_advice.reason)

    def facts_sentence(self) -> str:
        result = self.overall
        is_bound = not result.complete and math.isfinite(result.condition)
        facts = msg(
            "Rank {rank}, condition number {condition}.",
            rank=_at_least(str(result.rank), not result.rank_is_exact),
            condition=_at_least(number(result.condition, 3), is_bound),
        )
        if result.complete:
            return sentences(facts, msg("Method: {method}, all components.", method=result.method))
        method = plural(
            "Method: {method}, the leading component.",
            "Method: {method}, the leading {count:,} components.",
            len(result.s),
            method=result.method,
        )
        return sentences(facts, method)


def _at_least(figure: str, is_bound: bool) -> str:
    return msg("at least {figure}", figure=figure) if is_bound else figure


def analyse(table: Table, prep: Preparation = "none", components: int | None = None) -> Analysis:
    return with_advice(find_factors(table, prep, components))


def find_factors(
    table: Table, prep: Preparation, components: int | None, needed: int = 0
) -> Factors:
    """Of the `components`, those past the `needed` are left out if they are very slow to find."""
    values = table.values
    scaling = fit_scaling(values, prep)
    count = min(components or default_components(values.shape), most_components(values))
    cell_error = 0.0 if table.filled is None else FILL_ROUNDING
    result = scaling.factor(values, count, cell_error, max(needed, _FEWEST_COMPONENTS))
    fit = Approximation(values, table.filled, scaling, result)
    return Factors(table, fit, fit.errors(), fit.observed_norm())


def with_advice(factors: Factors) -> Analysis:
    table, scaling, result = factors.table, factors.fit.scaling, factors.result
    advice = advise(result, measured_columns(table.values, scaling, result))
    notes = [
        *table.notes,
        *_constant_notes(scaling, table, advice),
        *_redundancy_notes(advice._redundant, table.col_labels),
    ]
    return Analysis(table, factors.fit, factors.errors, factors.norm, advice, notes)


def _constant_notes(scaling: Scaling, table: Table, advice: RankAdvice) -> list[str]:
    # In homework or an exact pattern, equal values are nothing to remark on.
    is_pattern = len(table.row_labels) < _FEW_ROWS or advice.k == advice.exact_rank
    if not scaling.constant.any() or (not scaling.is_centred and is_pattern):
        return []
    names = listed(map(quoted, compress(table.col_labels, scaling.constant)), _MOST_NAMES)
    return [msg("Constant, with one value in every row: {names}.", names=names)]


def _redundancy_notes(redundant: tuple[Redundant, ...], labels: list[str]) -> list[str]:
    if len(redundant) > _MOST_NAMES:
        note = msg(
            "{count:,} columns are redundant, as they follow from others: {names}.",
            count=len(redundant),
            names=listed((quoted(labels[column]) for column, _ in redundant), _MOST_NAMES),
        )
        return [note]
    return [
        msg(
            "Column {name} is redundant: it follows from {sources}.",
            name=quoted(labels[column]),
            sources=listed((quoted(labels[source]) for source in sources), _MOST_NAMES),
        )
        for column, sources in redundant
    ]


class AccuracyCheck(NamedTuple):
    passed: bool
    sentence: str


def check_accuracy(analysis: Analysis) -> AccuracyCheck:
    """The factors against the matrix itself, in one or two passes over it."""
    if analysis.table.is_sample:
        return AccuracyCheck(True, msg("The accuracy cannot be checked on a sample."))
    result, prepared = analysis.result, analysis.fit.scaling.apply(analysis.table.values)
    found: Ratios | Residuals
    if result.complete and isinstance(prepared, np.ndarray):
        found = lapack_ratios(prepared, result)
        figures = msg(
            "For the factored matrix X, the errors in X = UΣVᵀ, UᵀU = I and VᵀV = I are {errors} "
            "in units of rounding (LAPACK's test ratios; under {mark} passes).",
            errors=listed(number(ratio, 2, 0.001) for ratio in found),
            mark=PASS_MARK,
        )
    else:
        found = residuals(prepared, result)
        figures = msg(
            "For the factored matrix X, the relative errors in XV = UΣ, in XᵀU = VΣ and in "
            "orthogonality are {errors} (the solver promises {mark} or less).",
            errors=listed(number(error, 2) for error in found),
            mark=number(RESIDUAL),
        )
    outcome = msg("Accuracy check passed.") if found.passed else msg("Accuracy check FAILED.")
    return AccuracyCheck(found.passed, sentences(outcome, figures))
