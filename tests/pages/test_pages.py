import logging

import numpy as np
import pytest

from svdcore.scaling import Scaling
from svdlab import analysis, sharing
from svdlab.examples import matrices
from svdlab.matrix import unlabelled
from svdlab.studies import matrices as studied
from svdlab.studies.image import examples as images
from svdlab.studies.recommend import examples as ratings
from svdlab.studies.topics import examples as texts
from tests.pages.driving import choose, go_to, load, start, walk, widget, words
from tests.samples import labelled_csv, npy, picture

MATRIX_PAGES = ["decompose", "derivation", "pca"]
RANDOM = np.random.default_rng(0).standard_normal((320, 30))


@pytest.mark.parametrize(
    ("study", "example"),
    [(study, key) for study in MATRIX_PAGES for key in matrices.EXAMPLES]
    + [
        (study, key)
        for study, gallery in (("recommend", ratings), ("topics", texts), ("image", images))
        for key in gallery.EXAMPLES
    ],
)
def test_every_example_on_every_tab(study, example):
    assert walk(start(study, example=example, k="1")) == set()


@pytest.mark.parametrize("study", MATRIX_PAGES)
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
def test_awkward_matrices_give_a_result_or_a_reason(study, values):
    errors = walk(load(start(study, example="blocks"), npy(values)))
    assert all("at least 2 rows" in error or "constant" in error for error in errors)
    assert not errors or study == "pca"


@pytest.mark.parametrize(
    ("study", "data"),
    [
        ("recommend", b"a,x,1"),
        ("recommend", b"a,x,3\na,y,3\nb,x,3"),
        ("topics", b"word\nword"),
        ("topics", b"one thing\nthe\nother"),
        ("image", picture(np.zeros((1, 1), np.uint8))),
    ],
)
def test_the_smallest_inputs(study, data):
    assert walk(load(start(study), data, "test.txt")) == set()


def test_the_address_mirrors_the_view():
    app = start(example="hilbert", k="3")
    widget(app.radio, "Columns").set_value("center").run()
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
    assert "could name the columns, or be data" in app.warning[0].value
    app.session_state["import-summary"] = True
    next(box for box in app.run().number_input if box.label == "Header rows").set_value(0)
    app.session_state["import-summary"] = True
    app.run()
    assert not app.warning
    assert app.dataframe[0].value.shape == (3, 2)


def test_one_factorisation_serves_every_k_and_page(monkeypatch):
    calls, factor = [], Scaling.factor
    monkeypatch.setattr(Scaling, "factor", lambda *given: calls.append(1) or factor(*given))
    app = load(start(), labelled_csv(RANDOM[:12, :5]))
    calls.clear()
    choose(app, k="4", prep="center")
    for study in "pca", "derivation", "decompose":
        assert "4 components keep" in words(go_to(app, study))
    assert len(calls) == 1


def test_a_slow_matrix_starts_with_leading_components_and_offers_more(monkeypatch):
    monkeypatch.setattr(analysis, "_PATIENCE_SECONDS", 0)
    app = load(start(), npy(np.random.default_rng(1).standard_normal((150, 120))))
    assert "Rank at least 50, condition number at least" in words(app)
    next(button for button in app.button if button.label == "Compute 100").click().run()
    assert "Rank at least 100" in words(app)
    for study in MATRIX_PAGES:
        assert walk(go_to(app, study)) == set()


def test_a_saved_analysis_restores_options_and_k():
    saved = sharing.Saved(unlabelled(RANDOM[:6, :4]), "x", {"k": "3", "prep": "standardize"})
    app = load(start(), sharing.to_file(saved))
    assert widget(app.radio, "Columns").value == "standardize"
    assert "3 components keep" in words(app)


def test_a_fault_of_ours_is_logged_without_the_users_data(monkeypatch, caplog):
    def fail(matrix, *options):
        raise KeyError(matrix.row_labels[0])

    app = start()
    monkeypatch.setattr(studied, "shape", fail)
    with caplog.at_level(logging.ERROR):
        load(app, b",x\nsecret,1\nother,2")
    assert "went wrong" in app.error[0].value
    assert not app.exception
    assert "KeyError" in caplog.text
    assert "secret" not in caplog.text


def test_one_factorisation_serves_all_who_open_a_small_link(monkeypatch):
    calls, factor = [], Scaling.factor
    monkeypatch.setattr(Scaling, "factor", lambda *given: calls.append(1) or factor(*given))
    links = [sharing.to_link(sharing.Saved(unlabelled(np.diag([x, 1.0])), "a")) for x in (71, 72)]
    conditions = [words(start(data=links[x])).split("condition number ")[1][:2] for x in (0, 1, 0)]
    assert (conditions, len(calls)) == (["71", "72", "71"], 2)
