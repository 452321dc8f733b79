"""Labels that lie along an axis: wavelengths, years, dates."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from svdcore.arrays import Floats
from svdlab.matrix import is_numbered

_NUMBER = re.compile(r"(\D*?)(-?\d+(?:[.,]\d+)?)(\D*(?:-1)?)")
_DATE_FORMATS = (
    *("ISO8601", "%Y/%m/%d", "%Y/%m/%d %H:%M", "%Y/%m/%d %H:%M:%S", "%Y/%m", "%YM%m"),
    *("%Y年%m月%d日", "%Y年%m月", "%m月%d日"),
    *("%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%Y", "%d-%m-%Y", "%m/%Y"),
    *("%b %d %Y", "%b %d, %Y", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%b %Y", "%B %Y", "%b-%Y", "%b-%y", "%b", "%B", "%H:%M", "%H:%M:%S"),
)
_QUARTER = re.compile(r"(?P<year>\d{4})[- ]?Q(?P<quarter>[1-4])")
_QUARTER_FIRST = re.compile(r"Q(?P<quarter>[1-4])[- ](?P<year>\d{4})")
_DIGITS_OF_DATE = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)?")
_MOST_STRAYS = 12
_SMOOTH = 0.9
_FIRST_LABELS = 1000


class Axis(NamedTuple):
    """Where each label lies. Dates are in seconds, so their ticks go `by_label`."""

    places: Floats
    by_label: bool


def places_of(labels: Sequence[str]) -> Floats | None:
    """Where labels lie if they are numbers or dates, in whatever order they come."""
    found = _numbers(labels)
    if found is not None and _is_measured(labels[0], found):
        return found
    return _dates(labels)


def ordered_axis(labels: Sequence[str], curve: Floats) -> Axis | None:
    """The axis of labels that rise or fall throughout.

    Positions, and names such as V1, V2 …, may only count things. They make an axis if `curve`,
    which has a value for each label, runs smoothly along them.
    """
    if len(labels) < 5:
        return None
    is_smooth = _is_smooth(curve)
    # The first labels rule most tables out at no cost.
    return _axis(labels[:_FIRST_LABELS], is_smooth) and _axis(labels, is_smooth)


def off_axis(labels: Sequence[str], curve: Floats) -> list[int]:
    """The few labels at either end that keep the many others from making an axis."""

    def pattern(label: str) -> object:
        found = _parts(label)
        return found.group(1, 3) if found else None

    count, usual = len(labels), pattern(labels[len(labels) // 2])
    few = min(count // 10, _MOST_STRAYS)
    strays = [
        at for at in (*range(few), *range(count - few, count)) if pattern(labels[at]) != usual
    ]
    if not (usual and strays):
        return []
    others = np.delete(np.arange(count), strays).tolist()
    return strays if ordered_axis([labels[at] for at in others], curve[others]) else []


def _axis(labels: Sequence[str], is_smooth: bool) -> Axis | None:
    if (places := _numbers(labels)) is not None:
        if not is_smooth and (is_numbered(labels) or not _is_measured(labels[0], places)):
            return None
        axis = Axis(places, False)
    elif (places := _dates(labels)) is not None:
        axis = Axis(places, True)
    else:
        return None
    rises = np.diff(axis.places)
    return axis if (rises > 0).all() or (rises < 0).all() else None


def _parts(label: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(unicodedata.normalize("NFKC", label))


def _numbers(labels: Sequence[str]) -> Floats | None:
    """The numbers in labels that differ in nothing else, such as 400 nm and 402 nm."""
    if all(map(_DIGITS_OF_DATE.fullmatch, labels)):  # 202012 and 202101 are neighbours
        return None
    first, numbers = _parts(labels[0]), []
    for label in labels:
        found = _parts(label)
        if not (first and found and found.group(1, 3) == first.group(1, 3)):
            return None
        numbers.append(float(found[2].replace(",", ".")))
    return places if np.isfinite(places := np.array(numbers)).all() else None


def _is_measured(label: str, numbers: Floats) -> bool:
    """A prefix makes names, such as Q1 or SRR1039508, unless the numbers are years."""
    found = _parts(label)
    return bool(found and not found[1]) or bool(((numbers >= 1700) & (numbers <= 2200)).all())


def _dates(labels: Sequence[str]) -> Floats | None:
    """Where day and month could be either way round, the reading with the evenest steps."""
    readings = [found for form in _DATE_FORMATS if (found := _read_dates(labels, form)) is not None]
    return min(readings, key=_unevenness, default=None)


def _read_dates(labels: Sequence[str], form: str) -> Floats | None:
    for trial in labels[:1], labels:  # the first label rules most formats out at no cost
        dates = pd.to_datetime(
            list(map(_plain_date, trial)), format=form, errors="coerce", utc=True
        )
        if dates.hasnans:
            return None
    return np.asarray(dates.tz_localize(None), "datetime64[s]").astype(np.float64)


def _plain_date(label: str) -> str:
    """Quarters and dates without separators, which `strptime` lacks or reads too freely."""
    if found := _QUARTER.fullmatch(label) or _QUARTER_FIRST.fullmatch(label):
        return f"{found['year']}-{3 * int(found['quarter']):02}"
    found = _DIGITS_OF_DATE.fullmatch(label)
    return "-".join(filter(None, found.groups())) if found else label


def _unevenness(places: Floats) -> float:
    steps = np.diff(np.sort(places))
    return float(steps.std() / steps.mean()) if steps.any() else 0.0


def _is_smooth(curve: Floats) -> bool:
    """Whether neighbours correlate as they do in a spectrum, and never do by chance."""
    if len(curve) < 20 or not np.ptp(curve):
        return False
    scaled = (curve - curve.mean()) / np.ptp(curve)
    return bool(1 - np.square(np.diff(scaled)).sum() / (2 * np.square(scaled).sum()) > _SMOOTH)
