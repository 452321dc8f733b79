import pytest

from svdlab import read_matrix
from svdlab.files import File
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape

MATRIX = read_matrix(b"id,a,b\np,1,2\nq,3,5\nr,4,1\ns,9,9")


@pytest.mark.parametrize(
    ("sheet", "groups"),
    [
        ("id;dose\nq;1,250\np;0,5\nr;NA\ns;007", {"dose": ["0.5", "1.25", "", "007"]}),
        ("s,x\nq,y\np,x\nr,y", {"column 2": list("xyyx")}),
        (",region\ns,EU\nq,NA\np,EU\nr,NA", {"region": ["EU", "NA", "NA", "EU"]}),
    ],
    ids=["decimal comma", "no header", "no name for the key"],
)
def test_a_sheet_as_people_save_it_is_joined_whole(sheet, groups):
    table = shape(MATRIX, ShapingOptions(), {"annotations": File("sheet.csv", sheet.encode())})
    assert (table.groups, table.doubts) == (groups, [])


def test_nameless_labels_that_happen_to_repeat_are_no_annotation():
    matrix = read_matrix(b",a,b\np,1,2\nq,3,5\nr,4,1\np,9,9")
    assert shape(matrix, ShapingOptions()).groups == {}


def test_a_sheet_joins_by_a_column_that_does_not_label_the_rows():
    matrix = read_matrix(b"code,city,x,y\nR1,Kobe,1,5\nR2,Nara,2,3\nR3,Ise,7,4")
    sheet = {"annotations": File("sheet.csv", b"id,size,phone\nR3,S,3\nR1,L,1\nR2,M,2")}
    table = shape(matrix, ShapingOptions(as_label=("city",), unjoined=("phone",)), sheet)
    assert (table.row_labels[0], table.groups["size"]) == ("Kobe", ["L", "M", "S"])
    assert "phone" not in table.groups
