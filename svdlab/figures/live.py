"""The factors, packed once for the browser to rebuild any rank. Unpacked by web/layers.js."""

import hashlib
import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from svdcore import SVD
from svdcore.arrays import Floats, Indices, unit_of
from svdcore.rank.pictures import Pixels
from svdcore.values import block_edges, block_means, pooled, stored, window
from svdlab.analysis import Factors
from svdlab.figures.labels import block_labels, short_labels, tick_labels
from svdlab.forms import full_form, has_full_form

_WEB = Path(__file__).parent / "web"
_FACTOR_BYTES = 3_000_000
_MOST_SIDE, _LEAST_SIDE = 224, 32  # about the height of a panel in pixels
_TICK_WIDTHS = (22, 15, 11, 8)


def web_source(*names: str) -> str:
    return "\n".join((_WEB / name).read_text(encoding="utf-8") for name in names)


VIEW_JS = web_source(
    "elements.js",
    "layers.js",
    "panel.js",
    "heatmap.js",
    "bars.js",
    "approximation_view.js",
    "factors_view.js",
    "matrix_view.js",
    "image_view.js",
    "save.js",
    "save_panels.js",
    "live_view.js",
)
VIEW_CSS = web_source("live_view.css", "save.css")
SAVE_JS, SAVE_CSS = web_source("elements.js", "save.js", "save_chart.js"), web_source("save.css")


def matrix_payload(factors: Factors) -> bytes:
    """Everything but words, so that visitors of any language can share it."""
    table, result, scaling = factors.table, factors.result, factors.fit.scaling
    (m, n), count = result.shape, len(result.s)
    per_component = 5 if scaling.is_standardised else 4
    side = int(np.clip(_FACTOR_BYTES // (4 * per_component * count), _LEAST_SIDE, _MOST_SIDE))
    rows, columns = block_edges(m, side), block_edges(n, side)
    is_pooled, unit = max(m, n) > side, unit_of(stored(table.values))
    single = is_pooled and (m > 4 * side or n > side or count > 100)
    numbers = _numbers(factors, rows, columns, unit)
    arrays = {name: array.astype("<f4" if single else "<f8") for name, array in numbers.items()}
    if table.filled is not None:
        arrays["filled"] = pooled(table.filled, rows, columns).astype("<f4")
        arrays["cellFilled"] = table.filled[np.ix_(_middles(rows), _middles(columns))].astype("u1")
    header = {
        "kind": "matrix",
        "shape": [m, n],
        "count": count,
        "unit": unit,
        "pooled": is_pooled,
        "rows": _axis(table.row_labels, rows),
        "columns": _axis(table.col_labels, columns),
        "noise": 1e-6 if single else factors.noise / unit,
        "norm": factors.norm,
        "sigma": _denoised(result.s, result.tolerance),
        "weights": (result.s if scaling.is_standardised else result.s / unit).tolist(),
        "errors": _denoised(factors.errors, factors.noise),
        "spectral": _denoised(result.errors("spectral"), result.tolerance),
        "energies": result.energies().tolist(),
        "numbersInA": int(table.values.size),
        "extraNumbers": n * (scaling.is_centred + scaling.is_standardised),
    }
    return _pack(header, arrays)


def _numbers(factors: Factors, rows: Indices, columns: Indices, unit: float) -> dict[str, Floats]:
    """Aₖ / unit = offset + Σ leftᵢ · weightᵢ · rightᵢ, which holds for block means too.

    Averaging would hide the residual, so a pooled view also gets one true cell per block.
    The view takes U and Vᵀ from `left` and `right`, unless `Ut` and `Vt` are given.
    """
    values, result, scaling = factors.table.values, factors.result, factors.fit.scaling
    standardised, means = scaling.is_standardised, scaling.means / unit
    right = result.Vt * (scaling.scales / unit) if standardised else result.Vt
    arrays = {
        "original": pooled(values, rows, columns) / unit,
        "left": block_means(result.U, rows).T,
        "right": block_means(right, columns, axis=1),
        "offset": block_means(means, columns),
    }
    i, j = _middles(rows), _middles(columns)
    if (len(i), len(j)) != result.shape:
        arrays |= {"cells": window(values, i, j) / unit, "cellLeft": result.U[i].T}
        arrays |= {"cellRight": right[:, j], "cellOffset": means[j]}
    if standardised:
        arrays["Vt"] = block_means(result.Vt, columns, axis=1)
        if len(j) == result.shape[1]:
            arrays["spreads"] = np.where(scaling.constant, 1.0, scaling.scales / unit)
    if has_full_form(result):
        full = full_form(result)
        arrays |= {"Ut": full.U.T, "Vt": full.Vt}
    return arrays


def _middles(edges: Indices) -> Indices:
    return (edges[:-1] + edges[1:]) // 2


def _denoised(values: Floats, noise: float) -> list[float]:
    return np.where(values > noise, values, 0.0).tolist()  # type: ignore[no-any-return]


def _axis(labels: Sequence[str], edges: Indices) -> dict[str, Any]:
    """The browser takes the longest ticks that it has room for."""
    names = block_labels(labels, edges)
    return {
        "labels": names,
        "ticks": [tick_labels(names, width) for width in _TICK_WIDTHS],
        "samples": short_labels([labels[at] for at in _middles(edges)], 60),
    }


def image_payload(pixels: Pixels, channels: tuple[SVD, ...]) -> bytes:
    """Each vector goes as 16-bit integers and a scale: exact to far below one grey level."""
    arrays: dict[str, Any] = {"pixels": pixels}
    for index, channel in enumerate(channels):
        weights = channel.s.copy()
        for name, vectors in ("left", channel.U.T), ("right", channel.Vt):
            steps = np.abs(vectors).max(axis=1) / 32767
            arrays[f"{name}{index}"] = np.rint(vectors / steps[:, None]).astype("<i2")
            weights *= steps
        arrays[f"weights{index}"] = weights
    header = {"kind": "image", "shape": pixels.shape, "count": len(channels[0].s)}
    return _pack(header, arrays)


def _pack(header: dict[str, Any], arrays: dict[str, Any]) -> bytes:
    """The header's length, the header as JSON, then each array's bytes."""
    header["arrays"] = [[name, array.dtype.name, array.nbytes] for name, array in arrays.items()]
    parts = [array.tobytes() for array in arrays.values()]
    digest = hashlib.sha256(json.dumps(header).encode())
    for part in parts:
        digest.update(part)
    text = json.dumps(header | {"id": digest.hexdigest()}).encode()
    return b"".join([struct.pack("<I", len(text)), text, *parts])
