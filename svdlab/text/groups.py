"""Groups of documents in topic space, with what it takes to name each."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.clustering import Clusters, clearest_count, cluster
from svdcore.messages import msg, plural
from svdlab.text.index import TextIndex, document_points

MOST_GROUPS = 100
# As many as a map has colours, and a reader keeps apart.
_MOST_SUGGESTED = 8
_WORDS = 10


@dataclass(frozen=True, eq=False)
class Group:
    """`members` come most typical first, and `terms` most distinctive first.

    `holders` tells how many of the members hold each of those terms.
    """

    members: Indices
    terms: Indices
    holders: Indices


@dataclass(frozen=True, eq=False)
class Grouping:
    """`labels` index `groups`; a document that the topics say nothing about has -1."""

    labels: Indices
    typicality: Floats
    groups: list[Group]
    notes: list[str]


def group_documents(index: TextIndex, count: int | None = None) -> Grouping:
    points = document_points(index)
    found = cluster(points, count or clearest_count(points, _MOST_SUGGESTED))
    by_typicality = np.argsort(-found.closeness, kind="stable")
    holds = (index.counts > 0).astype(np.intp).tocsc()
    everywhere, groups = holds.sum(axis=1), []
    for label in range(len(found.sizes)):
        members = by_typicality[found.labels[by_typicality] == label]
        inside = holds[:, members].sum(axis=1)
        terms = _distinctive(inside, everywhere, len(members), len(points))
        groups.append(Group(members, terms, inside[terms]))
    return Grouping(found.labels, found.closeness, groups, list(_shortfalls(found, count)))


def _shortfalls(found: Clusters, asked: int | None) -> Iterator[str]:
    if asked and len(found.sizes) < asked:
        yield msg("The documents differ too little for more groups. Raise k.")
    if outside := int((found.labels < 0).sum()):
        yield plural(
            "{count:,} document is in no group: it has no word in the first k topics.",
            "{count:,} documents are in no group: they have no word in the first k topics.",
            outside,
        )


def _distinctive(inside: Indices, everywhere: Indices, size: int, total: int) -> Indices:
    """The terms that more members hold than chance would give, by Dunning's log-likelihood."""
    terms = np.flatnonzero((inside > 0) & (inside * total >= everywhere * size))
    held, all_held = inside[terms], everywhere[terms]
    observed = np.array([held, size - held, all_held - held, total - size - all_held + held])
    shares = np.array([all_held, total - all_held]) / total
    expected = np.concatenate([size * shares, (total - size) * shares])
    ratios = np.divide(observed, expected, out=np.ones_like(expected), where=observed > 0)
    evidence = np.sum(observed * np.log(ratios), axis=0).round(9)
    return terms[np.lexsort((-held, -evidence))[:_WORDS]]
