import io
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from svdcore import InputError
from svdlab.files import File
from svdlab.studies.pca.alarms import Alarms
from svdlab.studies.pca.study import STUDY
from svdlab.studies.running import run_study


def readings(count, seed, start="2024-01-01"):
    """`heat` is twice the load, to within 0.1."""
    rng = np.random.default_rng(seed)
    load = rng.normal(10, 2, count)
    columns = {
        "load": load,
        "flow": 3 * load + rng.normal(0, 0.1, count),
        "power": 5 - load + rng.normal(0, 0.05, count),
        "heat": 2 * load + rng.normal(0, 0.1, count),
        "valve": 1.0,
    }
    return pd.DataFrame(columns, pd.date_range(start, periods=count, name="day"))


NORMAL, LATER = readings(400, 0), readings(100, 1, "2025-02-04")
FAULTY = LATER.assign(heat=LATER.heat + 1.5 * (np.arange(100) >= 60))


def checked(new=None, fitted=NORMAL, index=True, **settings):
    fit, later = (
        x is not None and File("a.csv", x.to_csv(index=index).encode()) for x in (fitted, new)
    )
    data = replace(STUDY.kind.read([fit], {}), attachments={"rows": later} if later else {})
    return run_study(STUDY, data, {"prep": "standardize", **settings})


def table_of(outcome, name="alarms.csv"):
    return pd.read_csv(io.BytesIO(outcome.files()[name]()), index_col=0)


def test_a_run_is_found_named_and_explained_in_every_output():
    outcome = checked(FAULTY[::-1].iloc[:, ::-1])
    table, (record, summary) = table_of(outcome), outcome.account()
    assert list(table.index) == list(FAULTY.index[::-1].astype(str))
    assert list(table.columns[:6]) == ["distance", "limit", "alarm", *(f"cause {n}" for n in "123")]
    assert (table.alarm == (table.distance > table.limit)).all()
    assert table.alarm[:40].all()
    assert table.alarm[40:].sum() <= 2
    assert set(table["cause 1"][:40]) == {"heat"}
    assert table["value 1"][:40].to_numpy() == pytest.approx(FAULTY.heat[:59:-1].to_numpy())
    assert table["expected 1"][:40].to_numpy() == pytest.approx(2 * FAULTY.load[:59:-1], abs=0.2)
    assert record["alarms"] == table.alarm.sum()
    run = record["alarm_runs"][0]
    assert (run["first"], run["last"], run["alarms"]) == ("2025-04-05", "2025-05-14", 40)
    assert run["causes"][0]["value"] - run["causes"][0]["expected"] == pytest.approx(1.5, abs=0.1)
    sentence = "From row “2025-04-05”, 40 rows; mostly “heat”, which is high."
    assert f"  {sentence}" in summary
    assert sentence in outcome.files()["report.html"]().decode()
    assert len(table_of(outcome, "fitted_alarms.csv")) == 400
    assert pickle.loads(pickle.dumps(outcome.result.part(Alarms))).verdict in summary


def test_an_unusual_fitted_row_is_explained_without_new_rows():
    fitted = NORMAL.reset_index(drop=True)
    fitted.loc[160, "flow"] -= 2
    outcome = checked(fitted=fitted, index=False)
    assert "  Row 161; mostly “flow”, which is low." in outcome.account().summary
    row = table_of(outcome).loc[161]
    assert row["expected 1"] == pytest.approx(NORMAL.flow.iloc[160], abs=0.4)


def test_blanks_and_a_constant_column_are_handled_and_a_lacking_column_is_refused():
    new = LATER[:4].copy()
    new.iloc[0, :2], new.iloc[1], new.iloc[2, 4] = np.nan, np.nan, 0
    table = table_of(checked(new))
    assert table.alarm.tolist() == [0, 0, 1, 0]
    assert table.distance.isna().tolist() == [False, True, False, False]
    assert table.iloc[2][["cause 1", "value 1", "expected 1"]].tolist() == ["valve", 0, 1]
    doubts = checked(LATER.assign(flow="Bad")).account().record["doubts"]
    assert "In the new rows: Without any value, and so not checked: “flow”." in doubts
    assert not any("valve" in doubt for doubt in doubts)
    with pytest.raises(InputError, match=r"lack these columns: “flow”\. Name"):
        checked(LATER.drop(columns="flow"))


