import numpy as np
import pytest

from svdlab.readers.documents import Corpus
from svdlab.readers.remarks import Remarks
from svdlab.text.crosstab import comparable_columns, tabulate
from svdlab.text.groups import Group, Grouping

LABELS = np.repeat([0, 1], 20)
GROUPING = Grouping(
    LABELS, None, [Group(np.flatnonzero(n == LABELS), None, None) for n in (0, 1)], []
)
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


def test_ids_texts_and_constants_are_not_offered():
    assert comparable_columns(CORPUS) == ["branch", "side", "stars", "age"]


@pytest.mark.parametrize(
    ("name", "values", "counts", "finding"),
    [
        (
            "branch",
            ["north", "south"],
            [[18, 2], [2, 18]],
            "group 1: 90% of its documents, against 50%",
        ),
        ("side", ["left", "right"], [[10, 10], [10, 10]], "No value of “side” stands out"),
        ("stars", ["2", "9", "10", ""], [[0, 10, 10, 0], [10, 0, 0, 10]], "2 in group 2 to 9.5 in"),
        ("age", [], [[], []], "from 29.5 in group 1 to 49.5 in group 2"),
    ],
)
def test_counts_and_what_they_say(name, values, counts, finding):
    table = tabulate(name, CORPUS.column(name), GROUPING)
    assert (table.values, table.counts.tolist()) == (values, counts)
    assert finding in table.finding


def test_a_share_is_of_the_groups_documents():
    cells = ["north"] * 20 + ["south"] * 15 + ["north"] * 5
    column = Corpus(COLUMNS["id"], [""] * 40, Remarks(), {"branch": cells}).column("branch")
    assert tabulate("branch", column, GROUPING).finding == (
        "“north” stands out in group 1: 100% of its documents, against 62.5% of all."
    )
