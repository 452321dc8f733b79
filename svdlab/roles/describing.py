"""Columns of numbers that describe the rows, and are not what was measured."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from string import digits
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats
from svdlab.roles.profile import MOST_CLASSES, Profile
from svdlab.roles.vocabulary import means

# The widest answer scales run from 0 to 10, or from -5 to 5.
_LOWEST_ANSWER, _HIGHEST_ANSWER = -5, 10
_FAR_CODES = (-9999, -999, -99, -98, -88, -77, -9, -8, -7, 77, 88, 97, 98, 99, 888, 998, 999, 9999)
_NEAR_CODES = (-2, -1, 8, 9)  # for no answer too, unless the scale reaches them
# A table is a questionnaire if so many items make up such a share of it.
_LEAST_ITEMS, _ITEMS_SHARE = 3, 0.5
_LEAST_NUMBERED, _NUMBERED_SHARE = 8, 0.3  # for items named Q1, Q2 …, which may each have a timer
_SURE_ITEMS = 5  # from this many, whatever is on no scale is set aside, whatever its name
_SURE_ROWS = 12  # in fewer, any small numbers may keep to a scale by chance
_SIGNS_OF_EXPORT = 3  # one or two such names, say a duration and a status, are in any table
_LONGEST_HEADING = 24  # in bytes of UTF-8: a longer name is a question
_LIKE_SIZES = 2.5
_LEAST_LEFT = 2
# The rarest class holds at least this share of the commonest's rows. A count has a thinner tail.
_EVEN_CLASSES = 0.1
_LIKE_GROUPS = 0.6  # in evenness. Ratings of a school or a store heap up more
_REGULAR = 0.9  # of the rows follow a design, since real records have gaps

Profiles = Mapping[str, Profile]


class Describing(NamedTuple):
    names: list[str]
    is_questionnaire: bool


def describing(data: Profiles, others: Collection[Profile]) -> Describing:
    """`data` holds the columns that would be analysed, and `others` the rest of the file's."""
    aside = _codes(data)
    personal = {name for name, one in data.items() if _is_background(one)}
    records = {name for name, one in data.items() if _is_bookkeeping(one)}
    rest = {name: one for name, one in data.items() if name not in aside | personal | records}
    items, top = _questionnaire(rest)
    is_export = len(records) + sum(map(_is_bookkeeping, others)) >= _SIGNS_OF_EXPORT
    if items or is_export or _are_scores(list(rest.values())):
        aside |= personal | records
    if len(items) >= _SURE_ITEMS and all(len(data[name]) >= _SURE_ROWS for name in items):
        aside |= rest.keys() - items
    if items:
        aside -= {name for name in aside if _is_question(data[name], top)}
    categories = sum(one.kind == "category" for one in others)
    if len(data) - len(aside) < _LEAST_LEFT and not (is_export and categories >= _LEAST_ITEMS):
        aside = set()
    return Describing([name for name in data if name in aside], bool(items) or is_export)


def is_item(profile: Profile) -> bool:
    """Whether a column may hold answers on a scale, perhaps with codes for no answer."""
    if not profile.is_whole:
        return False
    levels = _answers(profile)
    return len(levels) > 2 and levels[0] >= _LOWEST_ANSWER and levels[-1] <= _HIGHEST_ANSWER


def no_answer_codes(answers: Floats) -> list[int]:
    """Numbers such as 9 or 99 that stand apart from the scale of these items, in many of them.

    >>> no_answer_codes(np.array([[1, 2, 9], [3, 9, 4], [9, 5, 99], [2, 99, 1]]))
    [9, 99]
    """
    levels = np.unique(answers[~np.isnan(answers)])
    runs = np.split(levels, np.flatnonzero(np.diff(levels) > 1) + 1)
    scale = max(runs, key=lambda run: np.isin(answers, run).sum())
    apart = np.setdiff1d(levels, scale)
    is_spread = 3 * np.isin(answers, apart).any(axis=0).sum() >= answers.shape[1]
    are_codes = np.isin(apart, (*_FAR_CODES, *_NEAR_CODES)).all()
    is_sure = is_spread or np.isin(apart, _FAR_CODES).all()
    return list(map(int, apart)) if are_codes and is_sure and len(scale) > 2 else []


def _answers(profile: Profile) -> Floats:
    return np.setdiff1d(profile.values, _FAR_CODES)


def _questionnaire(data: Profiles) -> tuple[set[str], float]:
    """The items, and the top of their commonest scale. There are none in any other table."""
    tops = {name: _answers(one)[-1] for name, one in data.items() if is_item(one)}
    # Answers share their highest value, or nearly. Small counts of unlike things do not.
    counts = Counter(tops.values())
    shared = [top for top in counts if counts[top] + counts[top - 1] >= _LEAST_ITEMS]
    on_scale = {name for name in tops if tops[name] in shared or tops[name] + 1 in shared}
    numbered = set(filter(_has_number, tops))
    has_battery = len(numbered & on_scale) >= max(_LEAST_NUMBERED, _NUMBERED_SHARE * len(data))
    if not (has_battery or len(on_scale) >= max(_LEAST_ITEMS, _ITEMS_SHARE * len(data))):
        return set(), 0
    top = counts.most_common(1)[0][0]
    items = {name for name, one in data.items() if name in tops or _fits_scale(one, top)}
    if has_battery and len(numbered) > 2 * len(tops.keys() - numbered):
        items = set(filter(_has_number, items))
    return items, top


