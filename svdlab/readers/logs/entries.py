"""From a log's lines to one entry for each user and item."""

from typing import NamedTuple

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats, Mask
from svdcore.messages import msg, plural
from svdcore.recommenders.pairs import Pairs
from svdlab.advice import Advice
from svdlab.readers.logs.fields import Field
from svdlab.readers.logs.log import Log
from svdlab.readers.logs.scale import without_strays
from svdlab.readers.remarks import Remarks
from svdlab.wording import quoted


class Lines(NamedTuple):
    users: Field
    items: Field
    values: Floats
    times: Floats | None = None

    def take(self, kept: Mask) -> "Lines":
        if not kept.any():
            raise InputError(
                msg("No line has a user, an item and a rating or purchase. Check the columns.")
            )
        times = None if self.times is None else self.times[kept]
        return Lines(self.users.take(kept), self.items.take(kept), self.values[kept], times)

    def pairs(self) -> Pairs:
        shape = len(self.users.texts), len(self.items.texts)
        return Pairs(self.users.codes, self.items.codes, self.values, shape)

    def log(self, data: Pairs, times: Floats | None, remarks: Remarks, *, is_rated: bool) -> Log:
        ids = self.users.texts, self.items.texts
        return Log(data, *ids, is_rated, times=times, notes=remarks.notes, doubts=remarks.doubts)


def latest_ratings(lines: Lines, remarks: Remarks) -> Log:
    """Of a repeated pair the latest rating counts: by time, and then by line."""
    pairs, times = lines.pairs(), lines.times
    keys = [pairs.cells()] if times is None else [np.nan_to_num(times, nan=-np.inf), pairs.cells()]
    order = np.lexsort(keys)
    is_last = np.diff(keys[-1][order], append=-1) != 0
    if len(earlier := order[~is_last]):
        example = {
            "user": quoted(lines.users.texts[pairs.users[earlier.min()]]),
            "item": quoted(lines.items.texts[pairs.items[earlier.min()]]),
        }
        if times is None:
            doubt = plural(
                "{count:,} repeated pair, such as user {user} and item {item}: the last "
                "rating was kept.",
                "{count:,} repeated pairs, such as user {user} and item {item}: the last "
                "rating was kept.",
                len(earlier),
                **example,
            )
            remarks.doubts.append(Advice("repeated-ratings", doubt))
        else:
            remarks.notes.append(
                plural(
                    "{count:,} repeated pair, such as user {user} and item {item}: the latest "
                    "rating by time was kept.",
                    "{count:,} repeated pairs, such as user {user} and item {item}: the latest "
                    "rating by time was kept.",
                    len(earlier),
                    **example,
                )
            )
    kept = order[is_last]
    if (zeros := float(np.mean(pairs.values == 0))) > 0.3 and pairs.values.max() > 1:
        doubt = msg(
            "{share:.0%} of the ratings are 0. If 0 means unrated, switch that on.",
            share=zeros,
        )
        remarks.doubts.append(
            Advice("zero-ratings", doubt, action=msg("0 means unrated"), changes={"zero": True})
        )
    times = None if times is None else times[kept]
    return without_strays(lines.log(pairs.take(kept), times, remarks, is_rated=True))


def summed_purchases(lines: Lines, remarks: Remarks) -> Log:
    """Quantities add up, less returns. A pair's time is that of its first line."""
    bought = lines.values > 0
    returns, repeats = int((lines.values < 0).sum()), lines.pairs().cells()[bought]
    if count := len(repeats) - len(np.unique(repeats)):
        remarks.notes.append(
            plural(
                "Summed {count:,} repeat of an item by the same user.",
                "Summed {count:,} repeats of an item by the same user.",
                count,
            )
        )
    if returns:
        remarks.notes.append(
            plural(
                "{count:,} return (a negative quantity) was subtracted from the purchases. What "
                "someone sent back in full is neither counted nor suggested to them.",
                "{count:,} returns (negative quantities) were subtracted from the purchases. What "
                "someone sent back in full is neither counted nor suggested to them.",
                returns,
            )
        )
    # Users and items that only returns mention belong to an earlier log.
    users, items = lines.users.codes, lines.items.codes
    lines = lines.take(np.isin(users, users[bought]) & np.isin(items, items[bought]))
    data, times = lines.pairs().summed(), None
    if lines.times is not None:
        times = np.full(len(data.values), np.nan)
        np.fmin.at(times, np.searchsorted(data.cells(), lines.pairs().cells()), lines.times)
    return lines.log(data._replace(values=data.values.clip(0)), times, remarks, is_rated=False)
