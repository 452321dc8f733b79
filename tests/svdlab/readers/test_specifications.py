"""Files that keep to their format in an unusual way, or break it in a way that could pass."""

import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest

from svdcore import InputError
from svdlab import read_matrix
from tests.samples import mat, npy, npz, rezipped, saved, xlsx, zipped

SQUARE = [[1.0, 2], [3, 4]]


def market(banner, body):
    return f"%%MatrixMarket matrix {banner}\n% a comment\n{body}".encode()


def codes(matrix):
    return [doubt.code for doubt in matrix.doubts]


def test_decimals_under_an_integer_banner_are_kept():
    matrix = read_matrix(market("coordinate integer general", "2 2 2\n1 1 0.5\n2 2 1e2"))
    assert (matrix.values.tolist(), codes(matrix)) == ([[0.5, 0], [0, 100]], ["integer-banner"])


@pytest.mark.parametrize(
    ("banner", "body", "cause"),
    [
        ("array real symmetric", "2 2\n1\n2", "declares 3 entries, and holds 2"),
        ("array real symmetric", "2 2\n1\n\n2", "declares 3 entries, and holds 2"),
        ("array real skew-symmetric", "3 3\n1\n2", "declares 3 entries, and holds 2"),
        ("array real general", "2 1\n1 9\n2 9", "line 4 is not 1 plain number"),
        ("coordinate real symmetric", "2 2 2\n1 1 5", "declares 2 entries, and holds 1"),
        ("coordinate real general", "2 2 2\n1 1 5\n2 2 6 7", "line 5 is not 3 plain numbers"),
        ("coordinate pattern general", "2 2 1\n1 1 5", "line 4 is not 2 plain numbers"),
    ],
)
def test_matrix_market_holds_what_it_declares(banner, body, cause):
    with pytest.raises(InputError, match=cause):
        read_matrix(market(banner, body))


def test_matrix_market_may_be_aligned_and_have_blank_lines():
    matrix = read_matrix(
        market("coordinate real symmetric", " 2 2 2\n 1  1\t5 \n\n 2  1  -.5e1\n\n")
    )
    assert (matrix.values.tolist(), matrix.doubts) == ([[5, -5], [-5, 0]], [])


def test_both_triangles_of_a_symmetric_file_raise_a_doubt():
    matrix = read_matrix(market("coordinate real symmetric", "2 2 2\n1 2 5\n2 1 5"))
    assert codes(matrix) == ["repeated-entries"]


@pytest.mark.parametrize(
    ("index", "labels"),
    [
        (pd.RangeIndex(2020, 2022), ["2020", "2021"]),
        (pd.RangeIndex(0, 20, 10, name="depth"), ["0", "10"]),
        (pd.RangeIndex(2), ["1", "2"]),
        (pd.period_range("2020-01", periods=2, freq="M"), ["2020-01", "2020-02"]),
        (pd.period_range("2020-01", periods=2, freq="Q"), ["2020Q1", "2020Q2"]),
        (pd.Index([b"\xff\x00", b"\xfe\x01"]), ["0xff00", "0xfe01"]),
    ],
)
def test_a_parquet_index_names_the_rows(index, labels):
    matrix = read_matrix(pd.DataFrame(SQUARE, index, ["a", "b"]).to_parquet())
    assert (matrix.values.tolist(), matrix.row_labels) == (SQUARE, labels)


def test_parquet_one_row_past_the_limit_is_refused_by_its_footer(monkeypatch):
    data = pd.DataFrame(np.ones((11, 5))).rename(columns=str).to_parquet()
    monkeypatch.setenv("SVDLAB_MAX_CELLS", "50")
    monkeypatch.delattr("pyarrow.parquet.ParquetFile.iter_batches")
    with pytest.raises(InputError, match="55 cells"):
        read_matrix(data)


@pytest.mark.parametrize(
    "variables",
    [
        {"n": 2.0, "results": {"A": SQUARE, "tolerance": 0.1}},
        {"x": [1.0, 2, 3, 4, 5, 6], "small": {"k": 1}, "deep": {"inner": {"A": SQUARE}}},
        {"A": SQUARE, "nothing": {}},
    ],
)
def test_the_matrix_of_a_mat_file_is_found_in_any_struct(variables):
    matrix = read_matrix(mat(**variables))
    assert (matrix.values.tolist(), matrix.doubts) == (SQUARE, [])


def test_repeated_small_integers_add_up_without_overflow():
    parts = {"row": [0, 0], "col": [1, 1], "shape": [2, 2], "format": b"coo"}
    data = npz(data=np.array([200, 100], np.uint8), **parts)
    assert read_matrix(data).values.tolist() == [[0, 300], [0, 0]]


def test_a_zip_from_macos_holds_its_one_array():
    data = zipped(**{"A_npy": npy(SQUARE), "__MACOSX/._A_npy": b"\0\5\26\7"})
    assert read_matrix(data).values.tolist() == SQUARE


