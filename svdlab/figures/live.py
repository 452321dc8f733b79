"""The factors, packed once for the browser to rebuild any rank. Unpacked by web/layers.js."""

import hashlib
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

from svdcore import SVD
from svdcore.approximation import block_edges, block_means
from svdcore.arrays import Floats, unit_of
from svdcore.pictures import Pixels
from svdlab.analysis import Analysis
from svdlab.figures.heatmaps import block_labels

_WEB = Path(__file__).parent / "web"
_FACTOR_BYTES = 3_000_000
_MOST_SIDE, _LEAST_SIDE = 224, 32  # a panel is 230 pixels high


def web_source(*names: str) -> str:
    return "\n".join((_WEB / name).read_text(encoding="utf-8") for name in names)


VIEW_JS = web_source("layers.js", "matrix_view.js", "image_view.js", "live_view.js")
VIEW_CSS = web_source("live_view.css")
CONTROL_JS, CONTROL_CSS = web_source("rank_control.js"), web_source("rank_control.css")


def matrix_payload(analysis: Analysis) -> bytes:
    """Block means of Aₖ follow exactly from block means of its factors.

    Averaging would hide the residual, so a pooled view also gets one true cell per block.
    """
    table, result, scaling = analysis.table, analysis.result, analysis.fit.scaling
    (m, n), count = result.shape, len(result.s)
    side = int(np.clip(_FACTOR_BYTES // (16 * count), _LEAST_SIDE, _MOST_SIDE))
    rows, columns = block_edges(m, side), block_edges(n, side)
    pooled, unit = max(m, n) > side, unit_of(table.values)
    right = (result.s[:, None] * result.Vt) * (scaling.scales / unit)
    means = scaling.means / unit

    def pool(values: Any) -> Floats:
        return block_means(block_means(values, rows), columns, axis=1)

    arrays = {
        "original": pool(table.values) / unit,
        "left": block_means(result.U, rows).T,
        "right": block_means(right, columns, axis=1),
        "offset": block_means(means, columns),
    }
    i, j = (rows[:-1] + rows[1:]) // 2, (columns[:-1] + columns[1:]) // 2
    if pooled:
        arrays |= {"cells": table.values[np.ix_(i, j)] / unit, "cellLeft": result.U[i].T}
        arrays |= {"cellRight": right[:, j], "cellOffset": means[j]}
    if scaling.mode == "standardize" and n <= side:
        arrays["spreads"] = np.where(scaling.constant, 1.0, scaling.scales / unit)
    single = pooled and (m > 4 * side or n > side or count > 100)
    arrays = {name: array.astype("<f4" if single else "<f8") for name, array in arrays.items()}
    if table.filled is not None:
        arrays["filled"] = pool(table.filled).astype("<f4")
        arrays["cellFilled"] = table.filled[np.ix_(i, j)].astype("u1")

    def denoised(values: Floats, noise: float) -> list[float]:
        return np.where(values > noise, values, 0.0).tolist()  # type: ignore[no-any-return]

    header = {
        "kind": "matrix",
        "shape": [m, n],
        "count": count,
        "unit": unit,
        "pooled": pooled,
        "rowLabels": block_labels(table.row_labels, rows),
        "columnLabels": block_labels(table.col_labels, columns),
        "noise": 1e-6 if single else analysis.noise / unit,
        "norm": analysis.norm,
        "errors": denoised(analysis.errors, analysis.noise),
        "spectral": denoised(result.errors("spectral"), result.tolerance),
        "energies": result.energies().tolist(),
        "word": analysis.energy_word,
        "standardised": scaling.mode == "standardize",
        "extraNumbers": n * ("none", "center", "standardize").index(scaling.mode),
    }
    return _pack(header, arrays)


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
    body = b"".join(array.tobytes() for array in arrays.values())
    header["arrays"] = [[name, array.dtype.name, array.nbytes] for name, array in arrays.items()]
    header["id"] = hashlib.sha256(json.dumps(header).encode() + body).hexdigest()
    text = json.dumps(header).encode()
    return struct.pack("<I", len(text)) + text + body
