from importlib.resources import files
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from svdlab import sharing
from svdlab.studies.solve.examples import EXAMPLES
from svdlab.studies.solve.figures import solution_plot
from tests.pages.driving import attach, choose, go_to, load, start, walk, widget, words


def x_of(app):
    return app.dataframe[0].value.set_index("unknown").to_dict("index")


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_tab_of_an_example(example):
    assert not walk(start("solve", example=example))


def test_it_opens_on_an_exact_line_fit():
    app = start("solve")
    assert "no solution. One x comes closest" in words(app)
    assert {name: row["exactly"] for name, row in x_of(app).items()} == {
        "intercept": "17/21",
        "t": "47/35",
    }
    assert app.dataframe[1].value.iloc[2].tolist() == pytest.approx(
        ["3", 2, 367 / 105, -157 / 105, "-157/105"]
    )
    assert "The largest residual is -1.495, in row ` 3 `" in words(app)


def test_the_pseudoinverse_and_the_null_space():
    app = load(start("solve"), b"[1 2 5; 2 4 10]")
    assert app.dataframe[1].value["n1"].tolist() == ["2", "-1"]
    text = words(choose(app, tab="pinv"))
    assert r"\underbrace{\begin{bmatrix}0.2&0\\0&0\end{bmatrix}}_{\Sigma^+}" in text
    assert r"\frac{1}{25}&\frac{2}{25}\\[5pt]\frac{2}{25}&\frac{4}{25}" in text
    assert r"x=A^+b=\begin{bmatrix}1\\2\end{bmatrix}" in text


def test_b_is_typed_or_uploaded_and_a_bad_one_leaves_the_table():
    app = choose(load(start("solve"), b"[1 1; 1 -1]"), b_from="typed", b_typed="1 2 3")
    assert "b has 3 values, but it needs 2" in words(app)
    assert [row["x"] for row in x_of(choose(app, b_typed="1/2 3/2")).values()] == [1, -0.5]
    assert "Upload a file that holds b" in words(choose(app, b_from="file"))
    assert [row["x"] for row in x_of(attach(app, "b", b"b\n3\n1")).values()] == [2, 1]


def test_a_table_with_blanks_in_b_opens_without_those_rows_unless_the_user_objects():
    app = load(start("solve"), b"name,a,y\np,1,2\nq,2,\nr,4,8")
    assert x_of(app)["a"]["x"] == 2
    widget(app.toggle, "Drop rows with blanks").set_value(False).run()
    assert "b is blank in these rows" in words(app)


def test_a_noisy_solution_offers_the_suggested_k():
    app = start("solve", example="blurred", k="60")
    assert "Suggested k: 13" in app.warning[0].value
    assert not widget(app.button, "Use k = 13").click().run().warning


def test_the_matrix_of_the_other_pages_can_be_taken_over():
    app = go_to(load(start(), b"[2 0 1; 0 4 1]"), "solve")
    widget(app.button, "Use the matrix from Decompose").click().run()
    assert [row["x"] for row in x_of(app).values()] == [0.5, 0.25]


def test_it_is_taken_over_as_it_was_transposed():
    app = go_to(choose(load(start(), b"[2 0; 0 4; 1 1]"), transpose="1"), "solve")
    widget(app.button, "Use the matrix from Decompose").click().run()
    assert [row["x"] for row in x_of(app).values()] == [0.5, 0.25]
    assert "Use the matrix from Decompose" not in [button.label for button in app.button]
    widget(go_to(app, "decompose").toggle, "Transpose").set_value(False).run()
    widget(go_to(app, "solve").button, "Use the matrix from Decompose").click().run()
    assert [row["x"] for row in x_of(app).values()] == [0.2]


def test_a_few_unknowns_are_bars_under_their_names():
    names = [f"item {number}" for number in range(14)]
    trace = (plot := solution_plot(np.arange(14.0), names)).data[0]
    assert (trace.type, list(trace.x)) == ("bar", list(range(14)))
    assert list(plot.layout.yaxis.ticktext) == names


def test_rows_that_were_left_out_are_said_to_be_back():
    app = go_to(choose(load(start(), b"[2 0; 0 4; 1 1]"), drop_rows='["3"]'), "solve")
    widget(app.button, "Use the matrix from Decompose").click().run()
    assert "Solve uses every row" in app.warning[0].value


def test_the_full_rank_stays_full_when_an_intercept_raises_it():
    app = choose(load(start("solve"), b"[1 0 3; 0 1 5; 1 1 7; 2 1 9]"), k="2")
    widget(app.toggle, "Intercept").set_value(True).run()
    assert [row["x"] for row in x_of(app).values()] == [1, 2, 4]
    assert "is not the least-squares solution" in words(choose(app, k="2"))


@pytest.mark.parametrize("text", [b"[0 0 1; 0 0 2]", b"[0 0; 0 0]", b"[1 0; 2 0]", b"[3 4 5]"])
def test_degenerate_systems(text):
    assert not walk(load(start("solve"), text))


@pytest.mark.parametrize(("k", "saved"), [("2", None), ("1", "1")])
def test_a_link_holds_k_only_if_it_truncates(k, saved):
    app = choose(load(start("solve"), b"[1 0 3; 0 1 5; 1 1 7; 2 1 9]"), k=k)
    app.session_state["share"] = True
    link = parse_qs(urlsplit(app.run().sidebar.code[0].value).query)
    assert sharing.from_link(link["data"][0]).settings.get("k") == saved


def test_the_penguins_are_fitted_as_by_r():
    """lm() drops the 11 rows that lack a measurement or a sex."""
    app = load(start("solve"), files("svdlab.examples").joinpath("data/penguins.csv").read_bytes())
    assert [name for name in x_of(app) if name.startswith("sex")] == ["sex = female"]
    assert "A is 333×10" in words(app) and "Not analysed" not in words(app)
