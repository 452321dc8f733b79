"""The Decompose page. Start the app with `streamlit run app.py`."""

import streamlit as st

from svdcore.messages import msg
from svdlab.figures.live import matrix_payload
from svdlab.figures.spectrum import bar_window, sigma_bars
from svdlab.studies.decompose import STUDY
from svdlab.ui import decompose_tabs
from svdlab.ui.charts import chart
from svdlab.ui.decompose_tabs import Here
from svdlab.ui.elements import aside
from svdlab.ui.frame import show
from svdlab.ui.matrix_input import matrix_controls, say_what_was_done
from svdlab.ui.rank import rank_control
from svdlab.ui.share import share_panel


def draw(here: Here) -> None:
    matrix_controls(here)
    loaded = here.run()
    say_what_was_done(here, loaded)
    analysis, result = loaded.analysis, loaded.analysis.result
    view = here.work(msg("Packing the factors"), (), 0.0, lambda: matrix_payload(analysis))
    k = rank_control(here, loaded.ranks, view)

    with st.container(horizontal=True, horizontal_alignment="distribute"):
        st.markdown("**Singular values Σ**", width="content")
        log = here.settings.flag("log", "Log scale")
    bars = sigma_bars(result, k, analysis.advice.k, analysis.energy_word, log)
    chart(bars, "singular-values", analysis.kept_sentence(k))
    aside(analysis.advice_sentence())
    if (shown := bar_window(len(result.s), k).stop) < len(result.s):
        aside(f"The first {shown} of {len(result.s):,} σ are drawn; raise k to see more.")
    aside(decompose_tabs.accuracy_sentence(here, loaded))

    here.settings.tabs(
        {
            "factors": (msg("Factors"), lambda: decompose_tabs.factors(here, loaded, k)),
            "worst": (msg("Worst fit"), lambda: decompose_tabs.worst_fit(here, loaded, k)),
            "inspect": (msg("Inspect cells"), lambda: decompose_tabs.inspect(loaded, k)),
            "download": (msg("Download"), lambda: decompose_tabs.downloads(here, loaded, k, log)),
        },
    )
    share_panel(here, k)


show(STUDY, draw)
