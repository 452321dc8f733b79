"""The items of a log as people know them: names, popularity, search, and what is no product."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from svdcore.arrays import Indices
from svdcore.recommenders.pairs import Pairs
from svdlab.readers.logs.fields import as_id
from svdlab.readers.logs.log import Log

# A name that more codes share is that of a category, or a placeholder.
_MOST_CODES = 12
# Order lines that charge or credit something, and that nobody could be tempted to buy.
_CHARGE = re.compile(
    r"((\w+ )?postage( (and|&) pack\w+)?"
    r"|(next day |standard |express )?(carriage|shipping|delivery)"
    r"|(shipping|delivery|handling|bank|service|packing) (charge|cost)s?|(\w+ ){1,2}fees?"
    r"|manual|discount|coupon|(\w+ )?(commission|surcharge|adjustment)"
    r"|.{0,6}(送料|手数料|値引き?|割引|クーポン|ポイント利用))( ?\(.*\))?"
)


@dataclass(frozen=True, eq=False)
class ItemCatalogue:
    """An item without a name goes by its id. `counts` are the users that each item has."""

    ids: Sequence[str]
    names: Sequence[str]
    counts: Indices

    @classmethod
    def of(cls, log: Log, more_names: Mapping[str, str]) -> "ItemCatalogue":
        names = [more_names.get(item) or log.names.get(item) or item for item in log.items]
        return cls(log.items, names, np.bincount(log.data.items, minlength=len(names)))

    @cached_property
    def labels(self) -> list[str]:
        """The names, with the id wherever two items share one."""
        uses = Counter(self.names)
        pairs = zip(self.names, self.ids, strict=True)
        return [name if uses[name] == 1 else f"{name} ({item})" for name, item in pairs]

    @cached_property
    def namesakes(self) -> Pairs:
        """items × items: those that are sold under one name and several codes."""
        sharers: defaultdict[str, list[int]] = defaultdict(list)
        for item, name in enumerate(self.names):
            sharers[folded(name)].append(item)
        families = (items for items in sharers.values() if len(items) <= _MOST_CODES)
        pairs = sorted(pair for items in families for pair in permutations(items, 2))
        first, second = np.array(pairs, np.intp).reshape(-1, 2).T
        return Pairs(first, second, np.zeros(len(pairs)), (len(self.ids), len(self.ids)))

    @cached_property
    def by_popularity(self) -> list[int]:
        return list(np.argsort(-self.counts, kind="stable").tolist())

    @cached_property
    def charges(self) -> tuple[str, ...]:
        """The ids of postage, fees and discounts."""
        pairs = zip(self.ids, self.names, strict=True)
        return tuple(item for item, name in pairs if _CHARGE.fullmatch(folded(name)))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {text: i for texts in (self.labels, self.ids) for i, text in enumerate(texts)}

    def find(self, wanted: Iterable[str]) -> list[int]:
        """The items with these ids, or else labels. Others are skipped."""
        return list(dict.fromkeys(self._places[text] for text in wanted if text in self._places))

    @cached_property
    def _searched(self) -> list[str]:
        return [folded(f"{item} {name}") for item, name in zip(self.ids, self.names, strict=True)]

    def search(self, query: str) -> list[int]:
        """An exact match, then the items that have all of the words, from the most popular."""
        words = folded(query).split()
        found = (i for i in self.by_popularity if all(word in self._searched[i] for word in words))
        return list(dict.fromkeys([*self.find([as_id(query)]), *found]))


def find_user(users: Sequence[str], typed: str) -> int | None:
    """Stray spaces and case are forgiven. Part of an id is not: it may be someone else's."""
    for spelling in typed, as_id(typed):
        if spelling in users:
            return users.index(spelling)
    wanted = folded(typed)
    alike = [index for index, user in enumerate(users) if folded(user) == wanted]
    return alike[0] if len(alike) == 1 else None


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
