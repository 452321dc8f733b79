"""What Decompose and PCA show for the sample file that `--scheduler` writes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from svdcore.messages import msg, sentences
from svdlab.analysis import Analysis
from svdlab.exports.decomposition_report import sigma_table
from svdlab.exports.tables import components, matrix_csv
from svdlab.figures.live import matrix_payload
from svdlab.figures.looks import matrix_look
from svdlab.figures.points import Cloud, scatter
from svdlab.large.sample import WHOLE, from_attachment
from svdlab.locale import tr
from svdlab.matrix import Matrix
from svdlab.studies.study import Ranks
from svdlab.ui.charts import chart
from svdlab.ui.downloads import download
from svdlab.ui.elements import aside, labelled_table, literal, records, say
from svdlab.ui.page import Page
from svdlab.ui.rank import rank_control
from svdlab.wording import quoted

Here = Page[Matrix, Any, Any]


def or_sample(draw: Callable[[Here], None]) -> Callable[[Here], None]:
    return lambda here: (_draw if WHOLE in here.data.attachments else draw)(here)


def _draw(here: Here) -> None:
    read = partial(from_attachment, here.data.content, here.data.attachments[WHOLE])
    sample = here.work(msg("Reading the factors"), (), 0.0, read)
    analysis = sample.analysis
    attachments = here.workspace.desk.attachments

    def forget_whole() -> None:
        attachments.pop(WHOLE, None)

    with here.head:
        aside(msg("The result for {name}.", name=quoted(here.data.name)))
        st.info(literal(sample.sentence))
    with st.sidebar:
        aside(msg("The options were set in the command that wrote this file."))
        st.button(tr("Analyse the sample alone"), "sample-alone", on_click=forget_whole)
    view = here.work(msg("Packing the sample"), (), 0.0, lambda: matrix_payload(analysis))
    ranks = Ranks(1, len(analysis.result.s), analysis.default_k)
    k = rank_control(here, ranks, view, matrix_look(analysis.fit.scaling.mode))
    stored = msg("The pictures and the count of numbers stored are the sample's.")
    say(sentences(analysis.kept_sentence(k), stored))
    here.settings.tabs(
        {
            "scores": (msg("Scores"), lambda: _scores(here, analysis, k)),
            "vectors": (msg("Right singular vectors"), lambda: _vectors(analysis, k)),
            "sigma": (msg("Singular values"), lambda: records(sigma_table(analysis))),
        }
    )


def _scores(here: Here, analysis: Analysis, k: int) -> None:
    result, labels = analysis.result, analysis.table.row_labels
    scores = result.U * result.s
    names = components("PC" if analysis.is_centred else "σu", len(result.s))
    left, right = st.columns(2)
    with left:
        if len(names) > 1:
            title, groups = next(iter(analysis.table.groups.items()), ("", None))
            cloud = Cloud(tr("rows"), scores[:, :2], labels, groups, colour_title=title)
            figure = scatter([cloud], names[:2], 370)
            meaning = msg("Each point is a row shown here, on the first two components.")
            chart(figure, "sample-scores", meaning)
    with right:
        labelled_table(scores[:, :k], labels, names[:k])
        build = partial(matrix_csv, scores[:, :k], labels, names[:k])
        download(here, msg("Scores of these rows"), "sample_scores.csv", build, k=k)


def _vectors(analysis: Analysis, k: int) -> None:
    columns = analysis.table.col_labels
    labelled_table(analysis.result.Vt[:k].T, columns, components("v", k), most=len(columns))