def _has_number(name: str) -> bool:
    return any(map(str.isdigit, name))


def _fits_scale(profile: Profile, top: float) -> bool:
    """It had only two different answers, or has a few slips. A mere yes or no does not fit."""
    levels = _answers(profile)
    is_whole = len(levels) > 1 and (profile.values % 1 == 0).mean() > 0.5
    return bool(is_whole and min(3, top - 1) <= np.abs(levels).max() <= 1.5 * top)


def _is_question(profile: Profile, top: float) -> bool:
    """A long question on the questionnaire's scale is an item, whatever words it has."""
    is_long = len(profile.name.encode(errors="replace")) > _LONGEST_HEADING
    return is_long and is_item(profile) and _answers(profile)[-1] == top


def _is_background(profile: Profile) -> bool:
    return means(profile.name.rstrip("?？"), "background")


def _is_bookkeeping(profile: Profile) -> bool:
    """An export may add a second header row to each name."""
    return profile.named("bookkeeping") or means(profile.name.partition(" ")[0], "bookkeeping")


def _are_scores(profiles: Sequence[Profile]) -> bool:
    """Of like size and spread, as the marks of several tests or the sliders of a survey are."""
    if len(profiles) < _LEAST_ITEMS or not all(len(one.values) > 1 for one in profiles):
        return False
    with np.errstate(all="ignore"):
        spreads = [one.values.std() for one in profiles]
        tops = [np.abs(one.values).max() for one in profiles]
        return all(max(sizes) < _LIKE_SIZES * min(sizes) for sizes in (spreads, tops))


def _codes(data: Profiles) -> set[str]:
    whole = [name for name, profile in data.items() if profile.is_whole]
    # One of y1, y2, y3 or of class 1, class 2, class 3 is what the others are.
    stems = Counter(name.rstrip(digits) for name in data)
    alone = [
        name for name in whole if name.isdecimal() or stems[name.rstrip(digits)] < _LEAST_ITEMS
    ]
    codes = {name for name in alone if _is_code(data[name])}
    if 2 * len(codes) > len(data) + 2:  # such as north region, south region …, which hold counts
        return set()
    places = [name for name, profile in data.items() if profile.named("coordinate")]
    if len(places) == 2 and len(data) - len(codes) >= 3 * len(places):
        codes.update(places)
    # An unnamed class stands first or last, and is unlike the measurements beside it.
    ends = [*data][:1] + [*data][-1:]
    classes = [name for name in whole if name not in codes and _counts_classes(data[name])]
    is_alone = len(classes) == 1 and len(data) - len(whole) >= max(_LEAST_ITEMS, len(data) / 2)
    return codes.union(name for name in classes if is_alone and name in ends)


def _is_code(profile: Profile) -> bool:
    levels, values = profile.level_count, profile.values
    if profile.named("calendar", "part_of_date"):
        return profile.are_years or values.max() <= 366
    if profile.is_code or profile.named("coded") or _follows_design(profile):
        return True
    if levels <= min(MOST_CLASSES, len(profile) / 2):
        return profile.named("class", "design") or (
            profile.named("panel") and _evenness(values) >= _LIKE_GROUPS
        )
    is_grouped = np.count_nonzero(np.diff(values)) < levels / _REGULAR
    if profile.named("class", "design", "panel", "glued_id") and is_grouped:
        return bool(len(values) >= 2 * levels or profile.is_monotonic)
    if profile.named("id", "rank", "panel") and _evenness(values) >= 0.5:
        return bool(len(values) >= 2 * levels or np.ptp(values) < 3 * levels)
    # Serial numbers, though some rows were taken out.
    return levels > MOST_CLASSES and profile.is_monotonic and (np.diff(values) == 1).mean() > 0.7


def _follows_design(profile: Profile) -> bool:
    """The rows come level by level, or go through the levels again and again, as no data do."""
    values, levels = profile.values, profile.level_count
    if levels < 2 or len(values) < max(2 * levels, MOST_CLASSES):
        return False
    runs = values[np.append(True, np.diff(values) != 0)]
    is_even = levels > 2 and _evenness(values) >= _REGULAR
    if len(runs) == levels:
        return is_even or (_counts_classes(profile) and len(values) >= 5 * levels > 10)
    return is_even and (runs[levels:] == runs[:-levels]).mean() >= _REGULAR


def _evenness(values: Floats) -> float:
    """The rows that a level has on average, as a share of the commonest's."""
    sizes = np.unique(values, return_counts=True)[1]
    return float(sizes.mean() / sizes.max())


def _counts_classes(profile: Profile) -> bool:
    """0, 1, 2 or 1, 2, 3, with none skipped and none rare."""
    levels, sizes = np.unique(profile.values, return_counts=True)
    is_run = (levels[0] in (0, 1) and (np.diff(levels) == 1).all()) or levels.tolist() == [-1, 1]
    is_even = len(levels) == 2 or sizes.min() >= _EVEN_CLASSES * sizes.max()
    return bool(1 < len(levels) <= min(MOST_CLASSES, len(profile) / 3) and is_run and is_even)
