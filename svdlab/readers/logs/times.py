"""When each line of a log happened, as seconds since 1970."""

import re
import unicodedata

import numpy as np
import pandas as pd

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdlab.advice import Advice
from svdlab.readers.logs.fields import Field
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.numbers import is_number
from svdlab.wording import quoted

# Unix times from 1990 to 2100.
_EARLIEST, _LATEST = 6.3e8, 4.1e9
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_DATE = re.compile(
    r"(?:[a-z]+,? )??(\d{1,4}|[a-z]{3,9})[-/. 年]+(\d{1,2}|[a-z]{3,9})[-/., 月]+(\d{1,4})(?!\d)"
    r"(?:\D{1,6}?(\d{1,2})[:時](\d\d)(?:[:分](\d\d))?(?:.*?([ap])m)?)?"
)
_DOTTED_DATE = re.compile(r"\d\d?\. ?\d\d?\. ?\d{4}")
_ERA_YEAR = re.compile(r"^(令和|平成|r|h) ?(\d\d?|元)(?=[-/.年])")
_YEAR_BEFORE_ERA = {"令和": 2018, "r": 2018, "平成": 1988, "h": 1988}
_COMPACT_DATE = re.compile(r"^((?:19|20)\d\d)(0\d|1[012])([0-3]\d)(?:(\d\d)(\d\d)(\d\d))?$")


def looks_like_times(field: Field) -> bool:
    """Dates, or numbers of the size of Unix times."""
    texts = [text for text in field.texts[:200] if text.strip()]
    seconds = _seconds(texts, Remarks())
    is_written = np.isfinite(seconds) & ~np.array(list(map(is_number, texts)), bool)
    is_time = is_written | ((seconds > _EARLIEST) & (seconds < _LATEST))
    return bool(texts) and float(is_time.mean()) > 0.8


def read_times(field: Field, remarks: Remarks) -> Floats:
    """NaN where there is none. Small numbers, such as a day's count, only give the order."""
    return _seconds(field.texts, remarks)[field.codes]


def date_of(seconds: float) -> str | None:
    """None for a time that only gives an order."""
    if not _EARLIEST < seconds < _LATEST:
        return None
    return str(np.datetime64(int(seconds), "s").astype("M8[D]"))


def _seconds(texts: list[str], remarks: Remarks) -> Floats:
    numbers = pd.to_numeric(pd.Series(texts, dtype=object), errors="coerce").to_numpy(float)
    if 2 * np.isfinite(numbers).sum() <= len(texts) or all(
        _COMPACT_DATE.match(text) for text in texts[:200] if text
    ):
        return _dates(texts, remarks)
    typical = np.nanmedian(numbers)
    per_second = next((n for n in (1e3, 1e6, 1e9) if _EARLIEST < typical / n < _LATEST), 1.0)
    return np.where(np.isfinite(numbers), numbers / per_second, np.nan)


def _dates(texts: list[str], remarks: Remarks) -> Floats:
    """Time zones are left out: an hour or two changes little in the order of a log."""
    parts = np.array([_parts(text) for text in texts]).reshape(-1, 5)
    first, second, third, clock, is_certain = parts.T
    year_first = _calendar(first, second, third)
    year = np.where(third < 100, third + np.where(third < 70, 2000, 1900), third)
    month_first, day_first = _calendar(year, first, second), _calendar(year, second, first)
    # One order holds for the whole column: the one that makes a date of most cells.
    days = max(year_first, month_first, day_first, key=lambda found: np.isfinite(found).sum())
    is_open = days is month_first and np.array_equal(np.isnan(days), np.isnan(day_first))
    if is_open and (differ := (first != second) & (is_certain == 0)).any():
        doubt = msg(
            "Dates such as {date} were read with the month first. If the day comes first, "
            "write them as year-month-day.",
            date=quoted(texts[int(np.argmax(differ))]),
        )
        remarks.doubts.append(Advice("month-first", doubt))
    return np.asarray(days + clock)


def _parts(text: str) -> tuple[float, ...]:
    """A date's three numbers as written, but a certain month first; its clock; 1 if certain.

    A month is certain if it is named, or in 01.02.2024: whoever writes dots puts the day first.
    """
    plain = unicodedata.normalize("NFKC", text[:60]).lower().strip()
    if era := _ERA_YEAR.match(plain):
        plain = f"{_YEAR_BEFORE_ERA[era[1]] + int(era[2].replace('元', '1'))}{plain[era.end() :]}"
    found = _DATE.match(_COMPACT_DATE.sub(r"\1-\2-\3 \4:\5:\6", plain))
    if not found:
        return (np.nan,) * 5
    *date, hours, minutes, seconds, half = found.groups("")
    is_dotted = bool(_DOTTED_DATE.match(plain))
    is_certain = is_dotted or not (date[0] + date[1]).isdigit()
    if is_dotted or (date[1].isalpha() and len(date[0]) < 4):
        date[:2] = date[1], date[0]
    numbers = [_MONTHS.index(x[:3]) + 1 if x[:3] in _MONTHS else x for x in date]
    hour = int(hours or 0) % 12 + 12 * (half == "p") if half else int(hours or 0)
    clock = 3600 * hour + 60 * int(minutes or 0) + int(seconds or 0)
    return *(np.nan if str(x).isalpha() else float(x) for x in numbers), clock, is_certain


def _calendar(year: Floats, month: Floats, day: Floats) -> Floats:
    """The seconds at the start of each day, or NaN where the numbers make no date."""
    valid = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(int).astype("M8[M]")
    return np.where(valid, months.astype("M8[s]").astype(float) + (day - 1) * 86_400, np.nan)
