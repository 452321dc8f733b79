"""A sparse matrix past the limit on cells, on every page that shares it."""

import io

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_allclose

from benchmarks.measure import zipf_counts
from svdcore.values import is_sparse
from svdlab import sharing
from svdlab.analysis import most_components
from svdlab.files import File
from svdlab.stages import at_once
from svdlab.studies.decompose import study as decompose
from svdlab.studies.matrices import MATRICES
from svdlab.studies.saving import to_share
from tests.pages.driving import choose, go_to, load, start, walk, words

COUNTS = zipf_counts(2500, 420, 20)


def written(kind):
    file, listed = io.BytesIO(), COUNTS.tocoo()
    if kind == "list":
        lines = np.column_stack([listed.row + 1, listed.col + 1, listed.data])
        np.savetxt(file, lines, "%d", ",", header="row,col,value", comments="")
    elif kind == "mat":
        scipy.io.savemat(file, {"A": COUNTS})
    else:
        {"mtx": scipy.io.mmwrite, "npz": scipy.sparse.save_npz}[kind](file, COUNTS)
    return file.getvalue()


@pytest.fixture(autouse=True)
def few_cells(monkeypatch):
    monkeypatch.setenv("SVDLAB_MAX_CELLS", "200000")


@pytest.mark.parametrize("kind", ["mtx", "npz", "mat", "list"])
def test_it_stays_sparse_with_its_names_through_a_saved_analysis(kind):
    names = [f"gene {j}" for j in range(420)]
    files = [File("genes.txt", "\n".join(names).encode()), File(f"A.{kind}", written(kind))]
    settings = {"prep": "center", "transform": "log"}
    saved = to_share(MATRICES.read(files, {}), decompose.DecomposeOptions(**settings)).saved
    data = MATRICES.read([File("A.svdlab", sharing.to_file(saved))], {})
    options, _ = decompose.DecomposeOptions.parse(data.settings)
    analysis = decompose.STUDY.run(data, options, at_once).analysis
    logs = np.log2(COUNTS.toarray() + 1)
    assert is_sparse(analysis.table.values)
    assert analysis.table.col_labels == names
    exact = np.linalg.svd(logs - logs.mean(axis=0), compute_uv=False)
    assert_allclose(analysis.result.s, exact[: len(analysis.result.s)], rtol=1e-8, atol=1e-9)


def test_every_tab_opens_and_the_dense_files_are_explained():
    app = load(start(), written("npz"), "A.npz")
    choose(app, prep="standardize", transform="log-cpm", transpose="1")
    assert not walk(app)
    assert "not offered as CSV" in words(app)
    assert not walk(go_to(app, "pca"))
    assert "Something went wrong" not in words(go_to(app, "derivation"))


def test_the_factors_of_a_very_long_matrix_are_bounded():
    assert most_components(scipy.sparse.csr_array((2_000_000, 100))) == 12
