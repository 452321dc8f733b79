"""What PCA recommends, in the order in which the steps are taken."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd

from svdcore.messages import listed, msg
from svdlab.advice import Advice
from svdlab.matrix import Matrix
from svdlab.roles.vocabulary import means
from svdlab.shaping import changes, gaps
from svdlab.shaping.advisers.answers import answers_in_words, codes_for_no_answer, mostly_categories
from svdlab.shaping.advisers.counts import contingency_table, gene_counts, samples_in_columns
from svdlab.shaping.advisers.describing import describing_columns, serial_numbers
from svdlab.shaping.advisers.long_tables import long_table, stacked_quantities
from svdlab.shaping.advisers.symmetric import covariance_matrix
from svdlab.shaping.advisers.units import units, units_of_covariances
from svdlab.shaping.advisers.values import outsiders_in
from svdlab.shaping.advising import Adviser, Case
from svdlab.shaping.categories import as_levels, candidates
from svdlab.stages import Stage
from svdlab.studies import matrices
from svdlab.studies.study import Data
from svdlab.wording import quoted

Chosen = TypeVar("Chosen", bound=matrices.MatrixOptions)
_FEWEST_VARIABLES = 4  # in a smaller table, every column is needed
_WIDEST = 400  # a wider table holds genes or spectra


def outcomes(case: Case) -> Iterator[Advice]:
    """Segments that were formed with an outcome, such as churn, would only seem to foretell it."""
    table = case.table
    if not case.has_cells or case.is_rearranged or len(case.names) > _WIDEST:
        return
    levelled = candidates(table, case.matrix, case.options) if case.options.categories else []
    columns = dict(zip(case.names, table.values.T, strict=True))
    columns |= {name: as_levels(table.groups[name]) for name in levelled}
    names = [
        name
        for name, cells in columns.items()
        if name not in case.decided and means(name, "outcome") and _is_yes_or_no(cells)
    ]
    if names and len(columns) - len(names) >= _FEWEST_VARIABLES:
        text = msg(
            "An outcome is for comparing the rows, not for grouping them: {names}.",
            names=listed(map(quoted, names), 4),
        )
        changes = {"as_annotation": tuple(names)}
        action = msg("Set aside")
        yield Advice(
            "outcome", text, columns=names, action=action, changes=changes, recommended=True
        )


def _is_yes_or_no(cells: Any) -> bool:
    return len(set(pd.Series(cells).dropna()) - {""}) == 2


def _idle_choices(case: Case) -> Iterator[Advice]:
    options = case.options
    is_refined = options.drop_rows or options.transform != "none" or options.most_variable
    if is_refined or getattr(options, "segments", None):
        text = msg(
            "A covariance matrix is factored as it is: rows to leave out, a transform, the most "
            "variable columns and segments do not apply."
        )
        yield Advice("idle-choices", text)


ADVISERS: tuple[Adviser, ...] = (
    covariance_matrix,
    long_table,
    answers_in_words,
    describing_columns,
    serial_numbers,
    stacked_quantities,
    codes_for_no_answer,
    mostly_categories,
    outcomes,
    gene_counts,
    samples_in_columns,
    outsiders_in,
    contingency_table,
    gaps.unfillable_columns,
    units,
    changes.wandering_columns,
)
_FOR_COVARIANCES: tuple[Adviser, ...] = (units_of_covariances, _idle_choices)


def prepared(options: Chosen) -> Chosen:
    """PCA always centres. Beside categories, numbers are standardised."""
    if getattr(options, "categories", False):
        return replace(options, prep="standardize")
    return replace(options, prep="center") if options.prep == "none" else options


def advise(data: Data[Matrix], options: matrices.MatrixOptions, stage: Stage) -> list[str]:
    advisers = _FOR_COVARIANCES if getattr(options, "covariance", None) else ADVISERS
    return matrices.advise(data, prepared(options), stage, advisers)
