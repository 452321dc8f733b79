import numpy as np
import pytest
from numpy.testing import assert_allclose

from svdcore import InputError
from svdlab import index_documents
from svdlab.studies.topics.examples import EXAMPLES
from tests import published

TITLES = published.DEERWESTER_TITLES


def test_deerwesters_titles_give_the_papers_matrix():
    index = index_documents(TITLES, weighting="counts", min_documents=2)
    assert (
        dict(zip(index.terms, index.counts.toarray().tolist(), strict=True))
        == published.DEERWESTER_COUNTS
    )
    assert_allclose(index.svd.s, published.DEERWESTER_SIGMA, atol=0.005)
    assert_allclose(abs(index.svd.Vt[:2].T), np.abs(published.DEERWESTER_DOCUMENTS), atol=0.01)


@pytest.mark.parametrize(
    "options", [{}, {"weighting": "tf-idf"}, {"weighting": "counts", "min_documents": 2}]
)
def test_the_papers_query_finds_documents_without_a_shared_word(options):
    index = index_documents(TITLES, 2, **options)
    scores = index.similarities("human computer interaction")
    assert scores[:5].min() > 0.9 > 0.5 > scores[5:].max()


@pytest.mark.parametrize(("name", "rows"), [("english", range(6)), ("japanese", range(5))])
def test_examples_find_their_whole_subject(name, rows):
    example = EXAMPLES[name]
    query = {"english": "astronaut", "japanese": "台風"}[name]
    assert query in example.hint
    scores = index_documents(example.load().texts, 4).similarities(query)
    assert np.flatnonzero(scores > 0.8).tolist() == list(rows)


@pytest.mark.parametrize(
    ("query", "row"), [("猫", 0), ("東京", 1), ("サーバ", 2), ("製品", 3), ("Trees", 4)]
)
def test_search_finds_parts_and_variants_of_words(query, row):
    index = index_documents(
        ["子猫が眠る", "東京都の人口", "サーバーを設定する", "新製品を発表した", "a tree"]
    )
    assert index.similarities(query).argmax() == row


def test_unknown_words_and_empty_documents_score_zero():
    index = index_documents(["red fruit", "", "the"])
    assert index.similarities("zebra").tolist() == index.search("").tolist() == [0, 0, 0]
    assert_allclose(index.similarities("red"), [1, 0, 0])


@pytest.mark.parametrize(
    "arguments", [([],), ("one text",), ([1],), (["the", "of"],), (["word"], 0)]
)
def test_bad_input(arguments):
    with pytest.raises(InputError):
        index_documents(*arguments)
