import io

import numpy as np
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

from benchmarks.driver import SLIDER, settle, visit
from svdlab import read_matrix
from svdlab.analysis import find_factors
from svdlab.figures.live import VIEW_JS, matrix_payload
from svdlab.matrix import unlabelled
from svdlab.shaping.columns import as_read
from tests.browser.actions import (
    best_rank,
    canvas_pixels,
    download,
    drawn_numbers,
    drawn_shades,
    go_to,
    load,
    open_tab,
    set_rank,
    type_cells,
)
from tests.published import BLOCKS
from tests.samples import labelled_csv, npy, picture

RNG = np.random.default_rng(0)
A = RNG.integers(-9, 10, (8, 6)).astype(float)


def test_the_first_screen_shows_a_result(page, server):
    visit(page, server.url)
    assert drawn_numbers(page, 1).tolist() == BLOCKS.ravel().tolist()
    assert page.locator(".svd-numbers").nth(2).inner_text().split() == ["0"] * 35
    for part in SLIDER, ".svd-live":
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)


def test_dragging_draws_what_numpy_computes_without_the_server(page, server):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(page, server.url)
    load(page, "test.csv", labelled_csv(A))
    box = page.locator(SLIDER).bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + box["height"] / 2)
    sent.clear()
    page.mouse.down()
    for k in 2, 6, 4, 3:
        page.mouse.move(
            box["x"] + 8 + (box["width"] - 16) * (k - 1) / 5, box["y"] + box["height"] / 2, steps=5
        )
        page.wait_for_selector(f'[data-rank="{k}"]')
        assert_allclose(drawn_numbers(page, 1), best_rank(A, k).ravel(), rtol=0.006, atol=1e-9)
        assert_allclose(
            drawn_shades(page, 1), np.clip(best_rank(A, k) / abs(A).max(), -1, 1), atol=0.01
        )
    expect(page.locator(".svd-figures")).to_contain_text(
        f"{np.linalg.norm(A - best_rank(A, 3)):.4g}"
    )
    assert sent == []
    page.mouse.up()
    expect(page.get_by_text("3 components keep")).to_be_visible()

    page.get_by_label("Show layer k alone").check()
    expect(page.get_by_text("Layer 3 alone")).to_be_visible()
    assert_allclose(drawn_numbers(page, 1), (best_rank(A, 3) - best_rank(A, 2)).ravel(), rtol=0.006)
    open_tab(page, "Download")
    assert_allclose(read_matrix(download(page, "Ak.csv")).values, best_rank(A, 3), atol=1e-12)


def test_a_pooled_view_shows_block_means_and_true_residual_cells(page, server):
    large = RNG.standard_normal((672, 20))
    visit(page, server.url)
    load(page, "large.npy", npy(large))
    set_rank(page, 5)
    expect(page.get_by_text("Pooled to 224×20")).to_be_visible()
    original, rebuilt = (x.reshape(224, 3, 20).mean(axis=1) for x in (large, best_rank(large, 5)))
    assert_allclose(drawn_shades(page, 1), rebuilt / abs(original).max(), atol=0.01)
    cells = large[1::3]
    assert_allclose(
        drawn_shades(page, 2), (cells - best_rank(large, 5)[1::3]) / abs(cells).max(), atol=0.01
    )


def test_keyboard_hover_and_a_change_of_page(page, server):
    visit(page, server.url)
    load(page, "test.csv", labelled_csv(A))
    page.get_by_text("Standardise", exact=True).click()
    settle(page)
    page.locator(SLIDER).focus()
    for key in "Home", "ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    expect(page.get_by_text("3 components keep")).to_be_visible()
    for title in "PCA", "Image", "Decompose":
        go_to(page, title)
    expect(page.locator("[data-rank]")).to_have_attribute("data-rank", "3")
    expect(page.get_by_role("radio", name="Standardise")).to_be_checked()
    means, scales = A.mean(axis=0), A.std(axis=0, ddof=1)
    assert_allclose(
        drawn_numbers(page, 1),
        (best_rank((A - means) / scales, 3) * scales + means).ravel(),
        rtol=0.006,
    )
    page.locator(".svd-plot").first.press("ArrowDown")
    expect(page.locator(".svd-tip").first).to_contain_text(f"row 1 col 0 A: {A[1, 0]:g}")


def test_a_typed_k_survives_leaving_at_once(page, server):
    visit(page, server.url)
    page.get_by_label("Type k").fill("4")
    go_to(page, "PCA")
    expect(page.locator(SLIDER)).to_have_value("4")


def test_the_import_summary_stays_open_and_an_override_can_be_cleared(page, server):
    visit(page, server.url)
    load(page, "test.csv", labelled_csv(A))
    page.get_by_text("Import summary").click()
    for footer, size in ("2", "6×6"), ("", "8×6"):
        settle(page)
        page.get_by_label("Footer rows").fill(footer)
        page.keyboard.press("Enter")
        expect(page.get_by_text(f"Read as {size}")).to_be_visible()


def test_pasting_and_editing_a_cell(page, server):
    visit(page, server.url)
    page.get_by_text("Paste or type", exact=True).click()
    page.get_by_role("textbox", name="Paste or type here").fill("[1/2 2; 3 4]")
    page.get_by_role("button", name="Use this text").click()
    expect(page.get_by_text("A, 2×2")).to_be_visible()
    page.get_by_text("Paste or type", exact=True).click()
    type_cells(page, "1, 2", "7")
    expect(page.locator(".svd-numbers").first.locator("span")).to_have_text(["0.5", "7", "3", "4"])


def test_a_picture_is_clipped_not_stretched(page, server):
    pixels = RNG.choice(np.array([0, 255], np.uint8), (30, 40, 3))
    visit(page, f"{server.url}/image")
    load(page, "noise.png", picture(pixels))
    set_rank(page, 7)
    expected = np.stack(
        [best_rank(pixels[..., c].astype(float), 7) for c in range(3)], axis=2
    ).clip(0, 255)
    assert_allclose(canvas_pixels(page, 1)[..., :3], expected, atol=0.6)
    decibels = 10 * np.log10(255**2 / np.mean((expected.round() - pixels) ** 2))
    expect(page.locator(".svd-figures dd")).to_have_text(
        [f"{decibels:.1f} dB (higher is closer)", "1,491 (against 3,600)", "41.4%"]
    )
    assert_allclose(Image.open(io.BytesIO(download(page, "as PNG"))), expected, atol=0.51)


def test_the_late_cleanup_of_an_overtaken_call_leaves_the_newer_view(page, server):
    """Streamlit does that when new data comes before the view's script has loaded."""
    factors = find_factors(as_read(unlabelled(np.eye(3))), "none", None)
    page.goto(f"{server.url}/_stcore/health")
    views = page.evaluate(
        """async ([script, bytes]) => {
            const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
            const show = (await import(url)).default;
            const given = { parentElement: document.body, data: new Uint8Array(bytes) };
            return [show(given), show(given)].map((cleanUp) => {
                cleanUp();
                return document.querySelectorAll(".svd-live").length;
            });
        }""",
        [VIEW_JS, list(matrix_payload(factors))],
    )
    assert views == [1, 0]
