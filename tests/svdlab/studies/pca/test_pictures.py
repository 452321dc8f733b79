import base64
import io
import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

from svdcore import InputError
from svdlab import read_matrix
from svdlab.files import File
from svdlab.matrix import Matrix, numbered
from svdlab.shaping.columns import as_read
from svdlab.shaping.pixels import pixel_places
from svdlab.studies.matrices import MATRICES
from svdlab.studies.pca.pictures import Pictures
from svdlab.studies.pca.study import PcaOptions, run
from svdlab.studies.study import Data
from tests.samples import npy, picture, zipped

DIGITS = load_digits()
STACK = (DIGITS.images[:200] * 15).astype(np.uint8)
ROWS = STACK.reshape(200, -1).astype(float)


def places_of(values, names):
    return pixel_places(as_read(Matrix(values, numbered(len(values)), list(names))))


@pytest.mark.parametrize(
    "names",
    [
        DIGITS.feature_names,
        [f"pixel{n}" for n in range(64)],
        [f"{row}x{column}" for row in range(1, 9) for column in range(1, 9)],
        [f"V{n}" for n in range(1, 65)],
        numbered(64),
    ],
)
def test_pixel_columns_are_known_beside_a_class(names):
    places = places_of(np.column_stack([DIGITS.target[:200], ROWS]), ["label", *names])
    assert places[..., 0].tolist() == np.arange(1, 65).reshape(8, 8).tolist()


@pytest.mark.parametrize("first", [0, 1])
def test_a_class_without_a_name_is_told_from_the_pixels(first):
    values = np.insert(ROWS, 0 if first else 64, DIGITS.target[:200], axis=1)
    assert places_of(values, numbered(65))[0, 0, 0] == first


def test_the_width_of_counted_pixels_is_found():
    wide = np.concatenate([STACK, STACK[::-1, :, 2:6]], axis=2).reshape(200, -1).astype(float)
    assert places_of(wide, [f"pixel{n}" for n in range(96)]).shape == (8, 12, 1)


def test_other_square_counts_of_columns_are_no_pictures():
    rng = np.random.default_rng(0)
    noise = rng.standard_normal((200, 64))
    scales_in_turn = np.tile(rng.standard_normal((200, 8)), 8) + noise
    for values in noise, noise.cumsum(axis=1), scales_in_turn, noise + 3 * noise[:, :1]:
        assert places_of(values, numbered(64)) is None


def test_a_zip_gives_rows_in_order_with_its_folders():
    members = {f"set/{DIGITS.target[n]}/{n}_png": picture(STACK[n]) for n in range(24)}
    members["set/0/big_png"] = picture(np.kron(STACK[0], np.ones((3, 3), np.uint8)))
    matrix = read_matrix(zipped(**members, **{"set/0/cut_png": picture(STACK[0])[:60]}))
    assert matrix.row_labels[:5] == ["0/0.png", "0/10.png", "0/20.png", "0/big.png", "1/1.png"]
    assert matrix.groups["folder"][3:5] == ["0", "1"]
    assert matrix.values[1].tolist() == ROWS[10].tolist()
    assert abs(matrix.values[3] - ROWS[0]).mean() < 15
    assert "1 picture of another size was scaled to 8×8." in matrix.notes
    assert "“set/0/cut.png”" in matrix.doubts[0]


def test_a_table_with_two_figures_in_its_zip_stays_a_table():
    data = zipped(t_csv=b"a,b\n1,2\n3,5", a_png=picture(STACK[0]), b_png=picture(STACK[1]))
    assert read_matrix(data).col_labels == ["a", "b"]


def test_several_pictures_keep_their_colours_and_large_ones_are_scaled():
    red = np.zeros((150, 300, 3), np.uint8) + np.uint8([200, 10, 10])
    files = [File("red.png", picture(red)), File("grey.png", picture(red[..., 0].copy()))]
    matrix = MATRICES.read(files, {}).content
    assert pixel_places(as_read(matrix)).shape == (64, 128, 3)
    assert dict(zip(matrix.row_labels, matrix.values[:, :3].tolist(), strict=True)) == {
        "red.png": [200, 10, 10],
        "grey.png": [200, 200, 200],
    }


@pytest.mark.parametrize("stack", [STACK, np.moveaxis(STACK, 0, 2), STACK[..., None]])
def test_a_stack_in_an_npy_file(stack):
    assert read_matrix(npy(stack)).values.tolist() == ROWS.tolist()


def test_too_many_pictures_are_refused_before_they_are_read(monkeypatch):
    monkeypatch.setenv("SVDLAB_MAX_CELLS", "100")
    with pytest.raises(InputError, match="limit is 100 cells"):
        read_matrix(zipped(a_png=b"", b_png=b""))


def test_each_frame_of_the_rebuild_is_that_rank_of_scikit_learn():
    found = run(Data("digits", read_matrix(npy(STACK))), PcaOptions())
    html = found.part(Pictures).rebuild(7, 3, 20)
    original, strip = (
        np.asarray(Image.open(io.BytesIO(base64.b64decode(data))))
        for data in re.findall(r"base64,([^\"]+)", html)
    )
    assert abs(original - STACK[7] / 240 * 255).max() <= 0.5
    for k in 1, 3, 20:
        model = PCA(k, svd_solver="full").fit(ROWS)
        expected = (model.inverse_transform(model.transform(ROWS))[7] / 240 * 255).clip(0, 255)
        assert abs(strip[8 * k - 8 : 8 * k].ravel() - expected).max() <= 0.5001


def test_the_command_writes_the_pictures(command, tmp_path):
    frame = pd.DataFrame(ROWS, columns=DIGITS.feature_names)
    record, _ = command(frame.to_csv(index=False), "-k", 4)
    assert record["picture_shape"] == [8, 8, 1]
    sheet = np.asarray(Image.open(tmp_path / "out/components.png"))
    assert abs(sheet[8:136:16, 8:136:16, 0] - ROWS.mean(axis=0).reshape(8, 8) / 240 * 255).max() < 1
    assert (tmp_path / "out/report.html").read_text().count('data-component="') > 5


def test_a_zip_of_pictures_in_another_format_is_refused_as_pictures():
    packed = zipped(a_pgm=b"P5 2 2 255 abcd", b_pgm=b"P5 2 2 255 efgh")
    with pytest.raises(InputError, match="not a PNG, JPEG or WebP picture"):
        read_matrix(packed)
