"""Which column of a table holds the documents, and which one names them."""

import re
from collections.abc import Mapping, Sequence
from statistics import fmean

from svdcore.messages import listed, msg
from svdlab.advice import Advice
from svdlab.roles.profile import SENTENCE, Profile, count_words
from svdlab.wording import quoted

CODE = re.compile(r"(?<![!-~])[!-/:-~]*+\d[!-~]*")  # ids, dates and times are no words
_LABEL_COLUMNS, _LONGEST_LABEL = 5, 100


def count_plain_words(cell: str) -> int:
    return count_words(CODE.sub("", cell[:2000]))


def text_column(profiles: Sequence[Profile]) -> tuple[int, list[Advice]]:
    """The one with the most words, and any doubt. A fixed answer, however long, counts once."""
    lengths = [list(map(count_plain_words, column.levels)) or [0] for column in profiles]
    totals = list(map(sum, lengths))
    chosen = totals.index(max(totals))
    name, is_short = profiles[chosen].name, fmean(lengths[chosen]) < SENTENCE
    numeric = sum(2 * len(x.values) > len(x) and not x.named("id", "period") for x in profiles)
    is_mostly_numeric = numeric >= min(len(profiles) / 2, 3)
    if (is_short and is_mostly_numeric) or (numeric and max(lengths[chosen]) <= 1):
        doubt = msg(
            "This looks like a table of numbers: its wordiest column, {name}, has only "
            "short labels. If it holds no text, open it on the Decompose or PCA page.",
            name=quoted(name),
        )
        return chosen, [Advice("no-text-column", doubt, columns=[name])]
    rivals = [
        profiles[place].name
        for place, total in enumerate(totals)
        if place != chosen and 2 * total > totals[chosen] and fmean(lengths[place]) > SENTENCE
    ]
    if not rivals:
        return chosen, []
    doubt = msg(
        "The text was taken from {name}, but there is text in {others} too. Choose the "
        "text column if you meant another.",
        name=quoted(name),
        others=listed(map(quoted, rivals)),
    )
    return chosen, [Advice("several-text-columns", doubt, columns=[name, *rivals])]


def document_labels(columns: Mapping[str, list[str]], text: str) -> list[str] | None:
    """The first column beside the `text` that has a short and different cell for each row."""
    for name, cells in list(columns.items())[:_LABEL_COLUMNS]:
        is_short = all(0 < len(cell) < _LONGEST_LABEL for cell in cells)
        if name != text and is_short and len(set(cells)) == len(cells):
            return cells
    return None
