"""Segments of rows by k-means: how many to make, and whether gaps really part them."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from svdcore.arrays import Floats, Indices, Mask, unit_of
from svdcore.components.clustering import (
    half_squared_distances,
    k_means,
    nearest_centres,
    sample_of,
    silhouette_by_distance,
)

_MOST_SUGGESTED = 8
# The widest gap alone wins the silhouette, and hides the groups on either side of it. So unless
# they are strong, two segments must beat a finer cut by a margin.
_WEIGHT_OF_TWO = 0.8
_STRONG_SILHOUETTE = 0.7  # Kaufman and Rousseeuw's mark of a strong structure
_STARTS = 20
_COUNTING_ROWS, _GAP_ROWS = 1000, 10_000
# A cluster with less of the rows is a few outliers. Any cut that sets them apart would look clear.
_LEAST_SHARE = 0.02
# Between two centres, a gap holds fewer rows than lie at either: at most this share, and fewer by
# so many standard errors.
_GAP_SHARE, _GAP_ERRORS = 0.7, 3.0


@dataclass(frozen=True, eq=False)
class Segmentation:
    """`labels` count from 0, largest segment first. `distances` are to the row's own centre.

    `has_gaps` tells whether some segments stand apart, rather than all being cuts of one cloud.
    `touching` lists the pairs with no gap between them.
    """

    centres: Floats
    labels: Indices
    distances: Floats
    has_gaps: bool
    touching: list[tuple[int, int]]

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.labels, minlength=len(self.centres))

    def place(self, points: Floats) -> Indices:
        unit = unit_of(self.centres)
        return nearest_centres(points / unit, self.centres / unit)


def segment(points: Floats, count: int) -> Segmentation:
    """Up to `count` segments: fewer if the rows lie in fewer places."""
    unit = unit_of(points)
    rows = points / unit
    centres = k_means(rows, count, _STARTS)
    labels = nearest_centres(rows, centres)
    distances = np.linalg.norm(rows - centres[labels], axis=1)
    sample = sample_of(len(rows), _GAP_ROWS)
    has_gaps, touching = _gaps(rows[sample], labels[sample], centres)
    return Segmentation(centres * unit, labels, distances * unit, has_gaps, touching)


def suggested_count(points: Floats) -> int:
    """The number of segments, from 2 to 8, with the highest silhouette."""
    rows = points[sample_of(len(points), _COUNTING_ROWS)] / unit_of(points)
    distances = np.sqrt(half_squared_distances(rows, rows))

    def clarity(count: int) -> float:
        labels = nearest_centres(rows, k_means(rows, count))
        kept = np.bincount(labels)[labels] >= max(_LEAST_SHARE * len(rows), 2)
        score = silhouette_by_distance(distances[np.ix_(kept, kept)], labels[kept])
        return score * (_WEIGHT_OF_TWO if count == 2 and score < _STRONG_SILHOUETTE else 1.0)

    # Few rows fall into pairs and threes by chance. √(n/2) is the usual rule of thumb.
    most = min(max(math.isqrt(len(rows) // 2), 3), len(rows) // 2, _MOST_SUGGESTED)
    return max(range(2, most + 1), key=clarity, default=2)


def _gaps(rows: Floats, labels: Indices, centres: Floats) -> tuple[bool, list[tuple[int, int]]]:
    """A gap counts only if no chain of touching segments leads around it, as along an arc."""
    parted, touching = [], []
    cloud = np.arange(len(centres))
    for a, b in combinations(range(len(centres)), 2):
        ends, middle = _crowding(rows, centres[a], centres[b], (labels == a) | (labels == b))
        if middle > _GAP_SHARE * ends:
            touching.append((a, b))
            cloud[cloud == cloud[b]] = cloud[a]
        elif ends - middle > _GAP_ERRORS * math.sqrt(ends + middle):
            parted.append((a, b))
    return any(cloud[a] != cloud[b] for a, b in parted), touching


def _crowding(rows: Floats, start: Floats, end: Floats, are_members: Mask) -> tuple[int, int]:
    """How many rows lie around the emptier centre, and how many halfway between the two.

    Rows are counted in a tube along the line through the centres. Within any tube, a cloud with
    one peak is never thinner in the middle than at both ends, be it normal, skewed or even.
    """
    step, offsets = end - start, rows - start
    along = offsets @ step / (step @ step)
    aside = np.linalg.norm(offsets - np.outer(along, step), axis=1)
    radius = np.quantile(aside[are_members], 0.9) + 1e-9 if are_members.any() else 0.0
    first, middle, last = (
        int(np.sum(np.abs(along[aside <= radius] - place) < 1 / 6)) for place in (0, 0.5, 1)
    )
    return min(first, last), middle
