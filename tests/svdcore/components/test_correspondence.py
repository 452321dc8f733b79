import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import chi2_contingency

from svdcore import InputError
from svdcore.components.correspondence import correspondence

# Eye by hair colour in Caithness (Fisher 1940).
CAITH = np.array(
    [
        [326, 38, 241, 110, 3],
        [688, 116, 584, 188, 4],
        [343, 84, 909, 412, 26],
        [98, 48, 403, 681, 85],
    ]
)


def test_caithness_has_the_published_correlations():
    assert np.sqrt(correspondence(CAITH).inertias).round(3).tolist() == [0.446, 0.173, 0.029]


@pytest.mark.parametrize("shape", [(4, 9), (9, 4), (2, 2)])
def test_coordinates_keep_chi_squared_distances(shape):
    counts = np.random.default_rng(1).integers(1, 50, shape)
    found, total = correspondence(counts), counts.sum()
    assert found.inertias.sum() == pytest.approx(chi2_contingency(counts, False)[0] / total)
    for table, points in (counts, found.rows), (counts.T, found.columns):
        profiles = table / table.sum(axis=1, keepdims=True)
        assert pdist(points) == pytest.approx(pdist(profiles / np.sqrt(table.sum(axis=0) / total)))
    # A row lies at the weighted mean of the columns, stretched by the correlation.
    means = counts / counts.sum(axis=1, keepdims=True) @ found.columns
    assert found.rows * np.sqrt(found.inertias) == pytest.approx(means)


def test_independent_counts_have_no_inertia():
    found = correspondence(np.outer([1, 2, 7], [3, 5, 11, 2]))
    assert found.inertias.tolist() == [0, 0]
    assert not found.rows.any()


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ([[1, 2]], "at least 2 rows"),
        ([[1, 2], [3, -1]], "Row 2, column 2 is negative"),
        ([[1, 2], [0, 0]], "Row 2 has no counts"),
        ([[0, 2], [0, 1]], "Column 1 has no counts"),
    ],
)
def test_what_is_not_a_table_of_counts_is_refused(counts, cause):
    with pytest.raises(InputError, match=cause):
        correspondence(counts)
