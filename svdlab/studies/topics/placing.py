"""New documents, placed in the groups that there are. No old document moves."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from svdcore.arrays import Floats, Indices, Mask
from svdcore.messages import listed, msg, plural, sentences
from svdlab.readers.documents import Corpus
from svdlab.studies.topics.crosstab import above_chance
from svdlab.studies.topics.groups import Grouping, centres, directions
from svdlab.studies.topics.index import FoldedIn, TextIndex, document_points, fold_in, own_lengths
from svdlab.wording import quoted, whole_percent

# A new document must fit half as well as the worst twentieth of the old ones do. They have the
# advantage that the topics were made from them.
_WORST_FITTING, _LEEWAY = 0.05, 0.5
# An export that holds this share of the old documents again is the whole history.
_CUMULATIVE = 0.9
_MOST_RISING = 10


@dataclass(frozen=True, eq=False)
class Placement:
    """For each new document: its cluster or -1, and how well it fits there, from 0 to 1.

    In an export of the whole history, only those that the collection lacks are `added`.
    `rising_words` can show a new theme whose documents went to the nearest old group.
    """

    corpus: Corpus
    clusters: Indices
    fits: Floats
    added: Mask
    rising_words: list[str]

    @property
    def unplaced(self) -> Indices:
        return np.flatnonzero(self.added & (self.clusters < 0))


def place(old: Corpus, index: TextIndex, clusters: Indices, new: Corpus) -> Placement:
    folded, added = fold_in(index, new.texts), _added(old, new)
    found, fits = _nearest_clusters(index, clusters, folded)
    # A text that is in the collection stays where it is, however near the border.
    known = dict(zip(old.texts, clusters.tolist(), strict=True))
    found = np.array([known.get(*pair) for pair in zip(new.texts, found.tolist(), strict=True)])
    return Placement(new, found, fits, added, _rising_words(index, folded, added))


def _nearest_clusters(index: TextIndex, clusters: Indices, new: FoldedIn) -> tuple[Indices, Floats]:
    if clusters.max() < 0:
        return np.full(len(new.points), -1), np.zeros(len(new.points))
    middles = centres(directions(index), clusters)
    found = (directions(index, new.points) @ middles.T).argmax(axis=1)
    fits = _fits(index, new.points, new.lengths, middles[found])
    usual = _fits(index, document_points(index), own_lengths(index), middles[clusters])
    least = np.quantile(usual[clusters >= 0], _WORST_FITTING) * _LEEWAY
    return np.where(fits > least, found, -1), fits


def _rising_words(index: TextIndex, new: FoldedIn, added: Mask) -> list[str]:
    """By the documents that hold each word. The last row has the words of the old ones alone."""
    in_old = np.diff(index.counts.indptr)
    before, now = np.append(in_old, 0)[new.rows], (new.counts > 0) @ added.astype(np.intp)
    holders = np.column_stack([np.append(before, in_old.sum() - before.sum()), np.append(now, 0)])
    return [new.words[word] for word, is_now in above_chance(holders) if is_now][:_MOST_RISING]


def _fits(index: TextIndex, points: Floats, lengths: Floats, middles: Floats) -> Floats:
    """The cosine with the centre, shortened by the words that the topics do not cover."""
    covered = np.linalg.norm(points, axis=1) / np.maximum(lengths, 1e-300)
    return np.asarray(np.sum(directions(index, points) * middles, axis=1) * covered).clip(0, 1)


def _added(old: Corpus, new: Corpus) -> Mask:
    unseen, added = Counter(old.texts), []
    for text in new.texts:
        added.append(unseen[text] <= 0)
        unseen[text] -= 1
    is_cumulative = added.count(False) >= _CUMULATIVE * len(old.texts)
    return np.array(added) if is_cumulative else np.ones(len(added), bool)


def sizes_before_and_now(grouping: Grouping, placement: Placement) -> Indices:
    """groups × 2, with a last row for the documents in no group."""
    count, new = len(grouping.groups) + 1, grouping.labels_of(placement.clusters[placement.added])
    return np.column_stack(
        [np.bincount(x % count, minlength=count) for x in (grouping.labels, new)]
    )


def placement_finding(grouping: Grouping, placement: Placement) -> str:
    sizes = sizes_before_and_now(grouping, placement)
    repeated, added = np.count_nonzero(~placement.added), int(placement.added.sum())
    again = msg(
        "The file holds {count:,} of the earlier documents again, which are not counted as new.",
        count=repeated,
    )
    placed = plural(
        "{count:,} new document: {placed:,} placed in a group, and {apart:,} in none.",
        "{count:,} new documents: {placed:,} placed in a group, and {apart:,} in none.",
        added,
        placed=added - sizes[-1, 1],
        apart=sizes[-1, 1],
    )
    changes = _changes(grouping, sizes) if added else []
    rising = msg(
        "Words that have become more common: {words}.",
        words=listed(map(quoted, placement.rising_words), _MOST_RISING),
    )
    return sentences(
        again if repeated else None, placed, *changes, rising if placement.rising_words else None
    )


def _changes(grouping: Grouping, sizes: Indices) -> list[str]:
    shares = sizes / sizes.sum(axis=0)
    changes = [
        msg(
            "The share of group {group} went from {before} to {now}.",
            group=quoted(grouping.groups[group].title),
            before=whole_percent(shares[group, 0]),
            now=whole_percent(shares[group, 1]),
        )
        for group, _ in above_chance(sizes)
        if group < len(grouping.groups)
    ]
    return [*changes] or [msg("No group's share changed by more than chance would explain.")]
