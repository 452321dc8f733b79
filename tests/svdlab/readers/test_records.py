"""The stages that ratings, documents and names share with matrices."""

import gzip

import pandas as pd
import pytest

from svdcore import InputError
from svdlab import limits
from svdlab.readers.grids import read_records
from tests.samples import saved, xlsx

ANSWERS = [
    "The soup was cold, and the bread stale",
    "Friendly staff brought warm bread",
    "Parking was hard to find nearby",
    "We waited an hour for a table",
]
ROWS = [[str(n), f"2021-03-0{n}", text] for n, text in enumerate(ANSWERS, 1)]
BODY = "\n".join(f'{n},{day},"{text}"' for n, day, text in ROWS)
NAMES = ["id", "day", "comment"]
HEAD = ",".join(NAMES)


def table(data, **overrides):
    records = read_records(data if isinstance(data, bytes) else data.encode(), **overrides)
    columns = map(records.texts, range(len(records.names)))
    return records.names, list(map(list, zip(*columns, strict=True)))


@pytest.mark.parametrize(
    "data",
    [
        f"{HEAD}\n{BODY}",
        f"# Exported: today\n# By: me, myself, I\n{HEAD}\n{BODY}",
        f'"# Exported, today",,\n{HEAD}\n{BODY}',
        f"#{HEAD}\n{BODY}",
        f"Survey,,\n\n{HEAD}\n{BODY}",
        f"Form,Visit\nAnswers,4\n{HEAD}\n{BODY}\n\nRows,4",
        f"{HEAD}\n,,-\n{BODY}\nTotal,,4",
        f"{HEAD}\n{BODY}\n".replace("\n", ",\n"),
        f"Details,,Values\n{HEAD}\n{BODY}",
        f"{HEAD}\ninteger,date,string\n{BODY}",
        f'{HEAD}\n"{{""key"":1}}","{{""key"":2}}","{{""key"":3}}"\n{BODY}',
        gzip.compress(f"{HEAD}\n{BODY}".encode()),
        xlsx(s=[["# a note"], NAMES, *ROWS]),
        saved(pd.DataFrame(ROWS, columns=NAMES).to_parquet),
    ],
    ids=lambda data: data[:20] if isinstance(data, str) else "binary",
)
def test_what_surrounds_a_table_is_no_part_of_it(data):
    assert table(data) == (NAMES, ROWS)


@pytest.mark.parametrize(
    ("text", "names", "count"),
    [
        (BODY, ["1", "2", "3"], 4),
        (f"no,when,What did you think of your visit today?\n{BODY}", ["no", "when"], 4),
        (f"id,day,Q1\nNumber,Date,How was it?\n{BODY}", ["id Number", "day Date"], 4),
        (f"no,when,Why?\n,,Open answer\n{BODY}", ["no", "when", "Why? Open answer"], 4),
        ("who,what\n" + "".join(f"u{n},thing {n}\n" for n in range(3000)), ["who", "what"], 3000),
        ("day,text\nunknown,It was fine\n" + "May 1,It was good\n" * 5, ["day", "text"], 6),
        ("run,dose\nSRR1,high\nSRR2,low", ["run", "dose"], 2),
        ("ann,tea\nbob,milk\nann,jam", ["1", "2"], 3),
        ("who,what\n" + "ann,tea\nbob,milk\n" * 4, ["who", "what"], 8),
        ("1::0104257::8\n1::17::7\n2::17::9", ["1", "2", "3"], 3),
        ("C536379,85123,6\n536380,71053,2\n536381,84406,8", ["1", "2", "3"], 3),
        ("order,item\n#1001,tea\n#1002,jam\n#1003,tea", ["order", "item"], 3),
        ("name,item\n@ann,tea\nbob,jam\n@cy,tea", ["name", "item"], 3),
        ("tea,milk,bread\nmilk\njam,bread\ntea,jam,milk,eggs", ["1"], 4),
        ('"dose" "site"\n"s1" 5 "A"\n"s2" 7 "B"', ["1", "dose", "site"], 2),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_headers_are_told_from_rows(text, names, count):
    found, rows = table(text)
    assert (found[: len(names)], len(rows)) == (names, count)


def test_overrides_settle_the_header_and_the_footer():
    assert table("a,b\nc,d\ne,f", header_rows=1, skip_footer=1) == (["a", "b"], [["c", "d"]])
    assert table(f"{HEAD}\n{BODY}", header_rows=0)[1][0] == NAMES


def test_codes_count_in_order_of_appearance_across_batches():
    codes, texts = read_records(b"id,n\n" + b"007,1\n7,2\n 7,3\n" * 20_000).codes(0)
    assert (texts, codes.tolist()) == (["007", "7"], [0, 1, 1] * 20_000)


def test_an_unquoted_separator_is_refused_by_line():
    with pytest.raises(InputError, match="Line 3 has 3 cells"):
        read_records(b"id,text\n1,red\n2,red, ripe\n3,blue").check_rows()


def test_the_limit_on_rows_is_that_of_their_kind(monkeypatch):
    monkeypatch.setenv("SVDLAB_MAX_SIDE", "500")
    monkeypatch.setenv("SVDLAB_MAX_RATINGS", "3000")
    assert len(read_records(b"1,2,3\n" * 3000, limits.RATINGS)) == 3000
    with pytest.raises(InputError, match="SVDLAB_MAX_RATINGS"):
        read_records(b"1,2,3\n" * 8000, limits.RATINGS)


def test_a_header_without_the_cell_above_unquoted_row_names():
    names, rows = table("cond\tbatch\ns1\tctl\t1\ns2\ttrt\t1\ns3\ttrt\t2")
    assert (names[1:], rows[2]) == (["cond", "batch"], ["s3", "trt", "2"])
