import io

import numpy as np
import pandas as pd

from benchmarks.worth_reading import questionnaire
from svdlab import sharing
from tests.pages.driving import choose, download, load, start, walk, widget, words

ITEMS = [f"{scale}{item}" for scale in "ab" for item in "wxyz"]
ANSWERS = pd.DataFrame(questionnaire(np.random.default_rng(1), 2, 4, 90, 0.2), columns=ITEMS)


def scores(app):
    return pd.read_csv(io.BytesIO(download(choose(app, tab="download"), "scores.csv")), index_col=0)


def test_a_rotation_and_its_names_come_back_from_a_saved_analysis():
    app = load(start("pca"), ANSWERS.to_csv(index=False).encode())
    widget(app.selectbox, "Rotation").set_value("promax").run()
    widget(app.text_input, "PC2").set_value("warmth").run()
    before = scores(app)
    assert list(before)[:2] == ["PC1", "warmth"]
    app.session_state["share"] = True
    saved = download(app, "analysis.svdlab")
    assert saved.startswith(sharing.MAGIC)
    pd.testing.assert_frame_equal(scores(load(start("pca"), saved, "analysis.svdlab")), before)


def test_a_correlation_matrix_has_its_own_shares_and_no_tabs_about_rows():
    app = choose(load(start("pca"), ANSWERS.corr().to_csv().encode()), covariance="90")
    share = np.linalg.eigvalsh(ANSWERS.corr())[-2:].sum() / 8
    assert f"2 components keep {share:.1%}" in words(app)
    assert [tab.label for tab in app.tabs] == ["What the components mean", "Download"]
    assert walk(app) == set()
