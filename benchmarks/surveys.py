"""Made-up answers, laid out as survey tools export them, in English and Japanese."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

_PEOPLE, _ITEMS = 120, 9
SCALES = {
    "agree": "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree",
    "agree, 7": "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|"
    "Strongly agree",
    "satisfied": "Extremely dissatisfied|Somewhat dissatisfied|Neither satisfied nor dissatisfied|"
    "Somewhat satisfied|Extremely satisfied",
    "important": "Not at all important|Slightly important|Moderately important|Very important|"
    "Extremely important",
    "often": "Never|Rarely|Sometimes|Often|Always",
    "daily": "Never|Less than once a month|Monthly|Weekly|Daily",
    "bothered": "Not at all|Several days|More than half the days|Nearly every day",
    "quality": "Poor|Fair|Good|Very good|Excellent",
    "ends named": "1 - Not at all|2|3|4|5 - Very much",
    "満足": "不満|やや不満|どちらともいえない|やや満足|満足",
    "思う": "全くそう思わない|あまりそう思わない|どちらでもない|ややそう思う|とてもそう思う",
    "あてはまる": "あてはまらない|あまりあてはまらない|ややあてはまる|あてはまる",
    "頻度": "まったくない|ほとんどない|ときどきある|よくある|いつもある",
    "番号つき": "1. 非常に悪い|2. 悪い|3. 普通|4. 良い|5. 非常に良い",
    "numbers": "1|2|3|4|5",
}


def _answers(rng: np.random.Generator, scale: str) -> list[list[str]]:
    levels = scale.split("|")
    traits = np.repeat(rng.standard_normal((3, _PEOPLE)), _ITEMS // 3, axis=0)
    places = (traits + rng.standard_normal(traits.shape)) * len(levels) / 5 + (len(levels) - 1) / 2
    return [[levels[x] for x in row] for row in places.round().clip(0, len(levels) - 1).astype(int)]


def _csv(columns: Mapping[str, Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue().encode()


def _qualtrics(rng: np.random.Generator, items: Mapping[str, list[str]]) -> bytes:
    def whole(low: int, high: int) -> list[int]:
        return list(rng.integers(low, high, _PEOPLE))

    columns: dict[str, list[Any]] = {
        "StartDate": [f"2024-05-{day:02} 10:{day + 9}:00" for day in whole(1, 29)],
        "Status": [0] * _PEOPLE,
        "Progress": [min(share, 100) for share in whole(80, 300)],
        "Duration (in seconds)": list(rng.lognormal(6, 1, _PEOPLE).astype(int)),
        "Finished": [int(x > 0) for x in whole(0, 12)],
        "ResponseId": [f"R_{x:x}" for x in whole(2**40, 2**41)],
        "LocationLatitude": list(rng.uniform(30, 48, _PEOPLE).round(4)),
        "LocationLongitude": list(rng.uniform(-120, -70, _PEOPLE).round(4)),
        **items,
        "Q20": whole(18, 80),
    }
    headed = {
        name: [f"About {name}", f'{{"ImportId":"{name}"}}', *cells]
        for name, cells in columns.items()
    }
    return _csv(headed)


def _forms(rng: np.random.Generator, items: Mapping[str, list[str]], japanese: bool) -> bytes:
    names = ["Timestamp", "How old are you?", "Gender", "Anything else?"]
    genders = ["Woman", "Man"]
    if japanese:
        names, genders = (
            ["タイムスタンプ", "年齢を教えてください", "性別", "ご意見"],
            ["女性", "男性"],
        )
    stamps = [f"2024/06/{1 + x // 10:02} 9:{10 + x % 50}:00" for x in range(_PEOPLE)]
    ages, remarks = (
        list(rng.integers(18, 80, _PEOPLE)),
        ["", "", "none so far", ""] * (_PEOPLE // 4),
    )
    before = dict(zip(names, [stamps, ages, list(rng.choice(genders, _PEOPLE))], strict=False))
    return _csv({**before, **items, names[-1]: remarks})


def survey_exports() -> Iterator[tuple[str, bytes, list[str]]]:
    """Each with its name, and the columns that hold the answers."""
    rng = np.random.default_rng(0)
    for name, scale in SCALES.items():
        answers, japanese = _answers(rng, scale), not scale.isascii()
        items = {f"Q3_{place}": cells for place, cells in enumerate(answers, 1)}
        yield f"Qualtrics, {name}", _qualtrics(rng, items), list(items)
        stem = "当館について [項目{}]" if japanese else "About the library [aspect {}]"
        items = {stem.format(chr(97 + place)): cells for place, cells in enumerate(answers)}
        yield f"Google Forms, {name}", _forms(rng, items, japanese), list(items)
