"""The Decompose page. Start the app with `streamlit run app.py`."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from svdcore.messages import msg, sentences
from svdlab.analysis import Analysis, check_accuracy
from svdlab.figures.live import matrix_payload
from svdlab.figures.looks import SPANS
from svdlab.forms import has_full_form
from svdlab.locale import tr
from svdlab.studies.decompose.study import STUDY, look_of
from svdlab.studies.matrices import Factored, factors_of
from svdlab.ui.frame import show
from svdlab.ui.panels import decompose_tabs
from svdlab.ui.panels.decompose_tabs import Here
from svdlab.ui.runtime.partial_runs import redrawn_alone
from svdlab.ui.widgets.elements import aside, literal, say
from svdlab.ui.widgets.matrix_input import matrix_controls, say_what_was_done
from svdlab.ui.widgets.rank import live_view, rank_control
from svdlab.ui.widgets.share import share_panel

FORMS = {"thin": msg("Thin"), "truncated": msg("Truncated to k"), "full": msg("Full")}


def draw(here: Here) -> None:
    """New data has just been factored, so its picture goes ahead of the controls and the advice."""
    above_picture, picture = st.container(key="svd-above-picture"), st.container()
    if here.is_new:
        show_picture(here, picture)
        here.run()  # redrawing the sidebar meanwhile would hold up the browser
    matrix_controls(here)
    if not here.is_new:
        show_picture(here, picture)
    factored = here.run()
    say_what_was_done(here, factored)
    redrawn_alone(here, partial(results, factored, above_picture))


def show_picture(here: Here, place: DeltaGenerator) -> None:
    factors = factors_of(here.data, here.options, here.stage)
    with place:
        pack = partial(matrix_payload, factors)
        live_view(here, here.work(msg("Packing the factors"), (), 0.0, pack))


def results(factored: Factored, above_picture: DeltaGenerator, here: Here) -> None:
    analysis = factored.analysis
    with above_picture:
        k = rank_control(here, factored.ranks, look_of(factored, here.options))
    say(sentences(analysis.kept_sentence(k), analysis.advice_sentence()))
    view_options(here, analysis)
    method_and_checks(here, analysis)
    here.settings.tabs(
        {
            "sigma": (msg("Singular values"), lambda: decompose_tabs.singular_values(analysis)),
            "worst": (msg("Worst fit"), lambda: decompose_tabs.worst_fit(here, analysis, k)),
            "inspect": (msg("Inspect cells"), lambda: decompose_tabs.inspect(here, analysis, k)),
            "download": (msg("Download"), lambda: decompose_tabs.downloads(here, factored, k)),
        },
    )
    share_panel(here, k)


def view_options(here: Here, analysis: Analysis) -> None:
    settings, count = here.settings, len(analysis.result.s)
    unavailable = {} if has_full_form(analysis.result) else {"full": "thin"}
    forms = {key: title for key, title in FORMS.items() if key not in unavailable}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        form = settings.choice(
            "form",
            msg("Form of U, Σ and Vᵀ"),
            forms,
            radio=True,
            horizontal=True,
            alias=unavailable,
        )
        settings.flag("log", msg("Log scale"))
        if (count > SPANS[0] or here.options.first > 1) and form != "full":
            settings.integer("first", msg("From component"), 1, count, width=150)


def method_and_checks(here: Here, analysis: Analysis) -> None:
    """Folded, unless something is wrong."""
    seconds = analysis.table.values.size / 1e7
    verdict = here.work(msg("Checking the accuracy"), (), seconds, lambda: check_accuracy(analysis))
    if not verdict.passed:
        here.head.error(literal(verdict.sentence))
    with st.expander(tr("Method and checks"), expanded=not verdict.passed):
        for fact in (
            analysis.facts_sentence(),
            verdict.sentence,
            sentences(*analysis.rank_advice.notes),
        ):
            aside(fact)


show(STUDY, draw)
