"""A 100,000×30,000 matrix of 10 million entries in the app: every tab and download, centred."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import scipy.io
from playwright.sync_api import Page

from benchmarks.driver import chromium, serve, settle, visit
from benchmarks.measure import report, zipf_counts

SHAPE, ENTRIES = (100_000, 30_000), 10_000_000


def write_matrix(path: Path) -> None:
    """As Matrix Market, which takes more memory to read than .npz."""
    counts = zipf_counts(*SHAPE, 124).astype(np.int32)
    assert counts.nnz >= ENTRIES
    scipy.io.mmwrite(path, counts)


def peak_megabytes(pid: int) -> float:
    """Linux keeps each process's highest resident size."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6


def open_centred(page: Page, url: str, path: Path) -> None:
    visit(page, url)
    page.locator("input[type=file]").first.set_input_files(path)
    page.get_by_text(f"settings for {path.name}").wait_for()
    settle(page)
    page.get_by_text("Centre", exact=True).click()
    page.get_by_text("of the variance").first.wait_for()
    settle(page)


def use_everything(page: Page) -> None:
    main = page.get_by_test_id("stMain")
    for index in range(main.get_by_role("tab").count()):
        main.get_by_role("tab").nth(index).click()
        settle(page)
        buttons = main.locator('[class*="st-key-download-"] button:visible')
        for place in range(buttons.count()):
            with page.expect_download() as started:
                buttons.nth(place).click()
            assert started.value.path().stat().st_size
            settle(page)
        assert not main.get_by_test_id("stAlertContentError").count()


def measure(page: Page, path: Path) -> None:
    with serve() as server:
        start = time.perf_counter()

        def row(work: str) -> None:
            peak, seconds = peak_megabytes(server.pid), time.perf_counter() - start
            result = f"{peak:.0f} MB at most, after {seconds:.0f} s"
            report(f"sparse {SHAPE[0]:,}×{SHAPE[1]:,}: {work}", result, "≤ 1500 MB", peak <= 1500)

        open_centred(page, server.url, path)
        row("opened, then centred")
        use_everything(page)
        row("every tab and download of Decompose")
        page.get_by_test_id("stSidebar").get_by_role("link", name="PCA").click()
        page.get_by_role("heading", name="PCA", level=1).wait_for()
        settle(page)
        use_everything(page)
        row("and of PCA")


def main() -> None:
    with TemporaryDirectory() as folder, chromium() as browser:
        write_matrix(path := Path(folder) / "counts.mtx")
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(600_000)
        measure(page, path)


if __name__ == "__main__":
    main()
