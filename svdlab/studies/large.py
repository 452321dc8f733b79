"""`decompose` and `pca` on Dask, for a matrix that is never held whole."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.arrays import check_k
from svdcore.messages import msg
from svdlab.analysis import Analysis
from svdlab.exports.tables import components, matrix_csv
from svdlab.large import sample, sheets
from svdlab.large.blocks import Source
from svdlab.large.cluster import Progress, connected
from svdlab.large.factoring import factorise
from svdlab.large.recipe import Recipe
from svdlab.large.results import outline, write_sheets
from svdlab.large.sources import opened, parts_of
from svdlab.large.staging import staged
from svdlab.matrix import Matrix, numbered
from svdlab.readers.options import parse_overrides
from svdlab.readers.remarks import Remarks
from svdlab.shaping.transforms import TRANSFORMS
from svdlab.studies import decompose
from svdlab.studies.matrices import Factored, MatrixOptions
from svdlab.wording import quoted

SETTINGS = ("k", "prep", "transpose", "transform")
OVERRIDES = (
    "encoding",
    "separator",
    "decimal",
    "skip_rows",
    "header_rows",
    "label_columns",
    "columns",
)
SAMPLE_FILE = "sample.svdlab"


@dataclass(frozen=True)
class _Command:
    """`small_file` is the one with a line for each component, called `small_name`."""

    sheets: Sequence[sheets.Sheet]
    small_name: str
    small_file: Callable[[Analysis, int], bytes]


def _sigma_csv(whole: Analysis, k: int) -> bytes:
    return matrix_csv(whole.result.s[:k, None], components("σ", k), ["sigma"])


def _variances_csv(whole: Analysis, k: int) -> bytes:
    figures = np.column_stack([whole.model.variances, whole.model.explained])
    return matrix_csv(figures[:k], components("PC", k), ["variance", "share"])


_COMMANDS = {
    "decompose": _Command((sheets.U, sheets.VT), "S.csv", _sigma_csv),
    "pca": _Command((sheets.SCORES, sheets.LOADINGS), "variances.csv", _variances_csv),
}


def run(
    key: str,
    path: Path,
    overrides: Mapping[str, Any],
    options: MatrixOptions,
    scheduler: str,
    out: Path | None = None,
    progress: Progress = lambda *_: None,
) -> tuple[dict[str, Any], list[str]]:
    """Runs the command `key` on a file or folder, and writes its files to `out`.

    Returns the JSON record and the summary, as the command does without Dask.
    """
    if key == "pca" and options.prep == "none":
        options = replace(options, prep="center")
    command, remarks, given = _COMMANDS[key], Remarks(), parse_overrides(overrides)
    with _files_at_fault(), connected(scheduler, progress) as cluster:
        paths = parts_of(path := path.absolute(), remarks)
        scratch = _made(out, path, command) if out else Path(tempfile.gettempdir())
        with opened(paths, given, remarks, cluster, scratch) as found:
            recipe = _recipe(found.source, options, remarks)
            factors = factorise(found.quick, recipe, options.k, cluster)
            whole = outline(factors, found.quick, cluster)
            k = options.k or whole.default_k
            if key == "pca" and not whole.result.rank:
                raise InputError(msg("Every column is constant, so there is no variance."))
            if out:
                chosen = [*command.sheets, *[sheets.MEANS_AND_SCALES] * whole.is_centred]
                with staged(out) as staging:
                    drawn = write_sheets(chosen, k, factors, whole, found, cluster, staging)
                    staging.add(command.small_name, [command.small_file(whole, k)])
                    staging.add(SAMPLE_FILE, [sample.to_file(drawn, path.name, k)])
    return _outcome(key, whole, recipe, remarks, k)


@contextmanager
def _files_at_fault() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            msg(
                "Cannot read or write {path}: {cause}. Check the paths and the free space.",
                path=quoted(error.filename, 200) if error.filename else msg("a file"),
                cause=error.strerror,
            )
        ) from None


def _made(out: Path, source: Path, command: _Command) -> Path:
    out.mkdir(parents=True, exist_ok=True)
    names = [sheet.name for sheet in (*command.sheets, sheets.MEANS_AND_SCALES)]
    targets = [out, out / command.small_name, *(out / name for name in names)]
    if any(target.exists() and target.samefile(source) for target in targets):
        raise InputError(
            msg(
                "The results would replace or join {path}. Choose another --out.",
                path=quoted(source.name),
            )
        )
    return out.absolute()


def _recipe(source: Source, options: MatrixOptions, remarks: Remarks) -> Recipe:
    is_wide = source.is_transposed != options.transpose
    if options.k is not None:
        check_k(options.k, 1, min(source.length, source.width))
    if options.prep != "none" and (source.width if is_wide else source.length) < 2:
        raise InputError(
            msg("Centring needs at least 2 rows, but the matrix has 1. Add rows, or transpose it.")
        )
    if is_wide and options.transform not in ("none", "log"):
        raise InputError(
            msg(
                "With --scheduler a wide or transposed matrix is read by columns, and {name} needs "
                "whole rows. Transform the file beforehand, or choose log.",
                name=TRANSFORMS[options.transform].name,
            )
        )
    if options.transform != "none":
        remarks.notes.append(TRANSFORMS[options.transform].sentence)
    names = source.names or numbered(source.width)
    return Recipe(is_wide, names, options.transform, options.prep)


def _outcome(
    key: str, whole: Analysis, recipe: Recipe, remarks: Remarks, k: int
) -> tuple[dict[str, Any], list[str]]:
    read = Matrix(whole.table.values, [], [], remarks.notes)
    factored, options = Factored("", read, whole, remarks.doubts), decompose.DecomposeOptions()
    record = decompose.record(factored, options, k)
    # The long side's labels would be as large as a column of the matrix.
    labels = (recipe.names, None) if recipe.is_wide else (None, recipe.names)
    record["row_labels"], record["col_labels"] = labels
    if key == "pca":
        record["explained"] = whole.model.explained.tolist()
    return record, decompose.summary(factored, options, k)
