from tests.pages.driving import start, words


def test_the_first_screen_says_what_blocks_means():
    text = words(start())
    assert "2 components keep 100% of the energy" in text
    assert "Accuracy check passed" in text
