"""Which columns make the row labels."""

from collections.abc import Callable, Mapping
from itertools import takewhile

from svdlab.roles.profile import Profile, is_blank_name

_MOST_LEVELS, _LONGEST_NAME = 6, 60
# In a shorter table, a column of groups may have no repeats by chance.
_FEWEST_ROWS = 9


def index_levels(profiles: Mapping[int, Profile]) -> list[int]:
    """The leading columns without names, if several: pandas leaves its index's levels unnamed."""
    are_others_named = all(column.name for place, column in profiles.items() if place > 2)

    def is_level(place: int) -> bool:
        column = profiles[place]
        is_label = column.kind != "number" or column.is_whole or (place < 3 and are_others_named)
        return is_blank_name(column.name) and is_label

    levels = list(takewhile(is_level, profiles))
    return levels if 1 < len(levels) < len(profiles) else []


def label_columns(
    words: Mapping[int, Profile],
    keys: list[int],
    first_data: int,
    texts: Callable[[int], list[str]],
) -> list[int]:
    """The column that tells the rows apart, or the leading ones that do so together.

    `words` are the columns that hold no numbers, and `keys` those whose numbers name the rows.
    """

    def tells_apart(places: list[int]) -> bool:
        cells = list(map(texts, places))
        return len(set(cells[0] if len(cells) == 1 else zip(*cells, strict=True))) == len(cells[0])

    # An export's record of who answered, such as an IP address, must not end up on a chart.
    words = {place: one for place, one in words.items() if not one.named("whereabouts")}
    before = [place for place in words if place < first_data]
    leading = [place for place in before if len(set(texts(place))) > 1]
    if not leading and not keys:
        leading = before[:1]
    alone = [
        x for x in leading if len(words[x]) >= _FEWEST_ROWS or words[x].named("name", "corner")
    ]
    alone = list(dict.fromkeys(leading[:1] + alone))
    candidates = [[place] for place in _names_first(alone, first_data, words)]
    candidates += [leading[:count] for count in range(2, min(len(leading), _MOST_LEVELS) + 1)]
    if keys:
        candidates += [keys, keys + leading]
    elif not leading:
        candidates += [[place] for place in words]
    return next(filter(tells_apart, candidates), keys or leading[:1])


def _names_first(places: list[int], first_data: int, words: Mapping[int, Profile]) -> list[int]:
    """People know a row by its name, so a code gives way to a name that stands beside it."""

    def is_name(place: int) -> bool:
        column = words[place]
        is_plain = column.kind == "text" and not (column.is_code or column.named("remark"))
        return is_plain and column.is_full and max(map(len, column.levels)) <= _LONGEST_NAME

    if places and not words[places[0]].is_code:
        return places
    later = [place for place in words if place > first_data and words[place].named("name")]
    return [*filter(is_name, places + later), *places]
