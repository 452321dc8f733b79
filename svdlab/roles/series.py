"""What a run of numbers looks like, be it a column or a row."""

import numpy as np

from svdcore.arrays import Floats, Mask

_FIRST_YEAR, _LAST_YEAR = 1700, 2200
_UNIX_2001, _UNIX_2039 = 1e9, 2.2e9
_SERIAL_1970, _SERIAL_2050 = 25_569, 54_789
# With fewer values than this, an irregular pattern is chance.
_FEWEST_FOR_PATTERN = 20
_WIDEST_SCALE = 100  # of ratings


def is_counter(values: Floats) -> bool:
    """0, 1, 2 … or 1, 2, 3 …"""
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def is_whole(values: Floats) -> bool:
    return bool(np.isfinite(values).all() and (values == np.round(values)).all())


def is_monotonic(values: Floats) -> bool:
    return bool((values[1:] > values[:-1]).all() or (values[1:] < values[:-1]).all())


def are_distinct(values: Floats) -> bool:
    return len(np.unique(values)) == len(values)


def is_evenly_spaced(values: Floats, slack: float = 0.05) -> bool:
    """The longest step may exceed the shortest by the share `slack`."""
    if len(values) < 3 or not is_monotonic(values):
        return False
    steps = np.abs(np.diff(values))
    return bool(steps.max() <= (1 + slack) * steps.min())


def is_mostly_even(values: Floats) -> bool:
    """In steps or in ratios, but for a tenth that are gaps, repeats or joins between detectors."""
    if len(values) < _FEWEST_FOR_PATTERN or len(np.unique(values)) < 0.9 * len(values):
        return False
    scales = [values, np.log(values)] if values.min() > 0 else [values]
    return any(
        (usual := np.median(steps)) and np.isclose(steps, usual, rtol=0.03, atol=0).mean() >= 0.9
        for steps in map(np.diff, scales)
    )


def are_serial(values: Floats) -> bool:
    """Whole numbers so close together that measurements would repeat."""
    is_dense = len(values) >= _FEWEST_FOR_PATTERN and np.ptp(values) < 3 * len(values)
    return bool(is_dense and is_whole(values) and are_distinct(values))


def in_year_range(values: Floats) -> Mask:
    return (values >= _FIRST_YEAR) & (values <= _LAST_YEAR)


def are_years(values: Floats) -> bool:
    return len(values) > 1 and bool(in_year_range(values).all()) and is_whole(values)


def are_dates(values: Floats) -> bool:
    """202401, 20240131, or seconds since 1970 that run in order."""
    if len(values) < 5 or values.min() < 100 * _FIRST_YEAR or not is_whole(values):
        return False
    if values.min() >= _UNIX_2001 and values.max() < _UNIX_2039:
        return is_monotonic(values) and bool(np.ptp(values) < values.min() / 10)
    months, days = np.divmod(values, 100) if values.min() > 10**7 else (values, np.ones(1))
    is_valid = np.isin(months % 100, range(1, 13)).all() and np.isin(days, range(1, 32)).all()
    return bool(is_valid and are_years(months // 100))


def are_serial_days(values: Floats) -> bool:
    """Days since 1900, as a spreadsheet counts them. Only a name can tell them from amounts."""
    return bool(((values >= _SERIAL_1970) & (values < _SERIAL_2050)).all())


def looks_like_counts(values: Floats) -> bool:
    """Ratings gather in the upper part of a short scale; counts at the bottom of a long one."""
    usual = values[values != 0]
    if not len(usual) or np.quantile(usual, 0.25) < 0:
        return False
    middle, high = np.median(usual), np.quantile(usual, 0.95, method="lower")
    if high > _WIDEST_SCALE:
        return True
    mostly_ones = np.mean(usual == 1) > 0.4 and high > 1 and np.mean(usual >= high) < 0.15
    return len(usual) >= _FEWEST_FOR_PATTERN and bool(mostly_ones or middle < high / 4)


def exceeds_any_scale(values: Floats) -> bool:
    """Judged by the distinct values, so that a code such as 999 among ratings does not count."""
    steps = np.unique(values[values > 0])
    is_long = len(steps) > 0 and np.quantile(steps, 0.75, method="lower") > _WIDEST_SCALE
    return bool(is_long) and looks_like_counts(values)
