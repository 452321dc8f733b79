import re
import runpy

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

RNG = np.random.default_rng(0)
KIND = np.repeat([0, 1, 2], [70, 50, 30])
CUSTOMERS = pd.DataFrame(
    {
        "months": np.array([5, 60, 30])[KIND] + RNG.normal(0, 2, 150),
        "spend": np.array([200, 210, 900])[KIND] + RNG.normal(0, 20, 150),
        "calls": np.array([9, 2, 2])[KIND] + RNG.normal(0, 0.5, 150),
        "left": np.where(np.arange(150) % np.array([2, 10, 5])[KIND] == 0, "yes", "no"),
    },
    pd.Index([f"c{n}" for n in range(150)], name="customer"),
)
FLAGS = "--standardize", "--segments", "auto"


def test_segments_are_found_and_described_in_the_columns_units(command):
    record, read = command(CUSTOMERS.to_csv(), *FLAGS)
    assert read("scores.csv")["segment"].tolist() == (KIND + 1).tolist()
    assert [one["size"] for one in record["segments"]] == [70, 50, 30]
    assert record["colour"] == "segment"
    segments, groups = read("segments.csv"), CUSTOMERS.groupby(KIND)
    assert_allclose(segments[["months", "spend"]], groups[["months", "spend"]].mean())
    assert_allclose(segments["left = yes"], [0.5, 0.1, 0.2])
    spend = CUSTOMERS.spend
    assert segments.description[3].startswith(
        f"high “spend” (mean {spend[KIND == 2].mean():.0f}, against {spend.mean():.0f} overall)"
    )
    standardised = (x := CUSTOMERS.iloc[:, :3]) / x.std()
    far = np.linalg.norm(standardised - standardised.groupby(KIND).transform("mean"), axis=1)
    assert far[int(record["segments"][0]["typical_rows"][0][1:])] < np.median(far[:70])
    assert "no-real-groups" not in [advice["code"] for advice in record["advice"]]


def test_names_and_the_comparison_reach_the_files(command, tmp_path):
    names = "<b>New</b>", "Loyal", "Big"
    _, read = command(CUSTOMERS.to_csv(), *FLAGS, "--segment-names", *names)
    assert read("scores.csv")["segment name"].tolist() == [names[kind] for kind in KIND]
    report = (tmp_path / "out/report.html").read_text()
    assert "“left” is “yes” runs from 10% in “Loyal” to 50% in “&lt;b&gt;New" in report
    assert re.findall(r">(\d: .*?)<", (tmp_path / "out/scores.svg").read_text())[1:] == [
        "2: Loyal",
        "3: Big",
    ]
    assert "<b>New" not in report.rpartition("<main>")[2]


def test_one_cloud_is_said_to_have_no_groups(command):
    cloud = pd.DataFrame(RNG.standard_normal((300, 4)) * [3, 2, 1, 1], columns=list("abcd"))
    record, _ = command(cloud.to_csv(index=False), "--segments", 3)
    assert len(record["segments"]) == 3
    assert [advice["code"] for advice in record["advice"]] == ["no-real-groups"]


@pytest.mark.parametrize("more", [("-k", 1), ("--rotate", "promax", "-k", 2), ("--categories",)])
def test_new_rows_and_the_script_give_the_same_segments(command, tmp_path, more):
    (path := tmp_path / "new.csv").write_text(CUSTOMERS.iloc[::-7].to_csv())
    _, read = command(CUSTOMERS.to_csv(), *FLAGS, "--new-rows", path, *more)
    segments = read("scores.csv")["segment"]
    assert read("new_scores.csv")["segment"].tolist() == segments.iloc[::-7].tolist()
    script = runpy.run_path(str(tmp_path / "out/reproduce.py"))
    assert script["segments"].tolist() == segments.tolist()


def test_a_users_own_segment_column_is_kept(command):
    _, read = command(CUSTOMERS.rename(columns={"left": "segment"}).to_csv(), *FLAGS)
    assert read("scores.csv")["segment"].tolist() == CUSTOMERS.left.tolist()
    assert read("scores.csv")["segment (found)"].tolist() == (KIND + 1).tolist()


def test_filled_cells_take_no_part_in_a_description(command):
    holed = CUSTOMERS.assign(calls=CUSTOMERS.calls.mask(np.arange(150) % 25 == 0))
    _, read = command(holed.to_csv(), *FLAGS)
    assert_allclose(read("segments.csv")["calls"], holed.calls.groupby(KIND).mean())


def test_a_log_scale_is_undone_in_a_description(command):
    _, read = command(
        CUSTOMERS.assign(months=CUSTOMERS.months + 9).to_csv(), *FLAGS, "--transform", "log"
    )
    assert_allclose(read("segments.csv")["spend"], CUSTOMERS.spend.groupby(KIND).mean())


def test_an_outcome_is_compared_and_forms_no_segment_or_else_the_result_says_so(command, tmp_path):
    frame = CUSTOMERS.assign(plan=np.array(["a", "b", "b"])[KIND], churn=CUSTOMERS.left)
    text, flags = frame.drop(columns="left").to_csv(), ("--categories", "--segments", 3)
    for auto in [], ["--auto"]:
        record, _ = command(text, *flags, *auto)
        report = (tmp_path / "out/report.html").read_text()
        assert "“churn” is “yes” runs from 10%" in report
        assert ("churn = yes" in record["col_labels"]) == ("helped to form" in report) == (not auto)
        left_out = re.findall("Left out of the matrix: (.*)</li>", report)
        assert left_out == (["“churn”."] if auto else [])


def test_segments_are_not_compared_by_a_column_in_which_they_are_alike(command, tmp_path):
    command(CUSTOMERS.assign(left=["yes", "no"] * 75).to_csv(), *FLAGS)
    assert "runs from" not in (tmp_path / "out/report.html").read_text()


def test_a_few_rows_get_a_few_segments(command):
    pairs = pd.DataFrame(np.repeat(RNG.normal(size=(12, 3)), 2, axis=0), columns=list("abc"))
    assert len(command(pairs.to_csv(index=False), "--segments", "auto")[0]["segments"]) <= 3


def test_a_saved_analysis_describes_its_segments_alike(command, tmp_path):
    saved = tmp_path / "saved.svdlab"
    frame = CUSTOMERS.assign(plan=np.array(["a", "b", "c"])[KIND])
    first, _ = command(frame.to_csv(), *FLAGS, "--save", saved)
    assert "“plan” = “a”" in first["segments"][0]["description"]
    assert command(saved)[0]["segments"] == first["segments"]
