import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svdlab.figures.labels import block_labels, short_labels, text_width
from svdlab.figures.style import label_axis


@pytest.mark.parametrize(
    ("pattern", "parts"),
    [
        ("Customer of the shop {}", ["0450", "0451", "1450"]),
        ("How satisfied are you with the {} of our product?", ["price", "quality", "service"]),
        ("{} measured at the end of the trial", ["Height", "Weight"]),
        ("東京都世田谷区北沢{}丁目の店舗", ["一", "二", "三"]),
    ],
)
def test_long_labels_keep_the_part_that_tells_them_apart(pattern, parts):
    short = short_labels([pattern.format(part) for part in parts], 12)
    assert all(part in label for part, label in zip(parts, short, strict=True))


def test_labels_that_differ_in_two_places_keep_both():
    labels = [
        f"North region {what} in {year}" for what in ("sales", "costs") for year in (2020, 2021)
    ]
    assert short_labels(labels, 12) == [
        "N…sales…2020",
        "N…sales…2021",
        "N…costs…2020",
        "N…costs…2021",
    ]


@given(st.lists(st.text("ab 01.北", max_size=30), max_size=6), st.integers(1, 20))
def test_labels_fit_and_are_left_alone_if_they_did(labels, width):
    for label, short in zip(labels, short_labels(labels, width), strict=True):
        assert text_width(short) <= width
        assert short == label or text_width(label) > width


def test_a_block_is_named_by_its_ends():
    assert block_labels(list("abcde"), np.array([0, 1, 5])) == ["a", "b … e"]


def test_an_axis_has_short_ticks_and_full_labels():
    labels = [f"<b>Customer of the shop {number:04}" for number in range(450, 454)]
    axis = label_axis(labels, 2)
    assert [text[-4:] for text in axis["ticktext"]] == ["0450", "0452"]
    assert axis["labelalias"]["2"] == "&lt;b&gt;Customer of the shop 0452"
