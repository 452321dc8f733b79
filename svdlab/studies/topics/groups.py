"""Groups of documents in topic space, with what it takes to name each.

k-means finds the clusters. A group is one cluster, or several that the user gave one name.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.components.clustering import clearest_count, cluster
from svdcore.components.neighbours import unit_rows
from svdlab.studies.topics.index import NOISE, TextIndex, document_points

MOST_GROUPS = 100
# As many as a map has colours, and a reader keeps apart.
_MOST_SUGGESTED = 8
_WORDS, _NAMING_WORDS = 10, 3


@dataclass(frozen=True, eq=False)
class Group:
    """`members` come most typical first, and `terms` most distinctive first.

    `holders` tells how many of the members hold each of those terms. `number` is that of its
    first cluster, from 1, so that merging renumbers no other group. `name` is the user's, or
    else its first words.
    """

    number: int
    name: str
    members: Indices
    terms: Indices
    holders: Indices

    @property
    def title(self) -> str:
        return f"{self.number}: {self.name}"


@dataclass(frozen=True, eq=False)
class Grouping:
    """For each document, `labels` index `groups` and `clusters` index `given_names`; or -1."""

    labels: Indices
    typicality: Floats
    groups: list[Group]
    clusters: Indices
    given_names: list[str]

    def labels_of(self, clusters: Indices) -> Indices:
        label_of = np.full(len(self.given_names) + 1, -1)
        label_of[self.clusters] = self.labels
        return label_of[clusters]


def directions(index: TextIndex, points: Floats | None = None) -> Floats:
    """Unit rows, by default the documents'. Stressing the strong topics gives truer groups."""
    points = document_points(index) if points is None else points
    strengths = index.svd.s[: points.shape[1]]
    return unit_rows(points * np.sqrt(strengths / strengths.max(initial=NOISE)), NOISE)


def centres(rows: Floats, labels: Indices) -> Floats:
    """A unit row for each label from 0."""
    sums = np.zeros((labels.max(initial=-1) + 2, rows.shape[1]))
    np.add.at(sums, labels, rows)
    return unit_rows(sums[:-1])


def find_clusters(index: TextIndex, count: int | None = None) -> Indices:
    rows = directions(index)
    return cluster(rows, count or clearest_count(rows, _MOST_SUGGESTED)).labels


def describe_groups(index: TextIndex, clusters: Indices, names: Sequence[str] = ()) -> Grouping:
    """`names` has one for each cluster, which may be blank."""
    given = list(names) or [""] * (int(clusters.max()) + 1)
    firsts = [given.index(name) if name else own for own, name in enumerate(given)]
    kept = sorted(set(firsts))
    labels = np.array([*map(kept.index, firsts), -1])[clusters]
    rows = directions(index)
    with_none = np.vstack([centres(rows, labels), np.zeros(rows.shape[1])])
    typicality = np.sum(rows * with_none[labels], axis=1)
    by_typicality = np.argsort(-typicality, kind="stable")
    holds = (index.counts > 0).astype(np.intp).tocsc()
    everywhere, groups = holds.sum(axis=1), []
    for label, first in enumerate(kept):
        members = by_typicality[labels[by_typicality] == label]
        inside = holds[:, members].sum(axis=1)
        terms = _distinctive(inside, everywhere, len(members), len(labels))
        name = given[first] or ", ".join(index.terms[term] for term in terms[:_NAMING_WORDS])
        groups.append(Group(first + 1, name, members, terms, inside[terms]))
    return Grouping(labels, typicality, groups, clusters, given)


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
