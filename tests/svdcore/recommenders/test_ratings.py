import numpy as np
import pytest
from numpy.testing import assert_allclose

from svdcore import InputError, fit_ratings
from svdcore.recommenders.als import Side
from svdcore.recommenders.pairs import Pairs, one_user
from svdcore.recommenders.prediction import fit_and_test_ratings, fold_in

RNG = np.random.default_rng(0)
TRUTH = (
    3 + 0.5 * RNG.standard_normal((200, 3)) @ RNG.standard_normal((3, 80)) + RNG.normal(0, 0.3, 80)
)
SEEN = RNG.random(TRUTH.shape) < 0.35
USERS, ITEMS = np.nonzero(SEEN)
VALUES = TRUTH[SEEN] + RNG.normal(0, 0.2, len(USERS))


@pytest.fixture(scope="module")
def model():
    return fit_ratings(USERS, ITEMS, VALUES)


def test_planted_tastes_are_recovered(model):
    assert model.k == 3
    assert np.sqrt(np.mean((model.predict(*np.nonzero(~SEEN)) - TRUTH[~SEEN]) ** 2)) < 0.17
    assert_allclose(model.U.T @ model.U, np.eye(3), atol=1e-12)
    assert_allclose(model.Vt @ model.Vt.T, np.eye(3), atol=1e-12)


def test_a_half_step_is_ridge_regression():
    others, few = RNG.standard_normal((80, 26)), USERS < 12
    solved = Side(Pairs(USERS[few], ITEMS[few], VALUES[few], (13, 80))).solve(others, 3.0, 5.0)
    for user in range(13):
        own = few & (user == USERS)
        X = np.column_stack([others[ITEMS[own], :-1], np.ones(own.sum())])
        y = VALUES[own] - others[ITEMS[own], -1]
        assert_allclose(
            solved[user], np.linalg.solve(X.T @ X + np.diag([3] * 25 + [5]), X.T @ y), atol=1e-10
        )


def test_unseen_users_and_items_get_the_biases_that_are_known(model):
    expected = model.mean + np.array([model.item_bias[0], model.user_bias[0], 0])
    assert_allclose(model.predict([999, 0, -1], [0, 999, 999]), expected)


def test_a_newcomer_is_folded_in(model):
    predicted = fold_in(model, one_user(np.arange(40), TRUTH[0, :40], 80))
    assert np.abs(predicted - TRUTH[0])[40:].mean() < 0.15


def test_zero_filling_does_worse_than_the_mean():
    test = fit_and_test_ratings(Pairs(USERS, ITEMS, VALUES, TRUTH.shape)).evaluation
    assert test.by_k[3] < 0.3 < test.baseline < test.global_mean < test.zero_filled[1:].min()


def test_memory_does_not_follow_users_times_items():
    ids = np.arange(0, 60_000, 1000)
    assert fit_ratings(ids, ids, np.full(60, 4.0), k=1).predict([0], [1000]) == pytest.approx(4)


@pytest.mark.parametrize("count", [1, 2, 12])
def test_very_few_ratings(count):
    predicted = fit_ratings(USERS[:count], ITEMS[:count], VALUES[:count]).predict([0], [3])
    assert VALUES[:count].min() <= predicted[0] <= VALUES[:count].max()


@pytest.mark.parametrize(
    "arguments",
    [([], [], []), ([0], [0, 1], [1]), ([-1], [0], [1]), ([0.5], [0], [1]), (["a"], [0], [1]),
     ([0], [0], [np.nan]), ([10**12], [0], [1]), ([0], [0], [1], 5)],
)  # fmt: skip
def test_bad_input(arguments):
    with pytest.raises(InputError):
        fit_ratings(*arguments)


def test_no_held_out_rating_reaches_a_model_that_is_tested_on_it():
    """With all held-out ratings set to c, a squared error is c² − 2·c·mean(p) + mean(p²).

    That is a parabola with leading coefficient 1 only if the predictions p ignore c.
    """
    few = USERS < 60
    data = Pairs(USERS[few], ITEMS[few], VALUES[few], (60, 80))
    is_held = np.isin(data.cells(), data.split(seed=100, parts=10)[1].cells())

    def squared_errors(rating):
        changed = data._replace(values=np.where(is_held, rating, data.values))
        _, k, test = fit_and_test_ratings(changed)
        assert test.held_out == is_held.sum()
        errors = [test.global_mean, test.baseline, *test.by_k, *test.zero_filled]
        return k, np.square(errors)

    ks, (low, middle, high) = zip(*map(squared_errors, (1.0, 3.0, 5.0)), strict=True)
    assert len(set(ks)) == 1
    assert_allclose((low - 2 * middle + high) / 8, 1, rtol=1e-9)
