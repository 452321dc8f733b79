"""The recommended set-up and the advice, as the pages show them."""

import io

import numpy as np
import pandas as pd

from svdlab import read_matrix, sharing
from tests.pages.driving import choose, go_to, load, start, widget, words, workspace

RNG = np.random.default_rng(0)
SIZES = pd.DataFrame(RNG.uniform(1, 2, (30, 3)).round(3), columns=["a", "b", "c"])
MIXED = SIZES.assign(c=SIZES.c * 1000, year=RNG.integers(2001, 2005, 30))


def csv(frame):
    return frame.to_csv(index=False).encode()


def press(app, start_of_key):
    return next(x for x in app.button if x.key.startswith(start_of_key)).click().run()


def scaling(app):
    return widget(app.radio, "Columns").value


def test_each_step_is_undone_with_one_click_and_can_be_restored():
    app = load(start("pca"), csv(MIXED))
    assert scaling(app) == "standardize" and "Used as annotations" not in words(app)
    press(app, "undo.mixed-units")
    assert scaling(app) == "center" and "Set aside" in words(app) and not app.warning
    press(app, "undo.describing")
    assert "Set aside" not in words(app)
    assert scaling(press(app, "restore-set-up")) == "standardize"


def test_the_users_choice_wins_and_decompose_shows_the_matrix_as_given():
    app = load(start("pca"), csv(MIXED))
    assert scaling(go_to(app, "decompose")) == "none" and "Set aside" not in words(app)
    widget(go_to(app, "pca").radio, "Columns").set_value("center").run()
    assert scaling(app) == "center" and "Set aside" in words(app)


def test_a_link_opens_as_it_was_saved():
    saved = sharing.Saved(read_matrix(csv(MIXED)), "old", {})
    app = start("pca", data=sharing.to_link(saved))
    assert scaling(app) == "center" and not any("Undo" in x.label for x in app.button)


def test_a_clean_table_gets_no_line():
    app = load(
        start("pca"), csv(SIZES.rename_axis("town").rename(lambda x: f"town {x}").reset_index())
    )
    assert not app.warning and "Not analysed" not in words(app)
    assert not any("Undo" in button.label for button in app.button)


def test_a_column_that_is_not_analysed_is_named_and_comes_back_with_one_click():
    app = load(start("pca"), csv(SIZES.assign(store_id=RNG.permutation(30) + 500)))
    assert "store_id" in words(app).partition("Not analysed")[2]
    press(app, "back.")
    assert workspace(app).inputs.settings["as_data"] == '["store_id"]'
    assert "Not analysed" not in words(app)


def read_anew(app, kind, label, value):
    app.session_state["import-summary"] = True
    widget(getattr(app.run(), kind), label).set_value(value)
    app.session_state["import-summary"] = True
    return workspace(app.run()).inputs.settings


def test_choosing_the_sheet_on_show_keeps_the_choices():
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        SIZES.to_excel(writer, sheet_name="first", index=False)
        SIZES[:9].to_excel(writer, sheet_name="second", index=False)
    app = choose(load(start("decompose"), book.getvalue(), "book.xlsx"), leave_out='["c"]')
    assert read_anew(app, "selectbox", "Sheet", "first")["leave_out"] == '["c"]'
    assert "leave_out" not in read_anew(app, "selectbox", "Sheet", "second")
    assert "were dropped" in words(app)


def test_choices_follow_their_columns_when_the_header_is_read_anew():
    app = load(start("decompose"), b"10,20,30\n1,2,3\n4,5,7\n7,8,8\n2,1,5\n")
    choose(app, leave_out='["3"]', edits="[[0,0,5],[2,1,9]]")
    settings = read_anew(app, "number_input", "Header rows", 1)
    assert (settings["leave_out"], settings["edits"]) == ('["30"]', "[[1,1,9.0]]")
    assert "1 edit has no cell in this reading" in words(app)


def test_an_order_given_for_one_column_numbers_all_with_its_answers():
    levels = ["tin", "iron", "gold"]
    app = load(start("pca"), csv(SIZES.assign(p=levels * 10, q=sorted(levels * 10))))

    def in_fold():
        app.session_state["shaping"] = True
        return app.run()

    widget(in_fold().selectbox, "Number a category in order").set_value("p")
    widget(in_fold().multiselect, "Its levels, from the lowest").set_value(levels)
    press(in_fold(), "use-order")
    settings = workspace(app).inputs.settings
    assert (settings["order"], settings["as_data"]) == ('["tin < iron < gold"]', '["p","q"]')
    assert "Answers were numbered" in words(app)
