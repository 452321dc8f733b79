"""Whether a table is long, with one line to a cell, and which columns are then its keys."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from svdcore.arrays import Indices
from svdlab.roles.profile import Profile

_FIRST_LINES = 2000  # enough to tell a measurement from a key
_MOST_KEYS = 5
# A table with more measurements than this to a line is worth analysing as it is.
_MOST_VALUES = 3
_UNIQUE = 0.98  # of the lines: real tables repeat a few by mistake
# The share of the wide table's cells that have a line. Unnamed numbers must show more of a grid.
_LEAST_FILLED, _PLAINLY_FILLED = 0.2, 0.7
_NESTED = 0.6  # two keys are one dimension if under this share of their pairs occur
_LEAST_SIDE, _LEAST_SERIES = 3, 5
_MOST_TIMES_ACROSS = 30


class Pivot(NamedTuple):
    """It is `certain` unless the table might as well be analysed with its lines as rows."""

    rows: list[str]
    columns: list[str]
    value: str
    certain: bool


@dataclass(frozen=True, eq=False)
class _Key:
    name: str
    profile: Profile
    codes: Indices

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self.codes)

    @cached_property
    def hashes(self) -> Any:
        """Random numbers for the levels, so that a sum stands for a combination of keys."""
        seed = list(self.name.encode(errors="replace"))
        return np.random.default_rng(seed).integers(2**59, size=len(self.sizes))[self.codes]

    @property
    def is_time(self) -> bool:
        profile = self.profile
        return profile.kind == "date" or profile.are_years or profile.named("occasion")

    @property
    def is_declared(self) -> bool:
        """Whether it is a key by its kind or name, and not only by its pattern."""
        profile = self.profile
        return profile.kind != "number" or self.is_time or profile.named("id", "subject", "design")

    @property
    def tells_which_row(self) -> bool:
        return self.is_time or self.profile.kind == "number" or self.profile.named("case", "design")

    @property
    def evenness(self) -> float:
        """Each level of a key has about as many lines. A measurement has rare values."""
        return float(self.sizes.mean() / self.sizes.max())


def repeats(profile: Profile) -> bool:
    cells = _cells(profile, slice(_FIRST_LINES))
    return profile.kind != "number" or len(pd.unique(cells)) <= len(cells) / 2 or profile.is_whole


def find_pivot(profiles: dict[str, Profile], data: Sequence[str]) -> Pivot | None:
    """`data` names the columns that would be analysed."""
    if any(profiles[name].named("amount") for name in data):
        profiles = {name: one for name, one in profiles.items() if not one.named("beside_value")}
        data = [name for name in data if name in profiles]
    if sum(not repeats(profiles[name]) for name in data) > _MOST_VALUES:
        return None
    candidates = [key for name, profile in profiles.items() if (key := _key(name, profile))]
    if len(candidates) < 2:
        return None
    lines = len(candidates[0].codes)
    keys = _fewest_keys(candidates, lines)
    tells_apart = bool(keys) and _is_grid(keys, lines)
    if not tells_apart:  # lines may still repeat a cell, as replicates or purchases do
        keys = [key for key in _fewest_keys(candidates, 0) if key.profile.kind != "number"]
    dimensions = _dimensions(keys)
    values = [name for name in data if _varies(name, candidates, dimensions)]
    if not (1 < len(dimensions) <= len(keys) <= _MOST_KEYS and 0 < len(values) <= _MOST_VALUES):
        return None
    across = max(reversed(dimensions), key=lambda one: _claim_to_columns(one, dimensions))
    if any(key.profile.named("case") for key in keys if key not in across):
        # The rows are subjects, at their times. Any other category says what was measured.
        rows = [one for one in dimensions if any(key.tells_which_row for key in one)]
        across = across + [x for one in dimensions if one not in (across, *rows) for x in one]
    down = [key for key in keys if key not in across]
    sides = _count(down), _count(across)
    if min(sides) < _LEAST_SIDE or not (tells_apart or len(data) == 1 == len(keys) - 1):
        return None
    is_series = any(key.is_time for key in keys) and min(sides) >= _LEAST_SERIES
    is_tidy = any(key.profile.named("variable") for key in across)
    value = next((name for name in values if profiles[name].named("amount")), values[0])
    down.sort(key=lambda key: (key.is_time, -len(key.sizes)))
    # A full grid of unnamed numbers is as likely an experiment's design.
    is_named = any(key.is_declared for key in keys) or profiles[value].named("amount")
    certain = tells_apart and is_named and (len(values) == 1 or is_series or is_tidy)
    return Pivot([key.name for key in down], [key.name for key in across], value, certain)


def _cells(profile: Profile, lines: slice) -> Any:
    if profile.kind == "number":
        return profile.column.numbers[lines]
    return np.array(profile.column.texts[lines], dtype=object)


def _key(name: str, profile: Profile) -> _Key | None:
    if not repeats(profile) or (profile.kind == "number" and profile.named("amount")):
        return None
    codes, levels = pd.factorize(_cells(profile, slice(None)), use_na_sentinel=False)
    return _Key(name, profile, codes) if 1 < len(levels) <= len(codes) / 2 else None


def _count(keys: Iterable[_Key]) -> int:
    """How many of their combinations occur."""
    return len(pd.unique(np.sum([key.hashes for key in keys], axis=0)))


def _fewest_keys(candidates: list[_Key], lines: int) -> list[_Key]:
    """Those that tell the lines apart as well as all do; none unless all tell `lines` apart."""
    keys = list(candidates) if lines else [key for key in candidates if key.is_declared]
    if not keys or (count := _count(keys)) < _UNIQUE * lines:
        return []

    def worth(key: _Key) -> tuple[Any, ...]:
        """Of a code and a name for the same thing, the name is kept."""
        if not key.is_declared:
            return False, key.evenness
        return True, len(key.sizes), not key.profile.is_code, key.profile.kind != "number"

    # The least likely keys are tried first, and among equals the later column.
    for key in sorted(keys, key=lambda key: (worth(key), -candidates.index(key))):
        others = [other for other in keys if other is not key]
        if others and _count(others) >= (count if key.is_declared else _UNIQUE * lines):
            keys, count = others, _count(others)
    return keys


def _dimensions(keys: list[_Key]) -> list[list[_Key]]:
    """Keys nested in one another, as activities are in kinds of activity, go together."""
    dimensions = [[key] for key in keys]
    for first, second in combinations(keys, 2) if 2 < len(keys) <= _MOST_KEYS else ():
        pairs, sizes = _count([first, second]), (len(first.sizes), len(second.sizes))
        if pairs < _NESTED * sizes[0] * sizes[1] and pairs < 1.5 * max(sizes):
            joined = [one for one in dimensions if first in one or second in one]
            dimensions = [one for one in dimensions if one not in joined[1:]]
            joined[0] += [key for one in joined[1:] for key in one]
    return dimensions


def _is_grid(keys: list[_Key], lines: int) -> bool:
    """Measurements also tell lines apart between them, but fill little of their grid."""
    sides = [_count(one) for one in _dimensions(keys)]
    filled = lines / float(np.prod(sides, dtype=np.float64))
    if all(key.is_declared for key in keys):
        return filled >= _LEAST_FILLED
    is_sorted = any((np.diff(key.codes) >= 0).all() for key in keys)
    is_list = is_sorted and all(key.profile.is_whole for key in keys) and len(keys) == 2
    return filled >= _PLAINLY_FILLED or (is_list and filled >= _LEAST_FILLED and lines >= 30)


def _varies(name: str, candidates: list[_Key], dimensions: list[list[_Key]]) -> bool:
    """Whether a column is more than a fact about one key, as an animal's diet is."""
    own = next((key for key in candidates if key.name == name), None)
    return own is None or all(_count([*one, own]) > _count(one) for one in dimensions)


def _claim_to_columns(dimension: list[_Key], dimensions: list[list[_Key]]) -> tuple[bool, ...]:
    """Variables go across; then a short series of times; then whatever is no subject."""
    count = _count(dimension)
    others = _count(key for one in dimensions if one is not dimension for key in one)
    is_time = any(key.is_time for key in dimension)
    is_short = count <= max(2 * others, _MOST_TIMES_ACROSS) and others >= _LEAST_SERIES
    # Beside subjects and times, a third key says what was measured.
    is_third = len(dimensions) > 2 and all(key.profile.kind != "number" for key in dimension)
    is_subject = any(key.profile.named("case") for key in dimension)
    return (
        count >= _LEAST_SIDE,
        any(key.profile.named("variable", "spectral") for key in dimension),
        not is_subject or count <= _MOST_TIMES_ACROSS < others,
        is_third and not is_time,
        is_time and is_short,
        not is_time,
        count <= others,
    )
