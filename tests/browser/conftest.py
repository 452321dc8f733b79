import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks import driver

PATIENCE_MS = 90_000  # a busy machine must not fail a test
expect.set_options(timeout=PATIENCE_MS)
LOOPBACK_ONLY = "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# A page lives for seconds, so compiling its scripts well and collecting its garbage never pay.
SHORT_LIVED_PAGES = (
    "--js-flags=--no-opt --single-threaded-gc --no-memory-reducer --no-flush-bytecode "
    "--min-semi-space-size=64 --initial-old-space-size=1024"
)
# Without a GPU, Streamlit's spinners and fades take a third of the cost of a visit.
NO_ANIMATION = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { animation: none !important; transition: none !important }");
  document.adoptedStyleSheets = [sheet];
}"""


@pytest.fixture(scope="package")
def profile(require, tmp_path_factory):
    """One window for most tests. Its cache of Streamlit's scripts halves the cost of a visit."""
    require(driver.find_chromium(), "Chromium on PATH or in SVDLAB_CHROMIUM")
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("chromium"),
            executable_path=driver.find_chromium(),
            args=[*LOOPBACK_ONLY, "--disable-gpu", SHORT_LIVED_PAGES],
            viewport=driver.WINDOW,
        )
        context.add_init_script("if (location.protocol === 'http:') localStorage.clear()")
        context.add_init_script(NO_ANIMATION)
        yield context
        context.close()


@pytest.fixture(scope="package")
def server():
    with driver.serve() as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture
def new_page(profile):
    """Fails the test on a script error, or on any request that would leave this machine.

    A page with options has a context of its own, and so an empty cache.
    """
    own_contexts, faults, earlier_pages = [], [], profile.pages

    def check(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "blob:", "data:")):
            faults.append(request.url)

    def note(error):
        faults.append(error.error)

    def watched(context):
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", check)
        context.on("weberror", note)
        return context

    def open_one(**options):
        if not options:
            return profile.new_page()
        own_contexts.append(profile.browser.new_context(**{"viewport": driver.WINDOW} | options))
        own_contexts[-1].add_init_script(NO_ANIMATION)
        return watched(own_contexts[-1]).new_page()

    watched(profile)
    yield open_one
    for opened in *own_contexts, *(page for page in profile.pages if page not in earlier_pages):
        opened.close()
    profile.set_offline(False)
    profile.remove_listener("request", check)
    profile.remove_listener("weberror", note)
    assert faults == []


@pytest.fixture
def page(profile, new_page, server, monkeypatch):
    """The window's first tab, put back as it was: a new tab makes a visit cost half as much again.

    An init script cannot be taken back, so a test that needs one calls `new_page()`.
    """
    tab, listeners = profile.pages[0], []
    listen = tab.on

    def listen_for_this_test(event, listener):
        listeners.append((event, listener))
        listen(event, listener)

    monkeypatch.setattr(tab, "on", listen_for_this_test)
    monkeypatch.setattr(tab, "add_init_script", None)
    tab.bring_to_front()
    yield tab
    for event, listener in listeners:
        tab.remove_listener(event, listener)
    profile.set_offline(False)
    tab.goto(f"{server.url}/_stcore/health")
    tab.evaluate("sessionStorage.clear()")
    tab.set_viewport_size(driver.WINDOW)
    tab.emulate_media(media="null", color_scheme="light")
