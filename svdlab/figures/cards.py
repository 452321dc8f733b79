"""Groups as cards, for a page or a report: the Text page's groups and the PCA page's segments."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

import plotly.graph_objects as go

from svdlab.figures.live import web_source
from svdlab.figures.style import BLUE, figure, literal, titled
from svdlab.locale import translated
from svdlab.wording import whole_percent

_LONGEST_NAME = 40
_STYLE = f"<style>{web_source('cards.css')}</style>"


class Card(NamedTuple):
    """`marks` set the group apart, each with a figure in small print.

    All is text or messages but `examples`, which is HTML that the caller has escaped.
    `colour` is the group's own on the map.
    """

    title: str
    size: str
    marks: Sequence[tuple[str, str]]
    examples: Sequence[str]
    colour: str = ""


def cards_html(cards: Iterable[Card], *, mark_per_line: bool = False) -> str:
    kind = "svd-groups svd-lined" if mark_per_line else "svd-groups"
    return f'<div class="{kind}">{"".join(map(_section, cards))}</div>{_STYLE}'


def as_html(text: str) -> str:
    return escape(translated(text))


def _section(card: Card) -> str:
    marks = " ".join(
        f'<span class="word">{as_html(mark)} <small>{as_html(figure)}</small></span>'
        for mark, figure in card.marks
    )
    examples = "".join(f"<li>{example}</li>" for example in card.examples)
    edge = f' style="border-top: 3px solid {card.colour}"' if card.colour else ""
    return (
        f"<section{edge}><b>{as_html(card.title)}</b> "
        f'<span class="about">{as_html(card.size)}</span>'
        f"<p>{marks}</p><ul>{examples}</ul></section>"
    )


def size_bars(
    names: Sequence[str], sizes: Sequence[int], unit: str, colours: Sequence[str] | None = None
) -> go.Figure:
    """A bar for each group, from the top, with its count and share. `unit` titles the axis."""
    total, places = max(sum(sizes), 1), list(range(len(names)))
    shown = [translated(name) for name in names]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(sizes),
        "y": places,
        "text": [literal(f"{size:,} ({whole_percent(size / total)})") for size in sizes],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": list(colours) if colours else BLUE},
        "hovertext": [literal(name) for name in shown],
        "hovertemplate": "%{hovertext}: %{text}<extra></extra>",
    }
    # Positions, not categories: Plotly would merge two groups of one name.
    axis = {
        "tickvals": places,
        "ticktext": [literal(name, _LONGEST_NAME) for name in shown],
        "autorange": "reversed",
        "automargin": True,
        "ticklabelstandoff": 6,
    }
    margin = {"l": 10, "r": 80, "t": 0, "b": 10}
    height = 70 + 26 * len(places)
    return figure([bars], height, xaxis=titled(unit), yaxis=axis, margin=margin, dragmode=False)
