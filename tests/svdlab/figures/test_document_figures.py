import re

import numpy as np
from numpy.testing import assert_allclose

from svdlab import index_documents
from svdlab.examples.texts import EXAMPLES
from svdlab.figures.documents import Entry, document_list, document_map, group_cards
from svdlab.readers.documents import Corpus
from svdlab.readers.remarks import Remarks
from svdlab.text.groups import group_documents


def test_a_long_text_shows_its_first_match_and_opens_in_full():
    texts = ["filler " * 200 + "<b>Kidneys</b>" + " tail" * 200, "<i>liver"]
    corpus, index = Corpus(["<a>", "2"], texts, Remarks()), index_documents(texts)
    page = document_list(corpus, index, [Entry(1, 0, 0.5)], [index.terms.index("kidneys")])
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
    assert food.startswith("Group 1 3 documents, 60% soup 3 bread 2 salad 2 soup bread salad")
    assert noise.startswith("Group 2 2 documents, 40% noise 2 wall 1 street 1 noise")


def test_the_map_has_each_document_at_its_scores_in_its_colour():
    corpus = EXAMPLES["survey"].load()
    index = index_documents(corpus.texts, 6, weighting="counts")
    scores, grouping = index.counts.T @ index.svd.U[:, 1:3], group_documents(index, 4)
    for group, trace in zip(
        grouping.groups, document_map(corpus, index, 1, grouping).data, strict=False
    ):
        assert_allclose(np.c_[trace.x, trace.y], scores[np.sort(group.members)], atol=1e-4)
        assert index.terms[group.terms[0]] in trace.name
    for trace in document_map(corpus, index, 1, "店舗").data[:3]:
        rows = np.array(corpus.columns["店舗"]) == trace.name
        assert_allclose(np.c_[trace.x, trace.y], scores[rows], atol=1e-4)
    words, places = document_map(corpus, index, 1, grouping).data[-1], index.counts @ index.svd.Vt.T
    strongest = np.argsort(-np.linalg.norm(places[:, 1:3], axis=1))[:5]
    assert_allclose(np.c_[words.x, words.y][:5], places[strongest, 1:3], atol=1e-4)
    ratings = document_map(corpus, index, 1, "満足度").data[0].marker.color
    assert list(ratings) == list(map(float, corpus.columns["満足度"]))
