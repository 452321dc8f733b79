import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from svdcore import InputError
from svdlab import Matrix, read_matrix
from svdlab.readers.tables.numbers import WORD, parse_cell

NAN = np.nan
PLAIN = [[1.5, 20, -3], [4, 5.25, 6]]
HEAD, A, B = "name,x,y,z", "a,1.5,20,-3", "b,4,5.25,6"


def read(text, **overrides):
    return read_matrix(text.encode(), **overrides)


@pytest.mark.parametrize(
    "text",
    [
        "1.5,20,-3\n4,5.25,6",
        "1.5,20,-3\r\n4,5.25,6\r\n\r\n",
        "1.5,20,-3\r4,5.25,6",
        "1.5, 20, -3,\n4, 5.25, 6,\n,,,\n",
        "1,5;20;-3\n4;5,25;6",
        "1,5 20 -3\n4 5,25 6",
        "1,5\t20\t-3\n4\t5,25\t6",
        "  1.5    20  -3\n  4    5.25   6\n",
        "1.5 20\t-3\n4 5.25\t6",
        "1.5\t\t20\t-3\n4\t5.25\t6",
        "1.5|20|-3\n4|5.25|6",
        '"1,5","20","-3"\n"4","5,25","6"',
        "１．５，２０，－３\n４，５．２５，６",
        "1.5　20　−3\n4　5.25　6",
        "3/2,2000%,(3)\n$4,525%,+6e0",
        "# made in 2020\n% and checked\n1.5 20 -3\n# 7 8 9\n4 5.25 6",
        "2 3\n1.5 20 -3\n4 5.25 6",
        "My matrix\n\n1.5,20,-3\n4,5.25,6\nSource: me",
        "Title,,\n1.5,20,-3\n4,5.25,6\nProvisional,,",
        "sep=;\n1.5;20;-3\n4;5.25;6",
        "```\n1.5,20,-3\n4,5.25,6\n```",
        "[[1.5, 20, -3], [4, 5.25, 6]]",
        "np.array([[1.5, 20, -3],\n  [4, 5.25, 6]])",
        "[[ 1.5  20.   -3.  ]\n [ 4.    5.25  6.  ]]",
        "A = [3/2 20 -3; 4 5.25 6];",
        "[1.5 20 -3\n4 5.25 6]",
        "[1.5, 20, -3]\n[4, 5.25, 6]",
        "{{1.5, 20, -3}, {4, 5.25, 6}}",
        "1.5 20 -3; 4 5.25 6",
        "1.5 20 -3;\n4 5.25 6;",
    ],
)
def test_spellings_of_a_bare_matrix(text):
    matrix = read(text)
    assert_array_equal(matrix.values, PLAIN)
    assert (matrix.row_labels, matrix.col_labels, matrix.doubts) == (
        ["1", "2"],
        ["1", "2", "3"],
        [],
    )


@pytest.mark.parametrize(
    "text",
    [
        f"{HEAD}\n{A}\n{B}",
        f"{HEAD},\n{A},\n{B},",
        f"{HEAD}\n{A},\n{B},",
        f"{HEAD},\n{A}\n{B}",
        f",x,y,z\n{A}\n{B}",
        f"x,y,z\n{A}\n{B}",
        f"# {HEAD}\n{A}\n{B}",
        f"Sales\n\n{HEAD}\n\n{A}\n  \n{B}\n\nSource: census, 2020",
        f"Sales,,,\nYear,2020,,\n{HEAD}\n{A}\n{B}\n* provisional,,,",
        f"Exported,2020\nRows,2\n\n{HEAD}\n{A}\n{B}",
        f"{HEAD}\n,-,-,-\n{A}\n{B}",
        f"{HEAD},note\n{A}\n{B},checked",
        f",,,,\n,{HEAD}\n,{A}\n,{B}",
        '"x" "y" "z"\n"a" 1.5 20 -3\n"b" 4 5.25 6',
        "     x     y   z\na  1.5    20  -3\nb    4  5.25   6",
        "| name | x | y | z |\n|---|---|---|---|\n| a | 1.5 | 20 | -3 |\n| b | 4 | 5.25 | 6 |",
        "x;y;z;name\n1,5;20;-3;a\n4;5,25;6;b",
    ],
)
def test_layouts_of_a_labelled_table(text):
    matrix = read(text)
    assert_array_equal(matrix.values, PLAIN)
    assert (matrix.row_labels, matrix.col_labels, matrix.doubts) == (
        ["a", "b"],
        ["x", "y", "z"],
        [],
    )


