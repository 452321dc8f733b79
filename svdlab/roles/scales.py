"""Putting answers in order from their words, such as Disagree < Neutral < Agree."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from svdlab.roles.vocabulary import means, section

MOST_LEVELS = 11
_NUMBERED = re.compile(
    r"[(\[]?(-?\d+)[)\]]?\s*(?:[-=:.、)]\s*|\s|$|(?=[^\0-\x7f]))(\D.*)?|(\D.*?)\s*\((-?\d+)\)"
)
_NEGATIVE_PREFIX = re.compile(r"(dis|un|in|im)(?=\w{4})")
_JAPANESE_DENIAL = re.compile(r"(?:ない|なかった|ません|ませんでした|無い)$")
_JAPANESE_ENDING = re.compile(r"(?:です|である|だ|している|しています|する|と思う|と思います)$")
_REMARK = re.compile(r"(?<=.) ?\([^(]*\)$")
_SMALL_WORDS = {"a", "an", "the", "to", "of", "at", "i", "am", "it", "me", "is", "does", "did"}
_STEM_LETTERS = 4  # "important" and "importance" are one word
_TIMES = (
    r"(?P<times>once|twice|few|several|multiple|数|\d+)(?: ?(?:-|to|or|~|〜|、) ?(?P<most>\w+?))?"
)
_RATES = (
    re.compile(
        rf"{_TIMES}(?: times?| days?|x)? ?(?:a|per|each|every|/) ?(?P<unit>day|week|month|year)"
    ),
    re.compile(rf"(?P<unit>[日週月年])間?に?{_TIMES}[回日度]"),
)
_COUNTS = {"once": 1, "twice": 2, "few": 2.5, "several": 3.5, "multiple": 3.5, "数": 3}
_IN_A_YEAR = {
    "day": 365,
    "week": 52,
    "month": 12,
    "year": 1,
    "日": 365,
    "週": 52,
    "月": 12,
    "年": 1,
}
_PLAIN = 2.0  # the strength of an answer without a word of degree


class _Answer(NamedTuple):
    """`stem` is what is affirmed or denied, and is blank for a neutral answer or a mere degree."""

    score: float
    stem: str


def folded(text: str) -> str:
    """As answers are compared: whatever their case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".。")


def is_no_answer(text: str) -> bool:
    return means(text, "no_answer")


def scores_of(levels: Collection[str]) -> tuple[str, dict[str, float]] | None:
    """The scale that all these answers are on, and each one's place along it.

    >>> scores_of(["Agree", "Neutral", "Strongly disagree"])
    ('agree', {'Agree': 2.0, 'Neutral': 0.0, 'Strongly disagree': -3.0})
    >>> scores_of(["Red", "Very red", "Blue"])
    """
    for find in _by_number, _by_frequency, _on_ladder, _by_degree:
        found = find(levels)
        if found and len(set(found[1].values())) == len(set(map(folded, levels))):
            return found
    return None


def _by_number(levels: Collection[str]) -> tuple[str, dict[str, float]] | None:
    """Such as "1 - Poor", "2", "3" and "Good (4)"."""
    scores = {}
    for level in levels:
        if _rate(folded(level)) or not (found := _NUMBERED.fullmatch(folded(level))):
            return None
        scores[level] = float(found[1] or found[4])
    return ("numbered", scores) if max(map(abs, scores.values())) <= MOST_LEVELS else None


def _by_frequency(levels: Collection[str]) -> tuple[str, dict[str, float]] | None:
    known = _phrases("frequencies")
    scores = {}
    for level in levels:
        text = _REMARK.sub("", folded(level))
        # "Daily or almost daily" is as often as its first part.
        rates = known.get(text), _rate(text), known.get(text.partition(" or ")[0])
        if (rate := next((x for x in rates if x is not None), None)) is None:
            return None
        scores[level] = rate
    return "frequency", scores


def _rate(text: str) -> float | None:
    """Times a year, for such as "2-3 times a week", "less than once a month" or 週に1回."""
    if not (found := next(filter(None, (rate.search(text) for rate in _RATES)), None)):
        return None
    times = _COUNTS.get(found["times"]) or float(found["times"])
    if found["most"] or re.search("more than|or more|以上", text):
        times += 0.4
    elif re.search("less than|or less|未満|以下", text):
        times -= 0.4
    return times * _IN_A_YEAR[found["unit"]]


