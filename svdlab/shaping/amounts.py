"""Labels that are amounts with a unit: 3 Mo and 2 Yr, 500 Hz and 1 kHz, Day 3 and Week 2."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from svdcore.arrays import Floats

_DAY = 86_400.0
_YEAR = 365.25 * _DAY
_PREFIXES: dict[str, float] = {
    "p": 1e-12,
    "n": 1e-9,
    "μ": 1e-6,
    "u": 1e-6,
    "m": 1e-3,
    "c": 1e-2,
    "": 1,
    "k": 1e3,
}


def _spelled(sizes: dict[str, float]) -> dict[str, float]:
    return {word: size for words, size in sizes.items() for word in words.split()}


def _metric(unit: str) -> dict[str, float]:
    return {prefix + unit: size for prefix, size in _PREFIXES.items()}


_CLOCK = _metric("s") | _spelled(
    {
        "sec secs second seconds 秒": 1,
        "min mins minute minutes 分": 60,
        "h hr hrs hour hours 時間": 3600,
        "d day days 日 日目": _DAY,
    }
)
_CALENDAR = _spelled(
    {
        "d day days 日 日目": _DAY,
        "w wk wks week weeks 週 週間": 7 * _DAY,
        "mo mos mth mths month months ヶ月 か月 カ月 ヵ月 ケ月": _YEAR / 12,
        "y yr yrs year years 年": _YEAR,
    }
)
# Units that can be compared, in lower case. The first kind that knows them all is taken, so the
# other labels tell whether "m" is a month, a minute or a metre.
_KINDS: tuple[dict[str, float], ...] = (
    _CALENDAR | {"m": _YEAR / 12},
    _CLOCK | {"m": 60},
    _CLOCK | _CALENDAR,
    {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    _spelled({"b": 1, "kb kib": 2**10, "mb mib": 2**20, "gb gib": 2**30, "tb tib": 2**40}),
    *map(_metric, ("m", "g", "l", "v", "pa", "mol")),
)
_NUMBER = r"(?P<number>\d+(?:[.,]\d+)?)"
_UNIT_LAST = re.compile(rf"(?P<before>\D*?){_NUMBER}[ _-]?(?P<unit>[^\W\d_]+)(?P<after>\D*)")
# Before its number, only a word is a unit: D1 and M2 are names.
_UNIT_FIRST = re.compile(rf"(?P<before>\D*?)(?P<unit>[a-z]{{3,}})[ _]?{_NUMBER}(?P<after>)")


def amounts_of(labels: Sequence[str]) -> Floats | None:
    """In one unit, if the labels differ in nothing but an amount.

    >>> amounts_of(["at 500 Hz", "at 1.5 kHz"]).tolist()
    [500.0, 1500.0]
    """
    found: list[re.Match[str]] = []
    for label in labels:
        plain = unicodedata.normalize("NFKC", label).lower()
        if not (one := _UNIT_LAST.fullmatch(plain) or _UNIT_FIRST.fullmatch(plain)):
            return None
        if found and one.group("before", "after") != found[0].group("before", "after"):
            return None
        found.append(one)
    units = {one["unit"] for one in found}
    if (sizes := next((kind for kind in _KINDS if units <= kind.keys()), None)) is None:
        return None
    amounts = np.array([float(x["number"].replace(",", ".")) * sizes[x["unit"]] for x in found])
    return amounts if np.isfinite(amounts).all() else None