@pytest.mark.parametrize(
    ("text", "values", "rows", "columns"),
    [
        ("7", [[7]], ["1"], ["1"]),
        ("1,2,3", [[1, 2, 3]], ["1"], ["1", "2", "3"]),
        ("1,2\n3,4", [[1, 2], [3, 4]], ["1", "2"], ["1", "2"]),
        ("1,2,3\n4,5,6\n7,8,9", np.arange(1, 10).reshape(3, 3), ["1", "2", "3"], ["1", "2", "3"]),
        ("body mass\n1.5\n2.5", [[1.5], [2.5]], ["1", "2"], ["body mass"]),
        ("gene,0,2\na,1,2\nb,3,4", [[1, 2], [3, 4]], ["a", "b"], ["0", "2"]),
        (",,x\na,1,5\n,2,7\nb,1,9", [[5], [7], [9]], ["a / 1", "a / 2", "b / 1"], ["x"]),
        (
            "g,h,x\nE,a,1\n,b,2\nW,a,3\n,b,4",
            [[1], [2], [3], [4]],
            ["E / a", "E / b", "W / a", "W / b"],
            ["x"],
        ),
        (
            ",2020,,2021,\n,M,F,M,F\na,5,2,3,4\nb,8,1,7,2",
            [[5, 2, 3, 4], [8, 1, 7, 2]],
            ["a", "b"],
            ["2020 M", "2020 F", "2021 M", "2021 F"],
        ),
        (
            ",t,t,t\n,,,\n,,q,n\na,.5,8,1\nb,.7,8,1",
            [[0.5, 8, 1], [0.7, 8, 1]],
            ["a", "b"],
            ["t", "t q", "t n"],
        ),
        ("n,x,y\na,1,2\n# of staff,,5", [[1, 2], [NAN, 5]], ["a", "# of staff"], ["x", "y"]),
        ("a,1,2\nb,3,4", [[1, 2], [3, 4]], ["a", "b"], ["2", "3"]),
        (",0,1\n0,5,6\n1,7,8", [[5, 6], [7, 8]], ["0", "1"], ["0", "1"]),
        ("   0  1\n0  5  6\n1  7  8", [[5, 6], [7, 8]], ["0", "1"], ["0", "1"]),
        (",x,y\n17,5,6\n3,7,8", [[5, 6], [7, 8]], ["17", "3"], ["x", "y"]),
        ('"x" "y"\n"17" 5 6\n"3" 7 8', [[5, 6], [7, 8]], ["17", "3"], ["x", "y"]),
        (
            ("     [,1] [,2]\n[1,]    5    6\n[2,]    7    8"),
            [[5, 6], [7, 8]],
            ["[1,]", "[2,]"],
            ["[,1]", "[,2]"],
        ),
        (
            "land,2001,2002,2003\nNA,1,2,3\nZA,6,5,4",
            [[1, 2, 3], [6, 5, 4]],
            ["NA", "ZA"],
            ["2001", "2002", "2003"],
        ),
        ("n,x,x\na,1,2\na,3,4", [[1, 2], [3, 4]], ["a", "a"], ["x", "x"]),
        (
            ",men,,women,\n,a,b,a,b\nr,1,2,3,4",
            [[1, 2, 3, 4]],
            ["r"],
            ["men a", "men b", "women a", "women b"],
        ),
        ("n,x,y\n,kg,\nr,1,2\ns,3,4", [[1, 2], [3, 4]], ["r", "s"], ["x kg", "y"]),
        ("g,h,x\na,u,1\na,v,2\nb,u,3", [[1], [2], [3]], ["a / u", "a / v", "b / u"], ["x"]),
        ("n\tx\nItem 1\t5\nItem 2\t7", [[5], [7]], ["Item 1", "Item 2"], ["x"]),
        ("n,x\nItem 1,5\nItem 2,7", [[5], [7]], ["Item 1", "Item 2"], ["x"]),
        ("x y\nNew York 1 2\nOhio 3 4", [[1, 2], [3, 4]], ["New York", "Ohio"], ["x", "y"]),
        ('n,x\n"a,\nb",1\n5" nail,2', [[1], [2]], ["a, b", '5" nail'], ["x"]),
        (
            ("n,x,y\nlevel,1,2\n% change,3,4\n#2,5,6"),
            [[1, 2], [3, 4], [5, 6]],
            ["level", "% change", "#2"],
            ["x", "y"],
        ),
        (
            "#N/A,2\n3,?\n-,...\n5,",
            [[NAN, 2], [3, NAN], [NAN, NAN], [5, NAN]],
            list("1234"),
            ["1", "2"],
        ),
        ("x,y,z\n1,,3\n4,,6", [[1, NAN, 3], [4, NAN, 6]], ["1", "2"], ["x", "y", "z"]),
        ("d,x\n2020-01-01,1\n2020-01-02,2", [[1], [2]], ["2020-01-01", "2020-01-02"], ["x"]),
        ("x;y\n1.234,5;1 000\n2.000;7", [[1234.5, 1000], [2000, 7]], ["1", "2"], ["x", "y"]),
    ],
)
def test_structures_that_leave_no_doubt(text, values, rows, columns):
    matrix = read(text)
    assert_array_equal(matrix.values, values)
    assert (matrix.row_labels, matrix.col_labels, matrix.doubts) == (rows, columns, [])


