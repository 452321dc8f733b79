"""A picture at rank k."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from svdcore import SVD
from svdcore.messages import msg
from svdcore.rank.pictures import Pixels, factor_channels, spectra
from svdlab import limits
from svdlab.exports.tables import components, matrix_csv
from svdlab.figures.spectrum import curves
from svdlab.figures.style import BLUE, GREY
from svdlab.files import File
from svdlab.readers.images import WORKING_SIDE, Picture, read_image
from svdlab.stages import Stage, at_once
from svdlab.studies.image.examples import EXAMPLES
from svdlab.studies.image.files import Encodings, encodings
from svdlab.studies.study import Data, DataKind, Ranks, Study, StudyOptions
from svdlab.wording import number

# By the number of channels, their names and colours.
_CHANNELS: dict[int, dict[str, str]] = {
    1: {msg("grey"): GREY},
    3: {msg("red"): "#d9534f", msg("green"): "#009e73", msg("blue"): BLUE},
}


def _read(files: Sequence[File], overrides: Mapping[str, Any]) -> Data[Picture]:
    return Data(files[0].name, read_image(files[0].read()))


PICTURES = DataKind(
    "image",
    _read,
    EXAMPLES,
    msg("Upload a picture"),
    msg("PNG, JPEG or WebP, scaled to at most {side} pixels a side.", side=WORKING_SIDE),
    limits.PIXELS,
)


_USUAL_K = 20  # a photograph is recognisable, and its loss still shows


@dataclass(frozen=True, eq=False)
class FactoredPicture:
    """`encoded` holds the files of the k that was asked for."""

    picture: Picture
    channels: tuple[SVD, ...]
    ranks: Ranks
    encoded: Encodings


def run(data: Data[Picture], options: StudyOptions, stage: Stage = at_once) -> FactoredPicture:
    pixels = data.content.pixels
    channels = stage(
        msg("Factoring the picture"), (), pixels.size / 2e6, lambda: factor_channels(pixels)
    )
    ranks = Ranks(1, len(channels[0].s), _USUAL_K, advised=False)
    k = ranks.clamp(options.k)
    encoded = stage(msg("Comparing with JPEG"), k, 0.0, lambda: encodings(pixels, channels, k))
    return FactoredPicture(data.content, channels, ranks, encoded)


def spectrum(factored: FactoredPicture, k: int) -> go.Figure:
    channels = _CHANNELS[len(factored.channels)]
    series = dict(zip(channels, spectra(factored.channels), strict=True))
    return curves(series, msg("component"), "σ", log=True, mark=k, colours=[*channels.values()])


def sigma_csv(factored: FactoredPicture) -> bytes:
    sigma = spectra(factored.channels).T
    return matrix_csv(sigma, components("σ", len(sigma)), [*_CHANNELS[len(factored.channels)]])


def sizes(pixels: Pixels, encoded: Encodings, k: int) -> dict[str, list[str]]:
    jpeg = encoded.jpeg
    rows = [
        (msg("raw pixels"), pixels.size, math.inf),
        (msg("rank {k} as PNG", k=k), len(encoded.png), encoded.psnr),
        (msg("rank-{k} factors (16-bit, zipped)", k=k), len(encoded.factors), encoded.psnr),
        (msg("JPEG, quality {quality}", quality=jpeg.quality), len(jpeg.data), jpeg.psnr),
    ]
    return {
        msg("stored as"): [name for name, _, _ in rows],
        msg("bytes"): [f"{size:,}" for _, size, _ in rows],
        "PSNR (dB)": [number(decibels, 3) for _, _, decibels in rows],
    }


def comparison(encoded: Encodings) -> str:
    ratio = number(len(encoded.factors) / len(encoded.jpeg.data), 2)
    if encoded.jpeg.psnr >= encoded.psnr:
        return msg(
            "The factors take {ratio} times the bytes of a JPEG that is as close to the original.",
            ratio=ratio,
        )
    return msg(
        "The factors take {ratio} times the bytes of a JPEG of the highest quality, which is less "
        "close to the original.",
        ratio=ratio,
    )


STUDY = Study("image", PICTURES, StudyOptions, run, lambda factored: factored.ranks)
