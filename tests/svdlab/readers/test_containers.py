"""Compressed files, archives, Parquet, .npz and .mat, and the formats refused by name."""

import bz2
import gzip
import lzma

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from svdcore import InputError
from svdlab import read_matrix
from svdlab.readers.remarks import SheetError
from tests.samples import mat, npy, npz, ods, picture, rezipped, saved, xls, xlsx, zipped

FRAME = pd.DataFrame([[1.234, 2], [1 / 3, np.nan], [-5e-300, 7]], list("abc"), ["x", "y"])
CSV, VALUES = FRAME.to_csv().encode(), FRAME.to_numpy()


def named(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(CSV),
        gzip.compress(CSV[:9]) + gzip.compress(CSV[9:]),
        bz2.compress(CSV),
        lzma.compress(CSV),
        zipped(t_csv=CSV, README_txt=b"words " * 99, **{"__MACOSX/._t_csv": b"\0"}),
        zipped(t_gz=gzip.compress(CSV)),
        zipped(t_ods=ods(FRAME)),
        saved(FRAME.to_parquet),
        saved(FRAME.rename_axis("name").to_parquet),
        saved(lambda out: FRAME.reset_index().to_parquet(out, use_dictionary=False)),
    ],
    ids=named,
)
def test_packing_changes_nothing(data):
    matrix = read_matrix(data)
    assert_array_equal(matrix.values, VALUES)
    assert (matrix.row_labels, matrix.col_labels, matrix.doubts) == (list("abc"), ["x", "y"], [])


def test_parquet_keeps_its_names_dates_and_exact_values():
    values = np.random.default_rng(0).standard_normal((80, 2)).astype(np.float32)
    frame = pd.DataFrame(values, pd.date_range("2020-01-01", periods=80), ["7", "3"])
    matrix = read_matrix(saved(frame.assign(tags=[[1]] * 80).to_parquet))
    assert_array_equal(matrix.values, values)
    assert (matrix.row_labels[1], matrix.col_labels) == ("2020-01-02", ["7", "3"])
    assert "tags" in matrix.doubts[0]


@pytest.mark.parametrize("pack", [npz, mat, lambda **arrays: mat(False, **arrays)])
def test_one_matrix_among_vectors_and_text_leaves_no_doubt(pack):
    matrix = read_matrix(pack(axis=np.arange(9), X=VALUES, note="hello", count=3))
    assert_array_equal(matrix.values, VALUES)
    assert not matrix.doubts


@pytest.mark.parametrize(
    "pack",
    [npz, mat, lambda **arrays: zipped(**{n: npy(x) for n, x in arrays.items()})],
)
def test_several_arrays_are_a_choice(pack):
    data = pack(small=np.eye(2), large=VALUES, cube=np.ones((1, 1, 2)))
    matrix = read_matrix(data)
    assert_array_equal(matrix.values, VALUES)
    assert "“small”, “large”" in matrix.doubts[0]
    assert matrix._reading.sheets == ["small", "large", "cube"]
    assert read_matrix(data, sheet="small").values.tolist() == [[1, 0], [0, 1]]
    assert not read_matrix(data, sheet=1).doubts
    for wrong, cause in ("cube", "2 dimensions"), ("other", "no sheet"):
        with pytest.raises(SheetError, match=cause) as refusal:
            read_matrix(data, sheet=wrong)
        assert refusal.value.sheets == matrix._reading.sheets


def test_an_old_workbook():
    matrix = read_matrix(xls("long " * 2000, 3))
    assert (matrix.values.tolist(), len(matrix.row_labels[2])) == ([[0], [1], [2]], 9999)


def test_an_ods_with_a_chart():
    blank = (
        b'<table:table-row table:number-rows-repeated="1048000"><table:table-cell '
        b'table:number-columns-repeated="1024"/></table:table-row></table:table>'
    )
    title = b'<chart:title xmlns:chart="c" xmlns:text="t"><text:p>Sales</text:p></chart:title>'
    data = rezipped(
        ods(FRAME),
        lambda xml: xml.replace(b"</table:table>", blank),
        [("Object 1/content.xml", title), ("ObjectReplacements/Object 1", b"<\0")],
    )
    assert_array_equal(read_matrix(data).values, VALUES)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped(**{"[Content_Types]_xml": "<a/>", "word/document_xml": "<a/>"}), "Word"),
        (zipped(mimetype="application/vnd.oasis.opendocument.text", content_xml="<a/>"), "Word"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), "Word"),
        (zipped(**{"[Content_Types]_xml": "<a/>", "ppt/slide_xml": "<a/>"}), "presentation"),
        (b"MATLAB 7.3 MAT-file".ljust(512) + b"\x89HDF", "-v7"),
        (gzip.compress(bytes(257) + b"ustar\0"), "Unpack it"),
        (picture(np.zeros((2, 2), np.uint8)), "Image page"),
        (gzip.compress(CSV)[:-9], "cut off"),
        (zipped(), "empty"),
        (saved(FRAME.to_parquet)[:-9], "damaged"),
        (npz(names=np.array(["a"]), things=np.array([{}])), "no array of numbers"),
        (mat(record={"inner": {"X": "words"}}), "no array of numbers"),
        (mat(X=np.eye(2) * 1j), "complex"),
        (mat(X=VALUES)[:-20], "damaged"),
    ],
    ids=named,
)
def test_refusals_name_the_format(data, message):
    with pytest.raises(InputError, match=message):
        read_matrix(data)


@pytest.mark.parametrize(
    ("data", "variable", "limit"),
    [
        (gzip.compress((b"x" * 32_000 + b",1,2\n") * 40), "SVDLAB_MAX_CHARACTERS", "1000000"),
        (xls("x" * 100, 3000), "SVDLAB_MAX_UNPACKED_MB", "1"),
        (gzip.compress(b"1 " * 2000 + b"\n1"), "SVDLAB_MAX_CELLS", "1000"),
    ],
    ids=["long labels", "short shared strings", "one long line"],
)
def test_what_a_small_file_expands_to_is_bounded(monkeypatch, data, variable, limit):
    monkeypatch.setenv(variable, limit)
    with pytest.raises(InputError, match=variable):
        read_matrix(data)


FILES = [gzip.compress(CSV), zipped(t=CSV), saved(FRAME.to_parquet), npz(X=VALUES), xls("a", 3)]
FILES += [mat(X=VALUES), mat(False, X=VALUES), gzip.compress(xlsx(s=[[1]]))]


@given(st.sampled_from(FILES), st.integers(0, 9999), st.binary(min_size=1, max_size=2))
def test_damage_gives_a_matrix_or_an_input_error(data, place, patch):
    place %= len(data)
    try:
        matrix = read_matrix(data[:place] + patch + data[place + len(patch) :])
    except InputError:
        return
    assert matrix.values.shape == (len(matrix.row_labels), len(matrix.col_labels))
