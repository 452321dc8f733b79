"""A value written once for a block of rows, as a spreadsheet exports its merged cells."""

from itertools import pairwise

_LONGEST_LABEL = 60
# In a column that is merely often blank, many values stand right above another.
_SINGLE_ROWS = 0.25


def heads_blocks(cells: list[str]) -> bool:
    """
    >>> heads_blocks(["North", "", "", "South", ""]), heads_blocks(["yes", "", "", "yes", ""])
    (True, False)
    """
    starts = [row for row, cell in enumerate(cells) if cell]
    if len(starts) < 2 or starts[0] or max(map(len, cells)) > _LONGEST_LABEL:
        return False
    repeats = sum(cells[above] == cells[below] for above, below in pairwise(starts))
    singles = sum(end - start == 1 for start, end in pairwise([*starts, len(cells)]))
    return not repeats and singles <= max(_SINGLE_ROWS * len(starts), len(starts) > 2)


def filled_down(cells: list[str]) -> list[str]:
    filled = cells[:1]
    for cell in cells[1:]:
        filled.append(cell or filled[-1])
    return filled
