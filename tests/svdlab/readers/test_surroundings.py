"""Tables as instruments and programs write them: what stands around and beside the data."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from svdlab import read_matrix

RNG = np.random.default_rng(0)
VALUES = RNG.integers(1, 500, (12, 3))
GENES, WAVES = [f"g{i}" for i in range(12)], [700 - i / 2 for i in range(12)]
IDS, STARTS = [1000 + i**3 for i in range(12)], [5_000_000 + 7000 * i * i for i in range(12)]


def rows(*leading, separator=",", values=VALUES):
    lines = zip(*leading, *values.T, strict=True)
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)


def read(text, **overrides):
    return read_matrix(text.encode(), **overrides)


TABLE, SPECTRA = "gene,a,b,c\n" + rows(GENES), "Wavelength (nm),a,b,c\n" + rows(WAVES)
SETTINGS = "".join(f"Setting {a}{b},{ord(b)}\n" for a in "ABCDEF" for b in "abcdefghijklmnop")
MARKED_TYPES = "#x:types,categorical,numeric,numeric,numeric\n"
CERTAIN = {
    "marks with numbers": "!title,x\n!count,1,1,1\n!taxon,9,9,9\n!begin\n" + TABLE + "!end\n",
    "stars": "* made,2020,1,1\n* gain,5,6,7\n" + TABLE,
    "marked header": "# from a program\n#" + TABLE,
    "settings above": "Operator,Ann\nGain,5\nRate,100\n" + TABLE,
    "more settings than rows": SETTINGS + TABLE,
    "padded settings": "Gain,5,,\nRate,100,,\n,,,\n" + TABLE + ",,,\nErrors,0,,\n",
    "sections below": SPECTRA + "[Details]\nName,x\nCycles,3\nRange,1,2\n",
    "prose around": "Date: Mon Mar 4, 2019\nScans: 1\n>>>Begin<<<\n" + SPECTRA + ">>>End<<<",
    "a caption at the right": "Table 2,,,\n,,,(in thousands)\n" + TABLE,
    "types": "gene,a,b,c\nstring,real,real,real\n" + rows(GENES),
    "roles": "gene,kind,a,b,c\ns,1 2,c,c,c\nmeta,class\n" + rows(GENES, [1, 2] * 6),
    "marked types": "gene,kind,a,b,c\n" + MARKED_TYPES + rows(GENES, [1, 2] * 6),
    "marked names and types": "# a note\n#gene,kind,a,b,c\n"
    + MARKED_TYPES
    + rows(GENES, [1, 2] * 6),
    "marked types above the names": MARKED_TYPES + "gene,kind,a,b,c\n" + rows(GENES, ["x"] * 12),
    "dashes for units": "nm,a,b,c\n-,-,-,-\n" + rows(WAVES),
    "an axis after a counter": "No,nm,a,b,c\n" + rows(GENES, WAVES),
    "a repeated axis": "nm,nm,a,b,c\n" + rows(WAVES, WAVES),
    "ids": "gene_id,a,b,c\n" + rows([*IDS[:5], "", *IDS[6:]]),
    "ids beside symbols": "symbol,Entrez_Id,a,b,c\n" + rows(GENES, [*IDS[:-1], ""]),
    "words and dates in padded settings": "By,Ann,,\nOn,2023-05-01,,\nGain,5,,\n,,,\n" + TABLE,
    "settings right above": "By,Ann,,\nOn,2023-05-01,,\nGain,5,,\n" + TABLE,
    "a printer's line": "Printed:,2023-05-01,Page:,1\n\n" + TABLE,
    "a line that names the labels": ",a,b,c\ngene,,,\n" + rows(GENES),
    "a column of remarks that no row has": "gene,a,b,c,Comment\n" + rows(GENES),
    "years of an era": "年次,a,b,c\n" + rows(["平成19年", *range(20, 31)]),
    "R's quoted row names": '"a" "b" "c"\n' + rows([f'"{i}"' for i in IDS], separator=" "),
    "a printed frame": "a b c\n" + rows(range(12), separator=" ") + "\n[12 rows]",
    "annotations of GCT 1.3": "#1.3\n12,3,1,1\nid,gc,a,b,c\ndose,na,1,10,1\n" + rows(GENES, WAVES),
    "a constant code": "time code,year,gene,/item,a,b,c\n"
    + rows([2020000000] * 12, [2020] * 12, GENES, [""] * 12),
}


@pytest.mark.parametrize("case", CERTAIN)
def test_only_the_measurements_are_read(case):
    matrix = read(CERTAIN[case])
    assert_array_equal(matrix.values, VALUES)
    assert (matrix.col_labels, matrix.doubts) == (["a", "b", "c"], [])


EXONS = [";".join(["7000"] * (i * 5 % 17 + 1)) for i in range(12)]
UNCERTAIN = {
    "“Length”": "Geneid\tStart\tEnd\tLength\ta\tb\tc\n"
    + rows(GENES, EXONS, EXONS, IDS, separator="\t"),
    "“start”": "name,chr,start,a,b,c\n" + rows(GENES, [1, 2] * 6, STARTS),
    "“__lost”, “__unsure”": TABLE + "__lost,9000,8000,7000\n__unsure,0,0,0",
    "“#mean”": TABLE + "#mean,5,6,7",
    "“Gain”": TABLE + "Gain,5\nRate,100",
    "even steps": "TITLE,\nDELTAX,-0.5\nPOINTS,12\nDATA\n" + rows(np.array(WAVES) * 100),
    "like an axis": "dose,a,b,c\n" + rows(WAVES),
    "5012…3001": "miR,5012,4877,3001\n" + rows(GENES),
}


@pytest.mark.parametrize("words", UNCERTAIN)
def test_what_is_set_aside_on_a_guess_is_named(words):
    matrix = read(UNCERTAIN[words])
    assert_array_equal(matrix.values, VALUES)
    assert [words in doubt for doubt in matrix.doubts] == [True]


@pytest.mark.parametrize(
    "header", ["Geneid,101,205,103", "# a note\n#OTU ID,101,205,103", "101,205,103"]
)
def test_sample_names_may_be_all_digits(header):
    matrix = read(f"{header}\n{rows(GENES)}")
    assert_array_equal(matrix.values, VALUES)
    assert matrix.col_labels == ["101", "205", "103"]


@pytest.mark.parametrize(
    ("text", "shape", "words"),
    [
        (TABLE + "lost,90000,80000,70000", (13, 3), "“lost” dwarfs"),
        ("g,a,b,c\nN_a,9000,9000,9000\nN_b,3000,2000,9\n" + rows(GENES), (14, 3), "“N_a”, “N_b”"),
        ("name,where,a,b,c\n" + rows(GENES, STARTS), (12, 4), "“where” dwarfs"),
        ("Fir,12,7,31\n" + rows([f"tree {x}" for x in "abcdefghijkl"]), (13, 3), "12…31"),
    ],
    ids=range(4),
)
def test_what_is_kept_on_a_guess_is_named(text, shape, words):
    matrix = read(text)
    assert matrix.values.shape == shape
    assert [words in doubt for doubt in matrix.doubts] == [True]


@pytest.mark.parametrize("names", ["length,width,target", "start,lipid,Acid", "c,d,time"])
def test_ordinary_names_are_measurements(names):
    matrix = read(f"{names}\n{rows()}")
    assert_array_equal(matrix.values, VALUES)
    assert (matrix.col_labels, matrix.doubts) == (names.split(","), [])


def test_rows_with_blanks_are_not_settings():
    matrix = read("name,a,b,c\nAnn,5,,\nBob,3,,\n" + rows(GENES) + "Cy,1,,\nDi,2,,")
    assert matrix.row_labels == ["Ann", "Bob", *GENES, "Cy", "Di"]


def test_a_constant_and_a_copy_of_the_index_are_data():
    matrix = read(",one,x,a,b,c\n" + rows(range(12), [1] * 12, range(12)))
    assert matrix.col_labels == ["one", "x", "a", "b", "c"]


def test_rows_take_the_label_that_tells_them_apart():
    text = "unit,area,a,b,c\n" + rows(["yen"] * 4, GENES[:4], values=VALUES[:4])
    assert read(text).row_labels == GENES[:4]


def test_columns_without_names_keep_their_numbers_in_the_file():
    matrix = read(rows(GENES), columns=[2, 4])
    assert_array_equal(matrix.values, VALUES[:, [0, 2]])
    assert matrix.col_labels == [matrix._reading.columns[i] for i in (1, 3)] == ["2", "4"]


def test_a_label_column_leaves_the_chosen_columns():
    matrix = read("n,a,b,c\n" + rows(IDS), columns=["n", "a", "b"], label_columns=1)
    assert (matrix.col_labels, matrix.row_labels[0]) == (["a", "b"], "1000")


def test_euc_jp():
    text = "都道府県,人口\n北海道,522\n青森県,124\n岩手県,121\n"
    assert read_matrix(text.encode("euc-jp")).row_labels == ["北海道", "青森県", "岩手県"]


DAYS, YEARS = [f"2020-01-{day:02}" for day in range(1, 13)], range(2001, 2013)
TREES = [f"tree {x}" for x in "abcdefghijkl"]
DESCRIBED = {
    "a padded shape line": ("#v1,,,,\n12,3,,,\nname,note,a,b,c\n" + rows(GENES, ["na"] * 12), ""),
    "lone values above": ("Spectrum\n-1\n800\nnm\n12\n#DATA\n" + SPECTRA, ""),
    "settings across the sheet": ("Flashes,,,25\n,,,\n" + TABLE, ""),
    "settings for each channel": (
        "Gain,1,1,2\nUnit,V,V,V\nOffset,0,0,0\n" + SPECTRA,
        "“Gain”, “Offset”",
    ),
    "particulars of each series": (
        ",a,b,c\nMonth,1,1,1\nCount,12,12,12\nSource,p,p,q\n" + rows(DAYS),
        "“Month”, “Count”",
    ),
    "many header rows": (
        "Title,a,b,c\nCode,p,q,r\nUnit,m,,m\nBase,x,x,x\nNotes,,,\n" + rows(YEARS),
        "",
    ),
    "units with factors": ("day,a,b,c\nUTC,kg,1e-3,1\n" + rows(DAYS), ""),
    "roles without types": (
        "n,a,b,c,y\nid,input,input,input,target\n"
        + "".join(f"{line},{i % 2}\n" for i, line in enumerate(rows(IDS).split())),
        "",
    ),
    "a row of classes": ("Sample,a,b,c\nLabel,0,0,1\n" + rows(TREES), "“Label”"),
    "small leftovers above": ("g,a,b,c\nN_unmapped,9,9,9\n" + rows(GENES), "“N_unmapped”"),
    "small leftovers below": (TABLE + "no_feature,9,9,9\nambiguous,1,2,3", "“no_feature”"),
    "statistics below": (TABLE + "Mean,1,2,3\nSD,1,2,3\nMax,7,8,9", "“Mean”, “SD”, “Max”"),
    "marks that are no comments": (">gain,5,1,3\n>offset,3,4,4\n" + TABLE, "“>gain”, “>offset”"),
    "classes under an age": ("g,a,b,c\nage,50,61,47\nsex,M,F,M\n" + rows(TREES), "“age”"),
    "settings as wide as the rows": (TABLE + "Gain:,5,1,3\nOffset:,3,4,4", "“Gain:”"),
    "settings with another separator": (SETTINGS.replace(",", "\t") + "a,b,c\n" + rows(), ""),
    "detection limits": ("g,a,b,c\nDetection limit,.1,1,.5\n" + rows(GENES), "“Detection limit”"),
    "numbered footnotes": (TABLE + "\nFootnotes:\n1,Revised\n2,Final", ""),
    "months in digits": (
        "ym,a,b,c\n" + rows([*range(202007, 202013), *range(202101, 202107)]),
        "dates",
    ),
    "padded codes": ("name,region,a,b,c\n" + rows(GENES, ["01", "12"] * 6), "“region”"),
    "a length beside symbols": ("Symbol,Length,a,b,c\n" + rows(GENES, IDS), "“Length”"),
}


@pytest.mark.parametrize("case", DESCRIBED)
def test_what_describes_the_table_is_no_part_of_it(case):
    text, words = DESCRIBED[case]
    matrix = read(text)
    assert_array_equal(matrix.values, VALUES)
    assert matrix.col_labels == ["a", "b", "c"]
    assert [words in doubt for doubt in matrix.doubts] == [True] * bool(words)


@pytest.mark.parametrize(
    ("header", "labels"),
    [
        ("Tree,001,002,010", [TREES]),
        ("Tree,9020001,9020417,9020033", [TREES]),
        ("Class,Name,1,2,3", [["x"] * 12, TREES]),
        ("<>,1,2,3", [TREES]),
        (",250,255,260", [WAVES]),
    ],
)
def test_numbers_that_name_the_columns(header, labels):
    matrix = read(f"{header}\n{rows(*labels)}")
    assert_array_equal(matrix.values, VALUES)
    assert matrix.col_labels == header.split(",")[-3:]


@pytest.mark.parametrize(("name", "cells"), [("year", YEARS), ("quality", [8] * 12)])
def test_a_column_that_may_be_no_measurement_is_kept_and_named_once(name, cells):
    matrix = read(f"tree,{name},a,b,c\n" + rows(TREES, cells, values=VALUES / 100))
    assert matrix.col_labels == [name, "a", "b", "c"]
    assert [f"“{name}”" in doubt for doubt in matrix.doubts] == [True]


@pytest.mark.parametrize(
    "labels", [["Control", *GENES[1:]], ["**g**", *GENES[1:]], [*TREES[1:], "Max"]]
)
def test_an_odd_label_alone_does_not_cost_a_row(labels):
    matrix = read("name,a,b,c\n" + rows(labels))
    assert (matrix.row_labels, matrix.doubts) == (labels, [])


def test_a_blank_caption_column_is_dropped_from_a_long_table_too():
    values = np.tile(VALUES, (10, 1))
    text = "area,/item,a,b,c\n" + rows(GENES * 10, [""] * 120, values=values)
    assert_array_equal(read(text).values, values)


def test_a_first_row_below_the_limit_of_detection_is_no_header():
    matrix = read("gene,a,b,c\nblank,<0.1,<LOD,4\n" + rows(GENES))
    assert_array_equal(matrix.values, [[np.nan, np.nan, 4], *VALUES])
    assert (matrix.col_labels, "“<0.1”" in matrix.doubts[0]) == (["a", "b", "c"], True)


def test_missing_cells_at_the_top_of_the_first_column_are_no_labels():
    assert read("x,a,b,c\n" + rows(["NA"] * 4 + [5, 1, 8, 2, 2, 7, 3, 9]) * 2).values.shape == (
        24,
        4,
    )


@pytest.mark.parametrize(
    "labels",
    [
        [400 + i + 50 * (i > 12) for i in range(24)],
        [round(0.4 * 1.2**i, 4) for i in range(24)],
        [101 + 7 * i % 24 if i != 3 else "" for i in range(24)],
    ],
    ids=["an axis with a gap", "an axis of ratios", "shuffled numbers with a blank"],
)
def test_a_first_column_that_measures_nothing_gives_the_labels(labels):
    values = np.vstack([VALUES, VALUES[::-1]])
    matrix = read("v,a,b,c\n" + rows(labels, values=values))
    assert_array_equal(matrix.values, values)
    assert ["“v”" in doubt for doubt in matrix.doubts] == [True]


def test_sample_numbers_under_their_groups():
    matrix = read(",ctl,ctl,trt\nGene,101,205,103\n" + rows(GENES))
    assert_array_equal(matrix.values, VALUES)
    assert matrix.col_labels == ["ctl 101", "ctl 205", "trt 103"]


def test_a_row_that_numbers_the_columns():
    matrix = read("tree,a,b,c\n1,2,3,4\n" + rows(TREES))
    assert_array_equal(matrix.values, VALUES)


def test_periods_are_labels_without_a_doubt():
    matrix = read("店,月,売上\n" + "".join(f"東,{m}月,{m * m % 7}\n" for m in range(1, 13)))
    assert (matrix.row_labels[3], matrix.doubts) == ("4月", [])


def test_flagged_values_are_read_with_a_doubt():
    matrix = read("geo;x;y\nAT;1,5 p;: c\nBE;2*;4 [e]\nCY;3;5 be")
    assert_array_equal(matrix.values, [[1.5, np.nan], [2, 4], [3, 5]])
    assert ["“1,5 p”" in doubt for doubt in matrix.doubts] == [True]


def test_a_marked_row_of_answers_is_no_row_of_types():
    matrix = read("rank,p,q,r,s,score\n#1,c,d,c,d,5\n#2,d,d,c,a,3\n#3,b,d,c,a,2")
    assert [label[:2] for label in matrix.row_labels] == ["#1", "#2", "#3"]


@pytest.mark.parametrize(
    ("between", "header", "width"),
    [
        ("\n", "year,d,e,f", 3),
        ("", "year,d,e,f", 3),
        ("By year,,,\n", "gene,a,b,c", 3),
        ("\n", "year,d", 1),
        ("\nBy year\n", "year,d,e,f,g", 4),
    ],
)
def test_a_second_table_is_offered_and_not_mixed_in(between, header, width):
    second = RNG.integers(1, 500, (4, width))
    text = f"{TABLE}{between}{header}\n" + rows(TREES[:4], values=second)
    matrix = read(text)
    assert_array_equal(matrix.values, VALUES)
    assert [doubt.code for doubt in matrix.doubts] == ["second-table"]
    assert_array_equal(read(text, **matrix.doubts[0].changes).values, second)


def test_a_small_table_above_is_offered_too():
    first = VALUES[:4, :2]
    text = "tree,p,q\n" + rows(TREES[:4], values=first) + "\n" + TABLE
    matrix = read(text)
    assert_array_equal(matrix.values, VALUES)
    assert_array_equal(read(text, **matrix.doubts[0].changes).values, first)


@pytest.mark.parametrize(
    "text",
    [
        "code,tree,a,b,c\n" + rows(GENES, TREES),
        "tree_id,tree,a,b,c\n" + rows(IDS, TREES),
        "code,a,b,c,tree name\n" + rows(GENES, values=np.column_stack([VALUES, TREES])),
    ],
    ids=range(3),
)
def test_a_name_beside_a_code_names_the_rows(text):
    assert read(text).row_labels == TREES


@pytest.mark.parametrize("text", ['x,y\n"1,234",987\n"2,345",650', "x\ty\n1,234\t5\n987\t6"])
def test_thousands_beside_hundreds_need_no_doubt(text):
    matrix = read(text)
    assert (matrix.values[0, 0], matrix.doubts) == (1234, [])


def test_a_row_of_words_starts_no_second_table():
    matrix = read(TABLE + "g12,broken,lost,leaked\n" + rows(TREES))
    assert (matrix.values.shape, [doubt.code for doubt in matrix.doubts]) == ((25, 3), ["unread"])


def test_a_growing_total_in_the_first_line_is_no_header():
    assert read("World,7000,8000,9500\n" + rows(TREES)).row_labels == ["World", *TREES]


def test_a_setting_split_at_its_spaces_is_no_header():
    matrix = read("Scans to average:\n" + rows(separator=" "))
    assert (matrix.col_labels, matrix.values.shape) == (["1", "2", "3"], (12, 3))


def test_a_few_years_under_their_name_need_no_doubt():
    matrix = read("Year,a,b,c\n" + rows(YEARS[:4], values=VALUES[:4]))
    assert (matrix.row_labels[0], matrix.doubts) == ("2001", [])


def test_a_name_may_start_like_a_bound():
    assert read("tree,<18,adult\n" + rows(TREES, values=VALUES[:, :2])).col_labels == [
        "<18",
        "adult",
    ]


def test_years_in_a_header_that_r_wrote_one_cell_short():
    text = '"area" "2001" "2002" "2003"\n' + rows(
        [f'"{i + 1}" "g{i}"' for i in range(12)], separator=" "
    )
    assert read(text).col_labels == ["2001", "2002", "2003"]
