import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from svdlab import index_documents
from svdlab.studies.topics.search import find, marked
from tests.published import DEERWESTER_TITLES

QUERY = "human computer interaction"


def found(hits):
    return sorted(hits.ranking[hits.places])


def test_keyword_scores_are_okapi_bm25():
    index = index_documents(["cat cat dog", "dog", "bird fish"])

    def okapi(count, length, holders):
        rarity = math.log(1 + (3 - holders + 0.5) / (holders + 0.5))
        return rarity * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * length / 2))

    expected = [okapi(2, 3, 1) + okapi(1, 3, 2), okapi(1, 1, 2), 0]
    assert_allclose(find(index, "cats and dogs", "keywords").scores, expected)


def test_similarities_stay_the_plain_cosine_and_search_adds_keywords():
    index = index_documents(DEERWESTER_TITLES, 2, weighting="counts")
    U = np.linalg.svd(index.counts.toarray())[0][:, :2]
    documents, query = index.counts.T @ U, np.isin(index.terms, QUERY.split()) @ U
    cosines = documents @ query / np.linalg.norm(documents, axis=1) / np.linalg.norm(query)
    keywords = find(index, QUERY, "keywords").scores
    assert_allclose(index.similarities(QUERY), cosines)
    assert_allclose(index.search(QUERY), cosines + 0.5 * (keywords / keywords.max()) ** 4)


def test_a_word_outside_the_topics_is_still_found():
    index = index_documents(["red apple", "red cherry", "apple cherry", "zebra"], 1)
    assert not index.similarities("zebra").any()
    assert found(find(index, "zebra", "blend")) == [3]


def test_hits_without_the_querys_words_are_told_apart():
    index = index_documents(DEERWESTER_TITLES, 2, weighting="counts", min_documents=2)
    hits = find(index, QUERY, "blend")
    assert (hits.ranking[0], found(hits), hits.unknown) == (0, [0, 1, 2, 3, 4], ["interaction"])
    assert sorted(hits.ranking[hits.by_topic_alone]) == [2, 4]
    assert found(find(index, QUERY, "keywords")) == [0, 1, 3]


@pytest.mark.parametrize(
    ("query", "text", "marks"),
    [
        ("素晴らしい", "㈱ｶﾞｲﾄﾞ😀がすばらしかったです", ["すばらしかった"]),
        ("おいしい", "おいしくない。美味しい。", ["美味しい"]),
        ("おいしくない", "おいしくなかった。美味しい。", ["おいしくなかった"]),
        ("眠る", "眠れなかった", ["眠れなかった"]),
        ("駐車", "駐車場に駐車する", ["駐車場", "駐車"]),
        ("猫", "犬が走る。" * 900 + "子猫", ["子猫"]),
        ("movie can", "Straße: ＭＯＶＩＥＳ, a movie", ["ＭＯＶＩＥＳ", "movie"]),
        ("sleep", "I didn't sleep", ["didn't sleep"]),
    ],
    ids=range(8),
)
def test_matches_are_marked_as_the_text_spells_them(query, text, marks):
    index = index_documents([text])
    (pieces,) = marked(index, [text], find(index, query, "blend").terms)
    assert "".join(piece for piece, _ in pieces) == text
    assert [piece for piece, is_marked in pieces if is_marked] == marks
