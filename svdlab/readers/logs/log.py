"""What every layout of ratings or purchases is read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats, Mask
from svdcore.messages import msg
from svdcore.recommenders.pairs import Pairs

Kind = Literal["ratings", "interactions"]


@dataclass(frozen=True, eq=False)
class Log:
    """One entry for each pair, sorted by user: a rating, or how much was bought or played.

    `users` and `items` are ids, and `names` has the names of those items that have one.
    `times` has one for each entry, or NaN. `roles` says which of a list's `columns` gave what,
    and `sheets` are the parts of the file that could have been read instead.
    """

    data: Pairs
    users: list[str]
    items: list[str]
    is_rated: bool
    names: Mapping[str, str] = field(default_factory=dict)
    times: Floats | None = None
    zero_is_unrated: bool = False
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    roles: Mapping[str, str] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)

    @property
    def kind(self) -> Kind:
        """Ratings that are all the same say only who chose what."""
        return "ratings" if self.is_rated and np.ptp(self.data.values) else "interactions"

    def take(self, entries: Mask) -> "Log":
        times = None if self.times is None else self.times[entries]
        return replace(self, data=self.data.take(entries), times=times)

    def without_zeros(self) -> "Log":
        if not self.data.values.any():
            raise InputError(msg("Every rating is 0, so none is left. Turn off “0 means unrated”."))
        return self.take(self.data.values != 0)
