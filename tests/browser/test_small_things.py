"""History, focus, pasting, typing and the way back."""

import re

import numpy as np
from playwright.sync_api import expect

from benchmarks.driver import SLIDER, settle, upload, visit
from svdlab.studies import STUDIES
from tests.browser.actions import drawn_numbers, go_to, load, set_rank
from tests.samples import labelled_csv

A = np.random.default_rng(0).integers(1, 10, (12, 5)).astype(float)
TABLE = labelled_csv(A, list("abcdefghijkl"), list("vwxyz"))


def test_k_redraws_no_menu_on_any_page_and_leaves_back_for_the_page_before(page, server):
    frames, menu = [], f":material/{STUDIES['recommend'].icon}:".encode()
    page.on("websocket", lambda socket: socket.on("framereceived", lambda x: frames.append(x)))
    visit(page, f"{server.url}/derivation?example=blocks")
    for title, k in ("Derivation", 1), ("Solve", 1), ("Image", 2), ("PCA", 3), ("Decompose", 5):
        if title != "Derivation":
            go_to(page, title)
        assert menu in b"".join(frames)
        frames.clear()
        set_rank(page, k)
        expect(page).to_have_url(re.compile(f"k={k}"))
        assert menu not in b"".join(frames), title
    set_rank(page, 4)
    expect(page.get_by_text("4 components keep")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("PCA")


def test_an_upload_keeps_the_focus_and_can_be_taken_back(page, server):
    visit(page, server.url)
    load(page, "mine.csv", TABLE)
    set_rank(page, 3)
    button = page.get_by_test_id("stFileUploaderDropzone").locator("button")
    button.focus()
    load(page, "other.csv", b"1,2\n3,5\n4,9")
    expect(button).to_be_focused()
    page.reload()
    page.get_by_role("button", name="Bring back mine.csv").click()
    expect(page.get_by_text("A, 12×5")).to_be_visible()
    expect(page.locator(SLIDER)).to_have_value("3")


def test_escape_cancels_a_cell_and_a_quick_click_keeps_one(page, server):
    visit(page, server.url)
    load(page, "mine.csv", TABLE)
    page.get_by_text("Edit cells").click()
    expected = A.copy()
    for row, typed, leave in (
        (0, "55", lambda: page.keyboard.press("Escape")),
        (1, "66", page.get_by_role("tab", name="Worst fit").click),
        (2, "77", lambda: go_to(page, "Solve")),
    ):
        page.get_by_label(f"{'abc'[row]}, v", exact=True).click()
        page.keyboard.type(typed)
        leave()
    go_to(page, "Decompose")
    expected[1:3, 0] = 66, 77
    assert drawn_numbers(page, 0).tolist() == expected.ravel().tolist()


def test_a_twelve_row_table_keeps_its_labels_and_numbers_below_a_warning(page, server):
    visit(page, server.url)
    load(page, "mine.csv", TABLE)
    upload(page, "paper.csv", b"%PDF-1.7")
    expect(page.get_by_role("alert")).to_contain_text("This is a PDF")
    alert, dismiss = page.get_by_role("alert"), page.get_by_role("button", name="Dismiss")
    assert dismiss.bounding_box()["x"] > alert.bounding_box()["x"] + alert.bounding_box()["width"]
    page.set_viewport_size({"width": 1400, "height": 900})  # lays the picture out anew
    settle(page)
    expect(page.locator(".svd-of-a .svd-rows span")).to_have_text(list("abcdefghijkl"))
    assert drawn_numbers(page, 0).tolist() == A.ravel().tolist()


def test_a_paste_too_large_for_the_connection_is_refused_in_the_browser(page, server):
    visit(page, server.url)
    page.get_by_text("Paste or type", exact=True).click()
    box = page.get_by_role("textbox", name="Paste or type here")
    box.fill("3 0\n0 4")
    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('あ'.repeat(9e6))")
    box.press("Control+V")
    expect(page.get_by_role("alert")).to_contain_text("Save it as a file and upload that")
    page.get_by_role("button", name="Use this text").click()
    expect(page.get_by_text("A, 2×2")).to_be_visible()


def test_on_a_phone_the_sidebar_makes_way_for_a_refusal(page, server):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, server.url)
    opener = page.get_by_test_id("stExpandSidebarButton")
    assert opener.evaluate("x => getComputedStyle(x, '::after').content") == '"Pages and data"'
    opener.click()
    upload(page, "paper.csv", b"%PDF-1.7")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(page.get_by_test_id("stSidebar")).not_to_be_in_viewport()
