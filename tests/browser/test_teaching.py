from numpy.testing import assert_allclose
from playwright.sync_api import expect

from benchmarks.driver import settle, upload, visit, wait_until
from svdlab import read_matrix
from tests.browser.actions import download, load, open_tab


def test_a_student_reads_the_steps_and_has_an_answer_marked(page, server):
    visit(page, f"{server.url}/derivation")
    load(page, "homework.txt", b"[1 1 0; 0 1 0; 0 0 0]")
    expect(page.get_by_role("heading", name="The four subspaces")).to_be_visible()
    expect(page.locator(".katex-error")).to_have_count(0)
    assert rb"\frac{1+\sqrt{5}}{2}" in download(page, "Download as LaTeX")

    page.goto(f"{server.url}/derivation?tab=practice&size=2x2&level=easy&seed=1")
    for name, text in ("U", "[2 -1; 1 2]/√5"), ("Σ", "4 1"), ("Vᵀ or V", "[2 1; 1 -2]/√5"):
        page.get_by_role("textbox", name=name, exact=True).fill(text)
    page.keyboard.press("Tab")
    settle(page)
    page.reload()
    expect(page.get_by_role("textbox", name="Σ", exact=True)).to_have_value("4 1")
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_text("Correct.")).to_be_visible()

    open_tab(page, "Geometry")
    expect(page.get_by_text("▶ Play")).to_be_visible()
    page.get_by_label("Row 2, column 2").press("Tab")
    page.keyboard.press("Enter")
    wait_until(page, "document.querySelector('.js-plotly-plot').layout.sliders[0].active > 0")


def test_a_b_from_a_file_is_solved_and_travels_in_the_link(page, server):
    visit(page, f"{server.url}/solve")
    load(page, "A.csv", b"name,a,c\np,1,0\nq,0,2")
    page.get_by_text("A file", exact=True).click()
    expect(page.locator("input[type=file]")).to_have_count(2)
    upload(page, "b.csv", b"name,y\nq,8\np,3", which=1)
    expect(page.get_by_text("exactly one solution")).to_be_visible()
    page.get_by_text("Share", exact=True).click()
    settle(page)
    page.get_by_role("button", name="Copy the link").press("Enter")
    page.context.grant_permissions(["clipboard-read"])

    visit(page, page.evaluate("navigator.clipboard.readText()"))
    open_tab(page, "Download")
    assert_allclose(read_matrix(download(page, "x.csv")).values, [[3], [4]])
