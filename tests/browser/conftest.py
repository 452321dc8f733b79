import pytest
from playwright.sync_api import expect

from benchmarks import driver

expect.set_options(timeout=30_000)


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
def new_page(browser):
    """Fails the test on a script error, or on any request that would leave this machine."""
    contexts, faults = [], []

    def stop(route):
        faults.append(route.request.url)
        route.abort()

    def open_one(**options):
        context = browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options)
        context.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:")), stop)
        context.on("weberror", lambda error: faults.append(error.error))
        contexts.append(context)
        return context.new_page()

    yield open_one
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
