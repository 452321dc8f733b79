import os

import pytest
from playwright.sync_api import expect

from benchmarks import driver

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def require():
    """Skips for want of a program on a laptop, but never in CI."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
        return found

    return check


@pytest.fixture(scope="package")
def browser(require):
    require(driver.find_chromium(), "Chromium on PATH or in SVDLAB_CHROMIUM")
    with driver.chromium() as running:
        yield running


@pytest.fixture(scope="package")
def server():
    with driver.serve() as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture
def page(browser):
    """Fails the test on a script error, or on any request that would leave this machine."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    faults = []

    def stop(route):
        faults.append(route.request.url)
        route.abort()

    context.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:")), stop)
    context.on("weberror", lambda error: faults.append(error.error))
    yield context.new_page()
    context.close()
    assert faults == []
