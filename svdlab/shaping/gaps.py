"""Advice on columns whose missing cells no fill can be trusted with."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from svdcore.arrays import Mask
from svdcore.messages import listed, msg, plural
from svdcore.rank.fill_trial import extrapolated
from svdlab.advice import Advice
from svdlab.shaping.advising import Case
from svdlab.wording import quoted

_FEWEST_ROWS = 8  # below this it is an exercise, and its blanks are meant to be filled


def unfillable_columns(case: Case) -> Iterator[Advice]:
    """Where most columns are mostly empty, the gaps may be the nature of the data, so it only asks.

    Where all are, as with ratings, there is no table to be left with.
    """
    values = case.table.values
    if not case.has_cells or len(values) < _FEWEST_ROWS or case.options.missing == "zero":
        return
    shares = np.isnan(values).mean(axis=0)
    is_empty = shares == 1  # these are left out in any case
    is_open = ~is_empty & [name not in case.options.as_data for name in case.names]
    is_thin = is_open & (shares > 0.5)
    thin, full_enough = int(is_thin.sum()), int(np.sum(shares <= 0.5))
    if full_enough < 2 or not shares.any():
        return
    if is_thin.any():
        columns = (
            msg("{name} ({share:.0%} empty)", name=quoted(case.names[at]), share=share)
            for at, share in zip(
                np.flatnonzero(is_thin), shares[is_thin].clip(max=0.99), strict=True
            )
        )
        text = plural(
            "Column {names} has too few values to fill the rest from.",
            "Columns {names} have too few values to fill the rest from.",
            thin,
            names=listed(columns, 4),
        )
        yield _leave_out(case, "mostly-empty", text, is_thin).but(recommended=thin <= full_enough)
    if (
        case.options.missing != "drop"
        and (is_far := extrapolated(values) & is_open & ~is_thin).any()
    ):
        text = msg(
            "The rows that lack {names} are unlike those that have it, so its filled values are "
            "guesses.",
            names=listed(map(quoted, compress(case.names, is_far)), 4),
        )
        yield _leave_out(case, "extrapolated-fill", text, is_far)


def _leave_out(case: Case, code: str, text: str, chosen: Mask) -> Advice:
    names = tuple(compress(case.names, chosen))
    # The columns of a pivot or a transposed table have no roles, and go by their labels.
    option = "drop_rows" if case.is_rearranged else "leave_out"
    return Advice(code, text, columns=names, action=msg("Leave out"), changes={option: names})
