import re

import numpy as np
from numpy.testing import assert_allclose

from svdlab import index_documents
from svdlab.readers.documents import Corpus
from svdlab.readers.remarks import Remarks
from svdlab.studies.topics.examples import EXAMPLES
from svdlab.studies.topics.figures import ListedDocument, document_list, group_bars, group_cards
from svdlab.studies.topics.groups import describe_groups, find_clusters
from svdlab.studies.topics.maps import Colouring, island_map, topic_map


def group_documents(index, count=None):
    return describe_groups(index, find_clusters(index, count))


def test_a_long_text_shows_its_first_match_and_opens_in_full():
    texts = ["filler " * 200 + "<b>Kidneys</b>" + " tail" * 200, "<i>liver"]
    corpus, index = Corpus(["<a>", "2"], texts, Remarks()), index_documents(texts)
    page = document_list(corpus, index, [ListedDocument(1, 0, 0.5)], [index.terms.index("kidneys")])
    excerpt, whole = page.split("</summary>")
    assert "&lt;b&gt;<mark>Kidneys</mark>&lt;/b&gt;" in excerpt
    assert (excerpt.count("filler"), whole.count("filler"), whole.count(" tail")) == (9, 200, 200)
    assert "… filler " in excerpt
    assert " tail  …" in excerpt
    assert "&lt;a&gt;" in page
    assert "&lt;i&gt;liver" in group_cards(corpus, index, group_documents(index))


def test_a_card_gives_its_groups_size_words_and_typical_text():
    texts = ["soup bread", "noise wall", "soup salad", "soup bread salad", "noise street"]
    corpus, index = Corpus(list("abcde"), texts, Remarks()), index_documents(texts)
    cards = group_cards(corpus, index, group_documents(index, 2)).split("</section>")
    food, noise = (" ".join(re.sub("<.*?>", " ", card).split()) for card in cards[:2])
    assert food.startswith(
        "1: soup, bread, salad 3 documents, 60% soup 3 bread 2 salad 2 soup bread salad"
    )
    assert noise.startswith("2: noise, wall, street 2 documents, 40% noise 2 wall 1 street 1 noise")


SURVEY = EXAMPLES["survey"].load()


def points_of(trace):
    return np.c_[trace.x, trace.y]


def test_the_plane_has_each_document_at_its_scores_and_no_term_beyond_them():
    index = index_documents(SURVEY.texts, 6, weighting="counts")
    scores, grouping = index.counts.T @ index.svd.U[:, 1:3], group_documents(index, 4)
    *groups, words = topic_map(SURVEY, index, grouping, 1).data
    for group, trace in zip(grouping.groups, groups, strict=True):
        assert_allclose(points_of(trace), scores[np.sort(group.members)], atol=1e-4)
        assert trace.name == group.title
    places = (index.counts @ index.svd.Vt.T)[:, 1:3]
    strongest = np.argsort(-np.linalg.norm(places, axis=1))[:5]
    scale = np.abs(scores).max() / np.abs(places).max()
    assert_allclose(points_of(words)[:5], places[strongest] * scale, atol=1e-4)

    def coloured(name, as_amounts):
        colouring = Colouring(name, SURVEY.column(name), as_amounts)
        return topic_map(SURVEY, index, grouping, 1, colouring).data

    for trace in coloured("店舗", False)[:3]:
        rows = np.array(SURVEY.columns["店舗"]) == trace.name
        assert_allclose(points_of(trace), scores[rows], atol=1e-4)
    ratings = coloured("満足度", True)[0].marker.color
    assert list(ratings) == list(map(float, SURVEY.columns["満足度"]))


def test_each_group_is_an_island_under_its_name_and_together_they_fill_the_map():
    index = index_documents(SURVEY.texts, 8)
    grouping = group_documents(index, 6)
    chart = island_map(SURVEY, index, grouping)
    names = np.array([(name.x, name.y) for name in chart.layout.annotations])
    for label, (group, trace) in enumerate(zip(grouping.groups, chart.data, strict=True)):
        assert {int(text.split(":")[0]) for text in trace.hovertext} == {
            int(SURVEY.labels[row]) for row in group.members
        }
        assert chart.layout.annotations[label].text.startswith(f"{group.number}: ")
        below = names[label] - points_of(trace)
        assert (np.abs(below[:, 0]) < 0.5).all()
        assert ((below[:, 1] >= 0) & (below[:, 1] < 0.75)).all()
    assert len(set(map(tuple, names))) == 6
    across = np.concatenate([trace.x for trace in chart.data])
    assert np.ptp(across) > 0.8 * np.ptp(chart.layout.xaxis.range)


def test_the_bars_give_each_groups_size_and_share_under_its_name():
    texts = ["soup bread", "noise wall", "soup salad", "the"]
    chart = group_bars(group_documents(index_documents(texts), 2))
    assert chart.layout.yaxis.ticktext == ("1: soup, bread, salad", "2: noise, wall", "no group")
    assert chart.data[0].text == ("2 (50%)", "1 (25%)", "1 (25%)")
