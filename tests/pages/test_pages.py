import logging
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from svdlab import analysis, sharing
from svdlab.examples import images, matrices, ratings, texts
from svdlab.matrix import unlabelled
from svdlab.ui import matrix_input
from svdlab.ui.frame import PAGES
from svdlab.ui.picker import offer
from tests.samples import labelled_csv, npy, picture

ROOT = Path(__file__).parents[2]
TABS = {
    "Decompose": ["Factors", "Worst fit", "Inspect cells", "Download"],
    "Derivation": ["Step by step", "Geometry", "Check my answer"],
    "PCA": ["Loadings", "Centre or standardise?", "Unusual rows", "New rows", "Download"],
    "Recommender": ["Similar items", "Rate a few yourself", "Download"],
    "Text": ["Topics", "Map", "Similar documents", "Matrix and σ", "Download"],
    "Image": [""],
}
MATRIX_PAGES = ["Decompose", "Derivation", "PCA"]
RANDOM = np.random.default_rng(0).standard_normal((320, 30))


def start(title="Decompose", **link):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.query_params.update(link)
    return app.switch_page(PAGES[title].script).run()


def load(app, data, scope="matrix", name="test.csv"):
    offer(app.session_state["visit"].workspaces[scope], name, data)
    return app.run()


def words(app):
    kinds = "markdown", "caption", "latex", "warning", "info", "error", "success"
    return " ".join(element.value for kind in kinds for element in getattr(app, kind))


def walk(app, title):
    """Opens every tab, and returns the error messages seen."""
    errors = set()
    for tab in TABS[title]:
        app.session_state[title.lower()] = tab
        app.run()
        assert not app.exception
        assert "nan" not in words(app).split()
        errors |= {error.value for error in app.error}
    return errors


@pytest.mark.parametrize(
    ("title", "example"),
    [(title, key) for title in MATRIX_PAGES for key in matrices.EXAMPLES]
    + [
        (title, key)
        for title, gallery in (("Recommender", ratings), ("Text", texts), ("Image", images))
        for key in gallery.EXAMPLES
    ],
)
def test_every_example_on_every_tab(title, example):
    assert walk(start(title, example=example, k="1"), title) == set()


@pytest.mark.parametrize("title", MATRIX_PAGES)
@pytest.mark.parametrize(
    "values",
    [
        [[5.0]],
        [[1.0, 2, 4]],
        [[1.0], [2], [4]],
        np.zeros((3, 2)),
        [[1.0, 7], [2, 7], [4, 7]],
        RANDOM[:3],
        RANDOM,
        RANDOM[:9, :9] * 1e300,
        RANDOM[:9, :9] * 1e-300,
        np.where(RANDOM > 1, np.nan, RANDOM)[:20],
    ],
    ids=["1x1", "row", "column", "zero", "constant", "wide", "pooled", "huge", "tiny", "gaps"],
)
def test_awkward_matrices_give_a_result_or_a_reason(title, values):
    errors = walk(load(start(title, example="blocks"), npy(values)), title)
    assert all("at least 2 rows" in error or "constant" in error for error in errors)
    assert not errors or title == "PCA"


@pytest.mark.parametrize(
    ("title", "data"),
    [
        ("Recommender", b"a,x,1"),
        ("Recommender", b"a,x,3\na,y,3\nb,x,3"),
        ("Text", b"word\nword"),
        ("Text", b"one thing\nthe\nother"),
        ("Image", picture(np.zeros((1, 1), np.uint8))),
    ],
)
def test_the_smallest_inputs(title, data):
    assert walk(load(start(title), data, PAGES[title].scope, "test.txt"), title) == set()


def test_the_first_screen_says_what_blocks_means():
    text = words(start())
    assert "2 components keep 100% of the energy" in text
    assert "Accuracy check passed" in text
    assert r"\lambda=93,\ 28,\ 0,\ 0,\ 0" in words(start("Derivation"))


