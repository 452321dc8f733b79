"""The user's names for groups. A name belongs to documents, not to a group's number.

Another stop word or number of groups renumbers them all. So a name keeps a sample of its
documents, and goes to the cluster that is still mostly the same.
"""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from svdcore.arrays import Indices
from svdlab.readers.tables.grid import spread

LONGEST_NAME = 80
_SAMPLED = 40


class GroupName(NamedTuple):
    """`share` is the cluster's share of the collection, and `sample` has checksums of its texts."""

    name: str
    share: float
    sample: tuple[int, ...]


def parse_names(parsed_json: Any) -> tuple[GroupName, ...]:
    return tuple(
        GroupName(name.encode().decode()[:LONGEST_NAME], float(share), tuple(map(int, sample)))
        for name, share, sample in parsed_json
    )


def name_cluster(name: str, texts: Sequence[str], clusters: Indices, cluster: int) -> GroupName:
    members = np.flatnonzero(clusters == cluster).tolist()
    sample = tuple(_checksum(texts[row]) for row in spread(members, _SAMPLED))
    return GroupName(name, round(len(members) / len(texts), 6), sample)


def named_clusters(
    names: Sequence[GroupName], texts: Sequence[str], clusters: Indices
) -> list[int]:
    """For each name, the cluster that has most of its documents and few others; or -1."""
    if not names:
        return []
    cluster_of = dict(zip(map(_checksum, texts), clusters.tolist(), strict=True))
    shares = np.bincount(clusters[clusters >= 0]) / len(clusters)

    def find(name: GroupName) -> int:
        found = [cluster_of[text] for text in name.sample if cluster_of.get(text, -1) >= 0]
        if 2 * len(found) <= len(name.sample):
            return -1
        best = int(np.bincount(found).argmax())
        kept = found.count(best) / len(found)
        return best if kept > 0.5 and kept * name.share > shares[best] / 2 else -1

    return list(map(find, names))


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
