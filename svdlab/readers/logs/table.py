"""A table with a row for each user and a column for each item."""

import numpy as np

from svdcore import InputError
from svdcore.messages import msg
from svdcore.recommenders.pairs import Pairs
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import Matrix, distinct
from svdlab.readers.logs.log import Log
from svdlab.readers.logs.scale import without_strays
from svdlab.roles.series import looks_like_counts


def from_table(matrix: Matrix, holds_ratings: bool | None = None) -> Log:
    """With `holds_ratings` None, the numbers show whether they are ratings or counts."""
    table, doubts = matrix.values, list(matrix.doubts)
    if isinstance(table, np.ndarray):
        users, items = np.nonzero(~np.isnan(table))
        values = table[users, items]
        # In a table with no blank at all, zeros are the only way to say "unrated".
        zero_is_unrated = len(values) == table.size and not values.all()
    else:
        stored = table.tocoo()
        users, items, values, zero_is_unrated = *stored.coords, stored.data, False
    given = ~np.isnan(values)
    is_rated = not looks_like_counts(values[given]) if holds_ratings is None else holds_ratings
    if holds_ratings is None and not is_rated:
        doubt = msg("The numbers were read as counts. If they are ratings, change the layout.")
        doubts.append(Advice("read-as-counts", doubt))
    if is_rated:
        layout = msg("Layout: a table with users as rows and items as columns.")
    else:
        layout = msg("Layout: a table of counts, with users as rows and items as columns.")
        given = values > 0
    if not given.any():
        raise InputError(msg("The table holds no rating or count. Check the file and the layout."))
    limits.RATINGS.check(int(np.count_nonzero(values if zero_is_unrated else given)))
    data = Pairs(users.astype(np.intp), items.astype(np.intp), values, table.shape).take(given)
    log = Log(
        data,
        distinct(matrix.row_labels),
        distinct(matrix.col_labels),
        is_rated,
        zero_is_unrated=zero_is_unrated and is_rated,
        notes=[layout, *matrix.notes],
        doubts=doubts,
    )
    return without_strays(log) if is_rated else log
