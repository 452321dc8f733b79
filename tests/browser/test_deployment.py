import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from benchmarks.driver import ROOT, SLIDER, serve, visit
from benchmarks.proxy import behind_nginx, fetched_by_visit, find_nginx, small_host
from svdlab import read_matrix
from tests.browser.actions import (
    best_rank,
    download,
    drawn_numbers,
    load,
    open_tab,
    set_rank,
)
from tests.samples import labelled_csv

A = np.random.default_rng(0).integers(1, 10, (5, 4)).astype(float)
HEALTH_CHECK = json.loads(re.search("HEALTHCHECK CMD (.*)", (ROOT / "Dockerfile").read_text())[1])


@pytest.fixture
def site(require):
    require(find_nginx(), "nginx")
    with behind_nginx(2, small_host()) as running:
        yield running


def test_two_replicas_behind_nginx_under_a_sub_path(new_page, site):
    page, url = new_page(locale="en"), site.url  # with an empty cache
    first, second = (fetched_by_visit(page, f"{url}/pca") for _ in range(2))
    assert any("PlotlyChart" in address for address in first)
    assert sum(first.values()) < 3.5e6
    assert [address for address in second if "/static/" in address] == []

    served = set()
    for _ in range(40):
        page.context.clear_cookies()
        replica = page.request.get(f"{url}/").headers["x-replica"]
        if replica in served:
            continue
        served.add(replica)
        visit(page, f"{url}/?example=planted&k=5")
        expect(page.get_by_text("5 components keep")).to_be_visible()
        expect(page.get_by_text("10MB per file")).to_be_visible()
        load(page, "test.csv", labelled_csv(A))
        set_rank(page, 2)
        assert_allclose(drawn_numbers(page, 1), best_rank(A, 2).ravel(), rtol=0.006)
        open_tab(page, "Download")
        assert_allclose(read_matrix(download(page, "Ak.csv")).values, best_rank(A, 2))
    assert len(served) == 2

    page.get_by_text("Share", exact=True).click()
    link = page.get_by_test_id("stCode").inner_text()
    assert link.startswith(f"{url}") and "data=" in link
    visit(other := page.context.new_page(), link)
    open_tab(other, "Download")
    assert_allclose(read_matrix(download(other, "Ak.csv")).values, best_rank(A, 2))

    for spelling in "svd", "/svd", "/svd/":
        assert is_healthy(site.replicas[0], spelling)
    for replica in site.replicas:
        psutil.Process(replica.pid).kill()
    assert page.request.get(link).status == 502
    assert not is_healthy(site.replicas[0], "svd")
    # The replicas are gone, so this comes from nginx's own cache.
    script = next(address for address in first if "PlotlyChart" in address)
    assert page.request.get(script).headers["content-encoding"] == "gzip"
    logs = "".join(path.read_text() for path in site.logs.glob("*.log"))
    assert " 502 " in logs
    assert "data=" not in logs


def is_healthy(server, base):
    """By the Dockerfile's own command."""
    settings = {"STREAMLIT_SERVER_BASE_URL_PATH": base, "STREAMLIT_SERVER_PORT": str(server.port)}
    command = [sys.executable, *HEALTH_CHECK[1:]]
    return subprocess.run(command, env=os.environ | settings, capture_output=True).returncode == 0


@pytest.mark.skipif(not os.environ.get("CI"), reason="builds and installs the package; set CI=1")
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_serves_the_app(page, tmp_path, origin):
    def run(*command):
        return subprocess.run(
            command, check=True, cwd=tmp_path, stdout=subprocess.PIPE, text=True
        ).stdout

    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", ROOT)
        package = next(tmp_path.glob("svdlab-*.whl"))
    run(sys.executable, "-m", "venv", "env")
    run(tmp_path / "env/bin/pip", "install", "-q", "--no-compile", package)
    home = Path(
        run(tmp_path / "env/bin/python", "-c", "import svdlab; print(svdlab.__file__)")
    ).parents[1]
    assert home.is_relative_to(tmp_path)
    assert not {"app.py", "pages"} & {path.name for path in home.iterdir()}
    example = (ROOT / "README.md").read_text("utf-8").split("```python")[1].split("```")[0]
    shown = f"{example}print(svdlab.decompose(fit.scores)._repr_html_())"
    assert "Rank k" in run(tmp_path / "env/bin/python", "-c", shown)
    with serve([str(tmp_path / "env/bin/svdlab")]) as server:
        for route, hint in (
            ("image", "Chelsea"),
            ("text?example=survey&lang=ja", "温泉, 露天風呂"),
            ("derivation?lang=en", "Download as LaTeX"),
            ("?example=penguins", "Palmer"),
        ):
            visit(page, f"{server.url}/{route}")
            expect(page.get_by_test_id("stMain")).to_contain_text(hint)
        expect(page.locator(SLIDER)).to_have_css("accent-color", "rgb(31, 111, 197)")
        load(page, "test.csv", labelled_csv(A))
        set_rank(page, 2)
        open_tab(page, "Download")
        assert_allclose(read_matrix(download(page, "Ak.csv")).values, best_rank(A, 2))
