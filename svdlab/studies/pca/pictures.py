"""Rows that are pictures: the mean and the components as pictures, and a row beside its rebuild."""

import base64
import io
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape
from typing import Any

import numpy as np
from PIL import Image, ImageColor

from svdcore.arrays import Floats, Indices
from svdcore.messages import msg
from svdlab.analysis import Analysis
from svdlab.exports.report import Block, heading, paragraph
from svdlab.exports.tables import Builders
from svdlab.figures.cards import as_html
from svdlab.figures.live import web_source
from svdlab.figures.style import BLUE, ORANGE
from svdlab.locale import tr
from svdlab.shaping.pixels import pixel_places
from svdlab.stages import Stage
from svdlab.studies.pca.findings import Findings, Part
from svdlab.studies.pca.space import Space
from svdlab.studies.pca.view import View
from svdlab.wording import percent, shortened

PICTURES_JS = web_source("pictures.js")
_STYLE = f"<style>{web_source('pictures.css')}</style>"
_MOST_SHOWN = 17
_REBUILD_BYTES = 1_500_000  # of all the ranks that a browser can show without asking
_SAVED_SIDE, _SAVED_ACROSS = 128, 5
_SCRIPT = """\
# Each picture rebuilt from the kept components, as a row of pixels.
save("pictures", scores[:, :{k}] @ Vt[:{k}] * scales + means)"""