@pytest.mark.parametrize(
    "data", [npy(SQUARE)[:20], mat(A=SQUARE)[:150], npz(A=SQUARE)[:60], xlsx(s=SQUARE)[:900]]
)
def test_a_refusal_quotes_no_library(data):
    with pytest.raises(InputError, match=r"^[^“]*damaged[^“]*$"):
        read_matrix(data)


def test_a_guessed_encoding_is_shown_with_a_label():
    text = "name,x,y\nZoé,1,2\nRené,3,5\nAl,4,4"
    (doubt,) = read_matrix(text.encode("cp1252")).doubts
    assert doubt.code == "guessed-encoding"
    assert "“Zoé”" in doubt
    assert read_matrix(text.encode("cp1252"), encoding="cp1252").doubts == []
    assert read_matrix(text.encode()).doubts == []


@pytest.mark.parametrize(
    ("encoding", "codes"),
    [("gbk", ["guessed-encoding"]), ("big5", ["guessed-encoding"]), ("cp932", [])],
)
def test_chinese_text_does_not_pass_for_japanese(encoding, codes):
    text = "姓名,身高,人口\n北京,1,2\n上海,3,5\n台中,4,4"
    assert [doubt.code for doubt in read_matrix(text.encode(encoding)).doubts] == codes


ROWS = [["name", "x", "y", "z"], ["a", 1, 2, 4], ["b", 3, 5, 1], ["c", 2, 2, 7]]


def test_formulas_without_values_raise_a_doubt_or_are_refused():
    data = xlsx(cover=[["A title"]], data=[*ROWS, ["d", 4, "=B5*2", "=B5*3"]])
    assert "2 formulas, from C5 on" in read_matrix(data).doubts[0]
    zeros = rezipped(
        data, lambda part: part.replace(b"<v></v>", b"<v>0</v>").replace(b"<v />", b"<v>0</v>")
    )
    assert "2 formulas, from C5 on" in read_matrix(zeros).doubts[0]
    assert read_matrix(rezipped(zeros, lambda x: x.replace(b"<v>0</v>", b"<v>8</v>"))).doubts == []
    with pytest.raises(InputError, match="formula in B2 was never calculated"):
        read_matrix(xlsx(data=[["name", "x"], ["a", "=1+1"]]))


@pytest.fixture(scope="module")
def partly_hidden():
    book = openpyxl.Workbook()
    book.active.row_dimensions[2].hidden = True
    sheet = book.create_sheet("data")
    for row in ROWS:
        sheet.append([None, *row])
    for row in 3, 9:
        sheet.row_dimensions[row].hidden = True
    for column in "AD":
        sheet.column_dimensions[column].hidden = True
    return saved(book.save)


@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_hidden_rows_and_columns_that_hold_data_are_named(kind, partly_hidden, tmp_path, require):
    (tmp_path / "book.xlsx").write_bytes(partly_hidden)
    if kind != "xlsx":
        office = require(shutil.which("soffice"), "LibreOffice")
        profile = f"-env:UserInstallation={tmp_path.as_uri()}/profile"
        command = [office, profile, "--headless", "--convert-to", kind, "book.xlsx"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    rows, columns = read_matrix(tmp_path / f"book.{kind}").doubts
    assert "read too: 3." in rows
    assert "read too: D." in columns


def test_a_scalar_does_not_silently_hide_a_cell_array():
    cell = np.array([np.array(SQUARE), "x"], dtype=object)
    assert codes(read_matrix(mat(n=1.0, runs=cell))) == ["cell-arrays"]


def test_parquet_states_its_categories_and_their_order():
    size = pd.Categorical(["low", "high"], ["low", "mid", "high"], ordered=True)
    frame = pd.DataFrame(SQUARE, ["p", "q"], ["a", "b"]).assign(
        size=size, zone=pd.Categorical([7, 9])
    )
    matrix = read_matrix(frame.to_parquet())
    assert (matrix.values.tolist(), matrix.groups["zone"]) == (SQUARE, ["7", "9"])
    assert matrix._reading.others[3].order == ("low", "mid", "high")
    assert not any(note.startswith(("Header", "Decimal")) for note in matrix.notes)


@pytest.mark.parametrize(
    ("data", "reader"),
    [
        (b"1,2,3,4,5\n" * 11, "svdlab.readers.tables.body.parse_cells"),
        (xlsx(sheet=[[1, 2, 3, 4, 5]] * 11), "svdlab.readers.workbooks.zipped._Excel.text"),
    ],
    ids=["csv", "xlsx"],
)
def test_a_table_one_row_past_the_limit_is_refused_before_its_cells(monkeypatch, data, reader):
    monkeypatch.setenv("SVDLAB_MAX_CELLS", "50")
    monkeypatch.setattr(reader, lambda *cells: pytest.fail("read") if cells[-1] == "5" else None)
    with pytest.raises(InputError, match="55 cells"):
        read_matrix(data)
