"""One HTML file that works offline, put together from blocks, in the current language."""

import base64
import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from string import Template
from typing import Any, NamedTuple

import plotly.graph_objects as go
import plotly.io as pio
from plotly.offline import get_plotlyjs

from svdlab.figures import live
from svdlab.figures.looks import saving_words
from svdlab.figures.rank_control import CONTROL_CSS, CONTROL_JS
from svdlab.locale import language, translated

_PAGE, _CHARTS, _VIEW = (
    Template(live.web_source(f"report{part}.html")) for part in ("", "_charts", "_view")
)


class Block(NamedTuple):
    """Markup that is safe to put in a page: every text in it has been escaped."""

    html: str
    needs_plotly: bool = False


def html_page(title: str, *blocks: Block) -> bytes:
    body = _wrapped("main", *blocks)
    return _PAGE.substitute(
        language=language(),
        title=_text(title),
        library=_chart_library() if body.needs_plotly else "",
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
    # As plain data, since Plotly takes longer to check a template than to write the chart.
    on_paper = figure.to_dict()
    on_paper["layout"]["template"] = pio.templates["plotly_white"].to_plotly_json()
    config = {"displayModeBar": False}
    plot = pio.to_html(on_paper, config, full_html=False, include_plotlyjs=False, validate=False)
    return Block(f'<div class="chart">{plot}</div>', needs_plotly=True)


def live_view(payload: bytes, control: Mapping[str, Any]) -> Block:
    """The rank control and the view that follows it. `control` is from `control_data`."""
    return Block(
        _VIEW.substitute(
            css=CONTROL_CSS + live.VIEW_CSS,
            control_js=_inline(CONTROL_JS),
            view_js=_inline(live.VIEW_JS),
            control=_json(control),
            payload=base64.b64encode(payload).decode(),
        )
    )


def _chart_library() -> str:
    return _CHARTS.substitute(
        css=live.SAVE_CSS,
        plotly=get_plotlyjs(),
        js=_inline(live.SAVE_JS),
        words=_json(saving_words()),
    )


def _inline(module: str) -> str:
    return module.replace("export default ", "")


def _json(data: Mapping[str, Any]) -> str:
    """Inside a script, where "</" would end it."""
    return json.dumps(data).replace("<", "\\u003c")


def _text(text: str) -> str:
    return escape(translated(text))


def _element(tag: str, text: str) -> Block:
    return Block(f"<{tag}>{_text(text)}</{tag}>")


def _wrapped(tag: str, *blocks: Block) -> Block:
    inner = "\n".join(block.html for block in blocks)
    return Block(f"<{tag}>{inner}</{tag}>", any(block.needs_plotly for block in blocks))
