import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import svdlab
from benchmarks.measure import planted
from svdlab import sharing
from svdlab.cli import main
from svdlab.files import File
from svdlab.large.sample import FACTORS
from tests.pages.driving import choose, load, start, walk, words

pytest.importorskip("dask")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder, A = tmp_path_factory.mktemp("large"), planted(5000, 6) + 3
    np.save(folder / "A.npy", A)
    main(["pca", str(folder / "A.npy"), "-k2", "--scheduler=local", f"--out={folder}"])
    return A, (folder / "sample.svdlab").read_bytes()


@pytest.mark.parametrize("study", ["decompose", "pca"])
def test_the_pages_show_a_sample_with_the_figures_of_the_whole(written, study):
    A, file = written
    app = choose(load(start(study), file, "sample.svdlab"), k="3")
    s = np.linalg.svd(A - A.mean(axis=0), compute_uv=False)
    assert re.search(r"This is a sample: 2,0\d\d of 5,000 rows", words(app))
    assert f"3 components keep {(s[:3] ** 2).sum() / (s**2).sum():.1%} of the" in words(app)
    assert not walk(app)
    assert "is of a sample alone" in words(choose(app, prep="standardize"))


@pytest.mark.filterwarnings("ignore::svdlab.DoubtWarning")
def test_a_sample_has_the_scores_and_variances_of_the_whole(written, tmp_path):
    A, file = written
    (path := tmp_path / "sample.svdlab").write_bytes(file)
    fit = svdlab.pca(path, k=3)
    U, s, _ = np.linalg.svd(A - A.mean(axis=0), full_matrices=False)
    assert_allclose(abs(fit.scores), abs(U * s)[fit.scores.index.astype(int) - 1, :3], atol=1e-9)
    assert_allclose(fit.variances["variance"], s[:3] ** 2 / 4999)
    assert fit.kmo == pytest.approx(svdlab.pca(A).kmo)


def test_edited_factors_are_refused(written):
    saved = sharing.from_file(written[1])
    edited = saved.attachments[FACTORS].read().replace(b'"s": [', b'"s": [9, ')
    file = sharing.to_file(replace(saved, attachments={FACTORS: File("whole.json", edited)}))
    assert "cut off or were edited" in words(load(start(), file, "sample.svdlab"))
