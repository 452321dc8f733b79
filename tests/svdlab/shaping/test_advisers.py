from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from svdlab import read_matrix
from svdlab.advice import Advice
from svdlab.examples.matrices import EXAMPLES
from svdlab.readers.matrices import read_as_stored
from svdlab.shaping.advisers.from_reader import open_doubts
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape
from svdlab.stages import at_once
from svdlab.studies.matrices import MatrixOptions, advise
from svdlab.studies.study import Data

RNG = np.random.default_rng(0)
MEASURES = pd.DataFrame(RNG.standard_normal((60, 5)), columns=list("abcde"))
GENES = pd.DataFrame(RNG.poisson(RNG.lognormal(2, 2, (300, 1)), (300, 6)), columns=list("abcdef"))


def changes(frame, **options):
    matrix = read_as_stored(frame.to_csv(index=False).encode(), "table")
    chosen = MatrixOptions(**{"prep": "standardize"} | options)
    doubts = advise(Data("", matrix), chosen, at_once) + shape(matrix, chosen).doubts
    return [one.changes for one in doubts if getattr(one, "changes", None)]


def test_a_long_table_is_offered_its_pivot():
    keys = pd.DataFrame(product([2001, 2002, 2003, 2004], "pqrst"), columns=["season", "firm"])
    frame = pd.concat([keys, MEASURES[["a"]][:20]], axis=1)
    assert changes(frame) == [{"pivot": ("firm", "season", "a")}]
    assert changes(frame, pivot=("firm", "season", "a")) == []


def test_unlike_things_are_not_averaged_unasked():
    lines = product("pqrst", ["gdp", "co2", "pop"], [2001, 2002, 2003, 2004])
    frame = pd.DataFrame(lines, columns=["land", "what", "when"]).assign(x=MEASURES.a)
    chosen = {"pivot": ("land", "what", "x"), "keep_apart": ("when",)}
    assert changes(frame) == [chosen]
    assert changes(frame, pivot=("land", "when", "x")) == [{"keep_apart": ("what",)}]
    assert changes(frame.assign(when=frame.when - 2000), pivot=chosen["pivot"]) == []

    table = shape(read_matrix(frame.to_csv(index=False).encode()), ShapingOptions(**chosen))
    wide = frame.pivot(index=["land", "when"], columns="what", values="x")[table.col_labels]
    assert table.values == pytest.approx(wide.to_numpy())
    assert (table.row_labels[5], table.groups["when"][5], table.doubts) == ("q / 2002", "2002", [])


def test_a_column_beside_a_spectrum_is_doubted():
    spectra = pd.DataFrame(RNG.random((20, 30)), columns=[f"{x} nm" for x in range(900, 960, 2)])
    assert changes(spectra) == []
    assert changes(spectra.assign(fat=MEASURES.a)) == [{"as_annotation": ("fat",)}]
    questions = spectra.set_axis([f"Q{x}" for x in range(30)], axis=1)
    assert changes(questions.assign(fat=MEASURES.a)) == []


def test_a_list_of_row_column_and_value_is_offered_its_pivot():
    rows, columns = np.nonzero(RNG.random((20, 15)) < 0.3)
    frame = pd.DataFrame({"i": rows, "j": columns, "x": RNG.random(len(rows))})
    assert changes(frame) == [{"pivot": ("i", "j", "x")}]


