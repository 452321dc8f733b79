"""What a user does in the browser."""

import numpy as np

from benchmarks.driver import SLIDER, settle, upload, wait_for_element
from svdlab import read_matrix

# The page's next message to the server waits for `deliver()`.
HOLD_ONE_MESSAGE = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    WebSocket.prototype.send = send;
    const held = data.slice();
    window.deliver = () => this.send(held);
  };
}"""


def main_of(page):
    return page.get_by_test_id("stMain")


def hold_click(page, target):
    page.evaluate(HOLD_ONE_MESSAGE)
    target.click()
    page.wait_for_function("'deliver' in window")


def load(page, name, data):
    upload(page, name, data)
    wait_for_element(page, '[data-testid="stMain"]', name)
    settle(page)


def set_rank(page, k):
    page.locator(SLIDER).fill(str(k))
    wait_for_element(page, f'[data-rank="{k}"]')
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def go_to(page, title):
    page.get_by_test_id("stSidebar").get_by_role("link", name=title).click()
    wait_for_element(page, "h1", title)
    settle(page)


def named_download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).first.click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def download(page, label):
    return named_download(page, label)[1]


def downloaded(page, name):
    open_tab(page, "Download")
    return read_matrix(download(page, name)).values


def type_cells(page, first, *entries):
    """Into Edit cells, from the box labelled `first` downwards, without waiting for the server."""
    if not page.locator(".svd-editor").count():
        page.get_by_text("Edit cells").click()
    page.get_by_label(first, exact=True).click()
    for entry in entries:
        page.keyboard.type(entry)
        page.keyboard.press("Enter")
    settle(page)


def canvas_pixels(page, panel):
    """height × width × RGBA of one panel of the live view."""
    height, width, data = (
        page.locator(".svd-live canvas")
        .nth(panel)
        .evaluate(
            "c => [c.height, c.width, [...c.getContext('2d').getImageData(0, 0, c.width, "
            "c.height).data]]"
        )
    )
    return np.reshape(data, (height, width, 4))


def drawn_shades(page, panel):
    """A heatmap's cells on its colour scale, from −1 to 1."""
    pixels = canvas_pixels(page, panel)
    return np.where(pixels[..., 0] > pixels[..., 2], 1, -1) * pixels[..., 3] / 255


def drawn_numbers(page, panel):
    return np.array(
        page.locator(".svd-numbers").nth(panel).locator("span").all_inner_texts(), float
    )


def best_rank(A, k):
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    return U[:, :k] * s[:k] @ Vt[:k]
