from urllib.parse import quote

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from benchmarks.driver import SLIDER, settle, upload, visit
from svdlab import sharing
from tests.browser.actions import (
    best_rank,
    download,
    drawn_numbers,
    go_to,
    load,
    open_tab,
    set_rank,
)
from tests.samples import labelled_csv, picture

A = np.random.default_rng(0).integers(1, 10, (5, 4)).astype(float)
TRICKY = [
    "![i](http://bait.invalid/i.png)",
    "<img src=http://bait.invalid/x>",
    "<a href='http://bait.invalid'>a</a>",
    "$q^7$ `**b**` http://bait.invalid",
    "</script>”[l](http://bait.invalid)",
]


def assert_only_text(page):
    assert page.locator('[href*="bait"], [src*="bait"], [*|href*="bait"]').count() == 0
    assert page.locator('annotation:text-is("q^7")').count() == 0
    assert page.get_by_text("went wrong").count() == 0


def row_labels(page):
    """In full: the ticks themselves are shortened."""
    return page.locator(".svd-rows").first.locator("span").evaluate_all("x => x.map(y => y.title)")


def walk_tabs(page):
    assert_only_text(page)
    for name in page.get_by_role("tab").all_inner_texts()[1:]:
        open_tab(page, name)
        assert_only_text(page)


def test_a_link_and_a_saved_file_carry_the_analysis(page, server):
    visit(page, server.url)
    load(page, "mine.csv", labelled_csv(A, rows=["東京", "b", "c", "d", "e"]))
    page.get_by_text("Centre", exact=True).click()
    settle(page)
    set_rank(page, 3)
    page.get_by_text("Share", exact=True).click()
    expect(page.get_by_text("This link contains your data")).to_be_visible()
    link, saved = page.get_by_test_id("stCode").inner_text(), download(page, "Save the analysis")

    for url in link, server.url:
        other = page.context.new_page()
        visit(other, url)
        if url == server.url:
            expect(other.get_by_text("A, 7×5")).to_be_visible()  # visitors share nothing
            load(other, "analysis.svdlab", saved)
        assert_allclose(
            drawn_numbers(other, 1), (best_rank(A - A.mean(0), 3) + A.mean(0)).ravel(), rtol=0.006
        )
        expect(other.locator(".svd-rows").first).to_contain_text("東京")


def test_a_link_and_a_saved_file_hold_only_the_columns_that_they_list(page, server):
    visit(page, server.url)
    load(page, "people.csv", b"name,email,x,y\nAi,ai@a.invalid,1,5\nBo,bo@a.invalid,3,2")
    page.get_by_text("Share", exact=True).click()
    expect(page.get_by_text("Columns sent")).to_have_text("Columns sent: name, x, y.")
    link = page.get_by_test_id("stCode").inner_text().partition("data=")[2]
    for saved in sharing.from_link(link), sharing.from_file(download(page, "Save the analysis")):
        assert saved.matrix.row_labels == ["Ai", "Bo"]
        assert "invalid" not in repr((saved.matrix.groups, saved.settings))


def test_the_address_reproduces_an_example_view(page, server):
    visit(page, f"{server.url}/?example=hilbert&transpose=1")
    set_rank(page, 3)
    go_to(page, "PCA")
    visit(page, page.url)
    expect(page.get_by_role("heading", name="PCA")).to_be_visible()
    expect(page.get_by_text("Entries 1/(i + j − 1)")).to_be_visible()
    expect(page.locator(SLIDER)).to_have_value("3")
    expect(page.get_by_label("Transpose")).to_be_checked()


def test_labels_stay_text_on_the_matrix_pages_and_in_the_report(page, server, tmp_path):
    visit(page, f"{server.url}/?example={quote(TRICKY[0])}")
    expect(page.get_by_role("alert")).to_contain_text(TRICKY[0])
    values = A.astype(object)
    values[0, 0] = TRICKY[1]
    load(page, "$q^7$ <b> www.bait.invalid.csv", labelled_csv(values, TRICKY, TRICKY[1:]))
    assert row_labels(page) == TRICKY
    walk_tabs(page)
    (report := tmp_path / "report.html").write_bytes(download(page, "HTML report"))
    for title in "Derivation", "PCA":
        go_to(page, title)
        walk_tabs(page)

    page.context.set_offline(True)
    page.goto(report.as_uri())
    page.wait_for_selector("[data-rank]")
    assert row_labels(page) == TRICKY
    page.locator(SLIDER).fill("4")
    page.wait_for_selector('[data-rank="4"]')
    assert_allclose(drawn_numbers(page, 1)[1:], A.ravel()[1:])
    assert_only_text(page)


@pytest.mark.parametrize(
    ("route", "data"),
    [
        ("recommender?user=", labelled_csv(A, TRICKY, TRICKY[1:])),
        ("text?q=", "\n".join(TRICKY).encode()),
        ("image?k=", picture(A.astype(np.uint8))),
    ],
    ids=["recommender", "text", "image"],
)
def test_text_stays_text_on_the_other_pages(page, server, route, data):
    visit(page, f"{server.url}/{route}{quote(TRICKY[0])}")
    assert_only_text(page)
    load(page, "$q^7$ <b> www.bait.invalid", data)
    walk_tabs(page)


def test_a_refused_upload_keeps_the_view(page, server):
    visit(page, server.url)
    upload(page, "paper.csv", b"%PDF-1.7")
    expect(page.get_by_role("alert")).to_contain_text("This is a PDF")
    expect(page.get_by_text("A, 7×5")).to_be_visible()


@pytest.mark.parametrize(
    "route", ["", "derivation", "solve", "pca", "recommender", "text", "image"]
)
def test_deep_links_fit_a_phone(page, server, route):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    visit(page, f"{server.url}/{route}")
    expect(page.locator("h1")).to_have_text(route or "decompose", ignore_case=True)
    folded = {"recommender": "How many", "text": "Number of groups"}  # k is under Fine-tune
    control = page.get_by_label(folded.get(route, "Rank k"), exact=True)
    control.scroll_into_view_if_needed()
    expect(control).to_be_in_viewport(ratio=1)
    assert (
        page.get_by_test_id("stMain").evaluate("main => main.scrollWidth - main.clientWidth") == 0
    )
