"""Documents to read with their words marked, and the groups as cards, bars and tables."""

import html
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from svdcore.arrays import Indices
from svdcore.messages import msg, plural
from svdlab.figures.cards import Card, cards_html, size_bars
from svdlab.figures.live import web_source
from svdlab.figures.style import CATEGORIES, GREY
from svdlab.locale import tr, translated
from svdlab.matrix import distinct
from svdlab.readers.documents import Corpus
from svdlab.studies.topics.crosstab import MOST_NUMBERS, Crosstab
from svdlab.studies.topics.groups import Group, Grouping
from svdlab.studies.topics.index import TextIndex
from svdlab.studies.topics.placing import Placement, sizes_before_and_now
from svdlab.studies.topics.search import Marked, marked
from svdlab.wording import number, shortened, whole_percent

CARDS_MEANING = msg(
    "Each group shows its distinctive words, with how many of its documents use each, and its "
    "most typical documents."
)
_STYLE = f"<style>{web_source('documents.css')}</style>"
# A longer text opens on a click. One past the last size is whole only in the downloads.
_EXCERPT, _LONGEST = 240, 100_000
_TYPICAL, _TYPICAL_EXCERPT, _LONGEST_TYPICAL = 3, 80, 5000
_LONGEST_WORD = 20


class ListedDocument(NamedTuple):
    """A document in a list. `remark` is a message that sets it apart from the others."""

    rank: int
    row: int
    score: float
    remark: str = ""


def document_list(
    corpus: Corpus, index: TextIndex, entries: Sequence[ListedDocument], terms: Iterable[int]
) -> str:
    texts = [corpus.texts[entry.row] for entry in entries]
    passages = map(_passage, marked(index, (x[:_LONGEST] for x in texts), terms), map(len, texts))
    items = (
        f'<li><span class="rank">{entry.rank or ""}</span><div>{passage}</div>'
        f'<span class="about">{_tag(entry.remark)} {_about(corpus, entry)}</span></li>'
        for entry, passage in zip(entries, passages, strict=True)
    )
    return f'<ol class="svd-documents">{"".join(items)}</ol>{_STYLE}'


def group_cards(corpus: Corpus, index: TextIndex, grouping: Grouping) -> str:
    parts = zip(grouping.groups, group_colours(grouping), strict=True)
    return cards_html(_card(corpus, index, group, colour) for group, colour in parts)


def _card(corpus: Corpus, index: TextIndex, group: Group, colour: str) -> Card:
    size = plural(
        "{count:,} document, {share}",
        "{count:,} documents, {share}",
        len(group.members),
        share=whole_percent(len(group.members) / len(corpus.texts)),
    )
    holders = zip(group.terms, group.holders, strict=True)
    words = [(index.terms[term], f"{count:,}") for term, count in holders]
    # Copies of one answer would fill every place.
    texts = list(dict.fromkeys(corpus.texts[row] for row in group.members))[:_TYPICAL]
    passages = (
        _passage([(text[:_LONGEST_TYPICAL], False)], len(text), _TYPICAL_EXCERPT) for text in texts
    )
    return Card(group.title, size, words, list(passages), colour)


def _about(corpus: Corpus, entry: ListedDocument) -> str:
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


def group_colours(grouping: Grouping) -> list[str]:
    return [CATEGORIES[(group.number - 1) % len(CATEGORIES)] for group in grouping.groups]


def group_bars(grouping: Grouping) -> go.Figure:
    """From the largest down."""
    bars = [
        (group.title, len(group.members), colour)
        for group, colour in zip(grouping.groups, group_colours(grouping), strict=True)
    ]
    bars.sort(key=lambda bar: -bar[1])
    if outside := int(np.count_nonzero(grouping.labels < 0)):
        bars.append((msg("no group"), outside, GREY))
    names, sizes, colours = zip(*bars, strict=True)
    return size_bars(names, sizes, msg("documents"), colours)


def crosstab_cells(table: Crosstab, grouping: Grouping) -> dict[str, list[str]]:
    """By heading: counts with their shares of the column, and totals."""
    sizes = np.bincount(grouping.labels % len(table.counts), minlength=len(table.counts))
    headings = [tr("all"), *(translated(value or msg("(blank)")) for value in table.values)]
    columns = _count_cells(grouping, np.column_stack([sizes, table.counts]))
    if table.means is not None:
        blanks = [""] * (len(columns[0]) - len(table.means))
        headings.insert(0, tr("mean"))
        columns.insert(1, [*(number(mean, 3) for mean in table.means), *blanks])
    if len(table.values) <= max(MOST_NUMBERS, len(grouping.groups)):
        return dict(zip(distinct([tr("group"), *headings]), columns, strict=True))
    # Many values read better down the page than across it.
    titles, *rows = columns
    turned = [headings, *map(list, zip(*rows, strict=True))]
    return dict(zip(distinct([table.name, *map(translated, titles)]), turned, strict=True))


def share_cells(grouping: Grouping, placement: Placement) -> dict[str, list[str]]:
    sizes = sizes_before_and_now(grouping, placement)
    names, before, now = _count_cells(grouping, sizes)
    cells: dict[str, list[str]] = {msg("group"): names, msg("before"): before, msg("new"): now}
    if placement.added.any():
        points = 100 * np.diff(sizes / sizes.sum(axis=0))[: len(names) - 1, 0]
        cells[msg("change, in points")] = [*(f"{change:+z.1f}" for change in points), ""]
    return cells


def _count_cells(grouping: Grouping, counts: Indices) -> list[list[str]]:
    """The groups' names, and then the columns of `counts`, whose last row is for no group."""
    names = [group.title for group in grouping.groups]
    if counts[-1].any():
        names.append(msg("no group"))
    columns = [
        [
            *(f"{n:,} ({whole_percent(n / max(column.sum(), 1))})" for n in column),
            f"{column.sum():,}",
        ]
        for column in counts[: len(names)].T
    ]
    return [[*names, msg("total")], *columns]
