"""`decompose` and `pca` on Dask, for a matrix that is never held whole."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from svdcore import PCA, InputError
from svdcore.arrays import check_k
from svdcore.messages import msg
from svdlab import limits
from svdlab.advice import Advice
from svdlab.exports.folder import new_result
from svdlab.exports.tables import components, matrix_csv
from svdlab.large import sheets
from svdlab.large.blocks import Source
from svdlab.large.cluster import Progress, connected
from svdlab.large.drawing import Drawing
from svdlab.large.factoring import factorise
from svdlab.large.recipe import Recipe
from svdlab.large.results import sample_with
from svdlab.large.sample import to_file
from svdlab.large.sources import opened, parts_of
from svdlab.large.vectors import vectors_of
from svdlab.large.writing import write
from svdlab.matrix import numbered
from svdlab.readers.options import parse_overrides
from svdlab.readers.remarks import Remarks
from svdlab.shaping.transforms import ACROSS_ROWS, TRANSFORMS
from svdlab.studies import load_study
from svdlab.studies.decompose import study as decompose
from svdlab.studies.matrices import Factored, MatrixOptions
from svdlab.studies.running import Account, Outcome, run_study
from svdlab.studies.study import Data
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


class _Files(NamedTuple):
    """`small_file` is the one with a line for each component, called `small_name`."""

    sheets: Sequence[sheets.Sheet]
    small_name: str
    small_file: Callable[[PCA, int], bytes]


def _sigma_csv(whole: PCA, k: int) -> bytes:
    return matrix_csv(whole.svd.s[:k, None], components("σ", k), ["sigma"])


def _variances_csv(whole: PCA, k: int) -> bytes:
    figures = np.column_stack([whole.variances, whole.explained])
    return matrix_csv(figures[:k], components("PC", k), ["variance", "share"])


_FILES = {
    "decompose": _Files((sheets.U, sheets.VT), "S.csv", _sigma_csv),
    "pca": _Files((sheets.SCORES, sheets.LOADINGS), "variances.csv", _variances_csv),
}


def run(
    key: str,
    path: Path,
    overrides: Mapping[str, Any],
    options: MatrixOptions,
    scheduler: str,
    out: Path | None = None,
    progress: Progress = lambda *_: None,
) -> Account:
    """Factors a file or folder in blocks, and runs the study `key` with those factors."""
    if key == "pca" and options.prep == "none":
        options = replace(options, prep="center")
    files, remarks, given = _FILES[key], Remarks(), parse_overrides(overrides)
    with _files_at_fault(), connected(scheduler, progress) as cluster:
        paths = parts_of(path := path.absolute(), remarks)
        scratch = _made(out, path) if out else Path(tempfile.gettempdir())
        with opened(paths, given, remarks, cluster, scratch) as found:
            recipe = _recipe(found.source, options, remarks)
            factors = factorise(found, recipe, options.k, cluster)
            count = min(len(factors.tall.s), len(factors.drawn.places))
            vectors = vectors_of(factors, count, found.quick, cluster)
            sample = sample_with(factors, vectors, found.quick, cluster)
            whole = PCA(factors.result, sample.analysis.fit.scaling)
            settings = MatrixOptions(k=options.k, prep=options.prep).settings()
            with limits.lifted():
                outcome = run_study(load_study(key), Data(path.name, sample), settings)
            if out:
                chosen = [*files.sheets, *[sheets.MEANS_AND_SCALES] * (options.prep != "none")]
                names = [files.small_name, SAMPLE_FILE, *(sheet.name for sheet in chosen)]
                with new_result(out, names, paths) as staging:
                    write(chosen, vectors.leading(outcome.k), found.source, cluster, staging)
                    staging.add(files.small_name, [files.small_file(whole, outcome.k)])
                    staging.add(SAMPLE_FILE, [to_file(sample, path.name, outcome.k)])
    return _account(outcome, whole, recipe, remarks, options)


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


def _made(out: Path, source: Path) -> Path:
    out.mkdir(parents=True, exist_ok=True)
    if out.samefile(source):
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
    if options.transform in ACROSS_ROWS:
        raise InputError(
            msg(
                "With --scheduler each block is read alone, and {name} needs the row before. "
                "Transform the file beforehand.",
                name=TRANSFORMS[options.transform].name,
            )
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
    drawing = Drawing.of(source.length, source.width, options.k or 0)
    return Recipe(is_wide, names, options.transform, options.prep, drawing)


def _account(
    outcome: Outcome[Any, Any, Any],
    whole: PCA,
    recipe: Recipe,
    remarks: Remarks,
    options: MatrixOptions,
) -> Account:
    """The study's own, with what was found in reading. PCA has the keys of Decompose too."""
    (record, summary), sample = outcome.account(), outcome.data.content
    if outcome.key == "pca":
        factored = Factored("", sample, sample.analysis)
        record = decompose.record(factored, decompose.DecomposeOptions(), outcome.k) | record
        record["explained"] = whole.explained.tolist()
    # The long side's labels would be as large as a column of the matrix.
    labels = (recipe.names, None) if recipe.is_wide else (None, recipe.names)
    record["row_labels"], record["col_labels"] = labels
    record["notes"] = remarks.notes + record["notes"]
    for name, read in ("doubts", remarks.doubts), ("advice", []):
        record[name] = [*read, *_within_reach(record[name], options)]
    return Account(record, summary)


def _within_reach(texts: Sequence[str], options: MatrixOptions) -> Iterator[str]:
    """The study saw the sample already transformed, and offers flags that blocks do not take."""
    for text in texts:
        if not isinstance(text, Advice):
            yield text
        elif "prep" not in text.changes or options.scale_matters:
            yield text if text.changes.keys() <= set(SETTINGS) else text.but(changes={})
