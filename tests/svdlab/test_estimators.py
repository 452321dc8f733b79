import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import decomposition
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from svdlab.estimators import PCA


def table(m, n, rank=3):
    rng = np.random.default_rng(m)
    signal = rng.standard_normal((m, rank)) @ rng.standard_normal((rank, n))
    return 3 * signal + 0.3 * rng.standard_normal((m, n)) + rng.uniform(1, 5, n)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [PCA(), PCA(1, standardize=True)])
def test_it_passes_the_checks_of_scikit_learn(estimator):
    check_estimator(estimator)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("shape", "form", "offset"),
    [
        ((400, 12), np.array, 0),
        ((400, 12), np.array, 1e6),
        ((15, 300), np.array, 0),
        ((200, 40), sparse.csc_matrix, 0),
    ],
)
def test_it_agrees_with_scikit_learn(shape, form, offset, standardize):
    X = table(*shape)
    Z = (X - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if standardize else 1)
    theirs = decomposition.PCA(4, svd_solver="full").fit(Z)
    ours = PCA(4, standardize=standardize).fit(form(X + offset))
    for name in "components_", "explained_variance_", "explained_variance_ratio_":
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-7)
    scores = ours.transform(form(X + offset))
    assert_allclose(scores, theirs.transform(Z), atol=1e-6)
    assert np.abs(ours.inverse_transform(scores) - X - offset).mean() < 0.3


def test_k_is_suggested_or_follows_from_a_share():
    X = table(300, 12)
    assert PCA().fit(X).n_components_ == PCA().fit(sparse.csr_array(X)).n_components_ == 3
    assert PCA().fit(np.random.default_rng(0).standard_normal((300, 12))).n_components_ == 1
    assert PCA().fit(np.ones((5, 3))).n_components_ == 1
    for share in 0.5, 0.9, 0.999:
        assert PCA(share).fit(X).n_components_ == decomposition.PCA(share).fit(X).n_components_
    with pytest.raises(ValueError, match="n_components=13"):
        PCA(13).fit(X)


def test_blanks_are_estimated_from_the_fit_and_their_own_row_alone():
    X = table(300, 12)
    gappy = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)
    fit = PCA(3).fit(gappy[:200])
    before, scores = pickle.dumps(fit), fit.transform(gappy[200:])
    assert np.abs(scores - fit.transform(X[200:])).mean() < 0.15
    assert_allclose([fit.transform(row[None])[0] for row in gappy[200:]], scores, atol=1e-10)
    assert pickle.dumps(fit) == before
    assert len(before) < gappy[:200].nbytes / 4
    with pytest.raises(ValueError, match="infinity"):
        fit.transform(np.full((1, 12), np.inf))


def test_in_a_searched_pipeline_with_labelled_output():
    X, y = load_wine(return_X_y=True, as_frame=True)
    X.index, X.iloc[::9, 2] = [f"wine {i}" for i in X.index], np.nan
    pipeline = make_pipeline(PCA(standardize=True), LogisticRegression())
    grid = {"pca__n_components": [1, 3]}
    search = GridSearchCV(pipeline.set_output(transform="pandas"), grid, cv=3).fit(X, y)
    assert search.best_params_ == {"pca__n_components": 3}
    assert search.best_score_ > 0.9
    scores = search.best_estimator_[0].transform(X)
    assert_array_equal(scores.columns, ["PC1", "PC2", "PC3"])
    pd.testing.assert_index_equal(scores.index, X.index)