@pytest.mark.parametrize(
    ("frame", "name"),
    [
        (MEASURES.assign(y=np.arange(60) % 3), "y"),
        (MEASURES.assign(diagnosis=np.arange(60) % 2 * 2 + 2), "diagnosis"),
        ((MEASURES * 2).round().abs().assign(Class=np.arange(60) // 20 + 1), "Class"),
    ],
)
def test_a_class_code_is_doubted_until_it_has_a_role(frame, name):
    assert changes(frame) == [{"as_annotation": (name,)}]
    assert changes(frame, as_annotation=(name,)) == changes(frame, as_data=(name,)) == []


def test_counts_are_offered_log_cpm_with_samples_as_rows():
    assert changes(GENES) == [{"transform": "log-cpm", "transpose": True}]
    assert changes(GENES, transpose=True) == [{"transform": "log-cpm"}]
    assert changes(GENES, transpose=True, transform="log-cpm") == []


@pytest.mark.parametrize(
    "frame",
    [
        MEASURES,
        MEASURES.assign(site=list("xyz") * 20, sex=list("mmff") * 15),
        pd.DataFrame(RNG.integers(1, 6, (200, 10)), columns=list("abcdefghij")),
        pd.DataFrame(RNG.integers(0, 10, (12, 3)), columns=list("abc")),
        GENES[list("abc")] * [1, 1000, 1_000_000],
    ],
    ids=["measurements", "two groupings", "survey", "small integers", "unlike units"],
)
def test_ordinary_tables_get_no_suggestion(frame):
    assert changes(frame) == []


def test_examples_get_no_suggestion():
    for example in EXAMPLES.values():
        assert shape(example.load(), ShapingOptions(missing="mean")).doubts == []


def test_a_doubt_of_the_reader_goes_once_its_column_or_row_is_dealt_with():
    doubts = [
        Advice("odd", "Two columns are odd.", columns="ab"),
        Advice("odd", "One column is odd.", columns="c"),
        Advice("odd", "A row is odd.", rows="7"),
        "Odd.",
    ]
    matrix = replace(read_matrix(MEASURES.to_csv(index=False).encode()), doubts=doubts)
    assert open_doubts(matrix, ShapingOptions(leave_out=("a",))) == doubts
    options = ShapingOptions(leave_out=("a", "c"), as_label=("b",), drop_rows=("7",))
    assert open_doubts(matrix, options) == ["Odd."]
    assert open_doubts(matrix, ShapingOptions(pivot=("a", "b", "c"))) == doubts[1:]


def doubts_about(frame, **options):
    matrix = read_as_stored(frame.to_csv(index=False).encode(), "table")
    return advise(Data("", matrix), MatrixOptions(**options), at_once)


def test_columns_whose_long_names_begin_alike_keep_their_own_doubts():
    first, second = ("How much did you spend on the way here, " * 2 + x for x in ("there", "back"))
    spoilt = [f"{x} yen" for x in range(60)]
    frame = MEASURES.assign(**{first: spoilt, second: spoilt[::-1]})
    assert [doubt.columns for doubt in doubts_about(frame)] == [(first,), (second,)]
    assert [doubt.columns for doubt in doubts_about(frame, leave_out=(first,))] == [(second,)]


def test_a_row_no_longer_dwarfs_the_others_without_the_column_that_made_it():
    frame = MEASURES.copy()
    frame.loc[30, "c"] = 500
    assert "large-row" in [doubt.code for doubt in doubts_about(frame)]
    assert doubts_about(frame, leave_out=("c",)) == []


def test_the_doubt_about_a_cell_goes_once_it_is_corrected():
    frame = MEASURES.round(2).astype(object)
    frame.loc[7, "b"] = "1.2.3"
    assert [doubt.cells[0].row for doubt in doubts_about(frame)] == [7]
    assert doubts_about(frame, edits=((7, 1, 1.23),)) == []


@pytest.mark.parametrize("absent", [np.nan, 0])
def test_ranks_that_end_early_are_no_gene_counts(absent):
    rng = np.random.default_rng(1)
    ranks = pd.DataFrame(rng.integers(1, 101, (80, 60))).add_prefix("wk")
    weeks = np.append(rng.integers(5, 12, 79), 60)[:, None]
    doubts = doubts_about(ranks.where(np.arange(60) < weeks, absent))
    assert "gene-counts" not in [doubt.code for doubt in doubts]


@pytest.mark.parametrize(
    ("names", "value"), [(["estimate", "moe"], "estimate"), (range(2001, 2006), "2005")]
)
def test_quantities_that_are_stacked_are_offered_a_pivot(names, value):
    keys = pd.DataFrame(product("pqrstuvw", ["income", "rent"]), columns=["place", "indicator"])
    alike = pd.DataFrame(np.random.default_rng(2).uniform(1, 2, (16, len(names))), columns=names)
    stacked = keys.join(alike.mul([40, 1] * 8, axis=0))
    pivot = ("place", "indicator", value)
    assert changes(stacked) == [{"pivot": pivot}]
    assert changes(stacked, pivot=pivot) == changes(keys.join(alike)) == []
    assert changes(stacked.assign(place=[f"site {x}" for x in range(16)])) == []


def test_a_column_that_numbers_its_groups_is_doubted():
    quakes = np.repeat(np.arange(1, 16), [1] * 14 + [46])
    assert changes(MEASURES.assign(quake=quakes)) == [{"as_annotation": ("quake",)}]
    assert changes(MEASURES.assign(quake=quakes), as_data=("quake",)) == []
    assert changes(MEASURES.assign(quake=np.random.default_rng(3).permutation(quakes))) == []