@pytest.mark.parametrize(
    ("text", "shape", "doubt"),
    [
        ("x;y\n1,234;5\n2,345;6", (2, 2), "1,234"),
        ('x,y\n"1,234",5\n7,6', (2, 2), "1,234"),
        ("x;y\n1.234;5\n2.345;6", (2, 2), "1.234"),
        ("1,234\n2,345", (2, 2), "one number"),
        ("mass\n1,5\n2,25", (2, 2), "one number"),
        ("x;y\n1,5;2.5\n3,5;4", (2, 2), "mixes"),
        ("x,y\n5%,1\n7,2", (2, 2), "no % sign"),
        ("id,x,y\n1,5,6\n2,7,8\n3,9,1", (3, 2), "counts the rows"),
        ("t,x\n1,5\n2,7\n3,9", (3, 2), "counts the rows"),
        ("x,y,id\n5,6,1\n7,8,2\n9,1,3", (3, 2), "like an id"),
        ("zip,x\n01234,5\n98765,7", (2, 1), "leading zeros"),
        ("season,x\n2019/20,5\n2020/21,7", (2, 1), "dates or fractions"),
        ("year,x\n1950,5\n1955,7\n1960,9", (3, 1), "years"),
        ("1994,1995,1996\n5,3,6\n7,1,8", (2, 3), "1994…1996"),
        ("0,1,2\n.5,.1,.7\n.2,.9,.3\n.4,.8,.6", (3, 3), "0…2"),
        ("0,1\n.5,.1\n.2,.9\n.4,.8", (4, 2), "0…1, could name"),
        ("nm,400,410,420,430\na,.5,.1,.7,.2\nb,.2,.9,.3,.1\nc,.4,.8,.6,.3", (3, 4), "400…430"),
        (f"{HEAD}\n{A}\nb,4,oops,6\nc,1,2,3", (3, 3), "“oops” at line 3, column “y”"),
        ("1,oops,3\n4,5,6\n7,8,9", (3, 3), "“oops” at line 1, column 2"),
        ("x,y\n1,oops\n4,5\n7,8", (3, 2), "“oops” at line 2, column “y”"),
        ("x,y\n7,1\n5,2\n4,oops", (3, 2), "“oops” at line 4"),
        ("drug,0,2,8,24\nA,1.5,2.5,3.1,2\nB,2.2,1.1,.4,3\nC,3.3,.2,1.9,4", (3, 4), "the header"),
        ("shop,202301,202302,202303\nA,5,3,8\nB,2,9,4", (2, 3), "the header"),
        ("who,101,205,103\nA,5,3,8\nB,2,9,4", (3, 3), "101…103"),
        ("842302,M,1.5\n8510426,B,2.5\n84300903,M,3.5", (3, 1), "looks like ids"),
        ("n,gene_id,x\na,7157,1\nb,4609,2\nc,1956,5", (3, 1), "like an id"),
        ("x,y\n1.2,-9999\n3.1,7", (2, 2), "missing code"),
        ("n,x\na,1\nEast Total,1\nb,2\nc,4\nd,3", (5, 1), "East Total"),
        ("# name: A\n5 2\n3 4\n# name: B\n# rows: 1\n9 6", (3, 2), "interrupt"),
        ("item,1,2\nuser,,\n7,4,\n9,1,3", (2, 2), "like an id"),
        ("a,1,2,3,4\nb,5,3,8,1\nc,2,9,4,4", (3, 4), "read as data"),
        ("x,y\n7,12 kg\n5,14 kg", (2, 1), "“12 kg”"),
        ("x,y\n7,12-\n5,14-", (2, 1), "“12-”"),
        ("x,y\n7,<LOD\n5,<LOD\n4,0.3", (3, 1), "“<LOD”"),
        (f"{HEAD}\n{A}\n{B}\nTotal,5.5,25.25,3", (2, 3), "left out"),
        ("n,x,y,合計\na,1,2,3\nb,3,4,7", (2, 3), "summary"),
        (f"{HEAD}\n{A}\n{HEAD}\n{B}", (2, 3), "headings inside"),
        (",kind,s1,s2\nage,,50,60\nsite,,A,A\ng1,up,.1,.2\ng2,down,.3,.4", (2, 2), "annotation"),
    ],
)
def test_what_the_file_leaves_open_is_a_doubt(text, shape, doubt):
    matrix = read(text)
    assert matrix.values.shape == shape
    assert doubt in " ".join(matrix.doubts)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        (",,\n,,", "No numbers"),
        ("a,b\nc,d", "No numbers"),
        ("1,2,3\n4,5\n6,7,8", "Line 2 has 2 cells"),
        ("1,2\n3,4,5\n6,7,8", "Line 1 has 2 cells"),
        ("1,2\n3,4\n5,6,7", "Line 3 has 3 cells"),
        ("1 2 3\n4 5 6\n7 8", "Line 3 has 2 cells"),
        ("a,b,c\n1,2\n3,4,5\n6,7,8", "Line 2 has 2 cells"),
        (f"{HEAD}\n{A}\n{B}\nc,1", "Line 4 has 2 cells"),
        (f"{HEAD}\nc,1,2\n{A}\n{B}", "Line 2 has 3 cells"),
        ("a 1 2\nb 3 4\nc 5 6 7", "Line 3 has 4 cells"),
        ("x,y\n1,5,2,5\n3,5,4,5", "Line 1 has 2 cells"),
        ("x,y\n1,-inf", "“-inf” at line 2, column “y”"),
        ("\tA\tB\tC\nx\t1\t\t3\ny\t\t5\t6\nz\t7\t8", "Line 4 has 3 cells"),
        ("1,1e999", "infinite"),
        ('x,y\n"a,1\nb,2', "line 2 is never closed"),
        ("%PDF-1.7\n1 0 obj", "PDF"),
        ("\0\1\2\3" * 50, "binary"),
        ("[[1, 2], [3]]", "Row 2 has 1 number"),
        ("[[1, 2], [3, x]]", "“x” at row 2, column 2"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1,234,567.5", 1234567.5),
        ("1'234", 1234),
        ("12,34,567", 1234567),
        ("-$5", -5),
        ("$(5)", -5),
        ("5 €", 5),
        ("¥1,200", 1200),
        ("300円", 300),
        ("▲12", -12),
        ("1.5D+02", 150),
        ("7.1%", 0.071),
        ("-1/√4", -0.5),
        ("2*sqrt(9)/3", 2),
    ],
)
def test_numbers(cell, value):
    assert parse_cell(cell)[0] == value


