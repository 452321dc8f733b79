import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances, silhouette_score

from benchmarks.segments import CLOUDS
from svdcore.components.clustering import silhouette_by_distance
from svdcore.components.segmentation import segment, suggested_count


def blobs(sizes, apart=8.0):
    labels = np.repeat(range(len(sizes)), sizes)
    noise = np.random.default_rng(len(sizes)).standard_normal((len(labels), 5))
    return apart * np.eye(5)[labels] + noise, labels


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_planted_groups_are_counted_and_found_largest_first(unit):
    points, labels = blobs((80, 60, 50, 40))
    found = segment(points * unit, suggested_count(points * unit))
    assert found.labels.tolist() == found.place(points * unit).tolist() == labels.tolist()
    assert_allclose(found.centres[1] / unit, points[labels == 1].mean(axis=0))
    assert (found.has_gaps, found.touching) == (True, [])


def test_segments_are_as_tight_as_those_of_scikit_learn():
    points, _ = blobs((100,) * 5, apart=2)
    theirs = KMeans(6, n_init=10, random_state=0).fit(points).inertia_
    assert np.sum(segment(points, 6).distances ** 2) <= 1.002 * theirs


@pytest.mark.parametrize("cloud", CLOUDS)
@pytest.mark.parametrize("count", [2, 5])
def test_one_cloud_has_no_gaps(cloud, count):
    points = CLOUDS[cloud](np.random.default_rng(count), (800, 3)) * [3, 2, 1]
    assert not segment(points, count).has_gaps


def test_an_arc_is_one_cloud_although_its_ends_face_each_other():
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 1.5 * np.pi, 2000)
    points = np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 0.1, (2000, 2))
    assert not segment(points, 6).has_gaps


def test_a_group_cut_in_two_is_told_from_the_real_gap():
    found = segment(blobs((600, 100))[0], 3)
    assert (found.has_gaps, found.touching) == (True, [(0, 1)])


def test_an_outlier_does_not_decide_the_count():
    points = np.vstack([blobs((50, 50, 50))[0], np.full(5, 90.0)])
    assert segment(points, suggested_count(points)).sizes.tolist() == [50, 50, 50, 1]


def test_rows_in_two_places_make_two_segments_at_most():
    assert segment(np.array([[0.0], [1], [1], [0], [1]]), 4).labels.tolist() == [1, 0, 0, 1, 0]


def test_silhouette_agrees_with_scikit_learn():
    points, labels = blobs((20, 10, 1), apart=2)
    found = silhouette_by_distance(pairwise_distances(points), labels)
    assert found == pytest.approx(silhouette_score(points, labels))


def test_two_plain_groups_stay_two_but_a_wide_gap_hides_no_narrow_one():
    rng = np.random.default_rng(0)
    assert suggested_count(rng.normal(np.repeat([0, 9], 50))[:, None]) == 2
    centres = np.repeat([[0, 0], [4, 0], [2, 7]], 100, axis=0)
    assert suggested_count(rng.normal(centres)) == 3
