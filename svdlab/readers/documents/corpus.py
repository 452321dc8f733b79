"""Documents, with what else their file says about them."""

import html
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats, Mask
from svdcore.messages import msg, plural
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import Column, distinct, numbered
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import spread
from svdlab.readers.tables.numbers import parse_cell
from svdlab.wording import quoted

_PIECE = re.compile(r"\d[\d.e:/-]*|[^\W\d_]{1,10}")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{2,8});", re.ASCII)
WORDLIKE = re.compile(r"(?<!\d)[^\W\d_]")  # not the e of 1e5


@dataclass(frozen=True, eq=False)
class Corpus:
    """Texts, or ready `counts` (terms × documents) with their `terms`.

    From a table, `columns` holds all the cells by column name; the texts are `text_column`.
    """

    labels: list[str]
    texts: list[str]
    remarks: Remarks
    columns: dict[str, list[str]] = field(default_factory=dict)
    text_column: str | None = None
    decimal: str = "."
    terms: list[str] = field(default_factory=list)
    counts: Floats | None = None

    @property
    def other_columns(self) -> list[str]:
        return [name for name in self.columns if name != self.text_column]

    def take(self, rows: Mask) -> "Corpus":
        """Of a corpus of texts."""
        labels, texts = (list(compress(cells, rows)) for cells in (self.labels, self.texts))
        columns = {name: list(compress(cells, rows)) for name, cells in self.columns.items()}
        return replace(self, labels=labels, texts=texts, columns=columns)

    def without(self, names: Collection[str]) -> "Corpus":
        """Documents that were labelled by one of these columns are numbered instead."""
        dropped = [name for name in self.other_columns if name in names]
        gives_labels = any(
            cell and (label == cell or label.startswith((f"{cell} (", f"{cell}/")))
            for name in dropped
            for label, cell in zip(self.labels, self.columns[name], strict=True)
        )
        columns = {name: cells for name, cells in self.columns.items() if name not in dropped}
        labels = numbered(len(self.texts)) if gives_labels else self.labels
        return replace(self, labels=labels, columns=columns)

    def column(self, name: str) -> Column:
        cells = self.columns[name]
        values = {cell: parse_cell(cell, self.decimal)[0] for cell in set(cells)}
        numbers = np.array([values[cell] for cell in cells])
        return Column(np.where(np.isfinite(numbers), numbers, np.nan), cells)


def checked(corpus: Corpus, fewest: int) -> Corpus:
    """With distinct labels, if there are enough documents and they have words."""
    texts = corpus.texts
    limits.DOCUMENTS.check(len(texts))
    limits.TEXT.check(sum(map(len, texts)))
    if texts and not any(map(WORDLIKE.search, texts)):
        raise only_numbers()
    if len(texts) < fewest:
        raise InputError(
            plural(
                "Found {count:,} document, but topics need at least 2. Put each document on its "
                "own line, or upload several files.",
                "Found {count:,} documents, but topics need at least 2. Put each document on its "
                "own line, or upload several files.",
                len(texts),
            )
        )
    return replace(corpus, labels=distinct(corpus.labels), texts=list(map(without_entities, texts)))


def without_entities(text: str) -> str:
    """Exports from the web escape their text, some of them twice.

    >>> without_entities("don&#39;t &amp;lt;3 R&D &copy=1")
    "don't <3 R&D &copy=1"
    """
    if "&" not in text:
        return text
    return _ENTITY.sub(lambda found: html.unescape(f"&{found[1]};"), text)


def are_mostly_numbers(texts: list[str]) -> bool:
    sample = [piece for text in spread(texts, 200) for piece in _PIECE.findall(text[:500])]
    return 3 * sum(not WORDLIKE.search(piece) for piece in sample) > 2 * len(sample)


def opening_question(texts: list[str]) -> list[str]:
    """A doubt, if the first text asks something and hardly any other does."""
    asks = [text.rstrip("。").endswith(("?", "？", "ください")) for text in texts[:50]]
    doubt = Advice(
        "question-as-document",
        msg(
            "The first document, {text}, may be the question that the others answer. If so, count "
            "it among the header rows.",
            text=quoted(texts[0] if texts else ""),
        ),
    )
    return [doubt] if len(asks) > 2 and asks[0] and 10 * sum(asks[1:]) < len(asks) else []


def only_numbers() -> InputError:
    return InputError(
        msg(
            "This is a table of numbers, with no text to find topics in. Open it on the "
            "Decompose or PCA page. If it does hold documents or term counts, choose its layout."
        )
    )