def test_the_rate_moves_the_limit_and_is_doubted_where_the_rows_cannot_show_it():
    usual, strict = (checked(LATER, alarm_rate=x).account().record for x in ("0.05", "0.001"))
    assert strict["alarm_limit"] > usual["alarm_limit"]
    assert [doubt.code for doubt in strict["doubts"]] == ["few-rows-for-rate"]
    assert usual["doubts"] == []


def test_gross_fitted_rows_all_stand_out_and_are_offered_for_leaving_out():
    fitted, wrong = NORMAL.copy(), list(range(5, 400, 40))
    fitted.iloc[wrong, 1] += 9
    fitted.iloc[wrong[::2], 2] += 9
    assert np.flatnonzero(table_of(checked(fitted=fitted)).alarm).tolist() == wrong
    *_, doubt = checked(LATER, fitted).account().record["doubts"]
    assert doubt.changes == {"drop_rows": tuple(fitted.index[wrong].astype(str))}


def test_a_column_that_swings_shows_its_farthest_row():
    swings = np.r_[np.zeros(90), [2, -2, 2, -2, 3, -2, 2, -2, 2, -3.5]]
    record, summary = checked(LATER.assign(heat=LATER.heat + swings)).account()
    cause = record["alarm_runs"][0]["causes"][0]
    assert cause["value"] - cause["expected"] == pytest.approx(-3.5, abs=0.3)
    assert any(line.endswith("10 rows; mostly “heat”, which swings.") for line in summary)


def test_a_label_that_repeats_is_told_by_its_position():
    fitted = NORMAL.set_axis(pd.Index(["Yes", "No"] * 200, name="churn"))
    fitted.iloc[6, 1] += 5
    summary = checked(fitted=fitted, as_label='["churn"]').account().summary
    assert "  Row “Yes (7)”; mostly “flow”, which is high." in summary


def test_the_example_shows_its_planted_fault():
    data = STUDY.kind.example("pump")
    run = run_study(STUDY, data, {}).account().record["alarm_runs"][0]
    assert (run["first"], run["last"], run["alarms"]) == (
        "2025-03-20 00:00",
        "2025-03-20 23:00",
        24,
    )
    cause = run["causes"][0]
    assert cause["column"] == "bearing (°C)"
    assert cause["value"] - cause["expected"] == pytest.approx(4, abs=0.4)


def test_the_daily_changes_of_treasury_yields(public_file):
    file = File("yields.csv.gz", public_file("tables/treasury_yields.csv.gz").read_bytes())
    chosen = {"transform": "difference", "leave_out": '["1.5 Mo", "4 Mo"]'}
    outcome = run_study(STUDY, STUDY.kind.read([file], {}), chosen)
    record = outcome.account().record
    assert record["explained"][:3] == pytest.approx([0.703, 0.111, 0.099], abs=5e-4)
    assert "2023-03-13" in record["unusual_rows"]
    assert b"a level, a slope and a curvature" in outcome.files()["report.html"]()


@pytest.mark.parametrize("count", [1, 5])
def test_tomorrows_change_is_taken_from_the_last_fitted_day(count):
    steps = pd.concat([NORMAL, LATER[:count]]).drop(columns="valve")
    levels = steps.cumsum()
    found = checked(levels[400:][::-1], levels[:400][::-1], transform="difference").result
    assert found.projection.table.values == pytest.approx(steps[:399:-1].to_numpy())


def test_new_rows_may_overlap_the_fitted_dates():
    steps = NORMAL.drop(columns="valve")
    found = checked(steps.cumsum()[290:310], steps.cumsum()[:300], transform="difference").result
    assert found.projection.table.values == pytest.approx(steps[290:310].to_numpy())


def test_rows_after_a_gap_have_no_first_change():
    levels = NORMAL.drop(columns="valve").cumsum()
    outcome = checked(levels[350:353], levels[:300], transform="difference")
    assert table_of(outcome).distance.isna().tolist() == [True, False, False]
    assert "does not follow on" in outcome.result.projection.notes[0]


def test_the_chart_of_many_rows_keeps_every_run():
    alarms = checked(LATER).result.part(Alarms)
    rows = readings(60_000, 2).to_numpy()
    many = replace(alarms.new_rows, values=rows, row_labels=[str(n + 1) for n in range(60_000)])
    alarms = replace(alarms, new_rows=many)
    *_, line, marked, limit = alarms.chart().figure.data
    assert len(line.x) <= 3000
    assert len(alarms.new.runs) > 100
    drawn = set(marked.x - 1)
    assert all(drawn.intersection(run) for run in alarms.new.runs)
    assert marked.y.min() > limit.y[0]
