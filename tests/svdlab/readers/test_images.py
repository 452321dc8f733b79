import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageOps, PngImagePlugin

from svdcore import InputError
from svdlab.readers.images import read_image
from tests.samples import picture

COLOURS = np.random.default_rng(0).integers(0, 256, (6, 8, 3), dtype=np.uint8)


def test_picture_modes():
    assert (read_image(picture(COLOURS, "WEBP", lossless=True)).pixels == COLOURS).all()
    palette = Image.fromarray(COLOURS).quantize(8)
    assert (read_image(picture(palette)).pixels == np.asarray(palette.convert("RGB"))).all()
    deep = np.array([[0, 257 * 100, 65535]], dtype=np.uint16)
    assert read_image(picture(deep)).pixels.tolist() == [[[0], [100], [255]]]
    clear = np.array([[[9, 9, 9, 0], [200, 0, 0, 255]]], dtype=np.uint8)
    assert read_image(picture(clear)).pixels.tolist() == [[[255, 255, 255], [200, 0, 0]]]


def test_a_phone_photo_is_turned_and_scaled():
    exif, photo = Image.Exif(), Image.new("RGB", (4000, 3000), "blue")
    exif[0x0112] = 6  # the stored left edge is the top
    photo.paste("red", (0, 0, 2000, 3000))
    pixels = read_image(picture(photo, "JPEG", exif=exif)).pixels
    assert pixels.shape == (640, 480, 3)
    assert pixels[0, 0, 0] > 240 > 20 > pixels[-1, 0, 0]


def test_bad_pictures():
    for data, message in (b"text", "not a PNG"), (picture(COLOURS)[:-30], "damaged"):
        with pytest.raises(InputError, match=message):
            read_image(data)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_orientation_is_turned_as_pillow_turns_it(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = picture(COLOURS, exif=exif)
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    assert np.array_equal(read_image(data).pixels, upright)


@pytest.mark.parametrize(
    ("orientation", "other", "shape"),
    [
        ((3, 1, 6), (0x011A, 2, 2, 0x41), (8, 6, 3)),  # a resolution that is text
        ((3, 1, 6), (0x010F, 11, 1, 7), (8, 6, 3)),  # a maker that is a float
        ((2, 2, 0x36), (0x0128, 3, 1, 2), (6, 8, 3)),  # the orientation itself is text
    ],
)
def test_an_exif_tag_of_the_wrong_type_is_a_note(orientation, other, shape):
    tags = b"".join(struct.pack("<HHII", *tag) for tag in sorted([(0x0112, *orientation), other]))
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + tags + bytes(4)
    found = read_image(picture(COLOURS, "JPEG", exif=exif))
    assert found.pixels.shape == shape
    assert "EXIF data is damaged" in found.notes[0]


def test_heic_is_refused_by_name():
    with pytest.raises(InputError, match=r"HEIC.*JPEG"):
        read_image(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")


def test_a_png_whose_text_stands_in_for_its_transparency_is_called_damaged():
    saved, text = io.BytesIO(), PngImagePlugin.PngInfo()
    text.add_text("transparency", "abc")
    Image.new("RGB", (4, 4)).save(saved, "PNG", pnginfo=text)
    for damaged in saved.getvalue(), saved.getvalue()[:20]:
        with pytest.raises(InputError, match=r"^The picture is damaged\. Save"):
            read_image(damaged)
