"""A real server and a real Chromium, on loopback, for benchmarks and browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

ROOT = Path(__file__).parents[1]
STREAMLIT = (sys.executable, "-m", "streamlit", "run")
WINDOW: ViewportSize = {"width": 1440, "height": 900}
SLIDER = 'input[aria-label="Rank k"]'

# Quiet is counted in polls, not in time, which also passes while a busy machine does nothing.
_WATCH_TRAFFIC = """() => {
    if (window.traffic) return void (traffic.quietPolls = 0);
    // A message may have left before this watch began.
    window.traffic = { quietPolls: 0, uploads: 0, answerDueBy: Date.now() + 400 };
    // Not for ever: the server ignores a request for a fragment that has gone.
    const expectAnswer = () => (traffic.answerDueBy = Date.now() + 10_000);
    const answered = () => (traffic.answerDueBy = traffic.quietPolls = 0);
    const [sendMessage, sendFile] = [WebSocket, XMLHttpRequest].map((x) => x.prototype.send);
    WebSocket.prototype.send = function (data) {
        this.addEventListener("message", answered);
        expectAnswer();
        sendMessage.call(this, data);
    };
    XMLHttpRequest.prototype.send = function (data) {
        traffic.uploads++;
        this.addEventListener("loadend", () => traffic.uploads--);
        sendFile.call(this, data);
    };
    addEventListener("change", ({ target }) => target.type === "file" && expectAnswer(), true);
}"""
_IS_AT_REST = """() => {
    const isBusy = traffic.uploads || Date.now() < traffic.answerDueBy
        || document.querySelector(".svd-rank")?.unsent
        || !document.querySelector('[data-test-script-state="notRunning"]')
        || document.querySelector('[data-testid="stSkeleton"], .svd-restoring');
    traffic.quietPolls = isBusy ? 0 : traffic.quietPolls + 1;
    return traffic.quietPolls > 4;
}"""
_HOLDS_TEXT = "([css, text]) => document.querySelector(css)?.textContent.includes(text)"


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for(url: str) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        with suppress(OSError), direct.open(url, timeout=5):
            return
        time.sleep(0.1)
    raise TimeoutError(f"{url} did not answer")


@contextmanager
def serve(
    command: Sequence[str] = (*STREAMLIT, str(ROOT / "app.py")),
    base: str = "",
    env: Mapping[str, str] | None = None,
) -> Iterator[Server]:
    """Runs from an empty folder, so that nothing depends on the working directory."""
    port = free_port()
    flags = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "log"), "wb") as log:
        process = subprocess.Popen(
            [*command, *flags, f"--server.baseUrlPath={base}"],
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdout=log,
            stderr=log,
        )
        try:
            server = Server(port, process.pid, Path(log.name))
            wait_for(f"{server.url}{base}/_stcore/health")
            yield server
        finally:
            process.kill()
            process.wait()


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return os.environ.get("SVDLAB_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # An emulated GPU would compete with the server for the processor.
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=["--disable-gpu"]
        )
        yield browser
        browser.close()


def settle(page: Page) -> None:
    """Wait until the server has answered all that the page has sent, or is about to send."""
    page.evaluate(_WATCH_TRAFFIC)
    wait_until(page, _IS_AT_REST)


def wait_until(page: Page, condition: str, value: object = None) -> None:
    """Playwright's own waits look ever less often, and would idle for up to a second."""
    page.wait_for_function(condition, arg=value, polling=25, timeout=120_000)


def wait_for_element(page: Page, css: str, text: str = "") -> None:
    wait_until(page, _HOLDS_TEXT, [css, text])


def visit(page: Page, url: str) -> None:
    page.goto(url)
    page.evaluate(_WATCH_TRAFFIC)
    wait_for_element(page, "[data-rank]")
    settle(page)


def upload(page: Page, name: str, data: bytes, which: int = 0) -> None:
    page.locator("input[type=file]").nth(which).set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    )
