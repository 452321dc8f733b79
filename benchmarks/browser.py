"""What a user waits for in Chromium: a first visit, the first chart of an upload, a step of k."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import Browser, Page, WebSocket

from benchmarks.driver import ROOT, SLIDER, STREAMLIT, WINDOW, chromium, serve, settle, visit
from benchmarks.measure import planted, report
from benchmarks.proxy import behind_nginx, fetched_by_visit, find_nginx

FRAME_MS = 1000 / 60
# Each step is timed from the input event to the end of the frame that draws it.
_SCRUB = """async (selector) => {
    const slider = document.querySelector(selector), view = document.querySelector(".svd-live");
    const frame = () => new Promise(requestAnimationFrame), times = [];
    slider.dispatchEvent(new PointerEvent("pointerdown"));
    for (let k = 1; k <= slider.max && times.length < 60; k++) {
        await frame();
        await new Promise((resolve) => setTimeout(resolve));
        const start = performance.now();
        slider.value = k;
        slider.dispatchEvent(new Event("input"));
        while (view.dataset.rank != k) await frame();
        await new Promise((resolve) => setTimeout(resolve));
        times.push(performance.now() - start);
    }
    return times.slice(1);
}"""
_SWEEP = """async ([selector, stride]) => {
    const slider = document.querySelector(selector), view = document.querySelector(".svd-live");
    slider.dispatchEvent(new PointerEvent("pointerdown"));
    const start = performance.now();
    for (let step = 1; step <= 60; step++) {
        slider.value = step * stride;
        slider.dispatchEvent(new Event("input"));
        do await new Promise(requestAnimationFrame); while (view.dataset.rank != slider.value);
    }
    return 60000 / (performance.now() - start);
}"""
# From the choice of a file to the end of the first frame that shows its chart.
_WATCH = """([css, text]) => {
    let start;
    document.addEventListener("change", () => (start = performance.now()), true);
    window.shown = new Promise((resolve) => {
        const observer = new MutationObserver(() => {
            if (![...document.querySelectorAll(css)].some((x) => x.textContent.includes(text)))
                return;
            observer.disconnect();
            const channel = new MessageChannel();
            channel.port1.onmessage = () => resolve(performance.now() - start);
            requestAnimationFrame(() => channel.port2.postMessage(0));
        });
        observer.observe(document.body, { childList: true, subtree: true });
    });
}"""


class Tab:
    """A page, and the bytes that have crossed its websocket."""

    def __init__(self, browser: Browser, *, counting: bool = True) -> None:
        self.page: Page = browser.new_page(viewport=WINDOW)
        self.moved = 0
        if counting:  # copying frames to Playwright would slow a page that sends much
            self.page.on("websocket", self._listen)

    def _listen(self, socket: WebSocket) -> None:
        socket.on("framesent", self._count)
        socket.on("framereceived", self._count)

    def _count(self, frame: bytes | str) -> None:
        self.moved += len(frame)

    def upload(self, path: Path, drawn: str) -> float:
        """Seconds until the panel titled `drawn` is on the screen; with "", a Plotly heatmap."""
        self.moved = 0
        self.page.evaluate(
            _WATCH, [".svd-panel figcaption", drawn] if drawn else [".js-plotly-plot image", ""]
        )
        self.page.locator("input[type=file]").first.set_input_files(path)
        seconds = float(self.page.evaluate("window.shown")) / 1000
        settle(self.page)
        return seconds

    def scrub(self, work: str) -> None:
        self.moved = 0
        times = self.page.evaluate(_SCRUB, SLIDER)
        dragging, self.moved = self.moved, 0
        self.page.locator(SLIDER).dispatch_event("pointerup")
        settle(self.page)
        middle, slow = np.percentile(times, [50, 95])
        report(
            work,
            f"{middle:.0f} ms (95%: {slow:.0f} ms), {dragging} bytes; {self.moved / 1e3:.0f} "
            f"kB on release",
            "≤ 33 ms, < 10 kB",
            slow <= 2 * FRAME_MS and dragging < 10_000,
        )


def large_matrices(browser: Browser, url: str, folder: Path) -> None:
    for m, n in (2000, 1000), (100_000, 100), (5000, 3000):
        np.save(path := folder / "matrix.npy", planted(m, n))
        tab = Tab(browser)
        visit(tab.page, url)
        seconds = tab.upload(path, f"{m}×{n}")
        result = f"{seconds:.1f} s, {tab.moved / 1e6:.1f} MB sent"
        report(f"open a {m}×{n} .npy", result, "< 5 MB", tab.moved < 5e6)
        tab.scrub(f"a step of k at {m}×{n}")
        tab.page.close()


def picture(browser: Browser, url: str, folder: Path) -> None:
    photo = Image.open(ROOT / "svdlab/examples/data/chelsea.png").resize((640, 480))
    photo.save(path := folder / "photo.png")
    tab = Tab(browser)
    visit(tab.page, f"{url}/image")
    tab.upload(path, "640×480")
    for stride in 1, 8:
        rate = tab.page.evaluate(_SWEEP, [SLIDER, stride])
        work = f"a 640×480 colour picture, k moving by {stride} a frame"
        report(work, f"{rate:.0f} frames a second", "≥ 30", rate >= 30)
    tab.page.close()


def first_chart(browser: Browser, url: str, folder: Path) -> None:
    """Each round uploads new numbers to a new tab, after one round to warm both servers."""
    times = []
    with serve(
        (
            *STREAMLIT,
            str(ROOT / "benchmarks/plain_page.py"),
            "--browser.gatherUsageStats=false",
            "--browser.serverAddress=localhost",
        )
    ) as plain:
        for seed in range(4):
            table = pd.DataFrame(planted(2000, 500, seed=seed) * 1000).add_prefix("c")
            table.round(6).to_csv(path := folder / "matrix.csv", index=False)
            for address, drawn in (url, "2000×500"), (plain.url, ""):
                tab = Tab(browser, counting=False)
                tab.page.goto(address)
                tab.page.wait_for_selector("input[type=file]", state="attached")
                settle(tab.page)
                tab.page.wait_for_timeout(1000)
                times.append(tab.upload(path, drawn))
                tab.page.close()
    ours, theirs = np.median(np.reshape(times, (-1, 2))[1:], axis=0)
    result = (
        f"{theirs / ours:.1f}× faster than the plain page ({ours:.2f} s against {theirs:.2f} s)"
    )
    report("upload to first chart, 2000×500 CSV", result, "≥ 8×", theirs >= 8 * ours)


def visits_through_nginx(browser: Browser) -> None:
    work = "a first visit to PCA, through nginx"
    if not find_nginx():
        report(work, "skipped: nginx is not installed")
        return
    with behind_nginx(1) as site:
        tab = Tab(browser)
        size = (sum(fetched_by_visit(tab.page, f"{site.url}/pca").values()) + tab.moved) / 1e6
        again = sum("/static/" in name for name in fetched_by_visit(tab.page, f"{site.url}/pca"))
        tab.page.close()
    result = f"{size:.1f} MB; a second visit fetches {again} static files"
    report(work, result, "≤ 3.5 MB, none", size <= 3.5 and not again)


def main() -> None:
    with serve() as server, chromium() as browser, tempfile.TemporaryDirectory() as folder:
        visits_through_nginx(browser)
        for benchmark in first_chart, large_matrices, picture:
            benchmark(browser, server.url, Path(folder))


if __name__ == "__main__":
    main()
