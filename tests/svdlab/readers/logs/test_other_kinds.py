import numpy as np
import pytest

from svdcore import InputError
from svdlab.examples import DATA
from svdlab.readers.logs.read import read_log

RNG = np.random.default_rng(0)
LETTER = """Dear Ms Abe,
Thank you, once again, for the order that you sent.
We are, however, out of blue paint.
It will be with you, however, by the end of May.
Kind regards,
The workshop"""
TITLES = ["The Lord of the Rings", "Gone with the Wind", "Up", "Alien", "The Matrix", "Heat"]


def lines(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


def answers(*levels):
    return RNG.choice(levels, 60)


@pytest.mark.parametrize(
    ("text", "page"),
    [
        (LETTER, "Text page"),
        (LETTER.replace(",", ""), "Text page"),
        (
            "拝啓\nさて、ご注文の品ですが、遅れております。\n誠に、申し訳ありません。\n敬具",
            "Text page",
        ),
        ((DATA / "survey.csv").read_text(encoding="utf-8"), "Text page"),
        ("sku,description\nA1,Tea\nA2,Jam\nA3,Rye", "under Item names instead"),
        ("商品コード,商品名,価格\nA1,牛乳,200\nA2,パン,150", "under Item names instead"),
        (lines("100,Thing", range(30), (f"Thing {n}" for n in range(30))), "under Item names"),
        (lines("id,q1,q2,q3", range(60), *(answers(1, 2, 3, 4, 5) for _ in range(3))), "PCA page"),
        (lines("pet,car,bike,job", *(answers("yes", "no") for _ in range(4))), "PCA page"),
        ((DATA / "penguins.csv").read_text(encoding="utf-8"), "PCA page"),
        (lines("group,outcome", answers("drug", "placebo"), answers("well", "ill")), "PCA page"),
        (lines("oil,torque", answers("A", "B", "C"), answers(*np.arange(0.5, 30))), "PCA page"),
        (lines("age,car,pet", *(answers(*x) for x in (range(20, 70), (0, 1), (0, 1)))), "PCA page"),
        (
            lines(
                "no,text", range(8), [f"梅雨は{n}月に来る雨の多い期間である。" for n in range(8)]
            ),
            "Text",
        ),
    ],
    ids=range(14),
)
def test_a_file_of_another_kind_is_sent_to_its_page(text, page):
    with pytest.raises(InputError, match=page):
        read_log(text.encode())


def test_a_chosen_layout_is_not_questioned():
    assert read_log(LETTER.encode(), layout="baskets").data.shape[0] == 6


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("\n".join(f"{n // 15},{100 + n},{1 + n % 5}" for n in range(30)), (2, 30)),
        ("Name,Film,Note\n" + "\n".join(f"P{n % 3},F{n % 7},{n % 5}" for n in range(15)), (3, 7)),
        ("227,226\n212,850B,227\n226\n227,226,212,850B\n212,226", (5, 4)),
    ],
    ids=["first lines", "unknown headings", "baskets of codes"],
)
def test_a_small_log_is_not_refused(text, shape):
    assert read_log(text.encode()).data.shape == shape


def test_titles_and_reviews_do_not_make_a_log_prose():
    baskets = "\n".join(",".join(RNG.choice(TITLES, 2 + n % 3, replace=False)) for n in range(40))
    assert read_log(baskets.encode()).data.shape == (40, 6)
    review = ["It is not as good as the one that we have"] * 60
    log = lines("user,item,rating,review", range(60), answers(*TITLES), answers(1, 5), review)
    assert read_log(log.encode()).kind == "ratings"


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (np.geomspace(1, 3000, 60).round(), "interactions"),
        (answers(1, 2, 3, 4, 5, 999), "ratings"),
        (RNG.integers(0, 101, 60), "ratings"),
    ],
)
def test_values_past_any_scale_are_counts_whatever_their_heading(values, kind):
    text = lines("user,item,rating", np.arange(60) // 6, np.arange(60) % 17, values).encode()
    log = read_log(text)
    assert log.kind == kind
    assert ("read-as-counts" in [doubt.code for doubt in log.doubts]) == (kind == "interactions")
    assert read_log(text, rating="rating").kind == "ratings"
