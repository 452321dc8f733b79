import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driver import settle, visit
from tests.browser.actions import download, load, open_tab

ROWS = np.array([[1.5, 2, 0], [2.5, 1, 4], [0.5, 7, 3], [3.5, 5, 1], [90.5, 2, 2]])


def test_a_row_picked_in_the_plot_is_left_out_of_the_scores(server, page):
    visit(page, f"{server.url}/pca")
    frame = pd.DataFrame(ROWS, ["p", "q", "r", "s", "far"], list("abc"))
    load(page, "rows.csv", frame.to_csv().encode())
    point = page.locator(".js-plotly-plot").first.locator(".scatterlayer .point").last
    point.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("far")
    point.click(force=True)
    page.get_by_role("button", name="Leave out 1 row").click()
    settle(page)
    open_tab(page, "Download")
    scores = pd.read_csv(io.BytesIO(download(page, "scores.csv")), index_col=0)
    assert scores.index.tolist() == ["p", "q", "r", "s"]
    assert scores.PC1.var() == pytest.approx(np.linalg.eigvalsh(np.cov(ROWS[:4].T))[-1])
