"""The facts about one column on which every guess at its role rests."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svdcore.arrays import Floats
from svdlab.matrix import Column, Kind
from svdlab.roles import series
from svdlab.roles.vocabulary import means

# Our own exports put this in the corner, so that numeric labels read back as labels.
CORNER = "row label"
LABEL_MARK = ": "  # between the name of an SPSS or Stata variable and its label
MOST_CLASSES = 12
SENTENCE = 3  # fewer words make a label or a category
_SAMPLE = 200
_NEARLY_ALL = 0.9  # of the cells, since real columns have slips and blanks
# A run between spaces, or two characters of a script that has none. A URL is one word.
_WORD = re.compile(r"[\u3041-\u9fff]{1,2}|[^\s\u3000-\u9fff]+")
_NUMBER_WITH_EXTRAS = re.compile(
    r"[<>≤≥~±]? ?[-+]?(?!0\d)\d[\d.,]*( ?[^\d\s/:.,_-].{0,9}|-|( [\d.,-]+)+)?"
)
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?([-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?/\d{4})([ T].*)?|"
    r"\d\d?:\d\d.*|\d{4} ?(年.*|-?[QMHWK]\d+)|(令和|平成|昭和)\w+|\d\d?(月.*|[日時期])|"
    r"(?i:(\d\d?[- ]?)?(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\.?[- ]?\d[\d, ]*)"
)


def kind_of_texts(texts: Sequence[str]) -> Kind:
    """A category repeats its levels: each stands for two rows or more, on average.

    >>> kind_of_texts(["2024-01-31"]), kind_of_texts([*"aabb"]), kind_of_texts([*"abcc"])
    ('date', 'category', 'text')
    """
    sample = [text for text in texts[:: len(texts) // _SAMPLE + 1] if text not in ("", "NA")]
    if sum(bool(_DATE.fullmatch(text[:50])) for text in sample) > _NEARLY_ALL * len(sample):
        return "date"
    levels = set(texts) - {""}
    return "category" if 2 * len(levels) <= len(texts) - texts.count("") else "text"


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def is_blank_name(name: str) -> bool:
    """pandas calls a column without a name "Unnamed: 0" when it writes it a second time."""
    return not name or name.startswith("Unnamed: 0")


def is_padded(cell: str) -> bool:
    """No measurement is written 007."""
    digits = cell.strip()
    return len(digits) > 1 and digits[0] == "0" and digits.isdecimal()


@dataclass(frozen=True, eq=False)
class Profile:
    """Each fact is worked out when it is first asked for. `name` is blank if there is none."""

    name: str
    column: Column
    kind: Kind = "number"

    def __len__(self) -> int:
        return len(self.column.numbers)

    def named(self, *topics: str) -> bool:
        """A variable of SPSS or Stata goes by its name, or by its label too."""
        return any(means(name, *topics) for name in {self.name, self.name.partition(LABEL_MARK)[0]})

    @cached_property
    def values(self) -> Floats:
        """The numbers, without the missing ones."""
        numbers = self.column.numbers
        return numbers[np.isfinite(numbers)]

    @cached_property
    def levels(self) -> Counter[str]:
        """How often each text occurs, in order of appearance. Blanks do not count."""
        return Counter(filter(None, self.column.texts))

    @cached_property
    def level_count(self) -> int:
        return len(np.unique(self.values) if self.kind == "number" else self.levels)

    @property
    def is_full(self) -> bool:
        filled = len(self.values) if self.kind == "number" else self.levels.total()
        return filled == len(self)

    @property
    def tells_rows_apart(self) -> bool:
        return self.level_count > _NEARLY_ALL * len(self)

    @property
    def never_repeats(self) -> bool:
        return len(set(self.column.texts)) == len(self)

    def follows(self, owners: "Profile", leeway: float) -> bool:
        """Whether the rows of one owner agree here, but for the share `leeway` of its repeats."""
        pairs = list(filter(all, zip(owners.column.texts, self.column.texts, strict=True)))
        owner_count = len({owner for owner, _ in pairs})
        return len(set(pairs)) - owner_count <= leeway * (len(pairs) - owner_count)

    @property
    def is_constant(self) -> bool:
        if self.kind == "number":  # without sorting it
            return self.is_full and bool(self.values.min() == self.values.max())
        return self.is_full and self.level_count == 1

    @cached_property
    def is_whole(self) -> bool:
        return len(self.values) > 0 and series.is_whole(self.values)

    @property
    def is_counter(self) -> bool:
        return series.is_counter(self.column.numbers)

    @property
    def is_index(self) -> bool:
        return is_blank_name(self.name) and self.is_counter

    @property
    def is_monotonic(self) -> bool:
        return len(self) > 2 and series.is_monotonic(self.column.numbers)

    @property
    def are_years(self) -> bool:
        return series.are_years(self.values)

    @property
    def is_padded(self) -> bool:
        return any(map(is_padded, self._sample)) and self.is_whole

    @property
    def are_truths(self) -> bool:
        return (
            len(self.values) > 0
            and not {"true", "false"}.isdisjoint(map(str.lower, self._sample))
            and 2 * len(self.values) > self.levels.total()
        )

    @property
    def has_slashes(self) -> bool:
        """As fractions have, and days such as 3/14."""
        return bool(self._sample) and all("/" in text for text in self._sample)

    @property
    def is_code(self) -> bool:
        """Whether the cells stand for something else, as 007, R010, JPN or a store's number do."""
        if self.kind == "number":
            return self.is_padded or (self.is_whole and self.named("code"))
        are_codes = sum(map(_looks_like_code, self._sample)) > _NEARLY_ALL * len(self._sample)
        return self.named("code") or (are_codes and not self.named("name"))

    @property
    def spoilt_number(self) -> str | None:
        """A cell such as "12 kg" or "<0.1", if such cells keep a measurement from being numbers."""
        is_grouping = self.kind == "category" and self.level_count <= MOST_CLASSES
        if self.kind in ("number", "date") or is_grouping:
            return None
        near = sum(bool(_NUMBER_WITH_EXTRAS.fullmatch(text)) for text in self._sample)
        if 10 * len(self.values) < len(self) and 2 * near <= len(self._sample):
            return None
        cells = zip(self.column.texts, np.isnan(self.column.numbers), strict=True)
        return next((text for text, is_word in cells if is_word and text), None)

    @cached_property
    def _sample(self) -> list[str]:
        """The first cells as written, if the numbers do not say it all."""
        return list(filter(None, (self.column.written or [])[:_SAMPLE]))


def _looks_like_code(text: str) -> bool:
    is_abbreviation = text.isupper() and len(text) <= 3
    return text.isascii() and " " not in text and (is_abbreviation or any(map(str.isdigit, text)))
