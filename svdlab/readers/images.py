"""PNG, JPEG and WebP as 8-bit pixels at a working size."""

import io
import warnings
from dataclasses import dataclass, field

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from svdcore import InputError
from svdcore.pictures import Pixels
from svdlab import limits
from svdlab.wording import quoted

# The longest side at which a browser still redraws three channels at every frame.
WORKING_SIDE = 640
_FORMATS = ("PNG", "JPEG", "WEBP")


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels
    notes: list[str] = field(default_factory=list)


def read_image(data: bytes) -> Picture:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            header = Image.open(io.BytesIO(data), formats=_FORMATS)
            width, height = header.size
            limits.PIXELS.check(width * height, f"The picture is {width:,}×{height:,}.")
            header.verify()  # checksums, without decoding
            return _decode(Image.open(io.BytesIO(data), formats=_FORMATS))
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(
            f"The picture is far past the limit of {limits.PIXELS}. Scale it down."
        ) from None
    except UnidentifiedImageError:
        raise InputError(
            "This is not a PNG, JPEG or WebP picture. Save it as one of those."
        ) from None
    except (OSError, SyntaxError, ValueError, EOFError, IndexError) as error:
        raise InputError(
            f"The picture is damaged ({quoted(error)}). Save or export it again."
        ) from None


def _decode(image: Image.Image) -> Picture:
    (width, height), notes = image.size, []
    image.draft(
        None, (WORKING_SIDE, WORKING_SIDE)
    )  # a JPEG can be decoded at a fraction of its size
    if image.getexif().get(0x0112, 1) != 1:
        ImageOps.exif_transpose(image, in_place=True)
        notes.append("Turned upright as its EXIF data asks.")
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda level: level * (1 / 257) + 0.5).convert("L")
        notes.append("16-bit levels are scaled to 0–255.")
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in "1L" else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    if max(width, height) > WORKING_SIDE:
        image.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.LANCZOS)
        notes.append(
            f"Scaled from {width}×{height} to a working size of {image.width}×{image.height}."
        )
    if mode == "RGBA":
        image = Image.alpha_composite(Image.new(mode, image.size, "white"), image).convert("RGB")
        notes.append("Transparent areas are shown on white.")
    pixels = np.atleast_3d(np.asarray(image, dtype=np.uint8))
    is_grey = (pixels == pixels[..., :1]).all()
    return Picture(np.ascontiguousarray(pixels[..., :1] if is_grey else pixels), notes)
