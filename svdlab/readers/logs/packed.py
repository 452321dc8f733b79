"""Cells that hold a whole basket, such as "tea, milk" or ['tea', 'milk']."""

import re
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from svdcore.messages import msg
from svdlab import limits
from svdlab.readers.logs.entries import Lines
from svdlab.readers.logs.fields import Field, as_id
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import spread
from svdlab.roles.vocabulary import means
from svdlab.wording import quoted

_SAMPLE_CELLS = 5000


def heads_baskets(names: Sequence[str]) -> bool:
    """Such as "order,items"."""
    return len(names) == 2 and means(names[1], "basket")


def are_packed(cells: Sequence[str]) -> bool:
    """An item also stands first in some basket. The "red" of "Shirt, red, XL" never does."""
    baskets = [_parts(cell) for cell in spread(cells, _SAMPLE_CELLS)]
    firsts = {basket[0] for basket in baskets if basket}
    later = [item for basket in baskets for item in basket[1:]]
    return 4 * len(later) > len(baskets) and fmean(item in firsts for item in later) > 0.1


def unpacked(lines: Lines, remarks: Remarks) -> Lines:
    """A line for each item. The quantity of a whole basket says only if it was a return."""
    cells, codes = lines.items.texts, lines.items.codes
    baskets = list(map(_parts, cells))
    sizes = np.array(list(map(len, baskets)))[codes]
    if sizes.max() < 2:
        return lines
    limits.RATINGS.check(int(sizes.sum()))
    example = quoted(cells[codes[np.argmax(sizes > 1)]])
    remarks.notes.append(msg("Cells such as {cell} were read as several items.", cell=example))
    origins = np.repeat(np.arange(len(codes)), sizes)
    items = Field.of([item for code in codes.tolist() for item in baskets[code]])
    times = None if lines.times is None else lines.times[origins]
    return Lines(lines.users.take(origins), items, np.sign(lines.values[origins]), times)


def _parts(cell: str) -> list[str]:
    parts = re.split("[,;|、，]", cell.strip("[]{}"))
    return list(filter(None, (as_id(part.strip(" '\"")) for part in parts)))
