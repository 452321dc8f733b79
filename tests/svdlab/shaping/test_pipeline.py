import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from svdcore import InputError
from svdlab import read_matrix
from svdlab.files import File
from svdlab.matrix import unlabelled
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape

PEOPLE = b"""name,id,kind,a,b,c,email
ann,7001,0,1.5,20,3.25,a@example.com
bob,7005,1,2.5,10,1.25,b@example.com
cy,7002,2,4.5,40,9.5,c@example.com
di,7009,0,8.5,35,2.75,d@example.com
"""
LONG = b"""shop,region,year,sales,note
west,W,2021,5,x
west,W,2019,1,y
west,W,2019,2,x
east,,2019,7,x
east,E,2020,8,x
west,W,2020,4,x
"""
COUNTS = np.random.default_rng(0).poisson(np.geomspace(0.1, 900, 60), (6, 60)).astype(float)


def shaped(data, sheet=None, **options):
    matrix = read_matrix(data) if isinstance(data, bytes) else unlabelled(data)
    attachments = {"annotations": File("sheet.csv", sheet)} if sheet else {}
    return shape(matrix, ShapingOptions(**options), attachments)


def test_every_column_takes_the_role_it_is_given():
    table = shaped(PEOPLE, as_label=("id",), as_annotation=("kind",), leave_out=("b", "email"))
    assert table.row_labels == ["7001", "7005", "7002", "7009"]
    assert table.col_labels == ["a", "c"]
    assert table.values.tolist() == [[1.5, 3.25], [2.5, 1.25], [4.5, 9.5], [8.5, 2.75]]
    assert table.groups == {"kind": ["0", "1", "2", "0"]}


def test_a_column_of_a_file_without_a_header_is_left_out_by_the_name_it_is_shown_with():
    data = b"x,10,200,3000\ny,11,201,3001\nz,15,207,3009"
    first = read_matrix(data).col_labels[0]
    assert shaped(data, leave_out=(first,)).values[0].tolist() == [200, 3000]


def test_label_columns_hold_after_a_column_is_left_out():
    matrix = read_matrix(b"n,a,b,c\n5,1,2,3\n9,4,5,7\n2,8,1,1", label_columns=1)
    assert shape(matrix, ShapingOptions(leave_out=("b",))).col_labels == ["a", "c"]


def test_text_in_a_column_made_data_is_named():
    table = shaped(b"a,b,c\n1,low,2\n2,low,5\n4,7,1", as_data=("b",), missing="zero")
    assert table.values[:, 1].tolist() == [0, 0, 7]
    assert "“low”" in table.doubts[0]


def test_edits_come_before_every_other_step():
    table = shaped(b"[1 2; 3 4]", edits=((0, 1, 0.5), (1, 0, None)), transpose=True, missing="zero")
    assert table.values.tolist() == [[1, 0], [0.5, 4]]


@pytest.mark.parametrize("repeats", ["mean", "sum", "count"])
def test_a_pivot_agrees_with_pandas(repeats):
    table = shaped(LONG, pivot=("shop", "year", "sales"), repeats=repeats, missing="zero")
    wanted = pd.read_csv(io.BytesIO(LONG)).pivot_table("sales", "shop", "year", repeats, 0)
    assert (table.row_labels, table.col_labels) == (["west", "east"], ["2019", "2020", "2021"])
    assert table.values.tolist() == wanted.loc[["west", "east"]].to_numpy().tolist()
    assert table.groups == {"region": ["W", "E"]}
    assert {"mean": "averaged", "sum": "added up", "count": "counts"}[repeats] in table.notes[0]


def test_a_pivot_puts_dates_in_order():
    data = b"who,when,x\na,2/1/2020,1\na,12/1/2019,2\nb,10/1/2020,3\nb,2/1/2020,4"
    table = shaped(data, pivot=("who", "when", "x"), missing="zero")
    assert table.col_labels == ["12/1/2019", "2/1/2020", "10/1/2020"]
    assert table.values.tolist() == [[2, 1, 0], [0, 4, 3]]


def test_a_large_pivot_stays_sparse(monkeypatch):
    lines = np.column_stack([np.arange(3000) // 2, np.arange(3000) % 1001, np.arange(3000) + 1.0])
    table = shaped(lines, pivot=("1", "2", "3"))
    wanted = sparse.csr_array((lines[:, 2], lines[:, :2].T.astype(int)))
    assert (table.values != wanted).nnz == 0
    assert "count as zero" in table.doubts[0]
    monkeypatch.setenv("SVDLAB_MAX_ENTRIES", "2999")
    with pytest.raises(InputError, match="3,000 stored entries"):
        shaped(lines, pivot=("1", "2", "3"))


def test_annotations_join_by_label_after_transposing():
    sheet = b"dose,sample,batch\n2.5,c,late\n9,zz,late\n0.5,a,early"
    table = shaped(b"gene,a,b,c\ng1,1,2,3\ng2,4,5,7", sheet, transpose=True)
    assert table.groups == {"dose": ["0.5", "", "2.5"], "batch": ["early", "", "late"]}
    assert "“b”" in table.doubts[0]
    assert "“zz”" in table.notes[-1]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (b"gene,kind\ng1,x\ng2,y\ng1,z", "duplicate keys: “g1”"),
        (b"gene,kind\nG1,x\nG2,y", "labels such as “g1”"),
    ],
)
def test_annotations_that_cannot_be_joined_are_refused(sheet, cause):
    with pytest.raises(InputError, match=cause):
        shaped(b"gene,a,b,c\ng1,1,2,3\ng2,4,5,7", sheet)


