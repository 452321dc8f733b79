"""Labels that lie along an axis: wavelengths, years, dates, durations."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from svdcore.arrays import Floats
from svdlab.matrix import is_numbered
from svdlab.shaping.amounts import amounts_of

_NUMBER = re.compile(r"(\D*?)(-?\d+(?:[.,]\d+)?)(\D*(?:-1)?)")
_DAYS = (
    *("%Y/%m/%d", "%Y年%m月%d日", "%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%Y"),
    *("%d-%m-%Y", "%b %d %Y", "%b %d, %Y", "%B %d, %Y", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%d.%m.%y", "%Y.%m.%d", "%m-%d-%Y", "%d %b %y", "%d %B %Y", "%d%b%Y", "%d%b%y"),
    *("%y/%m/%d", "%y.%m.%d", "%y-%m-%d", "%d-%m-%y", "%m-%d-%y", "%d/%b/%Y", "%Y-%b-%d"),
)
_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")
_DATES = (
    *("ISO8601", *_DAYS, *(f"{day} {clock}" for day in _DAYS for clock in _CLOCKS)),
    *("%Y/%m", "%YM%m", "%Y年%m月", "%m/%Y", "%b %Y", "%B %Y", "%b-%Y", "%b-%y"),
)
# These start again each year or day, so they cannot put rows in order.
_RECURRING = ("%m月%d日", "%b", "%B", *_CLOCKS)
_QUARTER = re.compile(r"(?P<year>\d{4})[- ]?Q(?P<quarter>[1-4])")
_QUARTER_FIRST = re.compile(r"Q(?P<quarter>[1-4])[- ](?P<year>\d{4})")
_DIGITS_OF_DATE = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)?")
_WEEKDAY = re.compile(r"^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*[.,]* | ?[(（][月火水木金土日][)）]")
_EPOCH = np.datetime64("1970", "ms")
_MOST_STRAYS = 12
_SMOOTH = 0.9
_FIRST_LABELS = 1000  # they rule most long tables out at no cost
_FEWEST_LABELS = 5
_MOSTLY = 0.8
_WIDE_RANGE = 30  # amounts that span more than this factor are spaced by their logarithms


class Axis(NamedTuple):
    """Where each label lies. The ticks of dates and of mixed units go `by_label`."""

    places: Floats
    by_label: bool


def places_of(labels: Sequence[str]) -> Floats | None:
    """Where labels lie if they are numbers or dates, in whatever order they come."""
    if len(labels) > _FIRST_LABELS and places_of(labels[:_FIRST_LABELS]) is None:
        return None
    found = _numbers(labels)
    if found is not None and _is_measured(labels[0], found):
        return found
    dates = _dates(labels)
    return amounts_of(labels) if dates is None else dates


def times_of(labels: Sequence[str]) -> Floats | None:
    """In seconds, if the labels are years or mostly dates. NaN for a label that is no date."""
    if (first := _numbers(labels[:_FIRST_LABELS])) is not None and not _are_years(first):
        return None
    if (numbers := _numbers(labels)) is not None:
        return (numbers - 1970) * 365.25 * 86_400 if _are_years(numbers) else None
    if sum(map(str.isdecimal, labels)) > len(labels) / 2 and not any(map(_is_packed, labels)):
        return None  # ids, of which ISO 8601 would take some for years
    return _dates(labels, _DATES, _MOSTLY)


def ordered_axis(labels: Sequence[str], curve: Floats, *, may_be_ids: bool = False) -> Axis | None:
    """The axis of labels that rise or fall throughout.

    Positions, and names such as V1, V2 …, may only count things. They make an axis if `curve`,
    which has a value for each label, runs smoothly along them. So do whole numbers other than
    years, if they `may_be_ids`, as those of rows may.
    """
    if len(labels) < _FEWEST_LABELS:
        return None
    is_smooth = _is_smooth(curve)
    are_whole = may_be_ids and all(map(str.isdecimal, labels))
    if are_whole and not is_smooth and times_of(labels[:_FIRST_LABELS]) is None:
        return None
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
    if not (usual and strays) or amounts_of(labels) is not None:
        return []
    others = np.delete(np.arange(count), strays).tolist()
    return strays if ordered_axis([labels[at] for at in others], curve[others]) else []


def _axis(labels: Sequence[str], is_smooth: bool) -> Axis | None:
    if (places := amounts_of(labels)) is not None and _numbers(labels) is None:
        is_wide = places.min() > 0 and places.max() > _WIDE_RANGE * places.min()
        # An amount has its place in whatever order the labels come.
        is_distinct = len(np.unique(places)) == len(places)
        return Axis(np.log(places) if is_wide else places, True) if is_distinct else None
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
    if all(map(_is_packed, labels)):  # 202012 and 202101 are neighbours
        return None
    first, numbers = _parts(labels[0]), []
    for label in labels:
        found = _parts(label)
        if not (first and found and found.group(1, 3) == first.group(1, 3)):
            return None
        numbers.append(float(found[2].replace(",", ".")))
    return places if np.isfinite(places := np.array(numbers)).all() else None


def _is_measured(label: str, numbers: Floats) -> bool:
    """A prefix makes names, such as Q1 or SRR1039508, unless the numbers are years or amounts."""
    found = _parts(label)
    return bool(found and not found[1]) or _are_years(numbers) or amounts_of([label]) is not None


def _are_years(numbers: Floats) -> bool:
    return bool(((numbers >= 1700) & (numbers <= 2200)).all())


def _is_packed(label: str) -> bool:
    return bool(_DIGITS_OF_DATE.fullmatch(label))


def _dates(
    labels: Sequence[str], forms: Sequence[str] = (*_DATES, *_RECURRING), share: float = 1.0
) -> Floats | None:
    """In the form that fits most labels, and at least this `share` of them.

    Where day and month could be either way round, the reading with the evenest steps.
    """
    # A few labels from the middle rule most forms out at no cost.
    trials = [_plain_date(label) for label in labels[len(labels) // 2 :][:2]]
    likely = [form for form in forms if any(_fits(label, form) for label in trials)]
    plain = list(map(_plain_date, labels)) if likely else []
    readings = [_read_dates(plain, form) for form in likely]
    readings = [one for one in readings if np.isfinite(one).mean() >= share]
    return min(readings, key=lambda one: (np.isnan(one).sum(), _unevenness(one)), default=None)


def _fits(label: str, form: str) -> bool:
    """A cheap test of the punctuation comes before pandas's."""
    marks = set(re.sub("%.|ISO8601", "", form))
    return marks <= set(label) and bool(np.isfinite(_read_dates([label], form))[0])


