"""Nothing replaces work until it has been read and analysed, and new data starts clean."""

import gc
import subprocess
import sys
from urllib.parse import urlencode

import numpy as np
import pytest
import streamlit as st

from svdlab.matrix import Matrix
from tests.pages.driving import ROOT, attach, choose, load, start, widget, words, workspace
from tests.samples import picture, xlsx

MATRIX_STUDIES = "decompose", "derivation", "solve", "pca"
RATINGS = b"user,item,rating\na,1,5\na,2,3\nb,1,4\nb,3,1\nc,2,2"
DOCUMENTS = b"red apples fall\ngreen apples grow\nblue cars go\nred cars stop"


def test_new_data_starts_clean():
    app = choose(load(start(), b"1,2\n3,5\n4,9"), transpose="1", prep="standardize", k="2")
    assert widget(app.toggle, "Transpose").value
    load(app, b"3,0\n0,4\n1,1", "other.csv")
    assert workspace(app).inputs.settings == {}
    assert not widget(app.toggle, "Transpose").value
    assert widget(app.radio, "Columns").value == "none"


def test_another_sheet_starts_clean():
    sheets = {"one": [["title"], [1, 2], [3, 5]], "two": [[7, 1], [2, 9], [4, 4]]}
    app = load(start(), xlsx(**sheets), "book.xlsx")
    for elements, label, value in (
        ("number_input", "Lines to skip", 1),
        ("selectbox", "Sheet", "two"),
    ):
        app.session_state["import-summary"] = True
        widget(getattr(app.run(), elements), label).set_value(value).run()
        assert value in workspace(app).inputs.source.overrides.values()
    assert workspace(app).inputs.source.overrides == {"sheet": "two"}


def test_data_that_reads_but_cannot_be_analysed_replaces_nothing():
    app = load(load(start("pca"), b"1,2\n3,5\n4,9", "good.csv"), b"7,7\n7,7\n7,7", "flat.csv")
    assert "flat.csv" in app.error[0].value
    assert "constant" in app.error[0].value
    assert "good.csv" in words(app)
    assert workspace(app).inputs.source.name == "good.csv"


@pytest.mark.parametrize("numbers", [b"1.5\n2.5\n3.5\n4", b"1.5,-2\n2.5,3\n3.5,4"])
def test_a_file_of_numbers_keeps_the_documents(numbers):
    app = load(load(start("topics"), DOCUMENTS, "notes.txt"), numbers, "numbers.txt")
    assert "numbers" in app.error[0].value.replace("numbers.txt", "")
    assert "notes.txt" in words(app)
    assert workspace(app).inputs.source.name == "notes.txt"


def test_a_refused_names_file_keeps_the_good_names():
    app = load(start("recommend"), b"user,item,rating\na,1,5\na,2,3\nb,1,4\nb,3,1\nc,2,2")
    attach(app, "names", b"id,name\n1,Alien\n2,Up\n3,Heat", "good.csv")
    attach(app, "names", b"%PDF-1.7", "bad.pdf")
    assert "bad.pdf" in app.error[0].value
    assert workspace(app).inputs.attachments["names"].name == "good.csv"
    assert any("Heat" in element.proto.body for element in app.get("html"))


def test_options_that_are_refused_can_be_reset():
    app = choose(load(start(), b"[1 2 4]"), prep="center")
    assert "at least 2 rows" in app.error[0].value
    assert not widget(app.button, "Reset all options and edits").click().run().error


def test_the_first_page_imports_no_heavy_library():
    script = (
        "import sys; from tests.pages.driving import start; assert not start().error;"
        "print({'sympy', 'sudachipy', 'dask', 'distributed'} & set(sys.modules))"
    )
    found = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert found.stdout.strip() == "set()", found.stderr


def bring_back(app):
    return app.button("bring-back").click().run()


@pytest.mark.parametrize(
    ("study", "first", "second"),
    [
        *((study, b"1,2\n3,5\n4,9", b"3,0\n0,4\n1,1") for study in MATRIX_STUDIES),
        ("recommend", RATINGS, RATINGS + b"\nd,1,3"),
        ("topics", DOCUMENTS, DOCUMENTS + b"\nblue apples stop"),
        ("image", *(picture(np.eye(side, dtype=np.uint8)) for side in (3, 4))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_click_brings_back_what_an_upload_replaced(study, first, second):
    app = choose(load(start(study), first, "first.txt"), tab="download")
    load(load(app, second, "second.txt"), b"%PDF-1.7", "refused.pdf")
    inputs = workspace(bring_back(app)).inputs
    assert (inputs.source.name, inputs.settings["tab"]) == ("first.txt", "download")
    assert workspace(bring_back(app)).inputs.source.name == "second.txt"


def test_a_look_through_the_examples_leaves_the_upload_in_reach():
    app = load(start(), b"1,2\n3,5\n4,9", "mine.csv")
    for example in "hilbert", "planted":
        widget(app.selectbox, "Example").set_value(example).run()
    assert workspace(bring_back(app)).inputs.source.name == "mine.csv"


def test_a_replaced_second_file_comes_back():
    app = load(start("recommend"), RATINGS)
    attach(app, "names", b"id,name\n1,Alien\n2,Up\n3,Heat", "old.csv")
    attach(app, "names", b"id,name\n1,Ran\n2,Jaws\n3,Big", "new.csv")
    assert "old.csv" in app.button("bring-back").label
    assert workspace(bring_back(app)).inputs.attachments["names"].name == "old.csv"


def test_the_text_page_opens_on_an_example_in_the_visitors_language():
    assert workspace(start("topics", lang="ja")).inputs.source.example == "japanese"
    assert workspace(start("topics")).inputs.source.example != "japanese"


@pytest.mark.parametrize(("count", "fits"), [(100, True), (320, False)])
def test_the_address_is_bounded_in_bytes(count, fits):
    words = " ".join(chr(0x4E00 + number) * 3 for number in range(count))
    link = dict(choose(start("topics"), stop=words, k="2").query_params)
    assert len(urlencode(link)) < 8000
    assert ("stop" in link, link["k"]) == (fits, "2")


def test_a_matrix_that_cannot_be_factored_replaces_nothing():
    app = load(load(start(), b"1,2\n3,5\n4,9", "good.csv"), b"1e308,1e308\n1e308,1e308", "huge.csv")
    assert "largest float" in app.error[0].value
    assert workspace(app).inputs.source.name == "good.csv"


@pytest.mark.parametrize("study", ["decompose", "pca"])
def test_no_widget_keeps_the_matrix_once_the_results_are_dropped(study):
    lines = (f"{row},{row * 7 % 5},{row * row % 11},{row * 1000 % 7001}" for row in range(1, 31))
    app = load(start(study), "\n".join(["id,kept,apart,large", *lines]).encode())
    assert any("Analyse" in button.label for button in app.button)
    st.cache_resource.clear()
    gc.collect()
    held = (x for x in gc.get_objects() if type(x) is Matrix and "apart" in x.col_labels)
    assert list(held) == []
