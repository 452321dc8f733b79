"""The Step by step tab: the worked solution, keeping k, and the price of squaring A."""

import numpy as np
import streamlit as st

from svdcore.arrays import Floats
from svdcore.messages import msg, sentences
from svdcore.teaching.eigen_route import correct_digits, eigen_route
from svdlab.analysis import seconds_to_factor
from svdlab.figures.formulas import CORNER, with_commas
from svdlab.figures.spectrum import curves
from svdlab.locale import tr
from svdlab.matrix import Matrix
from svdlab.studies.derivation.eigen_steps import truncation
from svdlab.studies.derivation.study import Derivation, DerivationOptions, Worked, prepared
from svdlab.studies.matrices import Factored
from svdlab.ui.page import Page
from svdlab.ui.runtime.downloads import download
from svdlab.ui.widgets.charts import chart
from svdlab.ui.widgets.elements import aside, literal, records, say
from svdlab.ui.widgets.rank import rank_control
from svdlab.ui.widgets.steps import formulas, show_steps

Here = Page[Matrix, DerivationOptions, Derivation]


def step_by_step(here: Here, derivation: Derivation) -> None:
    loaded, worked = derivation.factored, derivation.worked
    assert worked is not None
    analysis, shape = loaded.analysis, loaded.analysis.result.shape
    with st.container():
        if analysis.fit.scaling.is_centred:
            aside(msg("A is your matrix with its columns prepared as chosen in the sidebar."))
        if worked.obstacle:
            corner = msg("Large matrices are shown by their top left corner.")
            rounded = msg("These steps are in decimals.")
            st.info(
                literal(
                    sentences(worked.obstacle, rounded, corner if max(shape) > CORNER else None)
                )
            )
        solution(here, worked, "solution.tex", folded=max(shape) > 6 and not worked.obstacle)

    st.subheader(tr("Keep k components"), anchor=False)
    k = rank_control(here, loaded.ranks)
    formulas(truncation(analysis.result, k).pieces)
    say(sentences(msg("The error is made of the dropped σ alone."), analysis.kept_sentence(k)))
    panel = st.expander(tr("Why solvers avoid this route"), key="squaring", on_change="rerun")
    if panel.open:
        with panel:
            _comparison(here, loaded)


def solution(here: Here, worked: Worked, file_name: str, folded: bool = False) -> None:
    formulas(with_commas([f"A={worked.A}", *worked.factors]))
    with st.container(horizontal=True, vertical_alignment="center"):
        if not worked.obstacle:
            here.settings.flag("decimals", msg("Decimals"))
        download(here, msg("Download as LaTeX"), file_name, worked.document, k=None)
    show_steps(worked.steps, folded)


def _comparison(here: Here, loaded: Factored) -> None:
    direct = loaded.analysis.result
    squared = here.work(
        msg("Finding eigenvectors"),
        (),
        seconds_to_factor(direct.shape),
        lambda: eigen_route(prepared(loaded.analysis)).result.s,
    )
    count, digits = min(len(direct.s), 200), correct_digits(squared, direct)
    series: dict[str, Floats] = {
        msg("direct SVD"): np.where(direct.s > direct.tolerance, direct.s, 0)[:count],
        msg("from eigenvalues"): squared[:count],
    }
    left, right = st.columns(2)
    with left:
        chart(curves(series, msg("component"), "σ", log=True), "both-routes")
    with right:
        agreeing: dict[str, Floats] = {msg("digits that agree"): np.floor(digits[:count])}
        records({"i": list(range(1, count + 1)), **series, **agreeing})
    fewest = np.nanmin(digits, initial=16)
    loss = msg(
        "In floating point the two agree here to {digits:.0f} digits or more. Forming AᵀA squares "
        "the condition number, so a σ below about 1e-8·σ₁ drowns in rounding and comes out as 0.",
        digits=np.floor(fewest),
    )
    say(sentences(loss, msg("Pick the Hilbert example to see it.") if fewest > 8 else None))