def _read_dates(labels: Sequence[str], form: str) -> Floats:
    dates = pd.to_datetime(list(labels), format=form, errors="coerce", utc=True).tz_localize(None)
    return np.asarray((np.asarray(dates, "datetime64[ms]") - _EPOCH) / np.timedelta64(1, "s"))


def _plain_date(label: str) -> str:
    """For what `strptime` lacks or reads too freely: quarters, weekdays, no separators."""
    if found := _QUARTER.fullmatch(label) or _QUARTER_FIRST.fullmatch(label):
        return f"{found['year']}-{3 * int(found['quarter']):02}"
    if found := _DIGITS_OF_DATE.fullmatch(label):
        return "-".join(filter(None, found.groups()))
    return _WEEKDAY.sub("", label).removesuffix(" UTC")


def _unevenness(places: Floats) -> float:
    steps = np.diff(np.sort(places[np.isfinite(places)]))
    return float(steps.std() / steps.mean()) if steps.any() else 0.0


def _is_smooth(curve: Floats) -> bool:
    """Whether neighbours correlate as they do in a spectrum, and never do by chance."""
    if len(curve) < 20 or not np.ptp(curve):
        return False
    scaled = (curve - curve.mean()) / np.ptp(curve)
    return bool(1 - np.square(np.diff(scaled)).sum() / (2 * np.square(scaled).sum()) > _SMOOTH)