def test_the_address_mirrors_the_view():
    app = start(example="hilbert", k="3")
    app.radio(key="matrix.prep").set_value("center").run()
    assert dict(app.query_params) == {"example": "hilbert", "k": "3", "prep": "center"}
    assert dict(load(app, b"5,2\n3,9").query_params) == {}


@pytest.mark.parametrize(
    "link",
    [{"k": "many"}, {"prep": "boil"}, {"example": "none"}, {"data": "1.abc"}, {"data": "9.abc"}],
)
def test_a_bad_link_explains_itself_and_still_shows_a_result(link):
    app = start(**link)
    assert len(app.warning) + len(app.error) == 1
    assert "2 components keep" in words(app)


def test_bad_input_keeps_the_data():
    app = load(load(start(), b"3,0\n0,4"), b"1,2\n3")
    assert "Line 2 has 1 cell" in app.error[0].value
    assert "condition number 1.33" in words(app)


def test_an_override_reads_the_file_again():
    app = load(start(), b"1994,1995\n3,0\n0,4")
    assert "looks like years" in app.warning[0].value
    app.session_state["import-summary"] = True
    next(box for box in app.run().number_input if box.label == "Header rows").set_value(0)
    app.session_state["import-summary"] = True
    app.run()
    assert not app.warning
    assert app.dataframe[0].value.shape == (3, 2)


def test_one_factorisation_serves_every_k_and_page(monkeypatch):
    calls, svd = [], analysis.svd
    monkeypatch.setattr(analysis, "svd", lambda *arguments: calls.append(1) or svd(*arguments))
    app = start(prep="center")
    calls.clear()
    load(app, labelled_csv(RANDOM[:12, :5]))
    app.session_state["visit"].workspaces["matrix"].settings["k"] = "4"
    for title in "PCA", "Derivation", "Decompose":
        assert "4 components keep" in words(app.switch_page(PAGES[title].script).run())
    assert len(calls) == 1


def test_a_slow_matrix_starts_with_leading_components_and_offers_more(monkeypatch):
    monkeypatch.setattr(analysis, "_PATIENCE_SECONDS", 0)
    app = load(start(), npy(np.random.default_rng(1).standard_normal((150, 120))))
    assert "Rank at least 50, condition number at least" in words(app)
    next(button for button in app.button if button.label == "Compute 100").click().run()
    assert "Rank at least 100" in words(app)
    for title in MATRIX_PAGES:
        assert walk(app.switch_page(PAGES[title].script), title) == set()


def test_a_saved_analysis_restores_options_and_k():
    saved = sharing.Saved(unlabelled(RANDOM[:6, :4]), "x", {"k": "3", "prep": "standardize"})
    app = load(start(), sharing.to_file(saved))
    assert app.radio(key="matrix.prep").value == "standardize"
    assert "3 components keep" in words(app)


def test_check_my_answer():
    app = load(start("Derivation"), b"[0 2; 3 0]")
    for sigma, verdict in ("3 2", "Correct"), ("[9 0; 0 4]", "eigenvalues λ"):
        app.session_state["derivation"] = "Check my answer"
        app.run()
        for name, text in {"U": "0 1\n1 0", "Σ": sigma, "Vᵀ": "1 0\n0 1"}.items():
            app.text_area(key=f"answer.{name}").set_value(text)
        app.session_state["derivation"] = "Check my answer"
        next(button for button in app.button if button.label == "Check").click().run()
        assert verdict in words(app)


def test_a_query_with_no_known_word_says_so():
    assert "None of these words" in words(start("Text", q="zebra"))


def test_a_fault_of_ours_is_logged_without_the_users_data(monkeypatch, caplog):
    def fail(matrix, *options):
        raise KeyError(matrix.row_labels[0])

    app = start()
    monkeypatch.setattr(matrix_input, "prepare", fail)
    with caplog.at_level(logging.ERROR):
        load(app, b",x\nsecret,1\nother,2")
    assert "went wrong on our side" in app.error[0].value
    assert not app.exception
    assert "KeyError" in caplog.text
    assert "secret" not in caplog.text
