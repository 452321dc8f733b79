"""Components of category columns: alone (MCA), or with numbers (FAMD).

Both are the PCA of one weighted table. It holds the numbers over their standard deviations, and
each level's indicator over the root of its share. Variances divide by n, as FactoMineR's do.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from svdcore import PCA, InputError, pca
from svdcore.arrays import Floats
from svdcore.messages import listed, msg, plural, sentences
from svdcore.rank.worth_reading import Worth
from svdcore.scaling import fit_scaling
from svdlab.advice import Advice
from svdlab.exports import report
from svdlab.exports.report import Block
from svdlab.exports.script import script_files
from svdlab.exports.tables import Builders, matrix_csv
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.options import SWITCH, Flag, Options, option
from svdlab.shaping.categories import (
    BLANK,
    Category,
    as_levels,
    with_indicators,
)
from svdlab.shaping.missing import fill
from svdlab.shaping.new_rows import shaped_like
from svdlab.shaping.table import Table
from svdlab.studies.matrices import MatrixOptions
from svdlab.studies.pca.coding import coded, taking_part
from svdlab.studies.pca.counting import Counted
from svdlab.studies.pca.files import columns_csv, measures_csv
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.levels import Variables, level_map, reading_of_levels, variable_grid
from svdlab.studies.pca.projection import Projection
from svdlab.studies.pca.readings import worth_telling
from svdlab.studies.pca.report import shares_table
from svdlab.studies.pca.score_plot import Captioned
from svdlab.studies.pca.space import Space
from svdlab.studies.pca.view import View
from svdlab.wording import quoted

# A weighted table past this size stays sparse, and only its leading components are computed.
_MOST_DENSE_CELLS, _LEADING = 2_000_000, 15
_SCRIPT = """\
scores, loadings = (U * s)[:, :k], Vt[:k].T
save("scores", scores)
save("loadings", loadings)
print("eigenvalues:", s[:k] ** 2 / m)"""


@dataclass(frozen=True)
class CategoryOptions(Options):
    categories: bool = option(
        False, SWITCH, Flag("--categories", "analyse the category columns too", sets=True)
    )


@dataclass(frozen=True, eq=False)
class Mixed(Counted):
    """`source` has the numbers, and the categories as text. `space` has a column for each level.

    `model` is the PCA of that table's columns times `weights`.
    """

    key = "famd"

    source: Table
    categories: list[Category]
    weights: Floats
    model: PCA
    space: Space
    columns: Variables
    worth: Worth

    @property
    def variables(self) -> Table:
        return self.source

    @property
    def analysed(self) -> set[str]:
        return set(self.columns.names)

    @property
    def eigenvalues(self) -> Floats:
        return np.asarray(self.space.lengths[: self.space.count] ** 2 / len(self.space.left))

    @property
    def possible(self) -> int:
        return min(len(self.space.left) - 1, len(self.space.columns) - len(self.categories))

    @property
    def sentence(self) -> str:
        return msg("Factor analysis of mixed data (FAMD): standardised numbers, and categories.")

    def title(self, name: str) -> str:
        return msg("FAMD of {name}", name=name)

    def map(self, space: Space, view: View) -> Captioned:
        chart, meaning = level_map(space, self.columns, view)
        return Captioned(chart, sentences(self.sentence, meaning))

    def readings(self, found: Findings) -> list[str]:
        shown = worth_telling(found.space, found.k)
        return [reading_of_levels(found.space, self.columns, one) for one in shown]

    def project(self, file: File, matrix: Matrix, options: MatrixOptions) -> Projection:
        """A missing number and an unknown level both count as average."""
        new = shaped_like(file.read(), matrix, options, self.source)
        if absent := [one.name for one in self.categories if one.name not in new.groups]:
            names = listed(map(quoted, absent))
            raise InputError(msg("The new rows lack these columns: {names}.", names=names))
        gaps, width = np.isnan(new.values), len(self.source.col_labels)
        means = 0 if options.missing == "zero" else self.model.means[:width] / self.weights[:width]
        values = with_indicators(np.where(gaps, means, new.values), self.categories, new)
        notes = [*new.doubts, *_unknown_levels(self.categories, new)]
        if gaps.any() and options.missing != "zero":
            notes.append(
                plural(
                    "{count:,} missing cell took the fitted column mean.",
                    "{count:,} missing cells took the fitted column means.",
                    gaps.sum(),
                )
            )
        scores = self.model.transform((values * self.weights).tocsr())
        return Projection(new.row_labels, values, scores[:, : self.space.count], notes)

    def files(self, found: Findings, view: View) -> Builders:
        space, count = found.space, found.written(view)
        names, shown = space.names(count), range(count)
        measures = {"eigenvalue": self.eigenvalues, "share": self.space.shares}
        return {
            "loadings.csv": lambda: columns_csv(self.space, count),
            "columns.csv": lambda: matrix_csv(
                self.columns.coordinates(space, shown), space.table.col_labels, names
            ),
            "variables.csv": lambda: matrix_csv(
                self.columns.links(space, shown), self.columns.names, names
            ),
            "eigenvalues.csv": lambda: measures_csv(self.space.names(self.space.count), measures),
            **script_files(self.space.table, "center", count, found.script),
        }

    def record(self, found: Findings, view: View) -> dict[str, Any]:
        return {"eigenvalues": self.eigenvalues.tolist(), "suggested_k": self.worth.k}

    def report(self, found: Findings, view: View) -> list[Block]:
        return [
            shares_table(found.space, found.k, {msg("eigenvalue"): self.eigenvalues}),
            report.bullets(self.readings(found)),
            *variable_grid(found.space, self.columns, found.k).blocks,
        ]

    def script(self, found: Findings) -> str:
        return _SCRIPT


class CategoriesAlone(Mixed):
    key = "mca"

    @property
    def sentence(self) -> str:
        return msg("Multiple correspondence analysis (MCA) of the category columns.")

    def title(self, name: str) -> str:
        return msg("MCA of {name}", name=name)

    def shares_plot(self, k: int) -> Captioned:
        chart, meaning = super().shares_plot(k)
        return Captioned(chart, sentences(meaning, msg("With categories, small shares are usual.")))


def mix(table: Table, names: Sequence[str], missing: str) -> Mixed:
    """`names` are the annotations of `table` that may take part. Its missing cells are unfilled."""
    source, categories = taking_part(fill(table, missing, keep_empty_rows=True), names)
    width, rows = len(source.col_labels), len(source.row_labels)
    values = with_indicators(source.values, categories, source)
    # MCA averages over its columns, where FAMD adds them up.
    divisor = 1 if width else len(categories)
    spreads = fit_scaling(source.values, "center").lengths / np.sqrt(rows) if width else []
    level_shares = values[:, width:].sum(axis=0) / rows
    weights = 1 / np.concatenate([spreads, np.sqrt(level_shares * divisor)])
    if rows * len(weights) <= _MOST_DENSE_CELLS:
        values = values.toarray()
        model = pca(values * weights)
    else:
        model = pca((values * weights).tocsr(), k=min(_LEADING, *values.shape))
    result = model.svd
    shares = model.explained[: min(result.rank, len(weights) - len(categories))]
    chance = np.full(len(shares), _largest_by_chance(width, categories, rows))
    table = coded(source, values, categories, divisor)
    return (Mixed if width else CategoriesAlone)(
        source=source,
        categories=categories,
        weights=weights,
        model=model,
        space=Space(table, "Dim", shares, result.U, result.s, result.Vt.T),
        columns=Variables(source.col_labels, categories),
        worth=Worth(int(np.count_nonzero(shares > chance)), "chance", chance),
    )


def _largest_by_chance(numbers: int, categories: list[Category], rows: int) -> float:
    """The share of the first component of unrelated columns: the Marchenko–Pastur edge.

    The levels of one column cannot go together by chance, so only pairs across columns count.
    """
    freedoms = np.array([1] * numbers + [len(one.levels) - 1 for one in categories])
    total = freedoms.sum()
    partners = total - freedoms @ freedoms / total
    return float((1 + np.sqrt(partners / rows)) ** 2 / total)


def _unknown_levels(categories: list[Category], new: Table) -> Iterator[str]:
    unknown = [
        f"{category.name} = {level or BLANK}"
        for category in categories
        for level in sorted(
            set(as_levels(new.groups[category.name])) - {*category.levels, *category.rare}
        )
    ]
    if unknown:
        text = msg(
            "The fit has not seen these levels, so their rows count as average there: {levels}.",
            levels=listed(map(quoted, unknown), 4),
        )
        yield Advice("unknown-levels", text)
