"""The unit circle on its way through Vᵀ, Σ and U."""

import math
from typing import Any

import numpy as np
import plotly.graph_objects as go

from svdcore import SVD
from svdcore.arrays import Floats
from svdcore.messages import listed, msg, sentences
from svdcore.teaching.geometry import motion, turn_of, with_fewest_mirrors
from svdlab.figures.style import BLUE, GREY, ORANGE, figure
from svdlab.locale import tr, translated
from svdlab.wording import number

_FRAMES_PER_STAGE = 16
_STAGES = (msg("circle"), "Vᵀ", "ΣVᵀ", "UΣVᵀ = A")
# A letter F, whose mirror image cannot be mistaken for a rotation of it.
_LETTER = np.array([[-0.15, -0.15, 0.25, -0.15, -0.15, 0.12], [-0.4, 0.4, 0.4, 0.4, 0.05, 0.05]])


def circle_animation(result: SVD) -> go.Figure:
    result = with_fewest_mirrors(result)
    times = np.arange(3 * _FRAMES_PER_STAGE + 1) / _FRAMES_PER_STAGE
    reach = 1.15 * max(1.0, float(result.s[0]))
    still = {
        "mode": "immediate",
        "frame": {"duration": 0, "redraw": False},
        "transition": {"duration": 0},
    }
    playing = {**still, "frame": {"duration": 70, "redraw": False}}
    steps = [
        {
            "label": translated(name),
            "method": "animate",
            "args": [[str(stage * _FRAMES_PER_STAGE)], still],
        }
        for stage, name in enumerate(_STAGES)
    ]
    button = {"label": tr("▶ Play"), "method": "animate", "args": [None, playing]}
    chart = figure(
        _shapes(result, 0),
        480,
        dragmode=False,
        margin={"l": 10, "r": 30, "t": 28, "b": 10},
        xaxis={"range": [-reach, reach], "zeroline": True, "constrain": "domain"},
        yaxis={
            "range": [-reach, reach],
            "zeroline": True,
            "scaleanchor": "x",
            "constrain": "domain",
        },
        sliders=[
            {
                "steps": steps,
                "currentvalue": {"visible": False},
                "x": 0.3,
                "len": 0.65,
                "pad": {"t": 35},
            }
        ],
        updatemenus=[
            {
                "type": "buttons",
                "buttons": [button],
                "showactive": False,
                "x": 0,
                "y": 0,
                "xanchor": "left",
                "yanchor": "top",
                "pad": {"t": 35},
                "bgcolor": "#dbe9f8",
                "font": {"color": "#14345c"},
            }
        ],
    )
    chart.frames = [
        go.Frame(data=_shapes(result, time), name=str(i)) for i, time in enumerate(times)
    ]
    return chart


def _shapes(result: SVD, time: float) -> list[dict[str, Any]]:
    angles = np.linspace(0, 2 * np.pi, 61)
    outlines = [
        (tr("unit circle"), np.array([np.cos(angles), np.sin(angles)]), GREY),
        (tr("a letter"), _LETTER, "#009e73"),
        ("v₁ → σ₁u₁", np.column_stack([[0, 0], result.Vt[0]]), ORANGE),
        ("v₂ → σ₂u₂", np.column_stack([[0, 0], result.Vt[1]]), BLUE),
    ]
    moved = motion(result, time)
    return [
        {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "hoverinfo": "skip",
            **dict(zip("xy", moved @ points, strict=True)),
            "showlegend": "→" in name,
            "line": {"color": colour, "width": 3, "simplify": False},
        }
        for name, points, colour in outlines
    ]


def motion_sentence(result: SVD) -> str:
    """What `circle_animation` shows for the same result."""
    drawn = with_fewest_mirrors(result)
    first, second = (number(s, 3, result.tolerance) for s in result.s)
    ending = [
        msg("Everything lands on the origin."),
        msg("With σ₂ = 0 the circle collapses to a line."),
        None,
    ]
    pairs = {"u₂": (drawn.U, result.U), "v₂": (drawn.Vt, result.Vt)}
    flipped = [name for name, pair in pairs.items() if not np.array_equal(*pair)]
    flips = msg(
        "Signs were flipped for the picture ({vectors}), so that both turns are rotations. "
        "A is the same.",
        vectors=listed(flipped),
    )
    return sentences(
        _turn("Vᵀ", drawn.Vt),
        msg("Σ stretches the axes by {first} and {second}.", first=first, second=second),
        _turn("U", drawn.U),
        ending[result.rank],
        flips if flipped else None,
    )


def _turn(factor: str, Q: Floats) -> str:
    radians, mirrored = turn_of(Q)
    angle = number(math.degrees(radians), 3, 1e-9)
    if mirrored:
        return msg("{factor} mirrors and turns by {angle}°.", factor=factor, angle=angle)
    return msg("{factor} turns by {angle}°.", factor=factor, angle=angle)
