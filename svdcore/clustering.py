"""Grouping rows by their direction: seeded spherical k-means."""

import math
from dataclasses import dataclass

import numpy as np

from svdcore.arrays import Floats, Indices, Mask
from svdcore.neighbours import unit_rows

_NOISE = 1e-7
_STARTS = 10
_MOST_STEPS = 100
# Starts are compared on a sample, and only the best is carried on with all the rows.
_SAMPLE = 3000


@dataclass(frozen=True, eq=False)
class Clusters:
    """`labels` count from 0, largest cluster first; a row of zeros has -1.

    `closeness` is each row's cosine with the centre of its cluster.
    """

    labels: Indices
    closeness: Floats

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.labels[self.labels >= 0])


def cluster(points: Floats, count: int) -> Clusters:
    """Up to `count` clusters: fewer if the rows point in fewer directions.

    >>> cluster(np.array([[5.0, 0], [0, 1], [0, 0], [1, 4]]), 2).labels.tolist()
    [1, 0, -1, 0]
    """
    rows, placed = _directions(points)
    labels, closeness = np.full(len(points), -1), np.zeros(len(points))
    if len(rows):
        outline = _outline(rows)
        sample = _sample(len(rows), max(_SAMPLE, 50 * count))
        rough = _best_start(outline[sample], count)
        cosines = rows @ _settle(rows, _centres(rows[sample], rough)).T
        labels[placed], closeness[placed] = _by_size(cosines.argmax(axis=1)), cosines.max(axis=1)
    return Clusters(labels, closeness)


def clearest_count(points: Floats, most: int) -> int:
    """The fewest clusters, from 2 to `most`, whose silhouette is within an eighth of the best."""
    rows = _directions(points)[0]
    rows = rows[_sample(len(rows), _SAMPLE // 3)]
    outline, counts = _outline(rows), range(2, min(most, len(rows) // 2) + 1)
    # Judged on the outline, the leading coordinates alone would decide, and favour two halves.
    scores = {count: silhouette(rows, _best_start(outline, count)) for count in counts}
    best = max(scores.values(), default=0.0)
    return next((count for count, score in scores.items() if score >= best - abs(best) / 8), 2)


def silhouette(rows: Floats, labels: Indices) -> float:
    """Rousseeuw's mean silhouette of unit rows by cosine distance, from the clusters' sums."""
    sizes, own = np.bincount(labels), (np.arange(len(rows)), labels)
    if len(sizes) < 2:
        return 0.0
    totals = sizes - rows @ _sums(rows, labels).T
    within = totals[own] / np.maximum(sizes[labels] - 1, 1)
    totals[own] = np.inf
    between = (totals / sizes).min(axis=1)
    scores = (between - within) / np.maximum(np.maximum(between, within), 1e-12)
    return float(np.mean(scores * (sizes[labels] > 1)))


def _directions(points: Floats) -> tuple[Floats, Mask]:
    rows = unit_rows(points, _NOISE)
    placed = np.asarray(rows.any(axis=1))
    return rows[placed], placed


def _outline(rows: Floats) -> Floats:
    """The rows with their widest coordinates stressed, where k-means meets fewer local optima."""
    return unit_rows(rows * np.sum(rows**2, axis=0), 0)


def _sample(total: int, size: int) -> Indices:
    return np.sort(np.random.default_rng(0).permutation(total)[:size])


def _best_start(rows: Floats, count: int) -> Indices:
    rng = np.random.default_rng(0)
    starts = (rows @ _settle(rows, _spread_centres(rows, count, rng)).T for _ in range(_STARTS))
    return _by_size(max(starts, key=lambda cosines: cosines.max(axis=1).sum()).argmax(axis=1))


def _spread_centres(rows: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++: of a few rows drawn by their distance, take the one that helps most."""
    chosen = [int(rng.integers(len(rows)))]
    distances = np.maximum(1 - rows @ rows[chosen[0]], 0)
    while len(chosen) < count and distances.max() > 1e-9:
        drawn = rng.choice(len(rows), 4 + 2 * int(math.log(count)), p=distances / distances.sum())
        after = np.clip(1 - rows[drawn] @ rows.T, 0, distances)
        best = after.sum(axis=1).argmin()
        chosen.append(int(drawn[best]))
        distances = after[best]
    return rows[chosen]


def _settle(rows: Floats, centres: Floats) -> Floats:
    """Lloyd's steps, until at most one row in a thousand changes its cluster."""
    labels = np.full(len(rows), -1)
    for _ in range(_MOST_STEPS):
        before, labels = labels, (rows @ centres.T).argmax(axis=1)
        centres = _centres(rows, labels)
        if np.count_nonzero(labels != before) <= len(rows) // 1000:
            break
    return centres


def _centres(rows: Floats, labels: Indices) -> Floats:
    return unit_rows(_sums(rows, labels))


def _sums(rows: Floats, labels: Indices) -> Floats:
    return np.asarray((labels == np.arange(labels.max() + 1)[:, None]) @ rows)


def _by_size(labels: Indices) -> Indices:
    """Renumbered without gaps: the largest first, and of equals the one that appears first."""
    _, first, inverse, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((first, -sizes)))[inverse]
