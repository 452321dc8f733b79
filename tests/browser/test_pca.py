import io

import pandas as pd

from benchmarks.driver import visit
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
