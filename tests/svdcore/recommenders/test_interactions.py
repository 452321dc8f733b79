import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from svdcore import InputError
from svdcore.recommenders.comparison import fit_and_test
from svdcore.recommenders.holdout import Holdout
from svdcore.recommenders.interactions import fit_interactions
from svdcore.recommenders.pairs import Pairs, SparseMatrix, one_user
from svdcore.recommenders.ranking import RankerSettings, fit_ranker
from svdcore.recommenders.subspace import right_vectors

GENRE = np.arange(80) // 20
TASTE = np.arange(400) % 4
LIKED = TASTE[:, None] == GENRE
NONE_WITHHELD = np.zeros(80, bool)


def drawn(chances, seed=0):
    return np.random.default_rng(seed).random(LIKED.shape) < chances


def pairs_of(table):
    return Pairs(*np.nonzero(table), table[table != 0].astype(float), table.shape)


CHOSEN = drawn(np.where(LIKED, 0.35, 0.01))


@pytest.mark.parametrize("shape", [(1, 1), (7, 90), (300, 11)])
def test_the_sparse_product(shape):
    rng = np.random.default_rng(0)
    A = rng.normal(size=shape) * (rng.random(shape) < rng.random((shape[0], 1)) ** 2)
    block = rng.normal(size=(shape[1], 5)).astype(np.float32)
    assert_allclose(SparseMatrix(pairs_of(A), 5) @ block, A @ block, atol=1e-5)


def test_the_leading_components_are_lapacks():
    s, V = right_vectors(pairs_of(CHOSEN), 24)
    _, exact, Vt = np.linalg.svd(CHOSEN * 1.0)
    assert_allclose(s[:4], exact[:4], rtol=1e-4)
    assert_allclose(np.abs(Vt[:4] @ V[:, :4]), np.eye(4), atol=0.01)
    assert_allclose(V.T @ V, np.eye(24), atol=1e-4)


def test_components_past_the_rank_are_zero():
    s, V = right_vectors(pairs_of(LIKED), 9)
    assert_allclose(s, [2000**0.5] * 4 + [0] * 5, rtol=1e-5)
    assert not V[:, 4:].any()


def test_scores_and_reasons_follow_the_formula():
    X = CHOSEN * 1.0
    D = X.sum(axis=0) ** 0.25
    _, s, Vt = np.linalg.svd(X / X.sum(axis=1, keepdims=True) ** 0.25 / D)
    gains = s**2 / (s**2 + s[3] ** 2)
    B = (Vt[:10].T * (gains[:10] - gains[10])) @ Vt[:10] * D / D[:, None]
    expected = np.where(CHOSEN, -np.inf, X @ B + X.sum(axis=0) / X.sum() / 10)

    ranker = fit_ranker(pairs_of(X), RankerSettings(10, knee=4, taper=1.0), 80)
    items, scores = ranker.lists(pairs_of(X), 5)
    assert_allclose(scores, -np.sort(-expected)[:, :5], atol=1e-4)
    assert_allclose(scores, np.take_along_axis(expected, items, axis=1), atol=1e-4)
    reasons = ranker.reasons(pairs_of(X), items, 2)[:, 0, 0]
    assert (reasons == np.argmax(X * B.T[items[:, 0]], axis=1)).mean() > 0.99


def test_lists_follow_planted_tastes_and_skip_what_is_known():
    top = fit_interactions(*np.nonzero(CHOSEN)).top(5)
    assert top.shape == (400, 5)
    assert not np.take_along_axis(CHOSEN, top, axis=1).any()
    assert np.take_along_axis(LIKED, top, axis=1).mean() > 0.98


@pytest.mark.parametrize(("like", "dislike"), [(5, 1), (1, 0), (1, -1)])
def test_what_was_disliked_attracts_no_more_of_the_same(like, dislike):
    hated = (TASTE ^ 1)[:, None] == GENRE
    users, items = np.nonzero(drawn(0.3 * (LIKED | hated)))
    top = fit_interactions(users, items, np.where(LIKED[users, items], like, dislike)).top(5)
    assert np.take_along_axis(hated, top, axis=1).mean() < 0.02


def test_newcomers_are_ranked_without_a_refit():
    ranker = fit_and_test(pairs_of(CHOSEN), None, NONE_WITHHELD).ranker

    def genres(items, weights):
        return set(GENRE[ranker.lists(one_user(items, weights, 80), 10).items[0]])

    assert genres([3], [1]) == {0}
    assert genres([3, 44, 45], [-1, 1, 1]) == {2}
    assert 0 not in genres([3, 4], [-1, -1])
    nobody = ranker.lists(one_user([], [], 80), 10).items[0]
    assert CHOSEN.sum(axis=0)[nobody].tolist() == sorted(CHOSEN.sum(axis=0))[:-11:-1]


