import numpy as np
import pytest

from benchmarks.advice import KINDS, planted_tables
from benchmarks.measure import planted
from svdcore import suggest_rank, svd
from svdcore.rank.noise import known_noise_factor, unknown_noise_factor
from tests import published


def noisy(signal, shape=(200, 120), seed=0):
    spectrum = np.pad(np.array(signal, dtype=float), (0, min(shape) - len(signal)))
    return planted(*shape, spectrum) + np.random.default_rng(seed).standard_normal(shape)


def test_gavish_and_donohos_constants():
    assert known_noise_factor(1) == pytest.approx(4 / 3**0.5)
    assert unknown_noise_factor(1) == pytest.approx(2.858, abs=5e-4)
    for b in 0.01, 0.2, 0.5, 0.8:
        assert unknown_noise_factor(b) == pytest.approx(
            0.56 * b**3 - 0.95 * b**2 + 1.82 * b + 1.43, abs=0.02
        )


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
@pytest.mark.parametrize("k", [None, 10])
def test_planted_rank(scale, k):
    advice = suggest_rank(svd(noisy([200, 120, 60]) * scale, k))
    assert (advice.k, advice.is_bound) == (3, False)


def test_disagreement_is_stated():
    assert "disagree (noise rule: 1" in suggest_rank(svd(noisy([100]))).notes[0]


def test_exact_rank_comes_first():
    assert suggest_rank(svd(published.BLOCKS)).k == 2
    assert suggest_rank(svd(np.zeros((3, 3)))).k == 0


@pytest.mark.parametrize("seed", range(5))
def test_pure_noise(seed):
    advice = suggest_rank(svd(noisy([], seed=seed)))
    assert advice.k == 0
    assert "pure noise" in advice.reason


def test_the_dimension_lost_to_centring_is_not_an_exact_rank():
    A = noisy([], (20, 100))
    assert suggest_rank(svd(A - A.mean(axis=0)), centred=True).k == 0


def test_a_small_matrix_uses_the_energy_target():
    advice = suggest_rank(svd(np.diag([4, 3, 1])))
    assert (advice.k, advice.noise_rank) == (2, None)
    assert "too small" in advice.notes[0]


def test_too_few_computed_components_give_a_bound():
    assert suggest_rank(svd(noisy([200] * 8), 4)).is_bound


@pytest.mark.parametrize("kind", [kind for kind in KINDS if "blanks" not in kind])
def test_the_svd_alone_finds_the_planted_rank(kind):
    wrong = 0
    for values, k, prep in [*planted_tables(kind, 0, 3), *planted_tables(kind, 1, 20)]:
        centred = prep == "center"
        result = svd(values - centred * values.mean(axis=0))
        wrong += suggest_rank(result, centred=centred).k != k
    assert wrong <= 1


@pytest.mark.parametrize("shape", [(200, 5), (30, 3), (6, 100), (12, 12)])
def test_pure_noise_in_few_columns(shape):
    assert [suggest_rank(svd(noisy([], shape, seed))).k for seed in range(5)] == [0] * 5


def test_a_large_mean_does_not_hide_the_signal():
    assert suggest_rank(svd(noisy([200, 120]) + 5000)).k == 3


@pytest.mark.parametrize("k", [None, 10])
@pytest.mark.parametrize("spread", [0, 1])
def test_a_mean_in_one_column_takes_a_component_unless_centred(spread, k):
    A = noisy([160, 130, 95], (500, 30))
    A[:, 4] = 5 + spread * A[:, 4]
    assert suggest_rank(svd(A, k)).k == 4
    assert suggest_rank(svd(A - A.mean(axis=0), k), centred=True).k == 3


def test_smooth_data_stops_at_nearly_all_the_variance():
    spectrum = 1e6 / np.arange(1, 101) ** 2.5
    advice = suggest_rank(svd(noisy(spectrum, (300, 100))))
    assert advice.noise_rank > 30
    assert advice.k == np.searchsorted(np.cumsum(spectrum**2), 0.99 * spectrum @ spectrum) + 1


def test_variables_in_tiny_units_are_not_a_floor_of_noise():
    A = noisy([200, 120], (200, 20))
    A[:, :3] /= 1000
    assert suggest_rank(svd(A)).k == suggest_rank(svd(A.T)).k == 2


def test_a_total_rounded_apart_from_its_terms_is_redundant():
    A = noisy([200, 120], (200, 20))
    advice = suggest_rank(svd(np.column_stack([A, A[:, :4].sum(axis=1)]).round(2)))
    assert (advice.k, advice._redundant) == (2, ((20, (0, 1, 2, 3)),))


@pytest.mark.parametrize(("rank", "shape"), [(1, (3, 3)), (9, (10, 10)), (16, (40, 20))])
def test_a_high_exact_rank_is_not_taken_for_redundancy(rank, shape):
    advice = suggest_rank(svd(planted(*shape, 1.0 * (np.arange(min(shape)) < rank))))
    assert advice.k == advice.exact_rank == rank


def test_float32_is_named_as_rounding():
    A = planted(60, 30, 1.0 * (np.arange(30) < 4)).astype(np.float32)
    assert suggest_rank(svd(A)).reason == "The matrix has rank 4, but for rounding in its values."


def test_columns_far_larger_than_the_rest_count():
    assert suggest_rank(svd(np.diag([100, 50] + [1] * 28))).k == 2


@pytest.mark.parametrize("side", [10, 40])
def test_a_spectrum_with_no_noise_uses_the_energy_target(side):
    hilbert = 1 / (np.add.outer(np.arange(side), np.arange(side)) + 1)
    advice = suggest_rank(svd(hilbert), energy=0.9999)
    assert advice.k == advice.energy_rank > 2


@pytest.mark.parametrize(
    ("variances", "rows", "k"),
    [(np.square(published.USARRESTS_SDEV), 50, 2), (published.DECATHLON_EIGENVALUES, 41, 4)],
)
def test_textbook_tables_keep_what_the_textbooks_keep(variances, rows, k):
    A = planted(rows - 1, len(variances), np.sqrt(variances))
    assert suggest_rank(svd(A)).k == k


def test_noise_that_differs_by_row():
    for values, k, _ in planted_tables("uneven noise", 3, 5):
        assert suggest_rank(svd(values.T)).k == k


def test_a_rounded_multiple_is_found_in_a_wide_table():
    A = noisy([400, 300], (30, 80))
    A[:, 50] = 2.54 * A[:, 7]
    advice = suggest_rank(svd(A.round(3)))
    assert (advice.k, advice._redundant) == (2, ((50, (7,)),))


@pytest.mark.parametrize("k", [1, 2, 12, None])
def test_columns_that_share_their_signal_are_not_redundant(k):
    assert suggest_rank(svd(noisy([1e5, 1e5], (30, 800)), k))._redundant == ()


@pytest.mark.parametrize("matrix", [np.eye(30), planted(30, 30, np.full(30, 7.0))])
def test_an_orthogonal_matrix_is_not_called_noise(matrix):
    advice = suggest_rank(svd(matrix))
    assert (advice.k, advice.reason) == (27, "That is the least k to keep 90% of the energy.")
