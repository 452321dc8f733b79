import numpy as np
import pytest

from benchmarks.measure import planted
from svdcore import suggest_rank, svd
from svdcore.advice import known_noise_factor, unknown_noise_factor
from tests.published import BLOCKS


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
    assert suggest_rank(svd(BLOCKS)).k == 2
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
