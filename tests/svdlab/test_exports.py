import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal

from svdlab import read_matrix
from svdlab.cli import main
from svdlab.exports.tables import matrix_csv

LABELS = st.sampled_from(
    [
        "=1+1",
        "-5",
        "'=x",
        "@a",
        "北海道",
        "a,b",
        'say "hi"',
        "1",
        "2",
        "2020",
        "1.5",
        "NA",
        "Total",
        "# x",
        "a;b",
        "id",
        "a|b",
        "x y z",
    ]
)
VALUES = st.floats(allow_infinity=False, allow_nan=False) | st.sampled_from([np.nan, 1.234, 2020.0])


@given(
    st.lists(LABELS, min_size=1, max_size=4), st.lists(LABELS, min_size=1, max_size=4), st.data()
)
def test_exports_read_back_exactly(rows, columns, data):
    values = data.draw(
        arrays(float, (len(rows), len(columns)), elements=VALUES).filter(
            lambda x: np.isfinite(x).any()
        )
    )
    matrix = read_matrix(matrix_csv(values, rows, columns))
    assert_array_equal(matrix.values, values)
    assert (matrix.row_labels, matrix.col_labels) == (rows, columns)


def test_excel_gets_a_bom_text_labels_and_plain_numbers():
    data = matrix_csv(np.array([[-2.5]]), ["=1+1"], ["国語"])
    assert data.decode() == '\ufeff"row label","国語"\r\n"\'=1+1",-2.5\r\n'


def test_command_line(tmp_path, capsys):
    (path := tmp_path / "m.csv").write_text("note\n3;0\n0;4,0\n")
    assert (
        main(
            [
                "decompose",
                str(path),
                "-k",
                "1",
                "--json",
                "--skip-rows",
                "1",
                "--out",
                str(tmp_path / "out"),
            ]
        )
        == 0
    )
    record = json.loads(capsys.readouterr().out)
    assert (record["singular_values"], record["error"]) == ([4, 3], 3)
    assert read_matrix(tmp_path / "out" / "Ak.csv").values.tolist() == [[0, 0], [0, 4]]
    assert main(["decompose", str(path), "--center"]) == 0
    assert "Separator: semicolon" in capsys.readouterr().out


@pytest.mark.parametrize(
    "arguments",
    [["absent.csv"], ["A.csv", "-k", "9"], ["A.csv", "--out", "A.csv"], ["A.csv", "--out", "."]],
)
def test_command_line_refusals_are_one_line(tmp_path, monkeypatch, capsys, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "A.csv").write_text("1,2\n3,4")
    assert main(["decompose", *arguments]) == 1
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert (tmp_path / "A.csv").read_text() == "1,2\n3,4"