@dataclass(frozen=True, eq=False)
class Pictures(Part):
    """`places` has the table's column at each pixel. Black and white stand for `low` and `high`."""

    analysis: Analysis
    places: Indices
    low: float
    high: float

    def drawn(self, rows: Floats) -> np.ndarray:
        """Rows of the table as 8-bit pictures."""
        levels = (rows[..., self.places] - self.low) / (self.high - self.low) * (self.places >= 0)
        return np.asarray(np.rint(255 * levels.clip(0, 1)), dtype=np.uint8)

    def drawn_signed(self, weights: Floats) -> np.ndarray:
        """In grey pictures, zero is clear, as in every heatmap. In colour it is mid-grey."""
        signed = weights[self.places] * (self.places >= 0)
        signed /= np.abs(signed).max() or 1.0
        if signed.shape[2] > 1:
            return np.asarray(np.rint(127.5 * (1 + signed)), dtype=np.uint8)
        colours = np.where(signed > 0, ImageColor.getrgb(ORANGE), ImageColor.getrgb(BLUE))
        return np.dstack([colours, np.rint(255 * np.abs(signed))]).astype(np.uint8)

    def thumbnails(self, rows: Iterable[int]) -> str:
        return (
            f'<div class="svd-gallery svd-few">{"".join(map(self._row_tile, rows))}</div>{_STYLE}'
        )

    def _row_tile(self, row: int) -> str:
        table = self.analysis.table
        return _tile(self.drawn(table.values[row]), shortened(table.row_labels[row], 40))

    @property
    def gallery_meaning(self) -> str:
        if self.places.shape[2] > 1:
            return msg(
                "Every picture is the mean plus some amount of each component. A component adds "
                "colour where it is lighter than mid-grey, and takes it away where it is darker."
            )
        return msg(
            "Every picture is the mean plus some amount of each component. A high score is "
            "brighter than the mean where the component is orange, and darker where it is blue."
        )

    def gallery(self, space: Space, k: int) -> str:
        """Components past k are faded."""
        tiles = [_tile(self.drawn(self.analysis.model.means), msg("mean"))]
        tiles += [
            _tile(self.drawn_signed(space.columns[:, one]), space.title(one), one + 1, one >= k)
            for one in range(min(space.count, _MOST_SHOWN))
        ]
        return f'<div class="svd-gallery">{"".join(tiles)}</div>{_STYLE}'

    def rebuild(self, row: int, k: int, most: int) -> str:
        """The rebuilds at many ranks lie in one strip, which the browser slides as k moves."""
        model = self.analysis.model
        spread = np.geomspace(1, most, max(_REBUILD_BYTES // self.places.size, 2))
        ranks = (
            np.unique([*spread.round().astype(int), k])
            if len(spread) < most
            else range(1, most + 1)
        )
        scores = model.svd.U[row, :most] * model.svd.s[:most]
        taken = np.arange(most) < np.array(ranks)[:, None]
        rebuilt = (taken * scores) @ model.svd.Vt[:most] * model.scales + model.means
        captions = [
            tr("rebuilt at k = {k}, with {share} of the variance", k=rank, share=share)
            for rank in ranks
            for share in [percent(min(round(model.explained[:rank].sum(), 12), 1))]
        ]
        frames = json.dumps(list(zip(map(int, ranks), captions, strict=True)))
        (height, width, _), shown = self.places.shape, list(ranks).index(k)
        offset = shown / max(len(ranks) - 1, 1)
        style = f"aspect-ratio: {width} / {height}; object-position: 0 {offset:%}"
        strip = _image(np.concatenate(self.drawn(rebuilt)), tr("rebuilt at k = {k}", k=k), style)
        original = self._row_tile(row)
        return (
            f'<div class="svd-rebuild">{original}<figure data-frames="{escape(frames)}">{strip}'
            f"<figcaption>{escape(captions[shown])}</figcaption></figure></div>{_STYLE}"
        )

    def files(self, found: Findings, view: View) -> Builders:
        return {"components.png": lambda: self._sheet(found.space, found.written(view))}

    def _sheet(self, space: Space, count: int) -> bytes:
        """The mean, then the components, on white and large enough for a slide."""
        tiles = [self.drawn(self.analysis.model.means)]
        tiles += [self.drawn_signed(space.columns[:, one]) for one in range(min(count, 99))]
        zoom = max(_SAVED_SIDE // max(self.places.shape[:2]), 1)
        height, width = (zoom * side for side in self.places.shape[:2])
        gap, across = 8, min(len(tiles), _SAVED_ACROSS)
        size = across * (width + gap) + gap, -(-len(tiles) // across) * (height + gap) + gap
        sheet = Image.new("RGB", size, "white")
        for place, pixels in enumerate(tiles):
            tile = (
                _as_image(pixels).convert("RGBA").resize((width, height), Image.Resampling.NEAREST)
            )
            down, along = divmod(place, across)
            sheet.paste(tile, (gap + along * (width + gap), gap + down * (height + gap)), tile)
        return _png(sheet)

    def record(self, found: Findings, view: View) -> dict[str, Any]:
        return {"picture_shape": self.places.shape}

    def summary(self, found: Findings, view: View) -> list[str]:
        height, width, _ = self.places.shape
        size = f"{width}×{height}"
        return [
            msg("The rows are pictures of {size}: components.png shows the components.", size=size)
        ]

    def report(self, found: Findings, view: View) -> list[Block]:
        return [
            heading(msg("Components as pictures")),
            Block(self.gallery(found.space, found.k)),
            paragraph(self.gallery_meaning),
            Block(self.rebuild(view.row, found.k, found.k)),
        ]

    def script(self, found: Findings) -> str:
        return _SCRIPT.format(k=found.k)


def with_pictures(found: Findings, stage: Stage) -> Findings:
    """Pixels may be numbered, but they lie along no one axis."""
    if (analysis := found.analysis) is None:
        return found
    pictures = stage(msg("Looking for pictures"), found.key, 0, lambda: _pictures(analysis))
    if pictures is None:
        return found
    return replace(found.adding(pictures), axes=found.axes._replace(columns=None), has_pixels=True)


def _pictures(analysis: Analysis) -> Pictures | None:
    if (places := pixel_places(analysis.table)) is None:
        return None
    values, columns = analysis.table.values, places[places >= 0]
    low, high = values.min(axis=0)[columns].min(), values.max(axis=0)[columns].max()
    return Pictures(analysis, places, float(low), float(high)) if low < high else None


def _tile(pixels: np.ndarray, caption: str, component: int = 0, is_faded: bool = False) -> str:
    faded = ' class="svd-faded"' if is_faded else ""
    return (
        f'<figure data-component="{component}"{faded}>{_image(pixels, caption)}'
        f"<figcaption>{as_html(caption)}</figcaption></figure>"
    )


def _image(pixels: np.ndarray, name: str, style: str = "") -> str:
    data = base64.b64encode(_png(_as_image(pixels))).decode()
    return f'<img src="data:image/png;base64,{data}" alt="{as_html(name)}" style="{style}">'


def _as_image(pixels: np.ndarray) -> Image.Image:
    return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)


def _png(image: Image.Image) -> bytes:
    out = io.BytesIO()
    image.save(out, "PNG", compress_level=3)
    return out.getvalue()
