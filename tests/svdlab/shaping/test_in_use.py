import zlib

import pytest

from svdlab import read_matrix, sharing
from svdlab.files import File
from svdlab.shaping.in_use import in_use
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape

DATA = b"""who,team,level,when,a,b,comment
ann,red,0,2020,1.5,20,secret 1
ann,red,0,2021,2.5,10,secret 2
bob,blue,1,2020,4.5,40,secret 3
bob,blue,1,2021,8.5,35,secret 4
cy,red,1,2020,3.5,15,secret 5
cy,red,1,2021,0.5,25,secret 6
"""
SHEET = b"column,unit,contact\nb,kg,secret 7\na,m,secret 8\nsecret,m,secret 9"


@pytest.mark.parametrize(
    ("chosen", "plotted", "sent"),
    [
        ({}, ["team"], {"team", "level", "when", "a", "b"}),
        (
            {"as_annotation": ("level",), "leave_out": ("when",), "edits": ((0, 2, 9.0),)},
            ["level"],
            {"level", "a", "b"},
        ),
        (
            {"pivot": ("who", "when", "a"), "transform": "log", "drop_rows": ("bob",)},
            ["team"],
            {"team", "when", "a"},
        ),
        (
            {"pivot": ("who", "team", "a"), "keep_apart": ("when",), "missing": "zero"},
            ["who", "when"],
            {"team", "when", "a"},
        ),
        ({"transpose": True, "leave_out": ("level", "when")}, ["unit"], {"unit", "a", "b"}),
    ],
)
def test_what_is_sent_gives_the_same_table_and_holds_nothing_else(chosen, plotted, sent):
    matrix, options = read_matrix(DATA), ShapingOptions(as_label=("who",), **chosen)
    attachments = {"annotations": File("sheet.csv", SHEET)} if options.transpose else {}
    cut, lean, columns = in_use(matrix, options, attachments, plotted)
    file = sharing.to_file(sharing.Saved(cut, "x", lean.settings()))
    assert b"secret" not in zlib.decompress(file.partition(b"\n")[2])
    assert set(columns) == sent | {"who"}

    saved = sharing.from_file(file)
    before = shape(matrix, options, attachments)
    after = shape(saved.matrix, ShapingOptions.parse(saved.settings)[0])
    assert after.values.tolist() == before.values.tolist()
    assert (after.row_labels, after.col_labels) == (before.row_labels, before.col_labels)
    assert after.groups == {name: before.groups[name] for name in plotted}
