"""What the studies of a matrix share: its reading, its options and one factorisation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from svdcore.messages import msg, plural
from svdcore.scaling import Preparation
from svdcore.values import stored
from svdlab import limits, sharing
from svdlab.analysis import (
    Analysis,
    Factors,
    default_components,
    find_factors,
    seconds_to_factor,
    with_advice,
)
from svdlab.examples.matrices import EXAMPLES
from svdlab.files import File
from svdlab.large.sample import FACTORS, Sample, from_attachment
from svdlab.matrix import Matrix
from svdlab.options import WHOLE, Flag, choice, option
from svdlab.readers.bundles import matrix_first, with_further_files
from svdlab.readers.matrices import read_as_stored
from svdlab.readers.picture_sets import are_pictures, read_picture_files
from svdlab.scalings import SCALING_FLAGS, SCALINGS
from svdlab.shaping.advisers.answers import answers_in_words
from svdlab.shaping.advisers.counts import gene_counts
from svdlab.shaping.advisers.describing import describing_columns, serial_numbers
from svdlab.shaping.advisers.long_tables import long_table, stacked_quantities
from svdlab.shaping.advisers.units import deciding_column
from svdlab.shaping.advisers.values import outsiders_in
from svdlab.shaping.advising import Adviser, Case, advice_on
from svdlab.shaping.changes import wandering_columns
from svdlab.shaping.following import followed
from svdlab.shaping.gaps import unfillable_columns
from svdlab.shaping.options import LayoutOptions, ShapingOptions
from svdlab.shaping.origins import with_its_history
from svdlab.shaping.pipeline import ANNOTATIONS, shape, shaping_key, unfilled
from svdlab.shaping.unused import notes_on_reading
from svdlab.stages import Stage
from svdlab.studies.study import (
    TABLE_OVERRIDES,
    Attachment,
    Data,
    DataKind,
    Override,
    Ranks,
    StudyOptions,
)


def _read(files: Sequence[File], overrides: Mapping[str, Any]) -> Data[Matrix]:
    if are_pictures(files):
        title = plural("{count:,} picture", "{count:,} pictures", len(files))
        return Data(title, read_picture_files(files))
    file, *further = matrix_first(files)
    if file.start.startswith(sharing.MAGIC):
        return _opened(sharing.from_file(file.read()))
    matrix, sheet = with_further_files(read_as_stored(file.read(), **overrides), further)
    return Data(file.name, matrix, {ANNOTATIONS: sheet} if sheet else {})


def _opened(saved: sharing.Saved) -> Data[Matrix]:
    matrix, attachments = with_its_history(saved.matrix), dict(saved.attachments)
    if factors := attachments.pop(FACTORS, None):
        matrix = from_attachment(matrix, factors)
    return Data(saved.name, matrix, attachments, saved.settings, is_saved=True)


def _from_link(text: str) -> File:
    saved = sharing.from_link(text)
    return File(saved.name or msg("shared link"), sharing.to_file(saved))


MATRICES = DataKind(
    "matrix",
    _read,
    EXAMPLES,
    msg("Upload a matrix"),
    msg(
        "CSV, Excel, ODS, SPSS (.sav), Stata (.dta), Parquet, numpy, MATLAB, Matrix Market, "
        "pictures or a saved analysis."
    ),
    limits.CELLS,
    [*TABLE_OVERRIDES, Override("layout", "list, for lines of row, column and value; or table")],
    msg("Cells from a spreadsheet,\n[[1, 2], [3, 4]] or [1 1/3; 3 4]"),
    several=True,
    sparse_limit=limits.ENTRIES,
    from_link=_from_link,
    follow=followed,
)
ANNOTATIONS_FILE = Attachment(
    ANNOTATIONS, Flag("--annotations", "a table that describes the rows, joined by their labels")
)
ADVISERS: tuple[Adviser, ...] = (
    long_table,
    answers_in_words,
    describing_columns,
    serial_numbers,
    stacked_quantities,
    gene_counts,
    outsiders_in,
    unfillable_columns,
    deciding_column,
    wandering_columns,
)


@dataclass(frozen=True)
class MatrixOptions(ShapingOptions, StudyOptions):
    prep: Preparation = option("none", choice(*SCALINGS), *SCALING_FLAGS)
    components: int = option(0, WHOLE)

    @property
    def scale_matters(self) -> bool:
        """Whether a column in larger units would count for more."""
        return self.prep != "standardize" and self.transform not in ("log", "log-cpm")


@dataclass(frozen=True, eq=False)
class Factored:
    name: str
    matrix: Matrix
    analysis: Analysis
    doubts: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        return notes_on_reading(self.matrix, self.analysis.table) + self.analysis.notes

    @property
    def ranks(self) -> Ranks:
        return Ranks(1, len(self.analysis.result.s), self.analysis.rank_advice.k)


def factor(data: Data[Matrix], options: MatrixOptions, stage: Stage) -> Factored:
    analysis = analysis_of(data, options, stage)
    doubts = advise(data, options, stage) + analysis.table.doubts
    return Factored(data.name, data.content, analysis, doubts)


def analysis_of(data: Data[Matrix], options: MatrixOptions, stage: Stage) -> Analysis:
    factors = factors_of(data, options, stage)
    if isinstance(factors, Analysis):  # a sample comes with the advice on the whole matrix
        return factors
    key = shaping_key(options, data.attachments), options.prep, len(factors.result.s)
    seconds = seconds_to_factor(factors.result.shape)
    return stage(msg("Finding the suggested k"), key, seconds, lambda: with_advice(factors))


def factors_of(data: Data[Matrix], options: MatrixOptions, stage: Stage) -> Factors:
    """Its stages have the same keys for every study, so one factorisation serves all pages."""
    matrix, table = data.content, shape(data.content, options, data.attachments, stage)
    if isinstance(matrix, Sample):
        if of_whole := matrix.factored(table, options.prep):
            return of_whole
        table = matrix.alone(table)
    size = table.values.shape
    count = min(max(options.components, default_components(size)), *size)

    def search() -> Factors:
        factors = find_factors(table, options.prep, count, options.components)
        # A saved k may be among the components that a slow search left out.
        is_short = len(factors.result.s) < (options.k or 0) <= count
        return find_factors(table, options.prep, count, count) if is_short else factors

    key = shaping_key(options, data.attachments), options.prep, count, options.components
    return stage(msg("Factoring"), key, seconds_to_factor(size), search)


def advise(
    data: Data[Matrix],
    options: LayoutOptions,
    stage: Stage,
    advisers: tuple[Adviser, ...] = ADVISERS,
) -> list[str]:
    """The doubts about the reading and the values. Those about a step are in the shaped table."""
    table = unfilled(data.content, options, data.attachments, stage)
    files = sorted((key, file.digest) for key, file in data.attachments.items())
    return stage(
        msg("Looking at the table"),
        (advisers, options.key(), *files),
        stored(table.values).size / 5e7,
        lambda: advice_on(Case(data.content, options, table), advisers),
    )