def test_annotations_of_the_columns_call_for_transposing():
    table = shaped(b"gene,a,b,c\ng1,1,2,3\ng2,4,5,7", b"sample,kind\na,x\nb,y")
    assert (table.groups, table.doubts[0].changes) == ({}, {"transpose": True})


def test_rows_are_left_out_by_name_and_keep_their_place():
    data = b"kind,a,b\nx,1,2\ny,3,4\nx,5,6\nz,7,9\nz,1,1"
    table = shaped(data, drop_rows=("x (3)", "z", "nobody"))
    assert (table.values.tolist(), table.positions.tolist()) == ([[1, 2], [3, 4]], [0, 1])
    assert "“nobody”" in table.doubts[0]
    assert shaped(data, drop_rows=("x", "z"), transpose=True).values.tolist() == [[3], [4]]


def test_transforms_follow_their_formulas():
    cpm = COUNTS / COUNTS.sum(axis=1, keepdims=True) * 1e6
    snv = (COUNTS.T - COUNTS.mean(axis=1)) / COUNTS.std(axis=1, ddof=1)
    assert shaped(COUNTS, transform="log").values == pytest.approx(np.log2(COUNTS + 1))
    assert shaped(COUNTS, transform="log-cpm").values == pytest.approx(np.log2(cpm + 1))
    assert shaped(COUNTS, transform="snv").values == pytest.approx(snv.T)


def test_the_most_variable_columns_are_chosen_after_the_transform():
    values = np.array([[1000, 0, 5, 1], [1100, 7, 5, 3], [900, 31, 5, 7.0]])
    assert shaped(values, most_variable=2).col_labels == ["1", "2"]
    assert shaped(values, most_variable=2, transform="log").col_labels == ["2", "4"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"transform": "log"}, "Row “y”, column “b” is -4"),
        ({"transform": "log-cpm", "drop_rows": ("y",)}, "total, which is 0 for “z”"),
        ({"transform": "snv"}, "deviation, which is 0 for “z”"),
        ({"most_variable": 0}, "At least 1 column"),
        ({"leave_out": ("a", "b")}, "No column is left"),
        ({"leave_out": ("a",), "as_label": ("a",)}, "two roles"),
        ({"leave_out": ("d",)}, "no column “d”"),
        ({"as_data": ("n",)}, "holds no numbers"),
        ({"drop_rows": ("x", "y", "z")}, "Nothing would be left"),
        ({"pivot": ("n", "a", "a")}, "three different columns"),
        ({"pivot": ("a", "b", "n")}, "a number in “n”"),
        ({"edits": ((3, 0, 1.0),)}, "edited cells"),
    ],
)
def test_what_does_not_fit_is_refused_by_name(options, cause):
    with pytest.raises(InputError, match=cause):
        shaped(b"n,a,b\nx,1,2\ny,3,-4\nz,0,0", **options)


@pytest.mark.parametrize("transform", ["none", "log", "log-cpm"])
def test_a_sparse_matrix_is_shaped_like_its_dense_form(transform):
    options = {"transform": transform, "transpose": True, "most_variable": 20}
    options |= {"drop_rows": ("2",), "leave_out": ("5",)}
    matrix = unlabelled(sparse.csr_array(COUNTS.T))
    table, dense = shape(matrix, ShapingOptions(**options)), shaped(COUNTS.T, **options)
    assert table.values.format == "csr"
    assert table.col_labels == dense.col_labels
    assert table.values.toarray() == pytest.approx(dense.values)


@pytest.mark.parametrize("transform", ["log", "log-cpm", "snv"])
def test_the_code_of_the_steps_gives_the_table(transform):
    rng = np.random.default_rng(1)
    lines = np.column_stack([*rng.integers(0, 6, (2, 400)), rng.random(400) * 50])
    table = shaped(
        lines,
        pivot=("1", "2", "3"),
        transpose=True,
        drop_rows=("4",),
        transform=transform,
        most_variable=3,
    )
    names = {"A": table.start, "np": np}
    exec("\n".join(step.code for step in table.steps), names)
    assert len(table.steps) == 5
    assert names["A"] == pytest.approx(table.values)


def test_options_are_spelled_and_parsed_alike():
    options = ShapingOptions(edits=((0, 1, None),), joined=(("id", "a"), ("kind", "犬")))
    assert ShapingOptions.parse(options.settings()) == (options, [])
    unfit = {"edits": "[[-1,0,1]]", "joined": '[["id","a"],["kind"]]'}
    assert ShapingOptions.parse(unfit)[1] == ["edits", "joined"]
