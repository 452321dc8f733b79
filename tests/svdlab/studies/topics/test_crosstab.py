import numpy as np
import pytest

from svdlab.readers.documents import Corpus
from svdlab.readers.remarks import Remarks
from svdlab.studies.topics.crosstab import above_chance, comparable_columns, holds_amounts, tabulate
from svdlab.studies.topics.figures import crosstab_cells
from svdlab.studies.topics.groups import Group, Grouping

LABELS = np.repeat([0, 1], 20)
GROUPS = [
    Group(n + 1, name, np.flatnonzero(n == LABELS), None, None)
    for n, name in enumerate(["food", "noise"])
]
GROUPING = Grouping(LABELS, None, GROUPS, LABELS, ["food", "noise"])
COLUMNS = {
    "id": [str(n) for n in range(40)],
    "remark": [f"text {n}" for n in range(40)],
    "year": ["2024"] * 40,
    "branch": ["north"] * 18 + ["south"] * 20 + ["north"] * 2,
    "side": ["left", "right"] * 20,
    "stars": ["10", "9"] * 10 + ["", "2"] * 10,
    "age": [str(20 + n) for n in range(40)],
}
CORPUS = Corpus(COLUMNS["id"], [""] * 40, Remarks(), COLUMNS)


def column_of(cells):
    return Corpus([], [], Remarks(), {"x": list(map(str, cells))}).column("x")


def table_of(name, column):
    return tabulate(name, column, GROUPING, as_amounts=holds_amounts(name, column))


def test_ids_texts_and_constants_are_not_offered():
    assert comparable_columns(CORPUS) == ["branch", "side", "stars", "age"]


@pytest.mark.parametrize(
    ("name", "values", "counts", "finding"),
    [
        ("branch", ["north", "south"], [[18, 2], [2, 18]], "is “north” (18 of 20, 90%)"),
        ("side", ["left", "right"], [[10, 10], [10, 10]], "No value of “side” stands out"),
        ("stars", ["2", "9", "10", ""], [[0, 10, 10, 0], [10, 0, 0, 10]], "2 in group “2: noise”"),
        ("age", [], [[], []], "from 29.5 in group “1: food” to 49.5 in group “2: noise”"),
    ],
)
def test_counts_and_what_they_say(name, values, counts, finding):
    table = table_of(name, CORPUS.column(name))
    assert (table.values, table.counts[:-1].tolist()) == (values, counts)
    assert finding in table.findings[0]


def test_every_value_that_stands_out_is_named_with_its_share_and_total():
    table = table_of("branch", column_of(["north"] * 20 + ["south"] * 15 + ["north"] * 5))
    assert sorted(table.findings) == [
        "Group “1: food” has 50% of all documents, but a larger share of those whose “branch” is "
        "“north” (20 of 25, 80%).",
        "Group “2: noise” has 50% of all documents, but a larger share of those whose “branch” is "
        "“south” (15 of 15, 100%).",
    ]
    assert crosstab_cells(table, GROUPING) == {
        "group": ["1: food", "2: noise", "total"],
        "all": ["20 (50%)", "20 (50%)", "40"],
        "north": ["20 (80%)", "5 (20%)", "25"],
        "south": ["0 (0%)", "15 (100%)", "15"],
    }


def test_many_values_stand_in_rows():
    cells = crosstab_cells(table_of("shop", column_of(list("abcdefghijklmnopqrst") * 2)), GROUPING)
    assert {name: column[:2] for name, column in cells.items()} == {
        "shop": ["all", "a"],
        "1: food": ["20 (50%)", "1 (50%)"],
        "2: noise": ["20 (50%)", "1 (50%)"],
        "total": ["40", "2"],
    }


def test_chance_alone_seldom_makes_a_finding():
    rng, chances = np.random.default_rng(0), np.outer(0.5 ** np.arange(8), 0.8 ** np.arange(16))
    assert sum(bool(above_chance(rng.poisson(30 * chances))) for _ in range(100)) <= 5


@pytest.mark.parametrize(
    ("name", "numbers", "are_amounts"),
    [
        ("支店コード", range(101, 117), False),
        ("branch", range(101, 117), False),
        ("store", [3, 7, 12], False),
        ("opened", [2021, 2022, 2023], False),
        ("desk", ["007", "012"], False),
        ("stars", range(1, 6), True),
        ("height", range(150, 190), True),
        ("price", [100, 150, 120, 140], True),
    ],
)
def test_codes_are_not_averaged(name, numbers, are_amounts):
    assert holds_amounts(name, column_of([*numbers] * 3)) == are_amounts
