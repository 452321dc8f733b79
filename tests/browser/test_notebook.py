"""The example notebook and more cells, run in a real kernel and exported to HTML."""

import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
LABEL = "</script></iframe>\"'><img src=x onerror=throw(1)>"
LABELLED = f"svdlab.decompose(pd.DataFrame([[3, 0], [0, 4], [0, 0]], columns=[{LABEL!r}, 'b']))"
LARGE = """
import numpy as np
rng = np.random.default_rng(0)
svdlab.decompose(rng.normal(size=(5000, 60)) * 0.9 ** np.arange(60) @ rng.normal(size=(60, 3000)))
"""


def test_each_slider_moves_its_own_view_offline(page, tmp_path):
    notebook = nbformat.read(ROOT / "docs/example.ipynb", 4)
    notebook.cells += map(nbformat.v4.new_code_cell, [LABELLED, LARGE])
    NotebookClient(notebook, resources={"metadata": {"path": ROOT}}).execute()
    assert len(str(notebook.cells[-1].outputs)) < 5e6
    html, _ = HTMLExporter().from_notebook_node(notebook)
    # The template's own libraries come from other hosts, and no result may need them.
    html = re.sub(r'<script src="https:.*?</script>', "", html, flags=re.S)
    (tmp_path / "notebook.html").write_text(html, encoding="utf-8")
    page.goto((tmp_path / "notebook.html").as_uri())

    assert page.locator('img[src^="data:image/svg"]').evaluate("image => image.naturalWidth") > 600
    frames = [page.frame_locator("iframe").nth(index) for index in range(3)]
    views = [frame.locator("[data-rank]") for frame in frames]
    for frame, view, k in zip(frames, views, "317", strict=True):
        frame.get_by_label("Rank k").scroll_into_view_if_needed()
        frame.get_by_label("Rank k").fill(k)
        expect(view).to_have_attribute("data-rank", k)
    assert [view.get_attribute("data-rank") for view in views] == list("317")
    expect(views[1].locator("dl")).to_contain_text("64%")  # 4² of 3² + 4²
    expect(views[1]).to_contain_text("</scr")
    assert frames[1].locator("img").count() == 0
    for frame in frames:
        assert frame.locator("html").evaluate("root => root.scrollHeight <= innerHeight")
