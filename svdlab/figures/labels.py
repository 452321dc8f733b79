"""Labels cut to fit an axis, keeping the parts that tell them apart."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from svdcore.arrays import Indices

TO = " … "  # between the first and last label of a pooled block
_FIRST_WIDE = "\u2e80"  # kanji and kana take two columns, and have no spaces between words
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[A-Z]?[a-z]{1,6}|.", re.DOTALL)
_LONGEST_READ = 300
_STUB = 3


def text_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + sum(letter >= _FIRST_WIDE for letter in text)


def short_labels(labels: Sequence[str], width: int) -> list[str]:
    """Each at most `width` columns wide.

    >>> short_labels(["Customer 0450", "Customer 0451"], 9)
    ['Cust…0450', 'Cust…0451']
    """
    if all(text_width(label) <= width for label in labels):
        return list(labels)
    split = [_WORD.findall(label[:_LONGEST_READ]) for label in labels]
    return [
        label if text_width(label) <= width else _cut(words, telling, width)
        for label, words, telling in zip(labels, split, _telling_words(split), strict=True)
    ]


def _telling_words(split: Sequence[Sequence[str]]) -> Iterator[list[int]]:
    """For each label, the words at which it parts from one that has agreed with it so far."""
    tree: dict[str, Any] = {}
    paths = []
    for words in split:
        path = [tree]
        for word in *words, "":
            path.append(path[-1].setdefault(word, {}))
        paths.append(path[: len(words)])
    return ([at for at, fork in enumerate(path) if len(fork) > 1] for path in paths)


def _cut(words: Sequence[str], telling: Sequence[int], width: int) -> str:
    """Letters are kept while they fit: of the telling words, then of the start, then the rest."""
    text, starts = "".join(words), [0, *accumulate(map(len, words))]
    # Serial numbers differ at their end, and names at their start.
    runs = [
        range(starts[at], starts[at + 1])[:: -1 if words[at][0].isdigit() else 1]
        for at in reversed(telling)
    ]
    wishes = [
        [at for run in runs for at in run[:_STUB]],
        [at for run in runs for at in run],
        range(min(_STUB, len(text))),
        range(starts[telling[-1]] if telling else 0, len(text)),
        range(len(text)),
    ]
    kept, used = {-1, len(text)}, 1
    for wish in wishes:
        for at in (at for at in wish if at not in kept):
            # A letter splits a gap in two, or closes up to its neighbours.
            cost = text_width(text[at]) + 1 - (at - 1 in kept) - (at + 1 in kept)
            if used + cost > width:
                break
            kept.add(at)
            used += cost
    return "".join("…" * (b - a > 1) + text[b : b + 1] for a, b in pairwise(sorted(kept)))


def block_labels(labels: Sequence[str], edges: Indices) -> list[str]:
    """One label for each run between `edges`: its first and its last."""
    ends = sorted({*edges[:-1], *(edges[1:] - 1)})
    width = 120 if len(edges) > len(labels) else 40
    short = dict(zip(ends, short_labels([labels[end] for end in ends], width), strict=True))
    return [short[a] if b - a == 1 else short[a] + TO + short[b - 1] for a, b in pairwise(edges)]


def tick_labels(labels: Sequence[str], width: int = 18) -> list[str]:
    """Short, and of a pooled block only its first label."""
    return short_labels([label.split(TO)[0] for label in labels], width)
