"""What the studies of a matrix share: its reading, its options and one factorisation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from svdcore.messages import msg
from svdcore.scaling import Preparation
from svdlab import limits, sharing
from svdlab.analysis import Analysis, analyse, default_components, seconds_to_factor
from svdlab.examples.matrices import EXAMPLES
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.options import WHOLE, Flag, choice, option
from svdlab.readers.bundles import matrix_first, with_names
from svdlab.readers.matrices import read_as_stored
from svdlab.shaping.doubts import open_doubts
from svdlab.shaping.in_use import in_use
from svdlab.shaping.options import LayoutOptions, ShapingOptions
from svdlab.shaping.pipeline import ANNOTATIONS, shape, shaping_key
from svdlab.shaping.roles import ROLES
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
    file, *names = matrix_first(files)
    if file.start.startswith(sharing.MAGIC):
        saved = sharing.from_file(file.read())
        return Data(saved.name, saved.matrix, saved.attachments, saved.settings)
    return Data(file.name, with_names(read_as_stored(file.read(), **overrides), names))


def _from_link(text: str) -> File:
    saved = sharing.from_link(text)
    return File(saved.name or msg("shared link"), sharing.to_file(saved))


_BY_NAME = ("edits", *ROLES, "pivot", "keep_apart", "colour", "shape")
MATRICES = DataKind(
    "matrix",
    _read,
    EXAMPLES,
    msg("Upload a matrix"),
    msg("CSV, Excel, ODS, Parquet, numpy, MATLAB, Matrix Market or a saved analysis."),
    limits.CELLS,
    [*TABLE_OVERRIDES, Override("layout", "list, for lines of row, column and value; or table")],
    msg("Cells from a spreadsheet,\n[[1, 2], [3, 4]] or [1 1/3; 3 4]"),
    several=True,
    sparse_limit=limits.ENTRIES,
    from_link=_from_link,
    voids={
        **dict.fromkeys(("encoding", "separator", "skip_rows", "header_rows", "layout"), _BY_NAME),
        "label_columns": ("edits", "as_label", "as_data"),
        "skip_footer": ("edits",),
    },
)
ANNOTATIONS_FILE = Attachment(
    ANNOTATIONS, Flag("--annotations", "a table that describes the rows, joined by their labels")
)


@dataclass(frozen=True)
class MatrixOptions(ShapingOptions, StudyOptions):
    prep: Preparation = option(
        "none",
        choice("none", "center", "standardize"),
        Flag("--center", "subtract each column's mean", sets="center"),
        Flag("--standardize", "and divide by its standard deviation", sets="standardize"),
    )
    components: int = option(0, WHOLE)

    @property
    def evens_columns(self) -> bool:
        """Whether the size of the file's columns no longer decides the result."""
        is_scaled = self.prep == "standardize" and not self.transpose
        return is_scaled or self.transform in ("log", "log-cpm")


@dataclass(frozen=True, eq=False)
class Factored:
    name: str
    matrix: Matrix
    analysis: Analysis
    doubts: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        return self.matrix.notes + self.analysis.notes

    @property
    def ranks(self) -> Ranks:
        return Ranks(1, len(self.analysis.result.s), self.analysis.advice.k)


def factor(data: Data[Matrix], options: MatrixOptions, stage: Stage) -> Factored:
    """Its stages have the same keys for every study, so one factorisation serves all pages."""
    table = shape(data.content, options, data.attachments, stage)
    size = table.values.shape
    count = min(max(options.components, default_components(size)), *size)
    analysis = stage(
        msg("Factoring"),
        (shaping_key(options, data.attachments), options.prep, count),
        seconds_to_factor(size),
        lambda: analyse(table, options.prep, count),
    )
    doubts = reader_doubts(data.content, options, stage) + table.doubts
    return Factored(data.name, data.content, analysis, doubts)


def reader_doubts(matrix: Matrix, options: LayoutOptions, stage: Stage) -> list[str]:
    is_evened = isinstance(options, MatrixOptions) and options.evens_columns
    doubts = partial(open_doubts, matrix, options, is_evened=is_evened)
    return stage(msg("Checking the doubts"), options.key(), 0, doubts)


def to_share(data: Data[Matrix]) -> tuple[sharing.Saved, list[str]]:
    """The analysis that `data.settings` describe, cut down to the columns in use, and those.

    Second files stay behind, since they may hold anything. The annotations in use go as options.
    """
    options, _ = ShapingOptions.parse(data.settings)
    plotted = [data.settings[name] for name in ("colour", "shape") if name in data.settings]
    matrix, options, columns = in_use(data.content, options, data.attachments, plotted=plotted)
    rest = {name: text for name, text in data.settings.items() if name not in options.declared()}
    return sharing.Saved(matrix, data.name, rest | options.settings()), columns
