"""Seeded k-means: of rows by their direction (spherical), or by their position."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svdcore.arrays import Floats, Indices, Mask
from svdcore.components.neighbours import unit_rows

_NOISE = 1e-7
_STARTS = 10
_MOST_STEPS = 100
# Starts are compared on a sample, and only the best is carried on with all the rows.
_SAMPLE = 3000

# The centre of each label's rows. It is all that tells the two kinds of k-means apart.
Centring = Callable[[Floats, Indices], Floats]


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
        sample = sample_of(len(rows), max(_SAMPLE, 50 * count))
        rough = _best_start(outline[sample], count, _mean_directions)
        start = _mean_directions(rows[sample], rough)
        cosines = rows @ _settle(rows, start, _mean_directions, len(rows) // 1000).T
        labels[placed], closeness[placed] = _by_size(cosines.argmax(axis=1)), cosines.max(axis=1)
    return Clusters(labels, closeness)


def clearest_count(points: Floats, most: int) -> int:
    """The fewest clusters, from 2 to `most`, whose silhouette is within an eighth of the best."""
    rows = _directions(points)[0]
    rows = rows[sample_of(len(rows), _SAMPLE // 3)]
    outline, counts = _outline(rows), range(2, min(most, len(rows) // 2) + 1)
    # Judged on the outline, the leading coordinates alone would decide, and favour two halves.
    scores = {
        count: silhouette(rows, _best_start(outline, count, _mean_directions)) for count in counts
    }
    best = max(scores.values(), default=0.0)
    return next((count for count, score in scores.items() if score >= best - abs(best) / 8), 2)


def k_means(points: Floats, count: int, starts: int = _STARTS) -> Floats:
    """Up to `count` centres, that of the largest cluster first.

    >>> k_means(np.array([[0.0], [10], [12]]), 2).tolist()
    [[11.0], [0.0]]
    """
    sample = points[sample_of(len(points), _SAMPLE)]
    start = _means(sample, _best_start(sample, count, _means, starts))
    centres = _settle(points, start, _means, len(points) // 10_000)
    return _means(points, _by_size(nearest_centres(points, centres)))


def nearest_centres(points: Floats, centres: Floats) -> Indices:
    return np.asarray((points @ centres.T - _half_squares(centres)).argmax(axis=1))


def half_squared_distances(points: Floats, others: Floats) -> Floats:
    """Between unit rows, this is 1 − cosine."""
    sums = _half_squares(points)[:, None] + _half_squares(others)
    return np.asarray(np.maximum(sums - points @ others.T, 0))


def silhouette(rows: Floats, labels: Indices) -> float:
    """Rousseeuw's mean silhouette of unit rows by cosine distance, from the clusters' sums."""
    return _mean_silhouette(np.bincount(labels) - rows @ _sums(rows, labels).T, labels)


def silhouette_by_distance(distances: Floats, labels: Indices) -> float:
    labels = _by_size(labels)
    return _mean_silhouette(_sums(distances, labels).T, labels)


def sample_of(total: int, size: int) -> Indices:
    return np.sort(np.random.default_rng(0).permutation(total)[:size])


def _mean_silhouette(totals: Floats, labels: Indices) -> float:
    """`totals` has each row's summed distance to the rows of each cluster."""
    sizes, own = np.bincount(labels), (np.arange(len(labels)), labels)
    if len(sizes) < 2:
        return 0.0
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


def _best_start(rows: Floats, count: int, centring: Centring, starts: int = _STARTS) -> Indices:
    rng = np.random.default_rng(0)
    seeds = (_spread_centres(rows, count, rng) for _ in range(starts))
    fits = (_settle(rows, seed, centring, len(rows) // 1000) for seed in seeds)
    best = min(fits, key=lambda centres: half_squared_distances(rows, centres).min(axis=1).sum())
    return _by_size(nearest_centres(rows, best))


def _spread_centres(rows: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++: of a few rows drawn by their distance, take the one that helps most."""
    chosen = [int(rng.integers(len(rows)))]
    distances = half_squared_distances(rows[chosen], rows)[0]
    rounding = 1e-9 * 2 * _half_squares(rows).max()
    while len(chosen) < count and distances.max() > rounding:
        drawn = rng.choice(len(rows), 4 + 2 * int(math.log(count)), p=distances / distances.sum())
        after = np.minimum(half_squared_distances(rows[drawn], rows), distances)
        best = after.sum(axis=1).argmin()
        chosen.append(int(drawn[best]))
        distances = after[best]
    return rows[chosen]


def _settle(rows: Floats, centres: Floats, centring: Centring, most_moving: int) -> Floats:
    """Lloyd's steps, until at most `most_moving` rows change their cluster."""
    labels = np.full(len(rows), -1)
    for _ in range(_MOST_STEPS):
        before, labels = labels, nearest_centres(rows, centres)
        centres = centring(rows, labels)
        if np.count_nonzero(labels != before) <= most_moving:
            break
    return centres


def _means(rows: Floats, labels: Indices) -> Floats:
    """A cluster that has lost all its rows has no centre."""
    sizes = np.bincount(labels)
    return np.asarray(_sums(rows, labels)[sizes > 0] / sizes[sizes > 0, None])


def _mean_directions(rows: Floats, labels: Indices) -> Floats:
    return unit_rows(_means(rows, labels))


def _half_squares(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows) / 2)


def _sums(rows: Floats, labels: Indices) -> Floats:
    return np.asarray((labels == np.arange(labels.max() + 1)[:, None]) @ rows)


def _by_size(labels: Indices) -> Indices:
    """Renumbered without gaps: the largest first, and of equals the one that appears first."""
    _, first, inverse, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((first, -sizes)))[inverse]
