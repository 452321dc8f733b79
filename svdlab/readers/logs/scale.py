"""Ratings that lie off their scale."""

import numpy as np

from svdcore.arrays import Floats, Mask
from svdcore.messages import plural
from svdlab.advice import Advice
from svdlab.readers.logs.log import Log
from svdlab.wording import quoted


def without_strays(log: Log) -> Log:
    """One 55 among ratings from 1 to 5 is a slip, and would stretch the whole scale."""
    users, items, values, _ = log.data
    if not (stray := _strays(np.abs(values))).any():
        return log
    first, kept = int(np.argmax(stray)), log.take(~stray)
    kept.doubts.append(
        Advice(
            "stray-ratings",
            plural(
                "{count:,} rating far outside the scale of {low:g} to {high:g} was left out: "
                "{value:g}, by user {user} for item {item}. Correct it in the file.",
                "{count:,} ratings far outside the scale of {low:g} to {high:g} were left out, "
                "such as {value:g}, by user {user} for item {item}. Correct them in the file.",
                int(stray.sum()),
                low=kept.data.values.min(),
                high=kept.data.values.max(),
                value=values[first],
                user=quoted(log.users[users[first]]),
                item=quoted(log.items[items[first]]),
            ),
        )
    )
    return kept


def _strays(sizes: Floats) -> Mask:
    """Those past a wide gap at the top, if they are few. No scale ends below 5 for certain."""
    given = sizes[sizes > 0]
    usual = max(np.quantile(given, 0.9, method="lower") if len(given) else 0.0, 5.0)
    steps = np.unique(np.append(given[given > usual], usual))
    past_gap = steps[1:][(steps[1:] > 1.5 * steps[:-1]) & (steps[1:] >= 2 * usual)]
    return sizes >= float(past_gap.min(initial=np.inf))
