import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_array_equal

from svdcore import InputError
from svdlab import read_matrix
from tests.samples import saved

AGREE = {1: "Disagree", 2: "Neither", 3: "Agree", 9: "Refused"}
SURVEY = pd.DataFrame(
    {
        "name": ["Ann", "Bo", "千代", "Di"],
        "sex": [2.0, 1, 2, 1],
        "q1": [1.0, 2, 9, 3],
        "q2": [3.0, 3, 1, 2],
        "q3": [2.0, 1, 1, 3],
        "income": [1.234, 2.5, -99, 4],
    }
)


@pytest.fixture(scope="module")
def sav(tmp_path_factory):
    path = tmp_path_factory.mktemp("spss") / "survey.sav"
    pyreadstat.write_sav(
        SURVEY,
        path,
        column_labels={"q1": "I like tea", "income": "年収"},
        variable_value_labels={
            "sex": {1: "male", 2: "female"},
            "q1": AGREE,
            "q2": AGREE,
            "q3": AGREE,
        },
        missing_ranges={"q1": [9], "income": [{"lo": -99, "hi": -1}]},
        compress=True,
    )
    return path.read_bytes()


def test_spss_labels_and_declared_missing_values(sav):
    matrix = read_matrix(sav)
    assert matrix.row_labels == ["Ann", "Bo", "千代", "Di"]
    assert matrix.col_labels == ["q1: I like tea", "q2", "q3", "income: 年収"]
    assert matrix.groups["sex"] == ["female", "male", "female", "male"]
    assert_array_equal(matrix.values[:, 0], [1, 2, np.nan, 3])
    assert_array_equal(matrix.values[:, 3], [1.234, 2.5, np.nan, 4])
    assert any("1 = “Disagree”, 2 = “Neither”, 3 = “Agree”" in note for note in matrix.notes)


def test_a_labelled_variable_is_still_found_by_its_name(sav):
    assert read_matrix(sav, columns=["q1", "q2"]).col_labels == ["q1: I like tea", "q2"]


@pytest.mark.parametrize("version", [114, 118])
def test_stata(version):
    frame = pd.DataFrame({"price": [4.5, np.nan, 7], "mpg": [22, 17, 30], "origin": [0, 1, 0]})
    labels = {"variable_labels": {"mpg": "Mileage"}, "value_labels": {"origin": {0: "US", 1: "EU"}}}
    data = saved(lambda out: frame.to_stata(out, write_index=False, version=version, **labels))
    matrix = read_matrix(data)
    assert matrix.col_labels == ["price", "mpg: Mileage"]
    assert_array_equal(matrix.values, [[4.5, 22], [np.nan, 17], [7, 30]])
    assert matrix.groups["origin"] == ["US", "EU", "US"]


def test_the_limits_hold(sav, monkeypatch):
    monkeypatch.setenv("SVDLAB_MAX_CELLS", "23")
    with pytest.raises(InputError, match="4×6"):
        read_matrix(sav)


@pytest.mark.parametrize("kept", [100, 600, -40])
def test_a_cut_file_is_called_damaged(sav, kept):
    with pytest.raises(InputError, match="SPSS file is damaged"):
        read_matrix(sav[:kept])


@pytest.mark.parametrize(("code", "expected"), [(8, np.nan), (-1, np.nan), (0, np.nan), (2, 2)])
def test_a_code_labelled_as_no_answer_is_missing_unless_it_is_on_the_scale(code, expected):
    frame = pd.DataFrame({"q1": [1, 3, code], "q2": [3, 1, 1], "q3": [3, 3, 1]})
    labels = {name: {1: "Disagree", 3: "Agree", code: "Not sure"} for name in frame}
    data = saved(lambda out: frame.to_stata(out, write_index=False, value_labels=labels))
    assert_array_equal(read_matrix(data).values[:, 0], [1, 3, expected])
