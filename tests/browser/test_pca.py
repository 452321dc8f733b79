import io

import pandas as pd
from playwright.sync_api import expect

from benchmarks.driver import settle, visit
from tests.browser.actions import set_rank

PASTE_TARGET = """() => {
    const box = document.body.appendChild(document.createElement("textarea"));
    box.onpaste = (event) => (window.pasted = event.clipboardData.getData("text/html"));
    box.focus();
}"""


def test_the_table_of_loadings_follows_k_and_pastes_as_a_table(server, page):
    visit(page, f"{server.url}/pca?example=penguins&rotate=varimax&k=2")
    set_rank(page, 4)
    page.get_by_role("button", name="Copy the table").click()
    page.evaluate(PASTE_TARGET)
    page.keyboard.press("ControlOrMeta+V")
    table = pd.read_xml(io.StringIO(page.evaluate("window.pasted")), xpath=".//tr", parser="etree")
    # Each line keeps its last cell: all four components hold all of each column's variance.
    assert table.td[1:5].tolist() == [1, 1, 1, 1]


def test_the_keyboard_passes_through_tabs_popovers_and_tables(server, page):
    visit(page, f"{server.url}/pca?example=penguins")
    page.get_by_role("tab").first.press("ArrowRight")
    naming = page.locator("summary", has_text="Name the segments")
    expect(naming).to_be_visible()
    settle(page)
    expect(page.get_by_role("tab", name="Which rows group")).to_be_focused()

    page.get_by_role("button", name="Axes and marks").press("Enter")
    expect(page.get_by_label("x: PC")).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.get_by_label("x: PC")).to_be_focused()
    page.keyboard.press("Escape")

    page.locator("summary", has_text="Typical rows").press("Enter")
    page.get_by_test_id("data-grid-canvas").press("ArrowDown")
    expect(page.locator("td:focus")).to_have_count(1)
    page.keyboard.press("Tab")
    expect(page.locator("summary", has_text="Segments of new rows")).to_be_focused()

    naming.evaluate("x => x.scrollIntoView()")
    header = page.get_by_test_id("stHeader").bounding_box()
    assert naming.bounding_box()["y"] >= header["height"]
