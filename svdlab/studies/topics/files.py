"""The files that describe a collection's topics, groups and hits."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from svdlab.exports.tables import Builders, carried_cell, components, matrix_csv, records_csv
from svdlab.readers.documents import Corpus
from svdlab.roles.profile import CORNER
from svdlab.studies.topics.crosstab import Crosstab
from svdlab.studies.topics.groups import Grouping
from svdlab.studies.topics.index import TextIndex, topic_words
from svdlab.studies.topics.options import TopicsOptions
from svdlab.studies.topics.placing import Placement
from svdlab.studies.topics.result import Topics
from svdlab.studies.topics.search import Hits, find

_GROUP = "group", "group name"


def files(topics: Topics, options: TopicsOptions, k: int) -> Builders:
    corpus, index, grouping = topics.corpus, topics.index, topics.grouping
    names, column = topic_names(index), topics.compared_column(options.by)
    builders = {
        "report.html": lambda: _report(topics, column),
        "documents.csv": lambda: documents_csv(corpus, index, grouping),
        "groups.csv": lambda: groups_csv(corpus, index, grouping),
        "topics.csv": lambda: topics_csv(index),
        "terms.csv": lambda: matrix_csv(index.svd.U, index.terms, names),
        "S.csv": lambda: matrix_csv(index.svd.s[:, None], names, ["sigma"]),
        "counts.csv": lambda: counts_csv(corpus, index),
    }
    if placement := topics.placement:
        builders["new_documents.csv"] = partial(new_documents_csv, grouping, placement)
    if column:
        builders["crosstab.csv"] = lambda: crosstab_csv(topics.crosstab(column), grouping)
    if options.q.strip():
        hits = partial(find, index, options.q, options.method)
        builders["search.csv"] = lambda: search_csv(corpus, hits())
    return builders


def _report(topics: Topics, column: str | None) -> bytes:
    from svdlab.studies.topics.report import groups_report  # Plotly is slow to import

    return groups_report(topics, column)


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
        [*_group_cells(grouping, label), *row.tolist()]
        for label, row in zip(grouping.labels.tolist(), scores, strict=True)
    )
    return _with_documents(corpus, range(len(scores)), [*_GROUP, *topic_names(index)], results)


def new_documents_csv(grouping: Grouping, placement: Placement) -> bytes:
    labels, fits = grouping.labels_of(placement.clusters).tolist(), placement.fits.round(3).tolist()
    results = ([*_group_cells(grouping, x), fit] for x, fit in zip(labels, fits, strict=True))
    return _with_documents(placement.corpus, range(len(labels)), [*_GROUP, "fit"], results)


def _group_cells(grouping: Grouping, label: int) -> tuple[str | int, str]:
    return (grouping.groups[label].number, grouping.groups[label].name) if label >= 0 else ("", "")


def search_csv(corpus: Corpus, hits: Hits) -> bytes:
    names = ["rank", "score", "similarity", "bm25", "holds a query word"]
    scores = np.column_stack([hits.scores, hits.topics, hits.keywords])[hits.ranking].tolist()
    results = ([rank, *row, "yes" if row[-1] else "no"] for rank, row in enumerate(scores, 1))
    return _with_documents(corpus, hits.ranking.tolist(), names, results)


def groups_csv(corpus: Corpus, index: TextIndex, grouping: Grouping) -> bytes:
    """The name comes last, for programs that read the other columns by their places."""
    rows = (
        (
            group.number,
            len(group.members),
            ", ".join(index.terms[term] for term in group.terms),
            corpus.labels[group.members[0]],
            corpus.texts[group.members[0]],
            group.name,
        )
        for group in grouping.groups
    )
    header = ["group", "documents", "words", "most typical", "its text", "group name"]
    return records_csv(header, rows)


def crosstab_csv(table: Crosstab, grouping: Grouping) -> bytes:
    """A share is that of the documents with one value which are in the group."""
    groups, values = grouping.groups, [f"{table.name}: {value}" for value in table.values]
    columns: dict[str, list[str | float]] = dict(
        zip(values, table.counts[:-1].T.tolist(), strict=True)
    )
    if table.means is not None:
        columns[f"mean {table.name}"] = ["" if np.isnan(x) else x for x in table.means.tolist()]
    columns["documents"] = [len(group.members) for group in groups]
    shares = table.counts[:-1] / table.counts.sum(axis=0)
    columns |= zip((f"share of {value}" for value in values), shares.T.tolist(), strict=True)
    rows = zip([x.number for x in groups], [x.name for x in groups], *columns.values(), strict=True)
    return records_csv([*_GROUP, *columns], rows)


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
