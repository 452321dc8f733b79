"""A picture at rank k."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from svdcore import SVD
from svdcore.messages import msg
from svdcore.pictures import factor_channels
from svdlab import limits
from svdlab.examples.images import EXAMPLES
from svdlab.files import File
from svdlab.readers.images import WORKING_SIDE, Picture, read_image
from svdlab.stages import Stage, at_once
from svdlab.studies.study import Data, DataKind, Ranks, Study, StudyOptions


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


@dataclass(frozen=True, eq=False)
class FactoredPicture:
    picture: Picture
    channels: tuple[SVD, ...]


def run(data: Data[Picture], options: StudyOptions, stage: Stage = at_once) -> FactoredPicture:
    pixels = data.content.pixels
    channels = stage(
        msg("Factoring the picture"), (), pixels.size / 2e6, lambda: factor_channels(pixels)
    )
    return FactoredPicture(data.content, channels)


def ranks(factored: FactoredPicture) -> Ranks:
    return Ranks(1, len(factored.channels[0].s), 20, advised=False)


STUDY = Study("image", PICTURES, StudyOptions, run, ranks)
