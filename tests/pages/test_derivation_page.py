from tests.pages.driving import choose, load, start, walk, widget, words

ANSWER = {"U": "1/√10 * [1 -3; 3 1]", "Σ": "3√5 √5", "VT": "1/√2 * [1 1; -1 1]"}


def check(app, key="answer", given="Vᵀ", **texts):
    for name, text in texts.items():
        app.text_area(key=f"{key}.{name.replace('VT', 'Vᵀ')}").set_value(text)
    app.radio(key=f"{key}.given").set_value(given)
    return words(widget(app.button, "Check").click().run())


def test_it_opens_on_exact_steps():
    app = start("derivation")
    assert r"\left(\lambda-45\right)\left(\lambda-5\right)" in words(app)
    assert not walk(app)


def test_a_long_solution_is_folded_and_sent_step_by_step():
    app, polynomial = start("derivation", example="blocks"), r"\lambda^{3}\left(\lambda-93\right)"
    assert r"\sqrt{93}" in words(app)
    assert polynomial not in words(app)
    app.session_state["step.2"] = app.session_state["step.3"] = True
    assert polynomial in words(app.run())
    assert "R_2+62 R_1" not in words(app)
    app.session_state["step.3"] = app.session_state["step.3.1"] = True
    assert "R_2+62 R_1" in words(app.run())


def test_a_csv_gets_exact_steps_and_a_switch_to_decimals():
    app = load(start("derivation"), b"name,x,y\na,0.3,0\nb,0.4,0.5")
    assert r"=\frac{3\sqrt{5}}{10}" in words(app)
    assert "=0.67082" in words(choose(app, decimals="1"))


def test_without_an_exact_form_it_says_why_and_shows_decimals():
    text = words(load(start("derivation"), b"[1 2 3; 4 5 6; 7 8 10]"))
    assert "factor of degree 3" in text
    assert r"=\lambda^{3}-304 \lambda^{2}+244 \lambda-9" in text
    assert r"17.4125,\ 0.875161,\ 0.196867" in text


def test_the_answer_is_marked_against_the_matrix_as_entered():
    app = choose(load(start("derivation"), b"[3 0; 4 5]"), tab="answer", prep="standardize")
    assert r"A=\begin{bmatrix}3&0\\4&5\end{bmatrix}" in words(app)
    assert "Correct" in check(app, **ANSWER)
    assert "You gave Vᵀ, not V" in check(app, given="V")
    app.toggle(key="answer.prepared").set_value(True).run()
    assert "σ2 should be 0," in check(app)


def test_a_practice_link_hides_the_solution_until_asked():
    app = start("derivation", tab="practice", size="2x2", level="easy", seed="1")
    assert r"A=\begin{bmatrix}3&2\\2&0\end{bmatrix}" in words(app)
    assert r"\Sigma=" not in words(app)
    assert "homework problem" not in words(app)
    assert app.code[0].value.endswith("?tab=practice&size=2x2&level=easy&seed=1")
    answer = {"U": "[2 -1; 1 2]/√5", "Σ": "4 1", "VT": "[2 1; 1 -2]/√5"}
    assert "Correct" in check(app, "practice.2x2_easy_1", **answer)
    widget(app.toggle, "Show the solution").set_value(True).run()
    assert r"\Sigma=\begin{bmatrix}4&0\\0&1\end{bmatrix}" in words(app)
    assert r"\Sigma=" not in words(choose(app, seed="2"))


def test_a_geometry_link_opens_on_two_rotations():
    text = words(start("derivation", tab="geometry", a11="2", a12="0", a21="0", a22="3"))
    assert "Vᵀ turns by -90°. Σ stretches the axes by 3 and 2. U turns by 90°." in text
    assert "Signs were flipped for the picture" in text
