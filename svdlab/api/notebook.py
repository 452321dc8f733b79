"""A result as HTML that needs no server, kernel or network once it is shown."""

import base64
from collections.abc import Mapping
from html import escape
from typing import Any

import plotly.graph_objects as go

from svdlab.exports.report import Block, html_page, live_view
from svdlab.exports.svg import svg_of

_FIT_TO_FRAME = Block("""\
<style>h1 { display: none; } body { padding: 0.5rem; }</style>
<script>
new ResizeObserver(() => {
  if (frameElement) frameElement.style.height = document.documentElement.offsetHeight + 2 + "px";
}).observe(document.body);
</script>""")
_USUAL_HEIGHT = 760  # for a notebook that does not let a frame set its own


def summary(text: str) -> str:
    """The classes keep Jupyter from reading labels between $ signs as TeX."""
    classes = "tex2jax_ignore mathjax_ignore"
    return f'<pre class="{classes}" style="white-space: pre-wrap">{escape(text)}</pre>'


def still(name: str, figure: go.Figure) -> str:
    """As SVG, since a live Plotly figure would add its 5 MB library to every result."""
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg_of(figure)).decode()}"
    return f'<img alt="{escape(name)}" style="max-width: 100%" src="{source}">'


def live(title: str, payload: bytes, control: Mapping[str, Any]) -> str:
    """In a frame of its own, so that each slider moves its own view, and no styles are mixed."""
    page = html_page(title, live_view(payload, control), _FIT_TO_FRAME).decode()
    style = f"width: 100%; height: {_USUAL_HEIGHT}px; border: 0"
    return f'<iframe title="{escape(title)}" style="{style}" srcdoc="{escape(page)}"></iframe>'
