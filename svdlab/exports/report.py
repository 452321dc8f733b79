"""One HTML file that works offline, put together from blocks, in the current language."""

import base64
import json
from collections.abc import Iterable, Sequence
from html import escape
from string import Template
from typing import NamedTuple

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from svdcore.messages import msg, sentences
from svdlab.analysis import Analysis
from svdlab.figures import live
from svdlab.figures.heatmaps import factor_heatmaps
from svdlab.figures.live import web_source
from svdlab.figures.spectrum import sigma_bars
from svdlab.locale import language, translated

_PAGE = Template(web_source("report.html"))


class Block(NamedTuple):
    """Markup that is safe to put in a page: every text in it has been escaped."""

    html: str
    needs_plotly: bool = False


def html_page(title: str, *blocks: Block) -> bytes:
    body = _wrapped("main", *blocks)
    return _PAGE.substitute(
        language=language(),
        title=_text(title),
        library=f"<script>{get_plotlyjs()}</script>" if body.needs_plotly else "",
        body=body.html,
    ).encode()


def heading(text: str) -> Block:
    return _element("h2", text)


def paragraph(text: str) -> Block:
    return _element("p", text)


def bullets(texts: Iterable[str]) -> Block:
    """Empty texts are skipped."""
    return _wrapped("ul", *(_element("li", text) for text in texts if text))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Block:
    def line(tag: str, cells: Sequence[str]) -> Block:
        return _wrapped("tr", *(_element(tag, cell) for cell in cells))

    return _wrapped("table", line("th", header), *(line("td", row) for row in rows))


def chart(figure: go.Figure) -> Block:
    on_paper = go.Figure(figure).update_layout(template="plotly_white")
    config = {"displayModeBar": False}
    return Block(on_paper.to_html(full_html=False, include_plotlyjs=False, config=config), True)


def side_by_side(*blocks: Block) -> Block:
    return _wrapped("section", *blocks)


def _text(text: str) -> str:
    return escape(translated(text))


def _element(tag: str, text: str) -> Block:
    return Block(f"<{tag}>{_text(text)}</{tag}>")


def _wrapped(tag: str, *blocks: Block) -> Block:
    inner = "\n".join(block.html for block in blocks)
    return Block(f"<{tag}>{inner}</{tag}>", any(block.needs_plotly for block in blocks))


def html_report(
    analysis: Analysis, k: int, name: str, notes: list[str], log: bool = False
) -> bytes:
    """The Decompose view, slider included."""
    result, labelled = analysis.result, analysis.table
    control = {"k": k, "least": 1, "most": len(result.s), "suggested": analysis.default_k}
    view = Template(web_source("report_view.html")).substitute(
        css=live.CONTROL_CSS + live.VIEW_CSS,
        js=(live.CONTROL_JS + live.VIEW_JS).replace("export default ", ""),
        control=json.dumps(control | {"live": True, "token": ""}),
        payload=base64.b64encode(live.matrix_payload(analysis)).decode(),
    )
    factors = factor_heatmaps(result, k, labelled.row_labels, labelled.col_labels)
    return html_page(
        msg("SVD of {name}", name=name),
        Block(view),
        chart(sigma_bars(result, k, analysis.advice.k, analysis.energy_word, log)),
        paragraph(sentences(analysis.kept_sentence(k), analysis.advice_sentence())),
        side_by_side(*(chart(factor.figure) for factor in factors)),
        heading(msg("How it was made")),
        bullets([*notes, *analysis.notes, analysis.facts_sentence()]),
    )
