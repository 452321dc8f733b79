"""A table in fewer dimensions: PCA, or correspondence analysis if it holds counts."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import listed, msg, sentences
from svdlab import sharing
from svdlab.analysis import seconds_to_factor
from svdlab.exports.tables import Builders
from svdlab.matrix import Matrix
from svdlab.options import Flag, choice, option
from svdlab.shaping.columns import Columns
from svdlab.shaping.edits import edited
from svdlab.shaping.in_use import left_out_columns
from svdlab.shaping.new_rows import NEW_ROWS
from svdlab.shaping.pipeline import lay_out, shape, shaping_key, unfilled
from svdlab.stages import Stage, at_once
from svdlab.studies.matrices import ANNOTATIONS_FILE, MATRICES, MatrixOptions, analysis_of
from svdlab.studies.pca.advisers import advise, prepared
from svdlab.studies.pca.alarms import AlarmOptions, doubts_on_new_rows, with_alarms
from svdlab.studies.pca.associations import association_sentence, associations
from svdlab.studies.pca.coding import category_names
from svdlab.studies.pca.contingency import correspond
from svdlab.studies.pca.covariance import CovarianceOptions, from_covariance
from svdlab.studies.pca.files import component_files
from svdlab.studies.pca.findings import Findings, Method
from svdlab.studies.pca.mixed import CategoryOptions, mix
from svdlab.studies.pca.naming import NamingOptions, with_names
from svdlab.studies.pca.pictures import with_pictures
from svdlab.studies.pca.principal import principal
from svdlab.studies.pca.rotation import RotationOptions, with_loadings
from svdlab.studies.pca.segmenting import SegmentOptions, with_segments
from svdlab.studies.pca.space import Axes, Space, axes_of
from svdlab.studies.pca.view import Palette, View, ViewOptions, view_of
from svdlab.studies.saving import to_share
from svdlab.studies.set_up import SetUpOptions
from svdlab.studies.study import Attachment, Data, Ranks, Study
from svdlab.wording import quoted


@dataclass(frozen=True)
class PcaOptions(
    ViewOptions,
    AlarmOptions,
    NamingOptions,
    RotationOptions,
    SegmentOptions,
    CategoryOptions,
    CovarianceOptions,
    SetUpOptions,
    MatrixOptions,
):
    method: str = option(
        "pca",
        choice("pca", "correspondence"),
        Flag("--correspondence", "correspondence analysis, for counts", sets="correspondence"),
    )


class NewRowsError(InputError):
    """The fit is sound, but the new rows do not suit it."""


def run(data: Data[Matrix], options: PcaOptions, stage: Stage = at_once) -> Findings:
    """The method's result is kept for every k. What depends on k is added to it afterwards."""
    options = prepared(options)
    key = options.key(), shaping_key(options, data.attachments)
    method = _fit(data, options, key, stage)
    seconds = method.space.table.values.size / 1e7
    describe = partial(_describe, data, options, key, method)
    found = stage(msg("Reading the components"), key, seconds, describe)
    doubts = advise(data, options, stage) + found.doubts
    found = replace(found, k=method.ranks.clamp(options.k), doubts=doubts)
    found = with_names(with_loadings(found, options, stage), options)
    found = with_pictures(_with_new_rows(found, data, options, stage), stage)
    found = with_segments(found, options, stage)
    return with_alarms(found, options, data.attachments, stage)


def _fit(data: Data[Matrix], options: PcaOptions, key: Hashable, stage: Stage) -> Method:
    if options.covariance is not None:
        table = lay_out(data.content, options, stage)
        job = partial(from_covariance, table, options.covariance, options.prep == "standardize")
        return stage(msg("Factoring"), key, seconds_to_factor(table.values.shape), job)
    table = unfilled(data.content, options, data.attachments, stage)
    if options.categories or not table.col_labels:
        look = partial(category_names, table, data.content, options)
        names = stage(msg("Looking at the categories"), key, 0, look)
        if names or not table.col_labels:
            seconds = len(table.row_labels) * len(names) / 3e5 + table.values.size / 5e5
            mixing = partial(mix, table, names, options.missing)
            return stage(msg("Mapping the categories"), key, seconds, mixing)
    if options.method == "correspondence":
        table = shape(data.content, options, data.attachments, stage)
        seconds = seconds_to_factor(table.values.shape)
        return stage(msg("Mapping the counts"), key, seconds, partial(correspond, table))
    analysis = analysis_of(data, options, stage)
    seconds = analysis.table.values.size / 1e7
    return stage(msg("Counting the components"), key, seconds, partial(principal, analysis))


