import shutil
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from benchmarks.driver import SLIDER, settle, visit
from svdlab import read_matrix
from tests.browser.actions import best_rank, load
from tests.browser.firefox import firefox
from tests.samples import labelled_csv

A = np.random.default_rng(0).integers(1, 10, (5, 4)).astype(float)
TABLE = labelled_csv(A, ["first", *"bcde"], list("wxyz"))
RIGHT_ARROW, HOME = "\ue014", "\ue011"


def test_upload_live_view_reload_and_download_in_firefox(server, require, tmp_path):
    program = require(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
    (table := tmp_path / "mine.csv").write_bytes(TABLE)
    with firefox(program, tmp_path) as browser:
        browser.act("browsingContext.navigate", url=server.url, wait="complete")
        browser.until_at_rest_with("[data-rank]")
        uploader = browser.until_at_rest_with("input[type=file]")
        browser.act("input.setFiles", element=uploader, files=[str(table)])
        browser.until("document.querySelector('.svd-live')?.textContent.includes('first')")
        browser.until_at_rest_with(SLIDER)

        browser.until(f"!document.querySelector('{SLIDER}').focus()")
        keys = [
            {"type": stroke, "value": key}
            for key in (HOME, RIGHT_ARROW, RIGHT_ARROW)
            for stroke in ("keyDown", "keyUp")
        ]
        browser.act(
            "input.performActions", actions=[{"type": "key", "id": "keys", "actions": keys}]
        )
        drawn = browser.until("document.querySelector('[data-rank=\"3\"]')?.textContent")["value"]
        assert f"{best_rank(A, 3)[0, 0]:.2f}"[:3] in drawn

        browser.until("![...document.querySelectorAll('[role=tab]')].at(-1).click()")
        browser.until_at_rest_with(button := ".st-key-download-Ak-csv button")
        browser.act("browsingContext.reload", wait="complete")
        browser.until_at_rest_with(button)
        saved = Path(browser.download(button))
    assert saved.name == "Ak_k3.csv"
    assert_allclose(read_matrix(saved).values, best_rank(A, 3))


def test_upload_live_view_and_download_by_touch(new_page, server):
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    visit(page, server.url)
    page.get_by_test_id("stExpandSidebarButton").tap()
    load(page, "mine.csv", TABLE)
    page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").tap()
    expect(page.get_by_test_id("stSidebar")).not_to_be_in_viewport()

    box, touch = page.locator(SLIDER).bounding_box(), page.context.new_cdp_session(page)
    for kind, share in ("touchStart", 0.03), ("touchMove", 0.4), ("touchMove", 0.66):
        point = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    page.wait_for_selector('[data-rank="3"]')
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.get_by_role("tab", name="Download").tap()
    settle(page)
    with page.expect_download() as started:
        page.get_by_role("button", name="Ak.csv").tap()
    assert_allclose(read_matrix(started.value.path()).values, best_rank(A, 3))
