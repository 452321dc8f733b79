import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from benchmarks.driver import SLIDER, serve, settle, visit, wait_for_element
from tests.browser.actions import (
    best_rank,
    downloaded,
    go_to,
    hold_click,
    load,
    main_of,
    open_tab,
    set_rank,
    type_cells,
)
from tests.samples import labelled_csv, npy, picture, xlsx

RNG = np.random.default_rng(0)
A = RNG.integers(1, 10, (5, 4)).astype(float)
TABLE = labelled_csv(A, list("abcde"), list("wxyz"))
# While `down` is set, no connection opens. With `forgotten`, the server is not told which session
# to resume, which is what it comes to after two minutes offline.
SOCKETS = """
window.line = { down: false, forgotten: false };
window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    super(line.down ? `${url}-down` : url, line.forgotten ? protocols.slice(0, 2) : protocols);
    line.socket = this;
  }
};"""


def reload(page):
    page.reload()
    wait_for_element(page, "[data-rank]")
    settle(page)


def test_a_reload_brings_back_data_edits_options_and_k_to_this_tab_alone(page, server):
    visit(page, server.url)
    load(page, "mine.csv", TABLE)
    type_cells(page, "a, w", "77")
    page.get_by_text("Centre", exact=True).click()
    set_rank(page, 2)
    for _ in range(2):
        reload(page)
    assert page.url.rstrip("/") == server.url
    expect(page.locator(SLIDER)).to_have_value("2")
    B = A.copy()
    B[0, 0] = 77
    assert_allclose(downloaded(page, "Ak.csv"), best_rank(B - B.mean(0), 2) + B.mean(0))

    other = page.context.new_page()
    visit(other, page.url)
    expect(main_of(other)).to_contain_text("Two blocks")
    visit(page, f"{server.url}/?example=hilbert")
    expect(main_of(page)).to_contain_text("Hilbert matrix")


def test_every_page_comes_back(page, server):
    is_rated = RNG.random((30, 12)) < 0.5
    lines = (f"u{user},i{item},{RNG.integers(1, 6)}" for user, item in np.argwhere(is_rated))
    stars = "\n".join(["user,item,rating", *lines]).encode()
    files = {
        "Derivation": ("table.csv", TABLE),
        "Solve": ("system.csv", TABLE),
        "Recommender": ("stars.csv", stars),
        "Text": ("notes.txt", b"red apples fall\ngreen apples grow\nblue cars go\nred cars stop"),
        "Image": ("photo.png", picture(RNG.integers(0, 255, (9, 9), dtype=np.uint8))),
    }
    visit(page, server.url)
    for title, (name, data) in files.items():
        go_to(page, title)
        load(page, name, data)
        if title in ("Recommender", "Text"):
            page.get_by_text("Fine-tune", exact=True).click()
        set_rank(page, 1 if title == "Recommender" else 2)
    reload(page)
    for title, (name, _) in (files | {"PCA": files["Derivation"]}).items():
        go_to(page, title)
        expect(main_of(page)).to_contain_text(name)
        expect(page.locator(SLIDER)).to_have_value("1" if title == "Recommender" else "2")


@pytest.mark.parametrize("forgotten", [False, True], ids=["same session", "session dropped"])
def test_after_a_lost_connection_there_is_one_k_and_downloads_work(new_page, server, forgotten):
    page = new_page()
    page.add_init_script(SOCKETS)
    visit(page, server.url)
    load(page, "mine.csv", TABLE)
    set_rank(page, 1)
    open_tab(page, "Download")
    page.evaluate("x => { line.down = true; line.forgotten = x; line.socket.close() }", forgotten)
    page.wait_for_selector(
        '[data-test-connection-state]:not([data-test-connection-state="CONNECTED"])'
    )
    page.locator(SLIDER).fill("3")
    page.locator(SLIDER).blur()
    page.evaluate("line.down = false")
    page.wait_for_selector('[data-test-connection-state="CONNECTED"]')
    settle(page)
    expect(main_of(page)).to_contain_text("at k = 3")
    expect(page.locator(SLIDER)).to_have_value("3")
    assert_allclose(downloaded(page, "Ak.csv"), best_rank(A, 3))


def test_work_too_large_to_keep_warns_before_and_is_named_after(page):
    with serve(env={"SVDLAB_MAX_KEPT_MB": "1"}) as server:
        visit(page, server.url)
        load(page, "large.npy", npy(RNG.standard_normal((20_000, 8))))
        page.locator(SLIDER).click()  # a browser warns only those who have used the page
        asked = []
        page.on("dialog", lambda dialog: asked.append(dialog.type) or dialog.accept())
        reload(page)
        assert asked == ["beforeunload"]
        expect(page.get_by_role("alert")).to_contain_text("Your work on large.npy was lost")


def test_a_click_that_arrives_after_an_upload_does_not_bring_the_example_back(page, server):
    visit(page, server.url)
    hold_click(page, page.get_by_role("tab", name="Download"))
    load(page, "mine.csv", TABLE)
    page.evaluate("deliver()")
    settle(page)
    expect(main_of(page)).to_contain_text("mine.csv")
    assert_allclose(downloaded(page, "S.csv").max(), np.linalg.norm(A, 2))


def test_new_data_and_another_sheet_start_clean(page, server):
    visit(page, f"{server.url}/?example=planted&transpose=1&prep=standardize")
    second = [[7, 1], [2, 9], [4, 4]]
    load(page, "book.xlsx", xlsx(one=[["title"], [1, 2], [3, 5], [8, 1], [0, 6]], two=second))
    expect(page.get_by_label("Transpose")).not_to_be_checked()
    expect(page.get_by_label("As they are")).to_be_checked()
    page.get_by_text("Import summary").click()
    page.get_by_label("Lines to skip").fill("2")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("combobox", name="Sheet").click()
    page.get_by_role("option", name="two").click()
    settle(page)
    assert downloaded(page, "A.csv").tolist() == second


def test_every_typed_cell_counts_or_is_refused_with_its_place(page, server):
    visit(page, server.url)
    load(page, "mine.csv", TABLE)
    type_cells(page, "a, w", "4", "5", "6", "1/2", "1e-3", "sqr(2)")
    expect(page.get_by_role("alert")).to_contain_text("Row a, column x was not changed")
    expect(page.get_by_label("e, z", exact=True)).to_be_in_viewport(ratio=1)
    B = A.copy()
    B[:, 0] = 4, 5, 6, 0.5, 1e-3
    assert_allclose(downloaded(page, "A.csv"), B)
    page.get_by_text("Import summary").click()
    expect(page.get_by_label("Lines to skip")).to_be_visible()
    page.get_by_role("button", name="Undo all edits").click()
    expect(page.get_by_label("a, w", exact=True)).to_have_value(f"{A[0, 0]:g}")
