"""Nothing replaces work until it has been read and analysed, and new data starts clean."""

import subprocess
import sys

import pytest

from tests.pages.driving import ROOT, attach, choose, load, start, widget, words, workspace
from tests.samples import xlsx

DOCUMENTS = b"red apples fall\ngreen apples grow\nblue cars go\nred cars stop"


def test_new_data_starts_clean():
    app = choose(load(start(), b"1,2\n3,5\n4,9"), transpose="1", prep="standardize", k="2")
    assert widget(app.toggle, "Transpose").value
    load(app, b"3,0\n0,4\n1,1", "other.csv")
    assert workspace(app).desk.settings == {}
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
        assert value in workspace(app).desk.source.overrides.values()
    assert workspace(app).desk.source.overrides == {"sheet": "two"}


def test_data_that_reads_but_cannot_be_analysed_replaces_nothing():
    app = load(load(start("pca"), b"1,2\n3,5\n4,9", "good.csv"), b"7,7\n7,7\n7,7", "flat.csv")
    assert "flat.csv" in app.error[0].value
    assert "constant" in app.error[0].value
    assert "good.csv" in words(app)
    assert workspace(app).desk.source.name == "good.csv"


@pytest.mark.parametrize("numbers", [b"1.5\n2.5\n3.5\n4", b"1.5,-2\n2.5,3\n3.5,4"])
def test_a_file_of_numbers_keeps_the_documents(numbers):
    app = load(load(start("topics"), DOCUMENTS, "notes.txt"), numbers, "numbers.txt")
    assert "numbers" in app.error[0].value.replace("numbers.txt", "")
    assert "notes.txt" in words(app)
    assert workspace(app).desk.source.name == "notes.txt"


def test_a_refused_names_file_keeps_the_good_names():
    app = load(start("recommend"), b"user,item,rating\na,1,5\na,2,3\nb,1,4\nb,3,1\nc,2,2")
    attach(app, "names", b"id,name\n1,Alien\n2,Up\n3,Heat", "good.csv")
    attach(app, "names", b"%PDF-1.7", "bad.pdf")
    assert "bad.pdf" in app.error[0].value
    assert workspace(app).desk.attachments["names"].name == "good.csv"
    assert any("Heat" in table.value.to_string() for table in app.dataframe)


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
