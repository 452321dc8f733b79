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
CERTAIN = {
    "marks with numbers": "!title,x\n!count,1,1,1\n!taxon,9,9,9\n!begin\n" + TABLE + "!end\n",
    "stars": "* made,2020,1,1\n* gain,5,6,7\n" + TABLE,
    "marked header": "# from a program\n#" + TABLE,
    "settings above": "Operator,Ann\nGain,5\nRate,100\n" + TABLE,
    "more settings than rows": SETTINGS + TABLE,
    "padded settings": "Gain,5,,\nRate,100,,\n,,,\n" + TABLE + ",,,\nErrors,0,,\n",
    "sections below": SPECTRA + "[Details]\nName,x\nCycles,3\nRange,1,2\n",
    "prose around": "Date: Mon Mar 4, 2019\nScans: 1\n>>>Begin<<<\n" + SPECTRA + ">>>End<<<",
    "types": "gene,a,b,c\nstring,real,real,real\n" + rows(GENES),
    "roles": "gene,kind,a,b,c\ns,1 2,c,c,c\nmeta,class\n" + rows(GENES, [1, 2] * 6),
    "dashes for units": "nm,a,b,c\n-,-,-,-\n" + rows(WAVES),
    "an axis after a counter": "No,nm,a,b,c\n" + rows(GENES, WAVES),
    "a repeated axis": "nm,nm,a,b,c\n" + rows(WAVES, WAVES),
    "ids": "gene_id,a,b,c\n" + rows([*IDS[:5], "", *IDS[6:]]),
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
    "“chr”, “start”": "name,chr,start,a,b,c\n" + rows(GENES, [1, 2] * 6, STARTS),
    "“Entrez_Id”": "symbol,Entrez_Id,a,b,c\n" + rows(GENES, [*IDS[:-1], ""]),
    "“__lost”, “__unsure”": TABLE + "__lost,9000,8000,7000\n__unsure,0,0,0",
    "“#mean”": TABLE + "#mean,5,6,7",
    "“Gain”": TABLE + "Gain,5\nRate,100",
    "even steps": "TITLE,\nDELTAX,-0.5\nPOINTS,12\nDATA\n" + rows(np.array(WAVES) * 100),
    "like an axis": "depth,a,b,c\n" + rows(WAVES),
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