@pytest.mark.parametrize(
    "cell", ["10²", "1½", "1_000", "0x1F", "1.2.2020", "1/0", "1,23,4", "(5", "--5", "1 2", "1+2j"]
)
def test_not_numbers(cell):
    assert parse_cell(cell)[1] == WORD


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [(name, ["北海道", "青森県"]) for name in ("utf-8", "utf-8-sig", "utf-16", "cp932")]
    + [("cp1252", ["Gabès", "Médenine"])],
)
def test_encodings(encoding, labels):
    assert read_matrix(f",x\n{labels[0]},1\n{labels[1]},2\n".encode(encoding)).row_labels == labels


def test_overrides():
    assert read_matrix(",x\nМосква,1".encode("cp1251"), encoding="cp1251").row_labels == ["Москва"]
    assert read("1,234\n2,345", separator="semicolon", decimal="point").values.tolist() == [
        [1234],
        [2345],
    ]
    assert read("1994,1995\n5,3", header_rows=0).values.shape == (2, 2)
    assert read("7,9\n5,3", header_rows=1).col_labels == ["7", "9"]
    assert read("1,2\n3,4\n5,6\n7,8", skip_rows=1, skip_footer=1).values.tolist() == [
        [3, 4],
        [5, 6],
    ]
    assert read("id,x\n1,5\n2,7\n3,9", label_columns=0).values.shape == (3, 2)
    assert read("8,5\n3,7", label_columns=1).row_labels == ["8", "3"]
    assert read(f"{HEAD}\n{A}\n{B}\nTotal,1,2,3", skip_footer=0).values.shape == (3, 3)
    assert read(f"{HEAD}\n{A}", columns=["z", 2]).values.tolist() == [[-3, 1.5]]
    assert_array_equal(read("5,-99", missing_code=-99).values, [[5, NAN]])
    for bad in (
        {"columns": ["w"]},
        {"colour": 1},
        {"encoding": "rot13"},
        {"skip_rows": -1},
        {"skip_rows": 9},
    ):
        with pytest.raises(InputError):
            read(f"{HEAD}\n{A}", **bad)