def _describe(data: Data[Matrix], options: PcaOptions, key: Hashable, method: Method) -> Findings:
    space = method.space
    return Findings(
        name=data.name,
        matrix=data.content,
        key=key,
        doubts=space.table.doubts,
        method=method,
        k=method.ranks.clamp(None),
        space=space,
        axes=axes_of(space) if method.has_rows else Axes(None, None),
        palette=_palette(space, data.content, options),
        associations=associations(space),
    )


def _palette(space: Space, matrix: Matrix, options: PcaOptions) -> Palette:
    keeps_rows = not (options.pivot or options.transpose or options.covariance)
    source = Columns(edited(matrix, options.edits)) if keeps_rows else None
    return Palette(space.table, source, options.as_annotation, left_out_columns(matrix, options))


def _with_new_rows(
    found: Findings, data: Data[Matrix], options: PcaOptions, stage: Stage
) -> Findings:
    if (file := data.attachments.get(NEW_ROWS)) is None:
        return found
    place = partial(found.method.project, file, data.content, options)
    try:
        new = stage(
            msg("Reading the new rows"), (found.key, file.digest), file.seconds_to_read, place
        )
    except InputError as error:
        failure = msg("{name} was not projected.", name=quoted(file.name))
        raise NewRowsError(sentences(failure, message_of(error))) from None
    return replace(found, projection=new)


def ranks(found: Findings) -> Ranks:
    return found.method.ranks


def view(found: Findings, options: PcaOptions) -> View:
    return view_of(found.space, found.palette, options)


def files(found: Findings, options: PcaOptions, k: int) -> Builders:
    """`run` has already applied k, here as in `summary` and `record`."""
    return component_files(found, view(found, options))


def summary(found: Findings, options: PcaOptions, k: int) -> list[str]:
    space, (m, n), shown = found.space, found.shape, view(found, options)
    titles = [space.title(one) for one in range(min(max(found.k, 5), space.count))]
    lines = [
        msg("Matrix: {rows}×{columns}", rows=m, columns=n),
        sentences(found.method.sentence, found.method.kept_sentence(found.k)),
        listed(titles, len(titles)),
        *found.method.readings(found),
        *(line for part in found.all_parts for line in part.summary(found, shown)),
        association_sentence(space, found.associations, found.k),
    ]
    return list(filter(None, lines))


def record(found: Findings, options: PcaOptions, k: int) -> dict[str, Any]:
    space, shown, new = found.space, view(found, options), found.projection
    keys = {
        "shape": found.shape,
        "row_labels": space.table.row_labels,
        "col_labels": space.table.col_labels,
        "notes": found.notes + (new.plain_notes if new else []),
        "doubts": found.doubts + doubts_on_new_rows(found),
        "method": found.method.key,
        "k": found.k,
        "explained": found.method.space.shares.tolist(),
        "associations": {name: link.shares.tolist() for name, link in found.associations.items()},
        "colour": shown.colour and shown.colour.name,
    }
    for part in found.all_parts:
        keys |= part.record(found, shown)
    return keys


def saved(data: Data[Matrix], found: Findings, options: PcaOptions, k: int) -> bytes:
    colour = view(found, options).colour
    shown = {"k": str(k)} | ({"colour": colour.name} if colour else {})
    return sharing.to_file(to_share(data, options, needs=found.columns_told, shown=shown).saved)


STUDY = Study(
    "pca",
    MATRICES,
    PcaOptions,
    run,
    ranks,
    files,
    record,
    summary,
    same_for_every_k=("means_and_scales.csv", "inertias.csv"),
    attachments=[
        ANNOTATIONS_FILE,
        Attachment(
            NEW_ROWS,
            Flag("--new-rows", "rows to check for alarms, and to place on the fitted components"),
        ),
    ],
    landing="penguins",
    saved=saved,
    advise=advise,
)
