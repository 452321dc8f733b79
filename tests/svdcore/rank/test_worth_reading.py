import numpy as np
import pandas as pd
import pytest

from benchmarks.worth_reading import k_of, questionnaire, spectra
from svdcore import InputError, pca, suggest_rank
from svdcore.rank.suggestion import components_to_read
from svdcore.rank.worth_reading import horn_of

RNG = np.random.default_rng(40)


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(("scales", "items"), [(1, 4), (2, 7), (4, 4), (7, 4)])
def test_a_questionnaire_gets_its_scales(scales, items, scale):
    assert k_of(questionnaire(np.random.default_rng(9), scales, items, 300, 0.25), scale) == scales


def test_with_many_rows_a_faint_pair_of_items_is_no_scale():
    rng = np.random.default_rng(0)
    pair = rng.standard_normal((20_000, 2)) + 0.3 * rng.standard_normal((20_000, 1))
    model = pca(np.hstack([questionnaire(rng, 2, 4, 20_000, 0), pair]), scale=True)
    assert (horn_of(model).k, suggest_rank(model).k) == (3, 2)


def test_small_noise_gets_none():
    ks = [k_of(RNG.standard_normal((12, 3)), scale) for scale in (True, False) * 15]
    assert ks.count(0) >= 26


def test_faint_components_of_spectra_are_not_counted():
    assert k_of(spectra(RNG), scale=False) == 2


@pytest.mark.parametrize("scale", [True, False])
def test_a_strong_level_does_not_hide_slope_and_curvature(scale):
    shapes = np.polynomial.legendre.legvander(np.linspace(-1, 1, 12), 2).T
    curves = RNG.standard_normal((500, 3)) * [1, 0.45, 0.4] @ shapes
    model = pca(curves + 0.05 * RNG.standard_normal(curves.shape), scale=scale)
    assert (horn_of(model).k, suggest_rank(model).k) == (1, 3)


def test_a_column_that_nearly_follows_from_others_does_not_make_all_the_rest_count():
    items = questionnaire(RNG, 1, 6, 80, 0)
    assert k_of(np.column_stack([items, items.sum(axis=1) + 0.6 * RNG.standard_normal(80)])) == 1


def test_exactly_the_kept_shares_are_above_the_line():
    rules = set()
    for trial in range(60):
        m, n, rank = RNG.integers([3, 2, 0], [60, 25, 9])
        signal = RNG.standard_normal((m, rank)) * 0.5 ** np.arange(rank) @ RNG.random((rank, n))
        noise = 10.0 ** RNG.integers(-3, 1) * RNG.standard_normal((m, n))
        model = pca(signal + noise, scale=trial % 2)
        advice = suggest_rank(model.svd, centred=True)
        worth = components_to_read(model, advice, horn_of(model))
        assert np.flatnonzero(model.explained > worth.line).tolist() == list(range(worth.k))
        rules.add(worth.rule)
    assert rules == {"chance", "noise", "enough"}


def test_a_table_is_no_result():
    with pytest.raises(InputError, match="svd or pca"):
        suggest_rank(pd.DataFrame(np.eye(3)))
