import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from svdlab.cli import main

RNG = np.random.default_rng(0)
ZONES = np.array(["suburb", "centre", "suburb", "rural"] * 10)
AREA = RNG.uniform(30, 120, 40).round(1)
EXTRA = 400 * (ZONES == "centre") - 150 * (ZONES == "rural")
FLATS = pd.DataFrame({"area": AREA, "zone": ZONES, "rent": 200 + 5 * AREA + EXTRA})


@pytest.fixture
def solve(tmp_path, capsys):
    def run(frame, *flags):
        frame.to_csv(tmp_path / "table.csv", index=False)
        assert main(["solve", str(tmp_path / "table.csv"), "--json", *flags]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_categories_are_coded_against_a_named_reference(solve):
    found = solve(FLATS, "--auto")
    assert found["labels"] == ["intercept", "area", "zone = centre", "zone = rural"]
    assert_allclose(found["x"], [200, 5, 400, -150])
    assert "the reference: “zone = suburb”" in found["notes"][-1]
    assert found["doubts"] == []


def test_without_an_intercept_each_level_has_its_own(solve):
    assert_allclose(solve(FLATS, "--categories")["x"], [5, 600, 50, 200])


def test_unused_categories_raise_a_doubt_unless_the_user_set_them_aside(solve):
    advice = solve(FLATS)["advice"][0]
    assert (advice["columns"], advice["flags"]) == (["zone"], ["--categories", "--intercept"])
    assert solve(FLATS, "--auto", "--leave-out", "zone")["labels"][-1] == "area"


def test_only_a_column_that_is_no_predictor_is_called_left_out(solve):
    flats = FLATS.assign(day="2024-01-31", name=[f"flat {i}" for i in range(40)])

    def left_out(*flags):
        notes = solve(flats[["name", "day", "area", "zone", "rent"]], *flags)["notes"]
        return [note for note in notes if note.startswith("Left out")]

    assert left_out() == ["Left out of the matrix: “day”, “zone”."]
    assert left_out("--categories") == ["Left out of the matrix: “day”."]


def test_categories_alone_give_the_groups_means(solve):
    found = solve(FLATS[["zone", "rent"]], "--categories")
    assert_allclose(found["x"], FLATS.groupby("zone")["rent"].mean())


def test_a_level_seen_only_in_dropped_rows_gets_no_column(solve):
    found = solve(FLATS.assign(area=np.where(ZONES == "rural", np.nan, AREA)), "--auto")
    assert_allclose(found["x"], [200, 5, 400])


def test_a_missing_category_is_no_level_unless_it_is_common(solve):
    found = solve(FLATS.assign(zone=["NA", *ZONES[1:]]), "--auto")
    assert found["shape"] == [39, 4]
    found = solve(FLATS.assign(zone=np.where(ZONES == "rural", "", ZONES)), "--auto")
    assert dict(zip(found["labels"], found["x"], strict=True))["zone = (blank)"] == pytest.approx(
        -150
    )


def test_a_level_that_others_imply_gets_no_coefficient(solve):
    found = solve(FLATS.assign(trams=np.where(ZONES == "centre", "some", "few")), "--auto")
    assert_allclose(found["x"], [200, 5, 400, -150])
    assert any("imply them: “trams = some”" in note for note in found["notes"])


def test_a_category_of_too_many_levels_is_named(solve):
    frame = pd.concat([FLATS] * 4).assign(street=[f"lane {x % 60}" for x in range(160)])
    assert any("Not analysed: “street”" in note for note in solve(frame, "--auto")["notes"])


def test_an_id_that_is_asked_for_as_b_is_not_called_absent(tmp_path, capsys):
    FLATS.assign(store_id=range(101, 141)).to_csv(path := tmp_path / "flats.csv", index=False)
    assert main(["solve", str(path), "--b", "store_id"])
    assert "change its role" in capsys.readouterr().err


def test_a_year_in_the_last_column_is_a_predictor_unless_chosen(solve):
    frame = FLATS.rename(columns={"rent": "cost"}).assign(year=RNG.integers(2000, 2009, 40))
    assert "year" in solve(frame, "--auto")["labels"]
    assert "year" not in solve(frame, "--auto", "--b", "year")["labels"]


@pytest.mark.parametrize("offset", [0, 20])
@pytest.mark.parametrize("noise", [0, 1])
def test_an_intercept_is_added_unless_the_fit_is_exact_without(solve, offset, noise):
    line = pd.DataFrame({"x": AREA, "y": offset + 2 * AREA + noise * np.sin(np.arange(40))})
    assert ("intercept" in solve(line, "--auto")["labels"]) == bool(offset or noise)
    assert bool(solve(line)["doubts"]) == bool(offset)


def test_an_exercise_is_solved_as_given(solve):
    homework = pd.DataFrame({"p": [1, 0, 1], "q": [0, 1, 1], "b": [6, 5, 1]})
    assert solve(homework, "--auto")["advice"] == []
