"""The Decompose page. Start the app with `streamlit run app.py`."""

import streamlit as st

from svdlab.figures.live import matrix_payload
from svdlab.figures.spectrum import bar_window, sigma_bars
from svdlab.ui import decompose_tabs
from svdlab.ui.elements import aside, chart, tabs
from svdlab.ui.frame import page
from svdlab.ui.matrix_input import load_matrix
from svdlab.ui.rank import rank_control
from svdlab.ui.share import share_panel


def main() -> None:
    with page("Decompose") as here:
        loaded = load_matrix(here)
        analysis, result = loaded.analysis, loaded.analysis.result
        packing = loaded.work.given(seconds=0)
        view = packing.run("Packing the factors", lambda: matrix_payload(analysis))
        k = rank_control(here, len(result.s), analysis.default_k, view=view)

        with st.container(horizontal=True, horizontal_alignment="distribute"):
            st.markdown("**Singular values Σ**", width="content")
            log = here.settings.flag("log", "Log scale")
        bars = sigma_bars(result, k, analysis.advice.k, analysis.energy_word, log)
        chart(bars, "singular-values", analysis.kept_sentence(k))
        aside(analysis.advice_sentence())
        if (shown := bar_window(len(result.s), k).stop) < len(result.s):
            aside(f"The first {shown} of {len(result.s):,} σ are drawn; raise k to see more.")
        aside(decompose_tabs.accuracy_sentence(loaded))

        tabs(
            "decompose",
            {
                "Factors": lambda: decompose_tabs.factors(here, loaded, k),
                "Worst fit": lambda: decompose_tabs.worst_fit(loaded, k),
                "Inspect cells": lambda: decompose_tabs.inspect(loaded, k),
                "Download": lambda: decompose_tabs.downloads(loaded, k, log),
            },
        )
        share_panel(here, loaded, k)


main()
