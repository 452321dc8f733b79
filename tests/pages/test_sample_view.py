from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.measure import planted
from svdlab import sharing
from svdlab.cli import main
from svdlab.files import File
from svdlab.large.sample import WHOLE
from tests.pages.driving import choose, load, start, walk, widget, words

pytest.importorskip("dask")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder, A = tmp_path_factory.mktemp("large"), planted(5000, 6) + 3
    np.save(folder / "A.npy", A)
    main(["pca", str(folder / "A.npy"), "-k2", "--scheduler=local", f"--out={folder}"])
    return A, (folder / "sample.svdlab").read_bytes()


@pytest.mark.parametrize("study", ["decompose", "pca"])
def test_the_page_says_that_it_shows_a_sample_and_has_the_scores_of_the_whole(written, study):
    A, file = written
    app = choose(load(start(study), file, "sample.svdlab"), k="3")
    assert "a sample: 2,000 of 5,000 rows" in words(app)
    U, s, _ = np.linalg.svd(A - A.mean(axis=0), full_matrices=False)
    shown = app.dataframe[0].value
    assert_allclose(abs(shown), abs(U * s)[shown.index.astype(int) - 1, :3], atol=1e-9)
    assert f"3 components keep {(s[:3] ** 2).sum() / (s**2).sum():.1%} of the" in words(app)
    assert not walk(app)
    widget(app.button, "Analyse the sample alone").click().run()
    assert "shows a sample" not in words(app)
    assert not app.exception


def test_edited_factors_are_refused(written):
    saved = sharing.from_file(written[1])
    edited = saved.attachments[WHOLE].read().replace(b'"s": [', b'"s": [9, ')
    file = sharing.to_file(replace(saved, attachments={WHOLE: File("whole.json", edited)}))
    assert "cut off or were edited" in words(load(start(), file, "sample.svdlab"))
