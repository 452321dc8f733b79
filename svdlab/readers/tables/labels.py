"""Which columns make the row labels."""

from itertools import takewhile

from svdlab.readers.tables import patterns
from svdlab.readers.tables.body import Body


def index_levels(body: Body, text_columns: list[int]) -> list[int]:
    """The leading columns without names: pandas leaves every level of its index unnamed."""

    def is_level(column: int) -> bool:
        is_blank = patterns.is_blank_corner(body.given[column])
        is_label = column in text_columns or patterns.is_whole(body.values(column))
        return is_blank and (is_label or (column < 3 and all(body.given[3:] or [""])))

    columns = range(body.present[0], body.cells.width)
    levels = list(takewhile(is_level, columns)) if body.has_header else []
    return [c for c in levels if c in body.present] if 1 < len(levels) < len(columns) else []


def fill_outer_labels(body: Body, text_columns: list[int], levels: list[int]) -> None:
    texts = set(text_columns)
    for column in takewhile(texts.__contains__, range(body.present[0], body.cells.width)):
        if column + 1 in texts or column + 1 in levels:
            body.fill_down(column)


def label_columns(
    body: Body, text_columns: list[int], keys: list[int], first_data: int
) -> list[int]:
    """The text column that tells rows apart, or the leading ones that do so together."""

    def count_distinct(columns: list[int]) -> int:
        texts = list(map(body.texts, columns))
        return len(set(texts[0] if len(texts) == 1 else zip(*texts, strict=True)))

    leading = [column for column in text_columns if column < first_data]
    # A column that says the same in every row tells none apart.
    leading = [c for c in leading if body.texts(c).count(body.texts(c)[0]) < len(body)] or (
        [] if keys else leading[:1]
    )
    # In a short table a group column is unique by chance, so it does not replace the first.
    candidates = [[column] for column in (leading if len(body) > 8 else leading[:1])]
    candidates += [leading[:count] for count in range(2, min(len(leading), 6) + 1)]
    if keys:
        candidates += [keys, keys + leading]
    elif not leading:
        candidates += [[column] for column in text_columns]
    telling = (columns for columns in candidates if count_distinct(columns) == len(body))
    return next(telling, keys or leading[:1])
