import json

import numpy as np
import pandas as pd
import pytest

from tests.pages.driving import attach, choose, load, start, walk, widget, words

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(RNG.random((12, 4)).round(3), list("abcdefghijkl"), list("wxyz"))
CODED = FRAME.assign(group=np.arange(12) % 3, note=list("pq") * 6).to_csv().encode()


def shaping(app):
    app.session_state["shaping"] = True
    return app.run()


def scores(app):
    spec = json.loads(app.get("plotly_chart")[0].proto.spec)
    return {trace["name"]: trace["hovertext"] for trace in spec["data"]}


def test_a_class_code_becomes_the_colour_with_no_click():
    app = load(start("pca"), CODED)
    assert scores(app) == {"0": list("adgj"), "1": list("behk"), "2": list("cfil")}
    assert not app.warning
    assert walk(app) == set()


def test_a_column_moves_between_roles_and_clearing_a_list_makes_data():
    app = shaping(load(start("pca"), CODED))
    shaping(widget(app.multiselect, "Left out").set_value(["x", "note"]).run())
    assert widget(app.multiselect, "Annotations").value == ["group"]
    assert "`x`" in words(app).replace(" ", "")
    shaping(widget(app.multiselect, "Left out").set_value([]).run())
    assert widget(app.multiselect, "Annotations").value == ["group", "note"]
    assert widget(app.multiselect, "Left out").value == []


def test_a_long_table_is_pivoted_and_its_keys_can_swap():
    long = FRAME.rename_axis("who").reset_index().melt("who")[1:]
    app = load(start("pca"), long.to_csv(index=False).encode())
    assert scores(shaping(app)) == {"rows": [*"bcdefghijkl", "a"]}
    assert widget(app.selectbox, "Missing cells").value == "low-rank"
    widget(app.selectbox, "Rows from").set_value("variable").run()
    assert scores(app) == {"rows": list("wxyz")}


def test_correspondence_analysis_is_offered_for_counts_alone():
    app = load(start("pca"), FRAME.to_csv().encode())
    assert len(widget(app.radio, "Columns").options) == 2
    load(app, b",p,q,r\nx,30,10,5\ny,10,30,5\nz,5,5,20")
    widget(app.radio, "Columns").set_value("correspondence").run()
    assert scores(app) == {"rows": list("xyz"), "columns": list("pqr")}
    assert walk(app) == set()


def test_new_rows_that_no_longer_fit_leave_the_page_standing():
    app = attach(load(start("pca"), FRAME.to_csv().encode()), "rows", FRAME[:2].to_csv().encode())
    assert walk(app) == set()
    choose(app, transpose="1", tab="loadings", segments="none")
    assert "was not projected" in app.warning[0].value
    assert scores(app) == {"rows": list("wxyz")}


def test_a_refused_transform_leaves_its_control_in_place():
    app = shaping(choose(load(start("pca"), (FRAME - 1).to_csv().encode()), transform="log"))
    assert "logarithm needs values from 0" in app.error[0].value
    assert not widget(app.selectbox, "Transform").set_value("snv").run().error


def test_a_column_stays_out_when_labels_are_set_and_when_it_is_renamed():
    def override(label, value):
        app.session_state["import-summary"] = True
        widget(app.run().number_input, label).set_value(value).run()
        app.session_state["pca.details"] = True
        return app.run().main.dataframe[-1].value.index

    data = b"n,a,b,c\n5,1,2,3.5\n9,4,5,7\n2,8,1,1\n4,3,3,9"
    app = choose(load(start("pca"), data), leave_out='["b"]')
    assert sorted(override("Label columns", 1)) == ["a", "c"]
    assert sorted(override("Lines to skip", 1)) == ["2", "4"]


@pytest.mark.parametrize(
    ("tab", "shown"),
    [
        ("centre", "is high for rows"),
        ("annotations", "r² is the share"),
        ("new", "changing the fit"),
    ],
)
def test_a_link_to_a_former_tab_opens_the_one_that_took_it_in(tab, shown):
    assert shown in words(choose(load(start("pca"), CODED), tab=tab))
