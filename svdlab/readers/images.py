"""PNG, JPEG and WebP as 8-bit pixels at a working size."""

import io
import re
import warnings
from dataclasses import dataclass, field

import numpy as np
from PIL import ExifTags, Image

from svdcore import InputError
from svdcore.messages import msg
from svdcore.rank.pictures import Pixels
from svdlab import limits

# The longest side at which a browser still redraws three channels at every frame.
WORKING_SIDE = 640
_FORMATS = ("PNG", "JPEG", "WEBP")
_SIGNATURES = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP", re.S)
_HEIC = re.compile(rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)", re.S)
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# Pillow warns of large pictures, which have their limit here, and of odd metadata. The filter is
# set once, because `catch_warnings` is not safe among the server's threads.
warnings.filterwarnings("ignore", module=r"PIL\.")


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels
    notes: list[str] = field(default_factory=list)


def read_image(data: bytes) -> Picture:
    try:
        header = Image.open(io.BytesIO(data), formats=_FORMATS)
        width, height = header.size
        context = msg("The picture is {width:,}×{height:,}.", width=width, height=height)
        limits.PIXELS.check(width * height, context)
        header.verify()  # checksums, without decoding
        return _decode(Image.open(io.BytesIO(data), formats=_FORMATS))
    except (InputError, MemoryError):
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise InputError(
            msg(
                "The picture is far past the limit of {limit}. Scale it down.",
                limit=limits.PIXELS.stated,
            )
        ) from None
    except Exception:  # Pillow has no one type of error for a damaged file
        if not _SIGNATURES.match(data):
            raise _unknown_format(data) from None
        raise InputError(msg("The picture is damaged. Save or export it again.")) from None


def _unknown_format(data: bytes) -> InputError:
    if _HEIC.match(data):
        return InputError(
            msg(
                "This is a HEIC picture, which cannot be read here. Export it as JPEG from your "
                "photo app. An iPhone takes JPEG with Settings > Camera > Formats > Most "
                "Compatible."
            )
        )
    return InputError(msg("This is not a PNG, JPEG or WebP picture. Save it as one of those."))


def _decode(image: Image.Image) -> Picture:
    (width, height), notes = image.size, list[str]()
    image.draft(None, (WORKING_SIDE, WORKING_SIDE))  # a JPEG can be decoded at a fraction
    turn = _turn(image, notes)
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda level: level * (1 / 257) + 0.5).convert("L")
        notes.append(msg("16-bit levels are scaled to 0–255."))
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in "1L" else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    image.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.LANCZOS)
    image = image if turn is None else image.transpose(turn)
    if max(width, height) > WORKING_SIDE:
        sizes = {"before": f"{width}×{height}", "after": f"{image.width}×{image.height}"}
        notes.append(msg("Scaled from {before} to a working size of {after}.", **sizes))
    if mode == "RGBA":
        image = Image.alpha_composite(Image.new(mode, image.size, "white"), image).convert("RGB")
        notes.append(msg("Transparent areas are shown on white."))
    pixels = np.atleast_3d(np.asarray(image, dtype=np.uint8))
    is_grey = (pixels == pixels[..., :1]).all()
    return Picture(np.ascontiguousarray(pixels[..., :1] if is_grey else pixels), notes)


def _turn(image: Image.Image, notes: list[str]) -> Image.Transpose | None:
    """What makes the picture upright. Only that tag is used, so no other can be in the way."""
    try:
        exif = image.getexif()
        orientation = exif.get(ExifTags.Base.Orientation, 1)
    except Exception:  # a tag of the wrong type fails in as many ways as there are types
        exif, orientation = Image.Exif(), None
    if not isinstance(orientation, int):
        notes.append(msg("Its EXIF data is damaged, so the picture is shown as it is stored."))
        return None
    if not _is_sound(exif):
        notes.append(msg("Part of its EXIF data is damaged, and was ignored."))
    if orientation in _TURNS:
        notes.append(msg("Turned upright as its EXIF data asks."))
    return _TURNS.get(orientation)


def _is_sound(exif: Image.Exif) -> bool:
    """Pillow checks the tags' types only in writing them."""
    try:
        exif.tobytes()
    except Exception:
        return False
    return True
