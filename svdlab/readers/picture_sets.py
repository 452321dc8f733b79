"""Many pictures as one matrix: a row for each, and a column for each pixel."""

import io
import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import listed, msg, plural, sentences
from svdcore.rank.pictures import Pixels
from svdlab import limits
from svdlab.advice import Advice
from svdlab.files import File
from svdlab.matrix import Matrix, numbered
from svdlab.readers.arrays.npy import any_header, array_from
from svdlab.readers.formats import Format, files_in, format_of, open_zip, read_member
from svdlab.readers.images import read_image
from svdlab.wording import quoted

CHANNELS = ("red", "green", "blue")
FOLDER = "folder"
_LONGEST_SIDE, _SHORTEST_SIDE = 128, 8
# With formats that cannot be read, so that they are refused as pictures and not as tables.
_PICTURE_NAME = re.compile(r"(?i).*\.(png|jpe?g|webp|bmp|gif|tiff?|p[bgp]m|heic)")
# An archive with other files is a set of pictures if it has this many for each of those.
_PICTURES_PER_OTHER_FILE = 5


class PictureFile(NamedTuple):
    path: str
    read: Callable[[], bytes]


def pixel_names(height: int, width: int, channels: int = 1) -> list[str]:
    """The shape travels in these names, through links and saved analyses."""
    endings = [""] if channels == 1 else [f" {channel}" for channel in CHANNELS]
    places = product(range(1, height + 1), range(1, width + 1), endings)
    return [f"r{row}c{column}{ending}" for row, column, ending in places]


def pictures_in(data: bytes) -> Matrix | None:
    """Those of a zip of pictures or of a stack in a .npy file. None for any other file."""
    kind = format_of(data)
    if kind is Format.NPY:
        return _from_stack(data)
    if kind is not Format.ZIP:
        return None
    archive = open_zip(data)
    names = files_in(archive)
    paths = sorted(filter(_PICTURE_NAME.fullmatch, names), key=_in_natural_order)
    if len(paths) < max(2, _PICTURES_PER_OTHER_FILE * (len(names) - len(paths))):
        return None
    matrix = _read_pictures([PictureFile(x, partial(read_member, archive, x)) for x in paths])
    if others := sorted(set(names).difference(paths)):
        matrix.notes.append(msg("Not read: {names}.", names=listed(map(quoted, others), 4)))
    return matrix


def are_pictures(files: Sequence[File]) -> bool:
    return len(files) > 1 and all(_PICTURE_NAME.fullmatch(file.name) for file in files)


def read_picture_files(files: Sequence[File]) -> Matrix:
    """In the order of their names, since a browser gives files in any."""
    ordered = sorted(files, key=lambda file: _in_natural_order(file.name))
    return _read_pictures([PictureFile(file.name, file.read) for file in ordered])


def _read_pictures(files: Sequence[PictureFile]) -> Matrix:
    """All at the commonest size, scaled down if that is large. Folders become an annotation."""
    limits.check_shape(len(files), _SHORTEST_SIDE**2)
    side = min(_LONGEST_SIDE, max(math.isqrt(limits.CELLS.value // len(files)), _SHORTEST_SIDE))
    pictures, sizes, failures = {}, Counter[tuple[int, int]](), {}
    for place, file in enumerate(files):
        try:
            pixels = read_image(file.read()).pixels
        except InputError as error:
            failures[file.path] = message_of(error)
            continue
        size = pixels.shape[1], pixels.shape[0]
        sizes[size] += 1
        pictures[place] = _resized(pixels, _within(size, side))
    if len(pictures) < 2:
        causes = [msg("{name}: {cause}", name=quoted(x), cause=y) for x, y in failures.items()]
        raise InputError(sentences(msg("It takes at least two pictures."), *causes[:1]))
    channels, usual = max(x.shape[2] for x in pictures.values()), sizes.most_common(1)[0][0]
    room = math.isqrt(limits.CELLS.value // (len(pictures) * channels))
    width, height = _within(usual, min(side, max(room, _SHORTEST_SIDE)))
    limits.check_shape(len(pictures), height * width * channels)
    stack = np.empty((len(pictures), height, width, channels))
    for row, pixels in enumerate(pictures.values()):
        stack[row] = _resized(pixels, (width, height))
    matrix = _as_rows(stack, [files[place].path for place in pictures])
    if scaled := sizes.total() - sizes[width, height]:
        note = plural(
            "{count:,} picture of another size was scaled to {size}.",
            "{count:,} pictures of other sizes were scaled to {size}.",
            scaled,
            size=f"{width}×{height}",
        )
        matrix.notes.append(note)
    if failures:
        doubt = msg(
            "These pictures could not be read, and are left out: {names}.",
            names=listed(map(quoted, failures), 4),
        )
        matrix.doubts.append(Advice("unread-pictures", doubt))
    return matrix


def _from_stack(data: bytes) -> Matrix | None:
    """Pictures × height × width, perhaps × colours. Square pictures may also be stacked last."""
    declared = any_header(io.BytesIO(data))
    shape = declared.shape
    is_stack = len(shape) == 3 or (len(shape) == 4 and shape[3] in (1, len(CHANNELS)))
    # A last side of up to four holds the colours of one picture.
    if not (is_stack and declared.dtype.kind in "biuf" and min(shape[1:3]) > 4 and shape[0] > 0):
        return None
    is_stacked_last = len(shape) == 3 and shape[0] == shape[1] != shape[2]
    count = shape[2] if is_stacked_last else shape[0]
    limits.check_shape(count, math.prod(shape) // count)
    stack = array_from(data).astype(np.float64)
    stack = np.moveaxis(stack, 2, 0) if is_stacked_last else stack
    stack[np.isinf(stack)] = np.nan
    return _as_rows(stack.reshape(*stack.shape[:3], -1), numbered(count))


def _as_rows(stack: np.ndarray, paths: list[str]) -> Matrix:
    count, height, width, channels = stack.shape
    labels = paths
    while all("/" in x for x in labels) and len({x.partition("/")[0] for x in labels}) == 1:
        labels = [label.partition("/")[2] for label in labels]  # a folder around them all
    folders = [label.rpartition("/")[0] for label in labels]
    note = plural(
        "Format: {count:,} picture of {size}, as a row of pixels.",
        "Format: {count:,} pictures of {size}, each as a row of pixels.",
        count,
        size=f"{width}×{height}",
    )
    groups = {FOLDER: folders} if any(folders) else {}
    names = pixel_names(height, width, channels)
    return Matrix(stack.reshape(count, -1), labels, names, [note], groups=groups)


def _within(size: tuple[int, int], side: int) -> tuple[int, int]:
    factor = min(side / max(size), 1)
    return max(round(size[0] * factor), 1), max(round(size[1] * factor), 1)


def _resized(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    if (pixels.shape[1], pixels.shape[0]) == size:
        return pixels
    image = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
    return np.atleast_3d(np.asarray(image.resize(size, Image.Resampling.LANCZOS), dtype=np.uint8))


def _in_natural_order(path: str) -> list[tuple[int, str]]:
    """2.png before 10.png."""
    return [(len(part) * part.isdigit(), part) for part in re.split(r"(\d+)", path)]