def test_hits_that_many_people_choose_do_not_fill_the_lists_of_opposite_raters():
    hits = np.random.default_rng(1).random((len(CHOSEN), 10)) < 0.4
    choices = np.hstack([CHOSEN & drawn(0.3, seed=2), hits])
    ranker = fit_ranker(pairs_of(choices), RankerSettings(30, knee=1), 30)
    items, weights = [0, 1, 2, 3, 4, 20, 21, 22, 23, 24], np.repeat([1, -1], 5)
    first, second = (
        set(ranker.lists(one_user(items, sign * weights, 90), 10).items[0]) for sign in (1, -1)
    )
    assert len(first & second) <= 1


def test_a_dislike_raises_no_score():
    ranker = fit_ranker(pairs_of(CHOSEN), RankerSettings(30), 30)

    def scores(weight):
        items, values = ranker.lists(one_user([3, 44], [1, weight], 80), 78)
        return values[0, np.argsort(items[0])]

    assert (scores(-1) <= scores(0)).all()
    assert (scores(-1) < scores(0)).sum() > 15


def test_a_list_that_runs_out_ends_in_minus_one():
    top = fit_interactions([0, 0, 0, 2, 2], [0, 1, 1, 1, 2], k=0).top(4)
    assert top.tolist() == [[2, -1, -1, -1], [1, 0, 2, -1], [0, -1, -1, -1]]


def test_marks_by_hand():
    known = pairs_of(np.array([[1, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0]]))
    hidden = pairs_of(np.array([[0, 1, 1, 0], [0, 0, 0, 1], [0, 1, 0, 0], [0, -1, 0, 0]]))
    holdout = Holdout.of(known, hidden, 10)
    hits, ndcg = holdout.marks_of(np.array([[3, 2, 1] + [-1] * 7, [1, 2] + [-1] * 8]))
    assert hits.tolist() == [1, 0]
    assert_allclose(ndcg, [(1 / np.log2(3) + 1 / 2) / (1 + 1 / np.log2(3)), 0])


@pytest.mark.parametrize(
    ("table", "beats"), [(CHOSEN, True), (drawn(np.linspace(0, 0.3, 80)), False)]
)
def test_only_real_tastes_beat_the_best_sellers(table, beats):
    ranker, comparison = fit_and_test(pairs_of(table), None, NONE_WITHHELD)
    assert comparison.beats_popular(comparison.marks(ranker.settings.k)) == beats


def test_with_times_the_latest_fifth_is_hidden():
    choices = pairs_of(CHOSEN)
    times = np.random.default_rng(0).permutation(len(choices.values)) * 1.0
    comparison = fit_and_test(choices, times, NONE_WITHHELD).comparison
    assert comparison.since == pytest.approx(0.8 * len(times), abs=1)
    earlier = np.bincount(choices.items[times < comparison.since])
    assert_allclose(comparison.ranker.shares, earlier / earlier.sum(), rtol=1e-6)


@pytest.mark.parametrize("is_timed", [True, False])
def test_no_hidden_choice_reaches_the_lists_that_are_tested_on_it(is_timed):
    choices = pairs_of(CHOSEN)
    times = np.random.default_rng(0).permutation(len(choices.values)) * 1.0
    is_hidden = np.isin(choices.cells(), choices.split(seed=100, parts=5)[1].cells())
    if is_timed:
        is_hidden = times >= np.quantile(times, 0.8, method="higher")
    # The hidden choices become large orders of forty further items, which nobody had before.
    others = np.where(is_hidden, 80 + choices.items % 40, choices.items)
    before = choices._replace(shape=(400, 120))
    after = before._replace(items=others, values=np.where(is_hidden, 9.0, 1.0))
    first, second = (
        fit_and_test(log, times if is_timed else None, np.zeros(120, bool)).comparison
        for log in (before, after)
    )
    assert first.ranker.settings == second.ranker.settings
    for name in "s", "V", "scales", "shares":
        assert_allclose(getattr(first.ranker, name), getattr(second.ranker, name))
    assert first.marks(4).hits.mean() > 0.6 > first.popular.hits.mean() > 0
    assert not any(marks.hits.any() or marks.ndcg.any() for marks in second.marks_by_k.values())


def test_memory_does_not_follow_users_times_items():
    ids = np.arange(12_000)
    tracemalloc.start()
    top = fit_interactions(np.tile(ids, 2), np.append(ids, ids ^ 1), k=2).top(1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert top.shape == (12_000, 1)
    assert peak < 12_000**2 * 4 / 5


@pytest.mark.parametrize("weights", [None, [0, 0], [-1, -2], [1e300, 1e-300]])
def test_next_to_no_data(weights):
    assert fit_interactions([0, 1], [0, 1], weights).top(1).tolist() == [[1], [0]]


@pytest.mark.parametrize(
    "arguments",
    [([], []), ([0], [0, 1]), ([-1], [0]), (["a"], [0]), ([0], [0], [np.inf]), ([0], [0], None, 2)],
)
def test_bad_input(arguments):
    with pytest.raises(InputError):
        fit_interactions(*arguments)


@pytest.mark.parametrize("n", [0, 2.5, True])
def test_a_bad_length(n):
    with pytest.raises(InputError, match="whole number"):
        fit_interactions([0], [0]).top(n)
