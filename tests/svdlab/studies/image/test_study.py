import io

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from svdcore.rank.pictures import break_even, factor_channels, psnr
from svdlab import read_matrix
from svdlab.readers.images import read_image
from svdlab.studies.image import study as image
from svdlab.studies.image.examples import EXAMPLES
from svdlab.studies.image.files import encodings
from svdlab.studies.study import Data, StudyOptions
from tests.samples import picture

CAT = EXAMPLES["cat"].load().pixels[100:160, 100:180]
U, S, VT = np.linalg.svd(np.moveaxis(CAT, 2, 0).astype(float), full_matrices=False)
RANK_7 = np.moveaxis(U[..., :7] * S[:, None, :7] @ VT[:, :7], 0, 2)


@pytest.fixture(scope="module")
def factored():
    return image.run(Data("cat.png", read_image(picture(CAT))), StudyOptions(k=7))


def decibels(data):
    error = np.asarray(Image.open(io.BytesIO(data)), float) - CAT
    return 10 * np.log10(255**2 / np.mean(error**2))


def test_each_channel_has_its_own_sigma_in_the_chart_and_the_file(factored):
    curves = image.spectrum(factored, 7).data
    table = read_matrix(image.sigma_csv(factored))
    assert [curve.name for curve in curves] == table.col_labels == ["red", "green", "blue"]
    assert_allclose([curve.y for curve in curves], S)
    assert_allclose(table.values.T, S)


def test_the_files_hold_rank_k_and_the_table_gives_their_sizes(factored):
    encoded = factored.encoded
    assert_array_equal(Image.open(io.BytesIO(encoded.png)), np.rint(RANK_7).clip(0, 255))
    held = {name: x.astype(float) for name, x in np.load(io.BytesIO(encoded.factors)).items()}
    assert_allclose(
        np.moveaxis(held["U"] * held["s"][:, None] @ held["Vt"], 0, 2), RANK_7, atol=0.3
    )

    png, jpeg = decibels(encoded.png), decibels(encoded.jpeg.data)
    assert decibels(picture(CAT, "JPEG", quality=encoded.jpeg.quality - 1)) < png <= jpeg
    table = image.sizes(CAT, encoded, 7)
    sizes = [60 * 80 * 3, len(encoded.png), len(encoded.factors), len(encoded.jpeg.data)]
    assert [int(size.replace(",", "")) for size in table["bytes"]] == sizes
    assert table["PSNR (dB)"] == ["∞", f"{png:.3g}", f"{png:.3g}", f"{jpeg:.3g}"]
    assert f"{sizes[2] / sizes[3]:.2g} times the bytes of a JPEG that" in image.comparison(encoded)


def test_no_jpeg_matches_an_exact_picture(factored):
    encoded = encodings(CAT, factored.channels, 60)
    assert (encoded.psnr, encoded.jpeg.quality) == (np.inf, 100)
    assert "less close" in image.comparison(encoded)


def test_picture_figures():
    black, nearly = np.zeros((2, 2, 1), np.uint8), np.ones((2, 2, 1), np.uint8)
    assert psnr(black, nearly) == pytest.approx(48.1308, abs=1e-4)
    assert break_even(480, 640) == 274


def test_stripes_have_the_ranks_that_their_hint_gives():
    pixels = EXAMPLES["stripes"].load().pixels
    assert [factor_channels(half)[0].rank for half in np.hsplit(pixels, 2)] == [1, 21]
