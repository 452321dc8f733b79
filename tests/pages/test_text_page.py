import re

import numpy as np

from svdlab.examples import DATA
from tests.pages.driving import attach, choose, load, start, walk, widget, words
from tests.published import DEERWESTER_COUNTS


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


def ranks(app):
    return [int(rank) for rank in re.findall(r'class="rank">(\d+)', html(app))]


def test_a_query_with_no_known_word_says_so():
    assert "No document has any" in words(start("topics", q="zebra"))


def test_hits_are_marked_and_those_by_topic_alone_can_be_listed():
    app = start("topics", q="astronaut")
    assert html(app).count("<mark>astronaut</mark>") == 2
    assert "7 hits. 5 hold none of the query's words, the first at rank 3" in words(app)
    widget(app.toggle, "Only hits without the query's words").set_value(True).run()
    assert ranks(app) == [3, 4, 5, 6, 7]
    assert ranks(choose(app, method="keywords")) == [1, 2]


def test_more_hits_on_request():
    app = choose(start("topics"), q="rocket bread goal bank")
    assert len(ranks(app)) == 6
    assert len(ranks(widget(app.button, "Show more hits").click().run())) == 20


def test_groups_follow_their_number_and_meet_the_files_columns():
    app = start("topics", example="survey", groups="6", by="満足度")
    assert html(app).count("<section") == 6
    table = app.dataframe[0].value
    assert "うるさい" in table["group"][table["mean"][:6].astype(float).idxmin()]
    widget(app.number_input, "Number of groups").set_value(3).run()
    assert (
        html(app).count("<section") == app.dataframe[0].value["group"].str.contains(":").sum() == 3
    )


def test_the_energy_and_the_nearest_documents_are_those_of_the_papers_matrix():
    _, s, Vt = np.linalg.svd(np.array(list(DEERWESTER_COUNTS.values())))
    app = start("topics", example="deerwester", q="", tab="matrix")
    assert f"2 topics account for {np.sum(s[:2] ** 2) / np.sum(s**2):.1%}" in words(app)
    assert "12 terms in 9 documents" in words(app)

    points = Vt[:2].T * s[:2]
    cosines = points @ points[1] / np.linalg.norm(points, axis=1) / np.linalg.norm(points[1])
    labels = "c1 c2 c3 c4 c5 m1 m2 m3 m4".split()
    shown = re.findall(
        r"document (\w+), score ([\d.]+)", html(choose(app, tab="similar", document="c2"))
    )
    assert shown == [(labels[row], f"{cosines[row]:.2f}") for row in np.argsort(-cosines)]


def test_an_old_links_stop_words_replace_the_built_in_ones():
    app = start("topics", q="the astronaut", stop="astronaut", min="2", weighting="tf-idf")
    assert set(re.findall("<mark>(.*?)<", html(app))) == {"The", "the"}


def test_settings_for_other_data_do_not_break_a_tiny_file():
    app = start("topics", example="survey", by="満足度", colour="店舗", groups="50", first="7")
    assert not walk(load(app, b"red\nred", "tiny.txt"))


def titles(app):
    return re.findall("<b>(.*?)</b>", html(app))


def test_groups_are_named_merged_and_parted():
    app = start("topics")

    def run():
        app.session_state["name-groups"] = True
        return app.run()

    before = titles(run())
    [box for box in app.text_input if box.placeholder == "Name"][2].set_value(" *Mine* ")
    assert titles(run()) == [*before[:2], "3: *Mine*", before[3]]
    widget(app.multiselect, "Groups to merge").set_value([0, 2])
    widget(run().button, "Merge").click()
    assert titles(run()) == ["1: *Mine*", before[1], before[3]]
    next(box for box in app.text_input if box.placeholder == "Name").set_value("")
    assert titles(run()) == before


def test_a_frequent_phrase_is_offered_and_a_newer_upload_may_keep_it():
    survey = (DATA / "survey.csv").read_bytes()
    app = load(start("topics"), survey)
    fold = widget(app.sidebar.expander, "Words and phrases")
    widget(fold.selectbox, "Add a frequent phrase").select("露天風呂").run()
    before = titles(app)
    newer = survey + "999,東京店,1,壁が薄くてうるさい\n".encode()
    widget(load(app, newer).button, "Keep my phrases and settings").click().run()
    assert widget(app.text_input, "Phrases to keep whole").value == "露天風呂"
    widget(app.button, "Place it in my earlier groups").click().run()
    assert "1 new document: 1 placed" in words(app)
    assert titles(choose(app, tab="groups")) == before


def test_the_user_can_call_numbers_categories():
    app = start("topics", example="survey", by="満足度")
    widget(app.toggle, "These numbers are categories, such as codes").set_value(True).run()
    assert "mean" not in app.dataframe[0].value
    assert "whose ` 店舗 ` is" in words(choose(app, by="店舗"))


def test_documents_without_a_group_break_no_tab():
    app = load(start("topics"), b"red\nblue\nthe", "tiny.txt")
    assert not walk(attach(app, "new-documents", b"green", "more.txt"))


def test_in_japanese_it_opens_on_the_japanese_example():
    assert not any(title.isascii() for title in titles(start("topics", lang="ja")) or [""])


def test_leaving_out_the_compared_column_is_no_mistake():
    app = start("topics", example="survey", by="満足度", tab="download")
    widget(app.multiselect, "Columns to leave out of every file").set_value(["満足度"]).run()
    assert not app.warning
    assert widget(choose(app, tab="groups").selectbox, "Tabulate against").options == ["店舗"]
