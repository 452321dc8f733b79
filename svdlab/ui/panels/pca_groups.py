"""The PCA page's tab on which rows group together: segments, and the annotations' own classes."""

from functools import partial

import numpy as np
import streamlit as st

from svdcore.messages import listed, msg, sentences
from svdcore.values import window
from svdlab.locale import language, tr, translated
from svdlab.matrix import distinct
from svdlab.shaping.new_rows import NEW_ROWS
from svdlab.studies.pca import figures as plots
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.mixed import Mixed
from svdlab.studies.pca.pictures import Pictures
from svdlab.studies.pca.segmenting import AUTO, MOST_SEGMENTS, NO_SEGMENTS, can_segment
from svdlab.studies.pca.segments import Segments
from svdlab.studies.pca.study import files
from svdlab.studies.pca.view import NOTHING, View
from svdlab.ui.panels import pca_plot
from svdlab.ui.panels.pca_plot import Here, show_plot
from svdlab.ui.runtime.downloads import download
from svdlab.ui.runtime.uploads import attachment
from svdlab.ui.widgets.elements import aside, literal, records, say

_MOST_COLUMNS, _MOST_LINES = 40, 200


def suits(found: Findings) -> bool:
    return can_segment(found) or bool(found.associations)


def draw(here: Here, found: Findings, view: View) -> None:
    segments = found.part(Segments)
    if segments and here.options.compare not in (None, NOTHING, segments.compared_column):
        here.settings.set("compare", None)  # its column has since been left out
        st.rerun()
    if here.options.segments is None and can_segment(found):
        here.settings.set("segments", AUTO)  # opening the tab asks for them, in the files too
        st.rerun()
    _controls(here, segments)
    if segments:
        say(sentences(segments.verdict, segments.comparison))
        st.html(segments.cards(found.part(Pictures)))
        _names(here, segments)
    pca_plot.plot(here, found, rows_alone=isinstance(found.method, Mixed))
    if segments:
        aside(segments.method_sentence)
        for key, title, content in (
            ("profile", msg("Every column, by segment"), partial(_profile, segments)),
            ("typical", msg("Typical rows"), partial(_typical_rows, segments)),
            ("new", msg("Segments of new rows"), partial(_new_rows, here, found, segments)),
        ):
            fold = st.expander(translated(title), key=f"segments-{key}", on_change="rerun")
            if fold.open:
                with fold:
                    content()
    if found.associations:
        with st.expander(tr("Annotations and components"), expanded=not segments):
            show_plot(plots.association_plot(found), "annotations")


def _controls(here: Here, segments: Segments | None) -> None:
    suggested = msg("{n}, as suggested", n=segments.suggested) if segments else msg("as suggested")
    counts = {str(count): str(count) for count in range(2, MOST_SEGMENTS + 1)}
    titles = {AUTO: suggested, **counts, NO_SEGMENTS: msg("none")}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        here.settings.choice("segments", msg("Segments"), titles, width=180)
        if segments:
            _compare_by(here, segments)


def _compare_by(here: Here, segments: Segments) -> None:
    measures, groups = segments.described.profile.measures, segments.described.table.groups
    default = segments.compared_column or NOTHING
    annotations = [one.column for one in measures if one.column in groups]
    names = [default, *annotations, *(one.column for one in measures[:_MOST_LINES])]
    titles = {name: name for name in names} | {NOTHING: msg("nothing")}
    here.settings.choice("compare", msg("Compare by"), titles, default=default, width=180)


def _names(here: Here, segments: Segments) -> None:
    def rename(one: int, name: str) -> None:
        """Two names may arrive in one run, so each builds on the other."""
        names[one] = name
        here.settings.set("segment_names", tuple(names))
        here.settings.set("named_sizes", segments.fingerprint)

    names, traits = list(segments.names), segments.described.traits
    with st.expander(tr("Name the segments")), st.container(horizontal=True):
        for one, name in enumerate(segments.names):
            key = f"segment-name.{one}.{here.workspace.inputs.id}.{language()}"
            st.text_input(
                tr("Segment {n}", n=one + 1),
                name,
                max_chars=60,
                key=here.visit.bind(key, name, partial(rename, one)),
                placeholder=translated(listed(x.phrase(str) for x in traits[one][:1])),
                width=230,
            )


def _profile(segments: Segments) -> None:
    """The measures that differ most come first."""
    profile = segments.described.profile
    shown = np.argsort(-profile.effects.max(axis=0), kind="stable")[:_MOST_LINES]
    measures = [profile.measures[place] for place in shown]
    titles = [*map(segments.title, range(len(segments.sizes))), msg("all rows")]
    means = np.vstack([profile.means, profile.overall])[:, shown]
    cells = {
        title: [one.spelled(value) for one, value in zip(measures, row, strict=True)]
        for title, row in zip(titles, means, strict=True)
    }
    records({msg("column"): [one.heading for one in measures], **cells}, "segments-profile-table")
    aside(msg("Means, or the share of the rows with that value."))


def _typical_rows(segments: Segments) -> None:
    described = segments.described
    table, rows = described.table, np.concatenate(described.typical)
    names = [tr("segment"), tr("row"), *table.groups, *table.col_labels[:_MOST_COLUMNS]]
    cells = [
        [segments.title(one) for one in described.found.labels[rows]],
        [label for labels in described.typical_labels for label in labels],
        *([texts[row] for row in rows] for texts in table.groups.values()),
        *window(table.values, rows, slice(_MOST_COLUMNS)).T,
    ]
    records(dict(zip(distinct(names), cells, strict=True)), "segments-typical-table")
    aside(msg("The rows nearest to each segment's centre."))


def _new_rows(here: Here, found: Findings, segments: Segments) -> None:
    attachment(here, NEW_ROWS, msg("Upload new rows"))
    new, labels = found.projection, segments.new_labels
    if new is None or labels is None:
        aside(msg("Each new row joins the nearest segment. The segments stay as they are."))
        return
    for note in new.notes:
        st.warning(literal(note))
    sizes = np.bincount(labels, minlength=len(segments.sizes))
    records(
        {
            msg("segment"): [segments.title(one) for one in range(len(sizes))],
            msg("new rows"): sizes,
            msg("% of new rows"): np.round(100 * sizes / len(labels), 1),
            msg("% of fitted rows"): np.round(
                100 * np.divide(segments.sizes, sum(segments.sizes)), 1
            ),
        }
    )
    name = "new_scores.csv"
    build = files(found, here.options, found.k)[name]
    download(here, msg("Scores of the new rows"), name, build, k=found.k, seconds=len(labels) / 1e5)
