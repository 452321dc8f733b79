"""A table in fewer dimensions: PCA, or correspondence analysis if it holds counts."""

import shlex
from dataclasses import dataclass, replace
from typing import Any

from svdcore import InputError
from svdcore.components.horn import parallel_analysis
from svdcore.errors import message_of
from svdcore.messages import listed, msg, sentences
from svdcore.values import is_sparse
from svdlab.analysis import Analysis, seconds_to_factor
from svdlab.components.associations import association_sentence, associations
from svdlab.components.contingency import Contingency, correspond
from svdlab.components.findings import Findings
from svdlab.components.principal import divisor_sentence, principal_space, reading_of
from svdlab.components.projection import Projection, project
from svdlab.components.space import Space, axes_of
from svdlab.components.view import Palette, View, ViewOptions, view_of
from svdlab.exports.components import component_files
from svdlab.exports.tables import Builders
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.options import Flag, choice, option
from svdlab.shaping.edits import edited
from svdlab.shaping.new_rows import shaped_like
from svdlab.shaping.pipeline import shape, shaping_key
from svdlab.shaping.roles import Columns
from svdlab.shaping.table import Suggestion
from svdlab.stages import Stage, at_once
from svdlab.studies.matrices import ANNOTATIONS_FILE, MATRICES, MatrixOptions, factor, reader_doubts
from svdlab.studies.study import Attachment, Data, Ranks, Study
from svdlab.wording import quoted

NEW_ROWS = "rows"


@dataclass(frozen=True)
class PcaOptions(ViewOptions, MatrixOptions):
    method: str = option(
        "pca",
        choice("pca", "correspondence"),
        Flag("--correspondence", "correspondence analysis, for counts", sets="correspondence"),
    )


class NewRowsError(InputError):
    """The fit is sound, but the new rows do not suit it."""


def run(data: Data[Matrix], options: PcaOptions, stage: Stage = at_once) -> Findings:
    if options.prep == "none":
        options = replace(options, prep="center")
    key = options.key(), shaping_key(options, data.attachments)
    fit: Analysis | Contingency
    if options.method == "correspondence":
        table = shape(data.content, options, data.attachments, stage)
        seconds = seconds_to_factor(table.values.shape)
        fit = stage(msg("Mapping the counts"), key, seconds, lambda: correspond(table))
    else:
        fit = factor(data, options, stage).analysis
        table = fit.table
    seconds = table.values.size / 1e7
    found = stage(msg("Reading the components"), key, seconds, lambda: _study(data, options, fit))
    file = data.attachments.get(NEW_ROWS)
    if file is None or not isinstance(fit, Analysis):
        return found
    analysis = fit
    projection = stage(
        msg("Reading the new rows"),
        (key, file.digest),
        file.seconds_to_read,
        lambda: _place(file, data.content, options, analysis),
    )
    return replace(found, projection=projection)


def _study(data: Data[Matrix], options: PcaOptions, fit: Analysis | Contingency) -> Findings:
    if isinstance(fit, Contingency):
        space, horn = fit.space, None
    else:
        space = principal_space(fit)
        horn = None if is_sparse(fit.table.values) else parallel_analysis(fit.model)
    doubts = reader_doubts(data.content, options, at_once) + space.table.doubts
    palette, found = _palette(space, data.content, options), associations(space)
    return Findings(
        data.name, data.content, doubts, fit, space, axes_of(space), palette, found, horn
    )


def _palette(space: Space, matrix: Matrix, options: PcaOptions) -> Palette:
    keeps_rows = not (options.pivot or options.transpose)
    source = Columns(edited(matrix, options.edits)) if keeps_rows else None
    return Palette(space.table, source, options.as_annotation)


def _place(file: File, matrix: Matrix, options: PcaOptions, analysis: Analysis) -> Projection:
    try:
        new = shaped_like(file.read(), matrix, options, analysis.table)
        return project(analysis.model, new, options.missing)
    except InputError as error:
        failure = msg("{name} was not projected.", name=quoted(file.name))
        raise NewRowsError(sentences(failure, message_of(error))) from None


def ranks(found: Findings) -> Ranks:
    if isinstance(found.fit, Analysis):
        return Ranks(1, found.space.count, found.fit.advice.k)
    return Ranks(1, found.space.count, 2, advised=False)


def view(found: Findings, options: PcaOptions) -> View:
    return view_of(found.space, found.palette, options)


def files(found: Findings, options: PcaOptions, k: int) -> Builders:
    return component_files(found, view(found, options), k)


def summary(found: Findings, options: PcaOptions, k: int) -> list[str]:
    space, (m, n) = found.space, found.space.table.values.shape
    lines = [
        msg("Matrix: {rows}×{columns}", rows=m, columns=n),
        sentences(found.method_sentence, found.kept_sentence(k)),
        listed(map(space.title, range(min(max(k, 5), space.count))), max(k, 5)),
    ]
    if isinstance(found.fit, Analysis):
        lines += [reading_of(space, one) for one in range(min(k, 8))]
        lines += [divisor_sentence(m)] * (options.prep == "standardize")
    lines += [
        association_sentence(space, found.associations),
        *map(_how_to, space.table.suggestions),
    ]
    return list(filter(None, lines))


def _how_to(suggestion: Suggestion) -> str:
    """What the page's button does, in flags."""
    words = []
    for name, value in suggestion.changes.items():
        flag = PcaOptions.declared()[name].flags[0].name
        if value is False:
            return ""
        words += [flag, *(() if value is True else (value,) if isinstance(value, str) else value)]
    printable = "".join(filter(str.isprintable, shlex.join(words)))
    return msg("{action}: add {flags}", action=suggestion.action, flags=printable)


def record(found: Findings, options: PcaOptions, k: int) -> dict[str, Any]:
    space, fit, shown = found.space, found.fit, view(found, options)
    common = {
        "shape": space.table.values.shape,
        "row_labels": space.table.row_labels,
        "col_labels": space.table.col_labels,
        "notes": found.notes + (found.projection.notes if found.projection else []),
        "doubts": found.doubts,
        "method": options.method,
        "k": k,
        "explained": space.shares.tolist(),
        "associations": {name: link.shares.tolist() for name, link in found.associations.items()},
        "colour": shown.colour and shown.colour.name,
    }
    if isinstance(fit, Contingency):
        correlations = fit.correlations.tolist()
        return common | {"inertias": fit.inertias.tolist(), "correlations": correlations}
    return common | {
        "singular_values": fit.result.s.tolist(),
        "suggested_k": fit.advice.k,
        "horn_k": found.horn and found.horn.k,
    }


STUDY = Study(
    "pca",
    MATRICES,
    PcaOptions,
    run,
    ranks,
    files,
    record,
    summary,
    same_for_every_k=("scores.svg", "means_and_scales.csv", "associations.csv", "inertias.csv"),
    attachments=[
        ANNOTATIONS_FILE,
        Attachment(NEW_ROWS, Flag("--new-rows", "rows to place on the fitted components")),
    ],
    landing="penguins",
)
