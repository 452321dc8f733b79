import numpy as np
import pytest
from PIL import Image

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
