import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import silhouette_score

from svdcore.components.clustering import clearest_count, cluster, silhouette
from svdcore.components.neighbours import unit_rows


def planted(sizes, noise=0.1):
    rng, labels = np.random.default_rng(len(sizes)), np.repeat(range(len(sizes)), sizes)
    points = np.eye(12)[labels] + noise * rng.standard_normal((len(labels), 12))
    return points * rng.uniform(0.1, 10, (len(labels), 1)), labels


@pytest.mark.parametrize("sizes", [(9, 8), (60, 50, 40, 30, 20), (2000, 1500, 1000)])
def test_planted_directions_are_found_largest_first(sizes):
    points, labels = planted(sizes)
    assert clearest_count(points, 8) == len(sizes)
    assert (cluster(points, len(sizes)).labels == labels).all()


def test_every_row_is_with_its_nearest_centre_and_runs_agree():
    points, _ = planted((40, 40, 40), noise=1)
    found, rows = cluster(points, 5), unit_rows(points)
    centres = unit_rows(np.array([rows[found.labels == n].mean(axis=0) for n in range(5)]))
    assert (found.labels == (rows @ centres.T).argmax(axis=1)).all()
    assert_allclose(found.closeness, (rows @ centres.T).max(axis=1))
    assert (cluster(points, 5).labels == found.labels).all()


def test_silhouette_agrees_with_scikit_learn():
    points, labels = planted((20, 10, 1), noise=0.6)
    expected = silhouette_score(points, labels, metric="cosine")
    assert silhouette(unit_rows(points), labels) == pytest.approx(expected)


def test_rows_without_a_direction_join_no_cluster():
    assert cluster(np.zeros((2, 3)), 2).labels.tolist() == [-1, -1]
    assert cluster(np.array([[1.0], [0], [-2], [3]]), 4).labels.tolist() == [0, -1, 1, 0]
