"""The files that describe a collection's topics, groups and hits."""

from collections.abc import Iterable, Sequence

import numpy as np

from svdlab.exports.tables import carried_cell, components, records_csv
from svdlab.readers.documents import Corpus
from svdlab.readers.tables.patterns import CORNER
from svdlab.text.crosstab import Crosstab
from svdlab.text.groups import Grouping
from svdlab.text.index import TextIndex
from svdlab.text.search import Hits
from svdlab.text.topics import topic_words


def topic_names(index: TextIndex) -> list[str]:
    return components("topic ", index.k)


def topics_csv(index: TextIndex) -> bytes:
    rows = zip(
        topic_names(index), index.svd.s.tolist(), map(", ".join, topic_words(index)), strict=True
    )
    return records_csv(["topic", "sigma", "words"], rows)


def counts_csv(corpus: Corpus, index: TextIndex) -> bytes:
    cells = index.counts.tocoo()
    rows = zip(cells.row, cells.col, cells.data.tolist(), strict=True)
    return records_csv(
        ["term", "document", "count"], ((index.terms[t], corpus.labels[d], n) for t, d, n in rows)
    )


def documents_csv(corpus: Corpus, index: TextIndex, grouping: Grouping) -> bytes:
    """The scores are the rows of V·Σ."""
    scores = index.svd.Vt.T * index.svd.s
    results = (
        [label + 1 if label >= 0 else "", *row.tolist()]
        for label, row in zip(grouping.labels.tolist(), scores, strict=True)
    )
    return _with_documents(corpus, range(len(scores)), ["group", *topic_names(index)], results)


def search_csv(corpus: Corpus, hits: Hits) -> bytes:
    names = ["rank", "score", "similarity", "bm25", "holds a query word"]
    scores = np.column_stack([hits.scores, hits.topics, hits.keywords])[hits.ranking].tolist()
    results = ([rank, *row, "yes" if row[-1] else "no"] for rank, row in enumerate(scores, 1))
    return _with_documents(corpus, hits.ranking.tolist(), names, results)


def groups_csv(corpus: Corpus, index: TextIndex, grouping: Grouping) -> bytes:
    rows = (
        (
            number,
            len(group.members),
            ", ".join(index.terms[term] for term in group.terms),
            corpus.labels[group.members[0]],
            corpus.texts[group.members[0]],
        )
        for number, group in enumerate(grouping.groups, 1)
    )
    return records_csv(["group", "documents", "words", "most typical", "its text"], rows)


def crosstab_csv(table: Crosstab) -> bytes:
    header = ["group", *(f"{table.name}: {value}" for value in table.values)]
    rows = [[number, *counts] for number, counts in enumerate(table.counts.tolist(), 1)]
    if table.means is not None:
        header.append(f"mean {table.name}")
        for row, mean in zip(rows, table.means.tolist(), strict=True):
            row.append("" if np.isnan(mean) else mean)
    return records_csv(header, rows)


def _with_documents(
    corpus: Corpus, rows: Iterable[int], names: list[str], results: Iterable[Sequence[str | float]]
) -> bytes:
    """Each row's label and its own columns, then its results, whose `names` never give way."""
    own = corpus.columns | ({} if corpus.text_column else {"text": corpus.texts})
    header, taken = [CORNER], {CORNER, *names}
    for name in own:
        while name in taken:
            name += " (file)"
        header.append(name)
        taken.add(name)
    records = (
        [corpus.labels[row], *(carried_cell(cells[row]) for cells in own.values()), *result]
        for row, result in zip(rows, results, strict=True)
    )
    return records_csv(header + names, records)
