from tests.pages.driving import choose, load, start, words


def test_the_eigenvalues_of_blocks():
    assert r"\lambda=93,\ 28,\ 0,\ 0,\ 0" in words(start("derivation"))


def test_check_my_answer():
    app = load(start("derivation"), b"[0 2; 3 0]")
    for sigma, verdict in ("3 2", "Correct"), ("[9 0; 0 4]", "eigenvalues λ"):
        choose(app, tab="answer")
        for name, text in {"U": "0 1\n1 0", "Σ": sigma, "Vᵀ": "1 0\n0 1"}.items():
            app.text_area(key=f"answer.{name}").set_value(text)
        next(button for button in app.button if button.label == "Check").click().run()
        assert verdict in words(app)
