"""The first result of PCA with the recommended set-up, through the command."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest

from svdlab.command import run_command

AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
ITEMS = [f"Q{place}" for place in range(1, 9)]


@pytest.fixture
def pca(tmp_path):
    def run(frame, *flags, header=True):
        frame.to_csv(path := tmp_path / "table.csv", index=False, header=header)
        return json.loads(run_command("pca", [str(path), "--json", *flags]))

    return run


def steps(record):
    return {one["code"]: one for one in record["advice"] if one["applied"]}


def answers(rows=120):
    rng = np.random.default_rng(0)
    values = rng.normal(3, 0.8, (rows, 1)) + rng.normal(0, 0.8, (rows, len(ITEMS)))
    return pd.DataFrame(values.round().clip(1, 5).astype(int), columns=ITEMS)


def export(items):
    rng, rows = np.random.default_rng(1), len(items)
    records = {
        "Progress": rng.integers(80, 101, rows),
        "Duration (in seconds)": rng.integers(60, 9000, rows),
        "LocationLatitude": rng.uniform(30, 48, rows).round(3),
        "Age": rng.integers(18, 80, rows),
    }
    return pd.concat([pd.DataFrame(records), items], axis=1)


def shares_of_correlations(frame):
    return np.linalg.eigvalsh(frame.corr())[::-1] / frame.shape[1]


def long_table(**keys):
    frame = pd.DataFrame(itertools.product(*keys.values()), columns=list(keys))
    return frame.assign(Value=np.random.default_rng(2).lognormal(3, 1, len(frame)).round(2))


@pytest.mark.parametrize("has_records", [True, False])
def test_answers_in_words_give_the_result_of_their_numbers(pca, has_records):
    words = answers().map(lambda place: AGREE[place - 1])
    record = pca(export(words) if has_records else words, "--auto")
    assert record["col_labels"] == ITEMS
    assert record["explained"][:3] == pytest.approx(shares_of_correlations(answers())[:3])


def test_the_printed_flags_give_the_same_result(pca):
    table = export(answers().map(lambda place: AGREE[place - 1]))
    automatic = pca(table, "--auto")
    flags = [word for step in steps(automatic).values() for word in step["flags"]]
    assert pca(table, *flags)["singular_values"] == automatic["singular_values"]


def test_without_auto_nothing_is_done_but_all_is_said(pca):
    record = pca(export(answers()))
    assert record["shape"] == [120, 12] and not steps(record)
    assert any("Duration" in doubt for doubt in record["doubts"])


def test_the_users_own_choices_win(pca):
    record = pca(export(answers()), "--auto", "--as-data", "Age", "--center")
    assert record["col_labels"] == ["Age", *ITEMS]
    assert list(steps(record)) == ["describing"]


def test_a_duration_is_set_aside_beside_sliders(pca):
    sliders = answers() * 19 + np.random.default_rng(3).integers(0, 5, (120, 8))
    assert pca(export(sliders), "--auto")["col_labels"] == ITEMS


@pytest.mark.parametrize("code", [9, 99, -99])
def test_a_code_for_no_answer_counts_as_a_blank(pca, code):
    gaps = np.random.default_rng(4).random((120, 8)) < 0.04
    coded, blank = (pca(answers().mask(gaps, x), "--auto") for x in (code, np.nan))
    assert steps(coded)["no-answer"]["flags"] == ["--as-missing", str(code)]
    assert coded["singular_values"] == pytest.approx(blank["singular_values"])


def test_new_rows_lose_their_codes_too(pca, tmp_path):
    answers(4).assign(Q1=[99, np.nan, 3, 3], Q2=3, Q3=3, Q4=3, Q5=3, Q6=3, Q7=3, Q8=3).to_csv(
        new := tmp_path / "new.csv", index=False
    )
    pca(answers(), "--as-missing", "99", "--new-rows", str(new), "--out", str(tmp_path / "out"))
    scores = pd.read_csv(tmp_path / "out" / "new_scores.csv")["PC1"]
    assert scores[0] == pytest.approx(scores[1])


def test_answers_in_no_known_order_are_asked_about_and_mapped_as_categories(pca):
    record = pca(export(answers().map(lambda place: "vwxyz"[place - 1] * 3)), "--auto")
    assert record["method"] == "mca"
    assert [one["columns"] for one in record["advice"] if not one["applied"]][:1] == [ITEMS]


def test_the_factors_of_a_design_are_known_by_their_layout(pca):
    frame = long_table(who=range(101, 131), step=[10, 20, 40])
    rng = np.random.default_rng(5)
    frame = frame.assign(**{name: rng.normal(50, 9, len(frame)).round() for name in "abcd"})
    assert pca(frame, "--auto")["col_labels"] == ["Value", "a", "b", "c", "d"]


def test_columns_without_names_are_no_axis(pca):
    values = np.random.default_rng(6).uniform(1, 2, (40, 6)) * [1, 10, 1000, 1, 5, 50]
    frame = pd.DataFrame(values.round(2))
    frame.insert(4, "name", [f"car {place}" for place in range(40)])
    assert "mixed-units" in steps(pca(frame, "--auto", header=False))


def test_a_long_table_has_its_subjects_and_times_as_rows(pca):
    frame = long_table(
        Country=list("ABCDEFG"),
        Element=["yield", "output", "acres"],
        Item=["wheat", "rice", "oats", "rye"],
        Year=[2020, 2021],
    )
    assert pca(frame.assign(Lower=frame.Value * 0.9), "--auto")["shape"] == [14, 12]


def test_the_notes_name_what_a_pivot_drops_and_not_its_keys(pca):
    frame = long_table(country=list("ABCDEFG"), year=range(2001, 2007))
    frame.insert(0, "rownames", range(1, len(frame) + 1))
    assert any("matrix: “country”" in note for note in pca(frame)["notes"])
    notes = pca(frame.assign(people=frame.Value * 1.7), "--auto")["notes"]
    assert "Not in the pivot, and so not analysed: “people”." in notes
    assert not any("Left out" in note for note in notes)


def test_an_ordinary_row_is_no_average_because_another_is_huge(pca):
    values = np.random.default_rng(7).normal(50, 5, (300, 4))
    values[200] *= 1000
    frame = pd.DataFrame(values, columns=list("abcd"))
    frame.insert(0, "name", [f"site {place}" for place in range(300)])
    advice = {one["code"]: one["rows"] for one in pca(frame)["advice"] if one["rows"]}
    assert advice == {"large-row": ["site 200"]}


@pytest.mark.parametrize(
    ("name", "columns", "codes"),
    [
        ("bfi.csv.gz", 25, ["describing", "answer-scale"]),
        ("plant/normal.csv.gz", 52, ["mixed-units"]),
        ("treasury_yields.csv.gz", 13, ["mostly-empty"]),
        ("milk_nir.csv.gz", 601, ["describing"]),
        ("gapminder.csv", 12, ["long-table"]),
    ],
)
def test_public_tables(public_file, name, columns, codes):
    record = json.loads(
        run_command("pca", [str(public_file(f"tables/{name}")), "--json", "--auto"])
    )
    assert (record["shape"][1], list(steps(record))) == (columns, codes)


def test_a_correlation_table_as_papers_print_it_asks_for_its_observations(pca):
    printed = answers().corr().round(2).astype(object).where(np.tri(8, k=-1, dtype=bool), "")
    record = pca(printed.mask(np.eye(8, dtype=bool), "—").reset_index(), "--auto")
    assert record["advice"][0]["flags"] == ["--covariance", "N"]


def test_the_item_that_a_table_is_sorted_by_is_no_code(pca):
    assert pca(answers().clip(2, 4).sort_values("Q1") - 1, "--auto")["col_labels"][0] == "Q1"


def test_huge_values_are_judged_as_small_ones(pca):
    frame = pd.DataFrame(np.random.default_rng(8).normal(size=(9, 4)), columns=list("abcd"))
    assert steps(pca(frame * 1e300, "--auto")) == steps(pca(frame, "--auto")) == {}