def test_text_columns_become_groups():
    assert read("5,2,cat\n3,4,dog\n9,6,cat").groups == {"column 3": ["cat", "dog", "cat"]}


@pytest.mark.parametrize(
    ("separator", "decimal"), [(",", "."), (";", ","), (" ", "."), ("\t", ",")]
)
@pytest.mark.parametrize("shape", [(300, 4), (3, 7000)])
def test_long_and_wide_files_read_exactly_like_short_ones(separator, decimal, shape):
    values = np.random.default_rng(0).standard_normal(shape)
    rows = [
        [f'"r{i}"', *(repr(x).replace(".", decimal) for x in row)]
        for i, row in enumerate(values.tolist())
    ]
    middle = rows[len(rows) // 2]
    middle[1:4], values[len(rows) // 2, :3] = ["n/a", "oops", "50%"], [NAN, NAN, 0.5]
    matrix = read("\n".join(map(separator.join, rows)))
    assert_array_equal(matrix.values, values)
    assert matrix.row_labels[-1] == f"r{len(rows) - 1}"
    assert "oops" in matrix.doubts[0]


PIECES = [
    *'0123456789,;\t|. \n\r"#%-/[]()e$:\0\x1f',
    "\n",
    "\n",
    ",",
    ",",
    "NA",
    "inf",
    "a",
    "é",
    "表",
    "Total",
    "2020",
    "1e400",
]
CELLS = st.sampled_from(
    [
        "",
        "1",
        "2",
        "3",
        "0",
        "1.5",
        "2,5",
        "2020",
        "2021",
        "x",
        "id",
        "NA",
        "Total",
        "#",
        "a b",
        "True",
        "1e308",
    ]
)
TABLES = st.builds(
    lambda rows, mark, copies: "\n".join(mark.join(row) for row in rows * copies),
    st.integers(1, 4).flatmap(
        lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n + 1), max_size=6)
    ),
    st.sampled_from(",;\t "),
    st.sampled_from([1, 1, 20]),
)
OVERRIDES = st.fixed_dictionaries(
    {},
    optional={
        **{
            name: st.integers(0, 3)
            for name in ("skip_rows", "skip_footer", "header_rows", "label_columns")
        },
        "separator": st.sampled_from(",; ."),
        "decimal": st.sampled_from(".,"),
        "columns": st.just([1]),
    },
)


@given(
    (TABLES | st.lists(st.sampled_from(PIECES), max_size=40).map("".join)).map(str.encode)
    | st.binary(),
    st.just({}) | OVERRIDES,
)
def test_any_bytes_give_a_matrix_or_an_input_error(data, overrides):
    try:
        matrix = read_matrix(data, **overrides)
    except InputError:
        return
    assert isinstance(matrix, Matrix)
    assert matrix.values.shape == (len(matrix.row_labels), len(matrix.col_labels))
    assert np.isfinite(matrix.values).any()
    assert not np.isinf(matrix.values).any()
