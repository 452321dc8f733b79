"""Each click gives its file, for what was on screen, or says why not."""

import numpy as np
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from benchmarks.driver import SLIDER, settle, visit
from svdlab import read_matrix, sharing
from tests.browser.actions import best_rank, download, load, named_download, open_tab, set_rank
from tests.samples import labelled_csv

A = np.random.default_rng(0).integers(1, 10, (5, 4)).astype(float)
TABLE = labelled_csv(A, list("abcde"), list("wxyz"))
# Loses the page's messages, as a busy server does when the next one cuts their run short.
LOSE_MESSAGES = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = () => (window.lost = true);
  window.mend = () => (WebSocket.prototype.send = send);
}"""


def open_downloads(page, server):
    """Returns a list that collects the downloads."""
    arrived = []
    page.on("download", lambda file: arrived.append(file))
    visit(page, server.url)
    load(page, "mine.csv", TABLE)
    set_rank(page, 2)
    open_tab(page, "Download")
    return arrived


def click_unheard(page, name):
    page.evaluate(LOSE_MESSAGES)
    page.get_by_role("button", name=name).click()
    page.wait_for_function("window.lost")
    page.evaluate("() => { mend(); lost = false }")


def test_a_download_is_for_the_k_on_screen_and_has_no_address(page, server):
    visit(page, server.url)
    load(page, "mine.csv", TABLE)
    open_tab(page, "Download")
    page.get_by_text("Share", exact=True).click()
    settle(page)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for k in 1, 3, 2, 1, 2:
        page.locator(SLIDER).fill(str(k))
        name, data = named_download(page, "Ak.csv")
        assert name == f"Ak_k{k}.csv"
        assert_allclose(read_matrix(data).values, best_rank(A, k))
        page.locator(SLIDER).fill(str(k + 1))
        assert sharing.from_file(download(page, "Save the analysis")).settings["k"] == str(k + 1)
    assert named_download(page, "S.csv")[0] == "S.csv"
    assert not [url for url in requests if "/media/" in url]


def test_clicks_that_cross_each_give_their_file(page, server):
    arrived = open_downloads(page, server)
    names = ["Ak", "U", "residual", "S", "Ak", "Vt"]
    for name in names:
        page.locator(f".st-key-download-{name}-csv button").first.dispatch_event("click")
    settle(page)
    while len(arrived) < len(names):
        page.wait_for_event("download")
    assert sorted(file.suggested_filename for file in arrived) == sorted(
        f"{name}_k2.csv" if name in ("Ak", "residual") else f"{name}.csv" for name in names
    )


def test_a_click_overtaken_by_another_action_gives_its_own_file_or_a_reason(page, server):
    open_downloads(page, server)
    for k, overtake in (
        (2, lambda: page.locator(SLIDER).fill("3")),
        (3, page.get_by_role("tab", name="Worst fit").click),
        (3, page.get_by_role("link", name="Image").click),
    ):
        open_tab(page, "Download")
        click_unheard(page, "Ak.csv")
        with page.expect_download() as started:
            overtake()
        assert started.value.suggested_filename == f"Ak_k{k}.csv"
        assert_allclose(read_matrix(started.value.path()).values, best_rank(A, k))
        settle(page)

    page.go_back()
    open_tab(page, "Download")
    click_unheard(page, "Ak.csv")
    page.get_by_role("combobox", name="Example").click()
    page.get_by_role("option", name="Hilbert").click()
    expect(page.get_by_test_id("stToast")).to_contain_text("Ak.csv was not downloaded")
    expect(page.locator(".svd-notice")).to_have_count(0)
