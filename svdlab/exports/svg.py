"""A flat chart of points, lines and arrows as an SVG file. Plotly draws only in a browser.

A chart's texts are already escaped, by `figures.style.literal`.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from svdcore.arrays import Floats
from svdlab.figures.labels import text_width
from svdlab.figures.points import CLEAR
from svdlab.wording import number

_LEFT, _TOP, _WIDTH, _HEIGHT, _BELOW = 80, 20, 600, 420, 56
_KEY, _LINE, _LETTER = _LEFT + _WIDTH + 30, 20, 7.5
_INK, _GRID, _ZERO = "#262a33", "#e6e8ec", "#b4b9c1"
_FONT = "Arial, 'Hiragino Sans', 'Yu Gothic', 'Noto Sans CJK JP', sans-serif"
_OUTLINES = {
    "circle": "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
    "square": "M-1-1h2v2h-2z",
    "diamond": "M0-1.3l1.3 1.3L0 1.3l-1.3-1.3z",
    "cross": "M-.4-1.2h.8v.8h.8v.8h-.8v.8h-.8v-.8h-.8v-.8h.8z",
    "x": "M0-.6l.6-.6.6.6-.6.6.6.6-.6.6-.6-.6-.6.6-.6-.6.6-.6-.6-.6.6-.6z",
    "triangle-up": "M0-1.2l1.2 2h-2.4z",
}
_DASHES = {"dash": "8 5", "dot": "2 3", "dashdot": "8 3 2 3"}
_SIDES = {
    "top center": (0, -9, "middle"),
    "bottom center": (0, 17, "middle"),
    "middle right": (8, 4, "start"),
    "middle left": (-8, 4, "end"),
}


@dataclass(frozen=True)
class _Frame:
    """The lower left corner of the plot and its extent, in the units of the data."""

    low: Floats
    span: Floats

    def pixels(self, points: Any) -> Floats:
        shares = (np.asarray(points, dtype=np.float64) - self.low) / self.span
        return np.asarray(shares * [_WIDTH, -_HEIGHT] + [_LEFT, _TOP + _HEIGHT])


def svg_of(chart: go.Figure) -> bytes:
    frame = _frame(chart)
    drawn = [part for trace in chart.data for part in _trace(trace, frame)]
    arrows = [_arrow(arrow, frame) for arrow in chart.layout.annotations]
    key = list(_key(chart))
    entries = [chart.layout.legend.title.text, *(trace.name for trace in chart.data), " " * 10]
    # A long name may stand out of the plot on either side.
    overhang = max(_widest(name for trace in chart.data for name in _names(trace)) - 140, 0)
    width = overhang + _KEY + max(bool(key) * (30 + _widest(entries)), overhang)
    size = f'width="{width}" height="{_TOP + _HEIGHT + _BELOW}"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{_FONT}" font-size="13" '
        f'viewBox="{-overhang} 0 {width} {_TOP + _HEIGHT + _BELOW}" fill="{_INK}">'
        f'<rect x="{-overhang}" {size} fill="#fff"/>'
    )
    return "\n".join([opening, *_axes(chart, frame), *arrows, *drawn, *key, "</svg>"]).encode()


def _widest(texts: Iterable[str | None]) -> int:
    return round(_LETTER * max((text_width(text or "") for text in texts), default=0))


def _names(trace: Any) -> list[str]:
    """In full for the points that have a name beside them, and empty for the others."""
    if "text" not in trace.mode:
        return []
    return [short and full for short, full in zip(trace.text, trace.hovertext, strict=True)]


def _points(trace: Any) -> Floats:
    """An entry of the legend alone has none."""
    points = np.column_stack([trace.x, trace.y]).astype(np.float64)
    return np.asarray(points[np.isfinite(points).all(axis=1)])


def _frame(chart: go.Figure) -> _Frame:
    points = np.vstack([_points(trace) for trace in chart.data])
    middle = points.min(axis=0) / 2 + points.max(axis=0) / 2
    has_names = any("text" in trace.mode for trace in chart.data)
    span = np.ptp(points, axis=0) * [1.3 if has_names else 1.06, 1.14]
    span = np.where(span > 1e-12 * np.abs(middle), span, np.abs(middle) + 1)
    if chart.layout.yaxis.scaleanchor:
        span = (span / [_WIDTH, _HEIGHT]).max() * np.array([_WIDTH, _HEIGHT])
    return _Frame(middle - span / 2, span)


def _ticks(low: float, span: float) -> dict[float, str]:
    power = 10.0 ** math.floor(math.log10(span / 8))
    step = next(size * power for size in (1, 2, 5, 10) if span / (size * power) <= 8)
    places = range(math.ceil(low / step), math.floor((low + span) / step) + 1)
    return {place * step: f"{place * step:.12g}".replace("-", "−") for place in places}


def _axes(chart: go.Figure, frame: _Frame) -> Iterator[str]:
    across, up, bottom = chart.layout.xaxis, chart.layout.yaxis, _TOP + _HEIGHT
    named = across.ticktext is not None and dict(zip(across.tickvals, across.ticktext, strict=True))
    for value, label in (named or _ticks(frame.low[0], frame.span[0])).items():
        x = frame.pixels([value, 0])[0]
        yield _stroke(f"M{x:.1f} {_TOP}V{bottom}", _GRID if value else _ZERO)
        yield _text(label, x, bottom + 18)
    for value, label in _ticks(frame.low[1], frame.span[1]).items():
        y = frame.pixels([0, value])[1]
        yield _stroke(f"M{_LEFT} {y:.1f}h{_WIDTH}", _GRID if value else _ZERO)
        yield _text(label, _LEFT - 8, y + 4, "end")
    yield _text(across.title.text, _LEFT + _WIDTH / 2, bottom + 44, more='font-size="15"')
    yield _text(
        up.title.text, -_TOP - _HEIGHT / 2, 20, more='font-size="15" transform="rotate(-90)"'
    )


def _trace(trace: Any, frame: _Frame) -> Iterator[str]:
    pixels, marker = frame.pixels(_points(trace)), trace.marker
    if "lines" in trace.mode:
        yield _curve(trace, "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in pixels))
    if "markers" in trace.mode and len(pixels):
        symbols = np.broadcast_to(marker.symbol or "circle", len(pixels))
        sizes = np.broadcast_to(6 if marker.size is None else marker.size, len(pixels))
        marks = zip(pixels, symbols, _colours(trace, len(pixels)), sizes, strict=True)
        yield f'<g opacity="{marker.opacity or 1}">'
        yield from (_mark(x, y, symbol, colour, size) for (x, y), symbol, colour, size in marks)
        yield "</g>"
    if "text" in trace.mode:
        font = trace.textfont
        style = f'font-size="{font.size or 12}" font-weight="{font.weight or 400}"'
        style += f' fill="{font.color or _INK}"'
        for (x, y), name, side in zip(pixels, _names(trace), trace.textposition, strict=True):
            right, down, anchor = _SIDES[side]
            if name:
                yield _text(name, x + right, y + down, anchor, style)


def _colours(trace: Any, count: int) -> list[str]:
    amounts = trace.marker.color
    if not isinstance(amounts, np.ndarray):
        return [amounts or trace.line.color] * count
    shares = (amounts - amounts.min()) / (np.ptp(amounts) or 1)
    places, colours = zip(*trace.marker.colorscale, strict=True)
    channels = [np.interp(shares, places, x) for x in zip(*map(hex_to_rgb, colours), strict=True)]
    return ["rgb({:.0f},{:.0f},{:.0f})".format(*rgb) for rgb in zip(*channels, strict=True)]


def _arrow(arrow: Any, frame: _Frame) -> str:
    (x0, y0), (x, y) = frame.pixels([[arrow.ax, arrow.ay], [arrow.x, arrow.y]])
    turn = f"translate({x:.1f} {y:.1f}) rotate({math.degrees(math.atan2(y - y0, x - x0)):.1f})"
    head = f'<path d="M0 0l-9 4v-8z" fill="{arrow.arrowcolor}" transform="{turn}"/>'
    return _stroke(f"M{x0:.1f} {y0:.1f}L{x:.1f} {y:.1f}", arrow.arrowcolor, 1.5) + head


def _key(chart: go.Figure) -> Iterator[str]:
    """Any scale of colours, and below it the legend."""
    y = _TOP + 12.0
    for marker in (trace.marker for trace in chart.data if trace.marker.colorscale):
        yield from _scale(marker, y)
        y += 200
    entries = [trace for trace in chart.data if trace.showlegend is not False]
    if title := chart.layout.legend.title.text:
        yield _text(title, _KEY - 6, y, "start")
        y += _LINE
    for trace in entries if chart.layout.showlegend else ():
        is_heading = trace.marker.color == CLEAR
        if "lines" in trace.mode:
            yield _curve(trace, f"M{_KEY - 14} {y - 4}h26")
        elif not is_heading:
            yield _mark(_KEY, y - 4, trace.marker.symbol, trace.marker.color, 10)
        yield _text(trace.name, _KEY + (-6 if is_heading else 16), y, "start")
        y += _LINE


def _scale(marker: Any, y: float) -> Iterator[str]:
    stops = "".join(
        f'<stop offset="{at}" stop-color="{colour}"/>' for at, colour in marker.colorscale
    )
    yield _text(marker.colorbar.title.text, _KEY - 6, y, "start")
    yield f'<linearGradient id="scale" x2="0" y1="1" y2="0">{stops}</linearGradient>'
    yield f'<rect x="{_KEY - 6}" y="{y + 12}" width="14" height="150" fill="url(#scale)"/>'
    for place, amount in enumerate(np.linspace(marker.color.max(), marker.color.min(), 3)):
        yield _text(number(amount), _KEY + 14, y + 17 + 75 * place, "start")


def _curve(trace: Any, path: str) -> str:
    return _stroke(
        path, trace.line.color, trace.line.width or 2, _DASHES.get(trace.line.dash, "none")
    )


def _stroke(path: str, colour: str, width: float = 1, dashes: str = "none") -> str:
    style = f'stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"'
    return f'<path d="{path}" fill="none" {style}/>'


def _mark(x: float, y: float, symbol: str, colour: str, size: float) -> str:
    solid = symbol.removesuffix("-open")
    paint = (
        f'fill="{colour}"'
        if solid == symbol
        else f'fill="none" stroke="{colour}" stroke-width=".3"'
    )
    place = f"translate({x:.1f} {y:.1f}) scale({size / 2})"
    return f'<path d="{_OUTLINES[solid]}" {paint} transform="{place}"/>'


def _text(text: str, x: float, y: float, anchor: str = "middle", more: str = "") -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {more}>{printable}</text>'
