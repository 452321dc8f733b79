"""Telling a log from files that only have its form: prose, a survey, a table of item names.

Almost any file can be cut into users and items. In a log they recur and leave gaps, which is what
suggestions are made from. A layout or column that the user chose is never questioned.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from svdcore import InputError
from svdcore.messages import msg, sentences
from svdcore.recommenders.pairs import Pairs
from svdlab.readers.logs.fields import as_id
from svdlab.readers.logs.log import Log
from svdlab.readers.tables.grid import Grid, spread

_WORD = re.compile("[A-Za-z]+")
_FUNCTION_WORDS = frozenset(
    "an and are as at be but by can do for have in is it my not of on that the this to was we "
    "what why will with you your".split()
)
# In lower case, English prose has about 30 in 100 words, and lists of titles about 10.
_FUNCTION_WORDS_IN_PROSE = 0.2
_JAPANESE_SENTENCE_END = re.compile("[ぁ-ん][。！？]")
# A few pasted lines may have no recurrence by chance, and a classroom table only one gap.
_ENOUGH_LINES = 12
_FEW_LINKED, _MOSTLY_LINKED = 0.05, 0.5
_OFTEN_FILLED, _NEARLY_FULL = 0.4, 0.9
_OTHER_UNIT = 10
# A question has few possible answers, and a log has more users and items than that.
_MOST_ANSWERS, _FEWEST_QUESTIONS = 10, 4
_FRACTION = re.compile(r"-?\d+\.\d+")


def _is_prose(grid: Grid) -> bool:
    lines = [line[:1000] for line in spread(grid.rows, 200)]
    if 4 * sum(bool(_JAPANESE_SENTENCE_END.search(line)) for line in lines) > len(lines):
        return True
    words = [word for line in lines for word in _WORD.findall(line)]
    found = [word for word in words if word in _FUNCTION_WORDS]
    return len(set(found)) > 1 and len(found) > _FUNCTION_WORDS_IN_PROSE * len(words)


@contextmanager
def naming_prose(grid: Grid, *, unless: bool = False) -> Iterator[None]:
    """Prose that fails as a table is refused as what it is, and not for its commas."""
    try:
        yield
    except InputError:
        if not unless and _is_prose(grid):
            raise _sentences() from None
        raise


def refuse_other_baskets(log: Log, grid: Grid) -> None:
    linked = _linked_share(log.data)
    if (linked < _MOSTLY_LINKED or grid.separator == " ") and _is_prose(grid):
        raise _sentences()
    if len(grid.rows) >= _ENOUGH_LINES and _are_answers(grid):
        raise _survey()
    if len(grid.rows) >= _ENOUGH_LINES and linked < _FEW_LINKED:
        raise _nothing_recurs()


def refuse_other_list(log: Log, grid: Grid, *, has_header: bool, has_item_names: bool) -> None:
    """For a list whose headings do not name both its users and its items."""
    linked = _linked_share(log.data)
    if linked < _MOSTLY_LINKED and _is_prose(grid):
        raise _sentences()
    if linked < _MOSTLY_LINKED and has_item_names:
        raise _item_names()
    if len(grid.rows) < _ENOUGH_LINES:
        return
    # The first lines of a long log have a few users, who may not yet share an item.
    starts_a_log = not has_header and 2 * len(log.users) < len(grid.rows)
    if linked < _FEW_LINKED and not starts_a_log:
        raise _nothing_recurs()
    is_wide = len(log.columns) >= _FEWEST_QUESTIONS
    if (has_header or is_wide) and _are_observations(log, len(grid.rows)):
        raise _survey()
    if is_wide and _has_many_questions(grid):
        raise _survey()


def _are_observations(log: Log, lines: int) -> bool:
    """Whether the two columns hold answers, the levels of an experiment, or measurements."""
    (users, items), pairs = log.data.shape, len(log.data.values)
    are_answers = max(users, items) <= _MOST_ANSWERS and lines > 2 * pairs
    are_amounts = any(
        2 * sum(bool(_FRACTION.fullmatch(name)) for name in ids) > len(ids)
        for ids in (log.users, log.items)
    )
    return are_answers or are_amounts or items <= 2 or pairs == users * items


def refuse_other_table(log: Log, grid: Grid) -> None:
    values, (users, items) = log.data.values, log.data.shape
    filled = np.count_nonzero(values) / (users * items)
    if _linked_share(log.data) < _MOSTLY_LINKED and _is_prose(grid):
        raise _sentences()
    are_amounts = not log.is_rated and (bool((values % 1).any()) or _differ_in_unit(log.data))
    if users >= _ENOUGH_LINES and filled >= (_OFTEN_FILLED if are_amounts else _NEARLY_FULL):
        raise _sentences() if _is_prose(grid) else _survey()


def _differ_in_unit(data: Pairs) -> bool:
    """As an age does from a yes or no, while people buy most things in like numbers."""
    buyers = np.bincount(data.items)
    usual = np.bincount(data.items, np.log(data.values))[buyers > 0] / buyers[buyers > 0]
    return bool(np.ptp(usual) > np.log(_OTHER_UNIT))


def _linked_share(data: Pairs) -> float:
    """The share of entries whose user has another item, and whose item has another user."""
    users, items = data.users, data.items
    return float(np.mean((np.bincount(users)[users] > 1) & (np.bincount(items)[items] > 1)))


def _sample(grid: Grid) -> list[list[str]]:
    rows = spread(range(1, len(grid.rows)), 300)
    return [list(map(as_id, grid.cells(row, 100))) for row in rows]


def _has_many_questions(grid: Grid) -> bool:
    levels = [len(set(column)) for column in zip(*_sample(grid), strict=False)]
    questions = sum(1 < count <= _MOST_ANSWERS for count in levels)
    return questions >= _FEWEST_QUESTIONS and 2 * questions > len(levels)


def _are_answers(grid: Grid) -> bool:
    """Rows of one length that repeat their cells, as yes and no do, and as no basket does."""
    rows = _sample(grid)
    is_even = len(set(map(len, rows))) == 1 and all(map(all, rows))
    return is_even and 2 * sum(len(set(row)) < len(row) for row in rows) > len(rows)


def _refusal(kind: str) -> InputError:
    way_out = msg("If it is a log of purchases or ratings after all, choose its layout.")
    return InputError(sentences(kind, way_out))


def _sentences() -> InputError:
    return _refusal(msg("This file holds sentences. To find their themes, open the Text page."))


def _item_names() -> InputError:
    return _refusal(
        msg("This is a table of items, with no customers. Upload it under Item names instead.")
    )


def _survey() -> InputError:
    return _refusal(
        msg(
            "This looks like a survey or a table of measurements: every row answers the same "
            "questions, so nothing is left to suggest. Open it on the PCA page."
        )
    )


def _nothing_recurs() -> InputError:
    return _refusal(
        msg(
            "No customers who share items were found in this file. A table of ids and names goes "
            "under Item names, free text on the Text page, and a survey on the PCA page."
        )
    )
