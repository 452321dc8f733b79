"""What is left out must not leave, and what leaves must give the same result."""

import base64
import io
import json
import re
import struct
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, example, given, reject, settings
from hypothesis import strategies as st

from svdcore import InputError
from svdlab import sharing
from svdlab.exports import report
from svdlab.files import File
from svdlab.options import TEXTS
from svdlab.studies import load_study
from svdlab.studies.running import run_study
from svdlab.studies.saving import to_share

RNG = np.random.default_rng(0)
COUNT = 24
ROW = "zname05zrowé"  # the only cell from which an encoding can be guessed
ANSWERS = ["Disagree", "Neutral", "Agree"]


def marked(word):
    return [f"{word}{row:02}" for row in range(COUNT)]


# Each column that can be left out has its marker, and so has one row in each of its cells.
PUPILS = pd.DataFrame(
    {
        "name": marked("zname"),
        "a": RNG.normal(50, 9, COUNT).round(2),
        "b": RNG.normal(20, 4, COUNT).round(2),
        "c": RNG.normal(30, 5, COUNT).round(2),
        "zweight": 7731.25 + RNG.permutation(COUNT) * 10_000,
        "zdiagnosis": ["zasthma", "zdyslexia"] * (COUNT // 2),
        "zmood": RNG.choice(ANSWERS, COUNT),
        "team": ["red", "blue", "green"] * (COUNT // 3),
    }
).astype({"b": object})
PUPILS.loc[5, ["name", "a", "b", "team"]] = ROW, 55.123456, "zrow unread", "zrow team"
PUPILS.loc[9, ["name", "a", "c"]] = "zname09zgappy", 44.654321, np.nan
SHEET = pd.DataFrame(
    {
        "name": [*PUPILS.name[1:], "zstranger"],
        "zcontact": marked("zphone"),
        "room": ["north", "south"] * (COUNT // 2),
    }
)[::-1]
NEW = PUPILS.drop([5, 9])[:4].assign(name=marked("znamenew")[:4], zextra="zextra")
NEW.loc[1, "b"] = -999
COLUMN_MARKERS = {
    "name": ["zname"],
    "zweight": ["zweight", "7731.25", 17731.25],
    "zdiagnosis": ["zdiagnosis", "zasthma"],
    "zmood": ["zmood", "Disagree"],
    "zcontact": ["zcontact", "zphone"],
}
PIVOT = '["name","variable","value"]'
STEPS = [
    *(("leave_out", name) for name in COLUMN_MARKERS),
    *(("as_annotation", name) for name in ("zweight", "zdiagnosis", "team")),
    *(("colour", name) for name in (*COLUMN_MARKERS, "room")),
    *(("shape", name) for name in ("zdiagnosis", "zcontact")),
    ("as_label", "name"),
    ("drop_rows", ROW),
    *(("transform", name) for name in ("log", "snv", "difference")),
    *(("missing", name) for name in ("drop", "mean", "zero")),
    ("most_variable", "2"),
    ("prep", "standardize"),
    ("edits", "[[2,1,19.5]]"),
    ("transpose", "1"),
    ("auto", "1"),
    ("rotate", "varimax"),
    ("k", "2"),
    ("categories", "1"),
    ("segments", "2"),
    ("compare", "zdiagnosis"),
    ("names", '["size"]'),
    ("as_data", "zmood"),
    ("alarm_rate", "0.2"),
    ("method", "correspondence"),
    ("intercept", "1"),
    ("as_missing", '["-999"]'),
    ("pivot", PIVOT),
    ("b", "a"),
]
ROLES = "leave_out", "as_annotation", "as_label", "as_data"


@pytest.fixture(autouse=True)
def _reports_without_plotly_itself(monkeypatch):
    monkeypatch.setattr(report, "get_plotlyjs", str)


def csv(name, frame, encoding="utf-8"):
    return File(name, frame.to_csv(index=False).encode(encoding))


def run(key, file, chosen=None, **attachments):
    study = load_study(key)
    data = study.kind.read([file], {})
    chosen = {
        name: text for name, text in (chosen or {}).items() if name in study.options.declared()
    }
    return run_study(study, replace(data, attachments={**data.attachments, **attachments}), chosen)


def shared(outcome, **more):
    return to_share(outcome.data, outcome.options, **more).saved


def reopened(outcome, **attachments):
    save, given = outcome.study.saved, (outcome.data, outcome.result, outcome.options, outcome.k)
    file = File("a.svdlab", save(*given) if save else sharing.to_file(shared(outcome)))
    return run(outcome.key, file, **attachments)


def settings_after(steps):
    """As the page keeps them: a column has the role that it was given last."""
    lists, others = {name: {} for name in (*ROLES, "drop_rows")}, {}
    for name, value in steps:
        for role in ROLES if name in ROLES else ():
            lists[role].pop(value, None)
        if name in lists:
            lists[name][value] = None
        else:
            others[name] = value
    return others | {name: TEXTS.spell(tuple(names)) for name, names in lists.items() if names}


def unpacked(data):
    """The bytes, and whatever is compressed or encoded in them."""
    yield data
    if data.startswith(sharing.MAGIC):
        yield (plain := zlib.decompress(data.partition(b"\n")[2]))
        if (start := plain.find(sharing.MAGIC)) > 0:
            yield from unpacked(plain[start:])
    elif data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        yield from map(archive.read, archive.namelist())
    else:
        for code in re.findall(rb"[A-Za-z0-9+/]{40,}", data.replace(b"\\u002f", b"/")):
            yield base64.b64decode(code[: len(code) // 4 * 4])


def leaks(files, markers):
    needles = [x.encode() if isinstance(x, str) else struct.pack("<d", x) for x in markers]
    return [
        (name, needle)
        for name, data in files.items()
        for part in unpacked(data)
        for needle in needles
        if needle in part
    ]


def all_that_leaves(outcome):
    saved = shared(outcome, further=["zdiagnosis", "zcontact", "zmood", "team"])
    link = base64.urlsafe_b64decode(sharing.to_link(saved).partition(".")[2] + "==")
    files = {name: build() for name, build in outcome.files().items()}
    return files | {"saved": sharing.to_file(saved), "link": zlib.decompress(link)}


def tables_of(outcome):
    """The labels and numbers of each CSV file. Annotations go only if they were chosen."""
    # The vectors of a σ of 0 are arbitrary, so Aₖ stands in for them.
    skipped = "associations.csv", "segments.csv", "U.csv", "Vt.csv"
    tables = {
        name: pd.read_csv(io.BytesIO(build()), index_col=0, dtype={0: str})
        for name, build in outcome.files().items()
        if name.endswith(".csv") and name not in skipped
    }
    unsent = ["source row", "zweight", "zmood"]
    return {
        name: table.select_dtypes("number").drop(columns=unsent, errors="ignore")
        for name, table in tables.items()
    }


def assert_same(after, before):
    assert after.k == before.k
    tables, own = tables_of(after), tables_of(before)
    assert tables.keys() == own.keys()
    for name, table in tables.items():
        pd.testing.assert_frame_equal(table, own[name], rtol=1e-7, atol=1e-7, obj=name)


@settings(max_examples=settings.default.max_examples // 3, phases=[Phase.generate])
@given(
    st.sampled_from(["pca", "pca", "decompose", "solve"]),
    st.sampled_from(["utf-8", "cp1252"]),
    st.lists(st.sampled_from(STEPS), min_size=5, max_size=14, unique=True),
)
@example("pca", "cp1252", [("drop_rows", ROW), ("leave_out", "name"), ("segments", "2")])
@example("pca", "utf-8", [("as_data", "zmood"), ("categories", "1"), ("rotate", "varimax")])
@example("pca", "utf-8", [("pivot", PIVOT), ("drop_rows", ROW), ("leave_out", "zdiagnosis")])
@example("solve", "cp1252", [("categories", "1"), ("leave_out", "zdiagnosis")])
def test_what_is_left_out_is_in_nothing_that_leaves_and_the_rest_gives_the_same_result(
    key, encoding, steps
):
    chosen, attachments = settings_after(steps) | {"drop_blanks": "1"}, {}
    if "as_data" in chosen:
        chosen["order"] = TEXTS.spell((" < ".join(ANSWERS),))
    fit, new = PUPILS, NEW
    if "pivot" in chosen:
        fit, new = (x.melt(x.columns.drop(["a", "b", "c"]).tolist()) for x in (fit, new))
    if key != "solve":
        attachments["annotations"] = csv("sheet.csv", SHEET)
    if key == "pca" and "transpose" not in chosen:
        attachments["rows"] = csv("new.csv", new)
    try:
        outcome = run(key, csv("class.csv", fit, encoding), chosen, **attachments)
        outcome.files()
    except InputError:  # such as a colour that transposing has done away with
        reject()
    left_out = json.loads(chosen.get("leave_out", "[]"))
    markers = ["zstranger", "zextra", *(x for name in left_out for x in COLUMN_MARKERS[name])]
    if key == "solve":
        drops_row = drops_gappy = "transpose" not in chosen
    else:
        drops_row = "drop_rows" in chosen and not ("transpose" in chosen and "name" in left_out)
        # Otherwise the row has had its part in choosing the columns, or in a change.
        is_idle = chosen.keys().isdisjoint(["most_variable", "transpose"])
        is_idle &= chosen.get("transform") != "difference"
        drops_gappy = chosen.get("missing") == "drop" and is_idle
    markers += ["zrow", "55.123456", 55.123456] * drops_row
    markers += ["zgappy", "44.654321", 44.654321] * drops_gappy
    assert leaks(all_that_leaves(outcome), markers) == []
    assert_same(reopened(outcome), outcome)


def test_the_search_finds_what_is_not_left_out():
    chosen = {"colour": "zdiagnosis"}
    outcome = run("pca", csv("class.csv", PUPILS), chosen, rows=csv("new.csv", NEW))
    files = all_that_leaves(outcome)
    assert {"saved", "link", "report.html"} <= dict(leaks(files, ["zasthma"])).keys()
    assert {"saved", "link", "reproduce.py"} <= dict(leaks(files, ["55.123456", 55.123456])).keys()
    assert {"saved", "alarms.csv"} <= dict(leaks(files, ["znamenew"])).keys()


def test_only_the_annotations_in_use_are_sent():
    chosen = {"colour": "room", "as_annotation": '["team"]'}
    outcome = run("pca", csv("class.csv", PUPILS), chosen, annotations=csv("sheet.csv", SHEET))
    parcel = to_share(outcome.data, outcome.options)
    assert parcel.sent == ["name", "team", "room", "a", "b", "c", "zweight"]
    assert parcel.spare == ["zdiagnosis", "zmood", "zcontact"]
    assert parcel.saved.matrix.groups["room"] == ["", *SHEET.room[:0:-1]]


@pytest.mark.parametrize("key", ["pca", "solve"])
def test_text_that_is_no_category_stays_behind_and_a_row_of_categories_alone_goes(key):
    frame = PUPILS.drop([5, 9]).assign(remark=[*marked("zremark")[:21], "zremark00"])
    frame.loc[3, ["a", "b", "c", "zweight"]] = np.nan
    outcome = run(key, csv("class.csv", frame), {"categories": "1", "drop_blanks": "1"})
    assert list(shared(outcome).matrix.groups) == ["zdiagnosis", "zmood", "team"]
    assert_same(reopened(outcome), outcome)


def test_b_from_a_file_goes_without_the_rows_that_were_dropped():
    A, b = File("A", b"[1 0; nan 77; 0 2; 88 1]"), File("b", b"[0.1; 99; 8; nan]")
    outcome = run("solve", A, {"drop_blanks": "1"}, b=b)
    saved = shared(outcome)
    assert (saved.matrix.values.tolist(), saved.settings["b_typed"]) == (
        [[1, 0], [0, 2]],
        "0.1\n8.0",
    )
    assert reopened(outcome).account().record["x"] == pytest.approx([0.1, 4])


def test_a_variable_left_out_of_a_correlation_matrix_takes_its_row_along():
    frame = PUPILS.drop([5, 9])[["a", "b", "c", "zweight"]].astype(float).corr()
    chosen = {"covariance": "22", "leave_out": '["zweight"]'}
    outcome = run("pca", csv("r.csv", frame.reset_index()), chosen)
    assert leaks(all_that_leaves(outcome), ["zweight", frame.a.zweight]) == []
    assert_same(reopened(outcome), outcome)


def test_a_reopened_analysis_numbers_the_answers_of_a_newer_file():
    chosen = {"as_data": '["zmood"]', "order": '["Disagree < Neutral < Agree"]'}
    outcome = run("pca", csv("class.csv", PUPILS), chosen)
    new = reopened(outcome, rows=csv("new.csv", NEW)).result.projection.table
    assert new.values[:, -1].tolist() == [ANSWERS.index(answer) + 1 for answer in NEW.zmood]


WIDE = PUPILS.drop([5, 9]).set_index("name")[["a", "b", "c"]].astype(float)
LONG = WIDE.reset_index().melt("name").assign(zremark="zsecret")


@pytest.mark.parametrize(
    ("frame", "later", "chosen"),
    [
        (
            LONG,
            LONG[LONG.name.isin(["zname01", "zname02"])],
            {
                "pivot": PIVOT,
                "transform": "log",
                "leave_out": '["zremark"]',
            },
        ),
        (WIDE.T.reset_index(), WIDE[1:3].T[::-1].reset_index(), {"transpose": "1"}),
        (WIDE.reset_index(), WIDE.iloc[1:3, ::-1].reset_index(), {"leave_out": '["b"]'}),
    ],
)
def test_a_reopened_analysis_takes_a_newer_file_as_the_first_did(frame, later, chosen):
    chosen |= {"drop_rows": '["zname07"]'}
    outcome = run("pca", csv("fit.csv", frame), chosen)
    assert leaks(all_that_leaves(outcome), ["zname07", "zsecret"]) == []
    twice = reopened(reopened(outcome), rows=csv("later.csv", later))
    for found in twice.result, reopened(twice).result:
        assert found.projection.labels == ["zname01", "zname02"]
        assert found.projection.scores == pytest.approx(outcome.result.analysis.model.scores[1:3])


def test_a_reopened_analysis_keeps_its_missing_code_and_decimal_mark():
    def written(frame):
        return File("a.csv", frame.to_csv(sep="\t", decimal=",", float_format="%.3f").encode())

    study, later = load_study("pca"), WIDE[:2].assign(b=[-999.0, 20.0])
    data = study.kind.read([written(WIDE)], {"missing_code": -999, "decimal": "comma"})
    found = reopened(run_study(study, data, {}), rows=written(later)).result
    assert found.projection.table.values == pytest.approx(
        later.replace(-999, np.nan).to_numpy(), nan_ok=True
    )


@pytest.mark.parametrize("name", ["version-3.svdlab", "version-3.link"])
def test_a_frozen_analysis_keeps_its_new_rows_and_reads_newer_ones_as_it_did(name):
    """These stand for what users hold, and are never regenerated."""
    frozen = (Path(__file__).parents[2] / "data" / name).read_bytes()
    from_link = load_study("pca").kind.from_link
    file = from_link(frozen.decode().strip()) if name.endswith("link") else File(name, frozen)
    found = run("pca", file).result
    assert found.analysis.table.values[2].tolist() == pytest.approx([3, 17 / 3, 1])
    assert found.projection.table.values.tolist() == [[3.5, 7, 2]]
    later = File("later.csv", b"day;mood;flow;heat\nsat;Low;-999;1,250\n")
    new = run("pca", file, rows=later).result.projection.table
    assert new.values[0].tolist() == pytest.approx([1.25, np.nan, 1], nan_ok=True)
