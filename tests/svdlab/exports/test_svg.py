import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

from svdlab import read_matrix
from svdlab.studies.pca.study import PcaOptions, files, run
from svdlab.studies.study import Data

X = np.random.default_rng(1).standard_normal((12, 5)) * [9, 4, 2, 1, 1] + 50
LONG = "<b>a sample & its very long name, in full"
FRAME = pd.DataFrame(X, [LONG, *"bcdefghijkl"], [f"{x} nm" for x in range(400, 410, 2)])
FRAME = FRAME.assign(kind=list("xyz") * 4, site=list("pq") * 6)


def drawn(name="scores.svg", frame=FRAME, **chosen):
    options = PcaOptions(**chosen)
    found = run(Data("test", read_matrix(frame.to_csv().encode())), options)
    return ElementTree.fromstring(files(found, options, 2)[name]())


def texts(picture):
    return {text.text: text for text in picture.findall(".//{*}text")}


def marks(picture):
    places = (path.get("transform") for path in picture.findall("{*}g/{*}path"))
    return np.array([re.findall(r"-?[\d.]+", place)[:2] for place in places], float)


def test_points_lie_where_the_ticks_say_under_full_names():
    picture, model = drawn(colour="-"), PCA(2).fit(X)
    labels = [(text.text, float(text.get("x"))) for text in picture.findall("{*}text")]
    zero, ten = (next(x for text, x in labels if text == wanted) for wanted in ("0", "10"))
    across = 10 * (marks(picture)[:, 0] - zero) / (ten - zero)
    assert across == pytest.approx(model.transform(X)[:, 0], abs=0.02)
    assert np.corrcoef(marks(picture)[:, 1], model.transform(X)[:, 1])[0, 1] < -0.9999
    assert {LONG, f"PC1 ({100 * model.explained_variance_ratio_[0]:.3g}%)"} < set(texts(picture))


def test_a_biplot_has_one_scale_and_a_legend():
    picture = drawn(plot="biplot", shape="site", ellipses=True)
    across, up = np.ptp(marks(picture), axis=0) / np.ptp(PCA(2).fit_transform(X), axis=0)
    assert across == pytest.approx(up, rel=0.01)
    assert {"kind:", "x", "site:", "p", "400 nm"} < set(texts(picture))


def test_a_continuous_colour_runs_from_one_end_of_its_scale_to_the_other():
    picture = drawn(colour="400 nm", plot="3d")
    fills = [path.get("fill") for path in picture.findall("{*}g/{*}path")]
    assert [fills[X[:, 0].argmin()], fills[X[:, 0].argmax()]] == [
        "rgb(91,63,158)",
        "rgb(230,198,25)",
    ]
    assert f"{X[:, 0].max():.4g}" in texts(picture)


def test_loadings_are_curves_over_their_axis():
    picture = drawn("loadings.svg")
    paths = (path.get("d") for path in picture.findall("{*}path"))
    first = np.array(re.findall(r"([\d.]+),([\d.]+)", next(x for x in paths if "," in x)), float)
    assert np.corrcoef(first[:, 1], PCA(1).fit(X).components_[0])[0, 1] < -0.9999
    assert {"400", "408", "loading"} < set(texts(picture))


@pytest.mark.parametrize(
    "columns", [[[1, 2, 4]], [[1, 2, 4], [2, 4, 8]], [[1e-200, 0, 5e-200]] * 2]
)
def test_a_table_without_a_second_dimension_is_drawn(columns):
    frame = pd.DataFrame(columns, list("pq")[: len(columns)], list("abc")).T
    assert len(set(marks(drawn(frame=frame))[:, 0])) == 3
