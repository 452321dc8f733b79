"""Documents to read, as HTML with their words marked, and the map of them."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import plotly.graph_objects as go

from svdcore.messages import listed, msg, plural
from svdlab.figures.points import Cloud, scatter
from svdlab.figures.style import GREY
from svdlab.locale import tr, translated
from svdlab.readers.documents import Corpus
from svdlab.text.crosstab import holds_numbers
from svdlab.text.groups import Group, Grouping
from svdlab.text.index import TextIndex
from svdlab.text.search import Marked, marked
from svdlab.text.topics import map_points
from svdlab.wording import percent, shortened

# A longer text opens on a click. One past the last size is whole only in the downloads.
_EXCERPT, _LONGEST = 240, 100_000
_TYPICAL, _TYPICAL_EXCERPT, _LONGEST_TYPICAL = 3, 80, 5000
_LONGEST_WORD = 20
_NAMING_WORDS = 3


class Entry(NamedTuple):
    """A document in a list. `remark` is a message that sets it apart from the others."""

    rank: int
    row: int
    score: float
    remark: str = ""


def document_list(
    corpus: Corpus, index: TextIndex, entries: Sequence[Entry], terms: Iterable[int]
) -> str:
    texts = [corpus.texts[entry.row] for entry in entries]
    passages = map(_passage, marked(index, (x[:_LONGEST] for x in texts), terms), map(len, texts))
    items = (
        f'<li><span class="rank">{entry.rank or ""}</span><div>{passage}</div>'
        f'<span class="about">{_tag(entry.remark)} {_about(corpus, entry)}</span></li>'
        for entry, passage in zip(entries, passages, strict=True)
    )
    return f'<ol class="svd-documents">{"".join(items)}</ol>'


def group_cards(corpus: Corpus, index: TextIndex, grouping: Grouping) -> str:
    cards = (_card(corpus, index, n, group) for n, group in enumerate(grouping.groups, 1))
    return f'<div class="svd-groups">{"".join(cards)}</div>'


def _card(corpus: Corpus, index: TextIndex, n: int, group: Group) -> str:
    size = plural(
        "{count:,} document, {share}",
        "{count:,} documents, {share}",
        len(group.members),
        share=percent(len(group.members) / len(corpus.texts)),
    )
    words = " ".join(
        f'<span class="word">{html.escape(index.terms[term])} <small>{holders:,}</small></span>'
        for term, holders in zip(group.terms, group.holders, strict=True)
    )
    # Copies of one answer would fill every place.
    texts = list(dict.fromkeys(corpus.texts[row] for row in group.members))[:_TYPICAL]
    passages = (
        _passage([(text[:_LONGEST_TYPICAL], False)], len(text), _TYPICAL_EXCERPT) for text in texts
    )
    typical = "".join(f"<li>{passage}</li>" for passage in passages)
    title = tr("Group {n}", n=n)
    return (
        f'<section><b>{title}</b> <span class="about">{translated(size)}</span>'
        f"<p>{words}</p><ul>{typical}</ul></section>"
    )


def _about(corpus: Corpus, entry: Entry) -> str:
    label = shortened(corpus.labels[entry.row], 40)
    return html.escape(tr("document {label}, score {score:.2f}", label=label, score=entry.score))


def _tag(remark: str) -> str:
    return f'<span class="tag">{html.escape(translated(remark))}</span>' if remark else ""


def _passage(pieces: Marked, length: int, size: int = _EXCERPT) -> str:
    """A short text whole; of a long one, the part at its first mark, which opens to the rest."""
    starts = list(accumulate((len(text) for text, _ in pieces), initial=0))
    whole, lead = _between(pieces, 0, length), size // 4
    if length <= size + lead:
        return whole
    if length > starts[-1]:
        whole += " … <i>" + tr("The rest is in the downloads.") + "</i>"
    first = next((at for at, (_, is_marked) in zip(starts, pieces, strict=False) if is_marked), 0)
    text, start = "".join(text for text, _ in pieces), max(min(first - lead, length - size), 0)
    start, end = _word_start(text, start), _word_start(text, start + size)
    excerpt = _between(pieces, start, end)
    before, after = "… " * (start > 0), " …" * (end < length)
    more, less = tr("Read in full"), tr("Show less")
    return (
        f'<details><summary><span class="closed">{before}{excerpt}{after} <u>{more}</u></span>'
        f'<u class="opened">{less}</u></summary>{whole}</details>'
    )


def _word_start(text: str, at: int) -> int:
    """Where to cut without splitting a word, in a script that has spaces."""
    return at if at >= len(text) else text.rfind(" ", max(at - _LONGEST_WORD, 0), at) + 1 or at


def _between(pieces: Marked, start: int, end: int) -> str:
    parts, at = [], 0
    for text, is_marked in pieces:
        if part := html.escape(text[max(start - at, 0) : max(end - at, 0)]):
            parts.append(f"<mark>{part}</mark>" if is_marked else part)
        at += len(text)
    return "".join(parts)


def group_names(index: TextIndex, grouping: Grouping) -> list[str]:
    return [
        f"{n}: {translated(listed(index.terms[term] for term in group.terms[:_NAMING_WORDS]))}"
        for n, group in enumerate(grouping.groups, 1)
    ]


def document_map(corpus: Corpus, index: TextIndex, first: int, colour: Grouping | str) -> go.Figure:
    """On the topics `first` and the next, coloured by the groups or by a column of the file."""
    points, term_points, terms = map_points(index, first)
    labels = [f"{x}: {text[:70]}" for x, text in zip(corpus.labels, corpus.texts, strict=True)]
    documents = _coloured(
        Cloud(msg("documents"), points, labels, named=False), corpus, index, colour
    )
    names = [index.terms[term] for term in terms]
    words = Cloud(msg("terms"), term_points, names, colour=GREY, symbol="diamond-open")
    return scatter([documents, words], [tr("topic {n}", n=first + n) for n in (1, 2)])


def _coloured(cloud: Cloud, corpus: Corpus, index: TextIndex, colour: Grouping | str) -> Cloud:
    if isinstance(colour, Grouping):
        names = [*group_names(index, colour), tr("no group")]
        return replace(cloud, groups=[names[x] for x in colour.labels], colour_title=tr("group"))
    column = corpus.column(colour)
    if holds_numbers(column) and len(set(column.texts)) > 2:
        return replace(cloud, amounts=column.numbers, colour_title=colour)
    return replace(cloud, groups=column.texts, colour_title=colour)
