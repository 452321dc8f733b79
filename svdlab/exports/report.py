"""The Decompose view as one HTML file that works offline, slider included."""

import base64
import json
from html import escape
from string import Template

import plotly.graph_objects as go

from svdlab.analysis import Analysis
from svdlab.figures import live
from svdlab.figures.heatmaps import factor_heatmaps, factors_note
from svdlab.figures.spectrum import sigma_bars

_PAGE = Template(live.web_source("report.html"))


def html_report(
    analysis: Analysis, k: int, name: str, notes: list[str], log: bool = False
) -> bytes:
    result, table = analysis.result, analysis.table
    bars = sigma_bars(result, k, analysis.advice.k, analysis.energy_word, log)
    factors = factor_heatmaps(result, k, table.row_labels, table.col_labels)
    control = {
        "k": k,
        "least": 1,
        "most": len(result.s),
        "suggested": analysis.default_k,
        "live": True,
        "token": "",
    }
    prepared = {
        "none": "",
        "center": "Columns are centred.",
        "standardize": "Columns are standardised.",
    }
    facts = [
        *notes,
        *analysis.notes,
        prepared[analysis.fit.scaling.mode],
        analysis.facts_sentence(),
    ]
    return _PAGE.substitute(
        name=escape(name),
        k=k,
        css=live.CONTROL_CSS + live.VIEW_CSS,
        js=(live.CONTROL_JS + live.VIEW_JS).replace("export default ", ""),
        control=json.dumps(control),
        payload=base64.b64encode(live.matrix_payload(analysis)).decode(),
        bars=_chart(bars, with_library=True),
        meaning=escape(f"{analysis.kept_sentence(k)} {analysis.advice_sentence()}"),
        factors="".join(
            f"<div><h3>{f.name}, {f.shape[0]}×{f.shape[1]}</h3>{_chart(f.figure)}</div>"
            for f in factors
        ),
        factors_note=escape(factors_note(result)),
        notes="".join(f"<li>{escape(note)}</li>" for note in facts if note),
    ).encode()


def _chart(figure: go.Figure, with_library: bool = False) -> str:
    figure.update_layout(template="plotly_white")
    config = {"displayModeBar": False}
    return str(figure.to_html(full_html=False, include_plotlyjs=with_library, config=config))
