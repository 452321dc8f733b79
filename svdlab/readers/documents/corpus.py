"""Documents, with what else their file says about them."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.messages import msg, plural
from svdlab import limits
from svdlab.matrix import Column, distinct
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import spread
from svdlab.readers.tables.numbers import parse_cell
from svdlab.wording import quoted

_PIECE = re.compile(r"\d[\d.e:/-]*|[^\W\d_]{1,10}")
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

    def column(self, name: str) -> Column:
        cells = self.columns[name]
        values = {cell: parse_cell(cell, self.decimal)[0] for cell in set(cells)}
        numbers = np.array([values[cell] for cell in cells])
        return Column(np.where(np.isfinite(numbers), numbers, np.nan), cells)


def checked(corpus: Corpus) -> Corpus:
    """With distinct labels, if there are enough documents and they have words."""
    texts = corpus.texts
    limits.DOCUMENTS.check(len(texts))
    limits.TEXT.check(sum(map(len, texts)))
    if texts and not any(map(WORDLIKE.search, texts)):
        raise only_numbers()
    if len(texts) < 2:
        raise InputError(
            plural(
                "Found {count:,} document, but topics need at least 2. Put each document on its "
                "own line, or upload several files.",
                "Found {count:,} documents, but topics need at least 2. Put each document on its "
                "own line, or upload several files.",
                len(texts),
            )
        )
    return replace(corpus, labels=distinct(corpus.labels))


def are_mostly_numbers(texts: list[str]) -> bool:
    sample = [piece for text in spread(texts, 200) for piece in _PIECE.findall(text[:500])]
    return 3 * sum(not WORDLIKE.search(piece) for piece in sample) > 2 * len(sample)


def opening_question(texts: list[str]) -> list[str]:
    """A doubt, if the first text asks something and hardly any other does."""
    asks = [text.rstrip("。").endswith(("?", "？", "ください")) for text in texts[:50]]
    doubt = msg(
        "The first document, {text}, may be the question that the others answer. If so, count it "
        "among the header rows.",
        text=quoted(texts[0] if texts else ""),
    )
    return [doubt] if len(asks) > 2 and asks[0] and 10 * sum(asks[1:]) < len(asks) else []


def only_numbers() -> InputError:
    return InputError(
        msg(
            "This is a table of numbers, with no text to find topics in. Open it on the "
            "Decompose or PCA page. If it does hold documents or term counts, choose its layout."
        )
    )