def _on_ladder(levels: Collection[str]) -> tuple[str, dict[str, float]] | None:
    for name, rungs in section("ladders").items():
        places = {phrase: place for place, rung in enumerate(rungs) for phrase in rung.split(", ")}
        scores = {level: places.get(folded(level).replace("-", " ")) for level in levels}
        if None not in scores.values():
            return name, {level: float(score or 0) for level, score in scores.items()}
    return None


def _by_degree(levels: Collection[str]) -> tuple[str, dict[str, float]] | None:
    """A word and its opposite, each in degrees, perhaps with a neutral answer between."""
    answers = {level: _answer(folded(level)) for level in levels}
    words = {answer.stem for answer in answers.values()}
    answers = {level: _unprefixed(answer, words) for level, answer in answers.items()}
    stems = Counter(answer.stem[:_STEM_LETTERS] for answer in answers.values() if answer.stem)
    # A word that only one answer has, as in "Other" or "No idea", is no part of the scale.
    if not stems or (len(stems) > 1 and min(stems.values()) == 1):
        return None
    return stems.most_common(1)[0][0], {level: answer.score for level, answer in answers.items()}


def _unprefixed(answer: _Answer, stems: Collection[str]) -> _Answer:
    """A prefix only negates a word that also stands without it."""
    bare = _NEGATIVE_PREFIX.sub("", answer.stem, count=1)
    return _Answer(-answer.score, bare) if bare != answer.stem and bare in stems else answer


@lru_cache(maxsize=1024)
def _answer(text: str) -> _Answer:
    if means(text, "neutral"):
        return _Answer(0.0, "")
    strength, words = _without_degree(_REMARK.sub("", text))
    if words.isascii():
        word = next((word for word in words.split() if word not in _SMALL_WORDS), "")
    else:
        word = _JAPANESE_ENDING.sub("", _without_degree(words)[1])
    if opposite := section("opposites").get(word):
        strength, word = -strength, opposite
    elif _JAPANESE_DENIAL.search(word):
        strength = -abs(strength)
    if word.isascii():
        return _Answer(strength, word)
    # A Japanese word changes its ending when it is denied.
    return _Answer(strength, word.removeprefix("お").replace("当て", "あて")[:1])


def _without_degree(text: str) -> tuple[float, str]:
    """The strength of the longest word of degree in it, and what is left."""
    degrees = _phrases("degrees")
    for phrase in sorted(degrees, key=len, reverse=True):
        if not phrase.isascii() and text.startswith(phrase) and text != phrase:
            return degrees[phrase], text.removeprefix(phrase).strip(" 、,")
        if f" {phrase} " in f" {text} ":
            return degrees[phrase], f" {text} ".replace(f" {phrase} ", " ", 1).strip()
    return _PLAIN, text


@cache
def _phrases(name: str) -> dict[str, float]:
    """A table of the vocabulary whose keys are numbers, as each phrase's number."""
    lines = [(line, float(key)) for key, some in section(name).items() for line in some]
    return {phrase: value for line, value in lines for phrase in line.split(", ")}


def find_orders(columns: Iterable[Collection[str]]) -> list[list[str]]:
    """The scales that columns with these levels are on, each from its lowest answer.

    Columns of one scale pool their answers, so that each is numbered alike.
    """
    scales: list[tuple[str, dict[float, str]]] = []
    shared = set()
    for levels in sorted(map(tuple, columns), key=len, reverse=True):
        if len(levels) < 2 or not (found := scores_of(levels)):
            continue
        name, placed = found[0], {score: level for level, score in found[1].items()}
        for place, (other, known) in enumerate(scales):
            clashes = (folded(known.get(x, level)) != folded(level) for x, level in placed.items())
            if other == name and not any(clashes):
                known.update(placed | known)
                shared.add(place)
                break
        else:
            scales.append((name, placed))
    return [
        [known[score] for score in sorted(known)]
        for place, (name, known) in enumerate(scales)
        # One question's numbered choices, such as 1. Student, 2. Employed, need have no order.
        if len(known) > 2 and (name != "numbered" or place in shared)
    ]


def best_order(levels: Collection[str], orders: Sequence[Sequence[str]]) -> Sequence[str] | None:
    """The first of those that hold most of these levels, if that is over half of them."""
    own = set(map(folded, levels))
    counts = [len(own.intersection(map(folded, order))) for order in orders]
    return orders[counts.index(max(counts))] if 2 * max(counts, default=0) > len(own) else None
