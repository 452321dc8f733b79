from tests.pages.driving import start, words


def test_a_query_with_no_known_word_says_so():
    assert "None of these words" in words(start("topics", q="zebra"))
