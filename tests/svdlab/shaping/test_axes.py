import numpy as np
import pytest

from svdlab.matrix import numbered
from svdlab.shaping.axes import ordered_axis

ROUGH = np.array([1.0, -2, 3, 0, -1])
DAY = 86_400


@pytest.mark.parametrize(
    ("labels", "steps"),
    [
        ("400 402 404 410 420", [2, 2, 6, 10]),
        ("900nm 800nm 700nm 650nm 600nm", [-100, -100, -50, -50]),
        ("X1952 X1957 X1962 X1967 X1972", [5] * 4),
        ("２０１０年 ２０１１年 ２０１２年 ２０１３年 ２０１５年", [1, 1, 1, 2]),
        ("2020-01 2020-02 2020-03 2020-04 2020-05", np.array([31, 29, 31, 30]) * DAY),
        ("30/12/2020 31/12/2020 01/01/2021 02/01/2021 09/01/2021", np.array([1, 1, 1, 7]) * DAY),
        ("1/10/2020 1/11/2020 1/12/2020 1/1/2021 1/2/2021", np.array([31, 30, 31, 31]) * DAY),
        ("202010 202011 202012 202101 202102", np.array([31, 30, 31, 31]) * DAY),
        ("30-Dec-20 31-Dec-20 01-Jan-21 02-Jan-21 09-Jan-21", np.array([1, 1, 1, 7]) * DAY),
        ("2020Q1 2020Q2 2020Q3 2020Q4 2021Q1", np.array([92, 92, 91, 90]) * DAY),
    ],
)
def test_numbers_and_dates_make_an_axis(labels, steps):
    assert np.diff(ordered_axis(labels.split(), ROUGH).places).tolist() == list(steps)


@pytest.mark.parametrize("labels", ["Q1 Q2 Q3 Q4 Q5", "1 2 3 4 5", "5 9 2 7 8", "a b c d e"])
def test_names_and_positions_make_none(labels):
    assert ordered_axis(labels.split(), ROUGH) is None


def test_positions_make_an_axis_for_a_smooth_curve():
    assert ordered_axis(numbered(50), np.sin(np.arange(50) / 8)).places[-1] == 50
    assert ordered_axis(numbered(50), np.random.default_rng(0).random(50)) is None


@pytest.mark.parametrize(
    ("labels", "amounts"),
    [
        ("1 Mo,1.5 Mo,6 Mo,1 Yr,2 Yr", [1, 1.5, 6, 12, 24]),
        ("DGS1Y,DGS2Y,DGS3M,DGS5Y,DGS6M", [12, 24, 3, 60, 6]),
        ("３ヶ月,６ヶ月,１年,２年,５年", [3, 6, 12, 24, 60]),
        ("250 Hz,500 Hz,1 kHz,2 kHz,4 kHz", [1, 2, 4, 8, 16]),
        ("Day 2,Day 4,Week 1,Week 2,Week 4", [2, 4, 7, 14, 28]),
        ("15m,30m,1h,2h,4h", [1, 2, 4, 8, 16]),
        ("100 µg,500 µg,1 mg,2 mg,2.5 mg", [1, 5, 10, 20, 25]),
    ],
)
def test_amounts_with_units_lie_in_proportion(labels, amounts):
    places = ordered_axis(labels.split(","), ROUGH).places
    assert places / places[0] == pytest.approx(np.array(amounts) / amounts[0])


@pytest.mark.parametrize(
    "labels", ["1 kg,2 m,3 kg,4 m,5 kg", "1a,1b,2a,2b,3a", "x 1 Mo,y 2 Mo,x 1 Yr,y 2 Yr,x 3 Yr"]
)
def test_unlike_units_make_none(labels):
    assert ordered_axis(labels.split(","), ROUGH) is None


def test_rows_named_by_ids_make_none_but_years_do():
    assert ordered_axis(["617", "618", "620", "621", "622"], ROUGH, may_be_ids=True) is None
    assert ordered_axis(["1990", "1991", "1992", "1995", "2000"], ROUGH, may_be_ids=True)
