import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from benchmarks.driver import ROOT, SLIDER, free_port, serve, visit, wait_for
from svdlab import read_matrix
from tests.browser.actions import (
    best_rank,
    download,
    drawn_numbers,
    go_to,
    load,
    open_tab,
    set_rank,
)
from tests.samples import labelled_csv

A = np.random.default_rng(0).integers(1, 10, (5, 4)).astype(float)
PRESET = dict(
    line.split("=") for line in (ROOT / "deploy/small-host.env").read_text().splitlines()[1:]
)


@contextmanager
def nginx(program, folder, replicas):
    """The shipped configuration, with only its ports changed, and a header naming the replica."""
    port, site = free_port(), (ROOT / "deploy/nginx.conf").read_text()
    site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
    site = site.replace(
        "proxy_buffering off;", "proxy_buffering off; add_header X-Replica $upstream_addr;"
    )
    for default, replica in zip((8501, 8502), replicas, strict=True):
        site = site.replace(f":{default};", f":{replica.port};")
    site = site.replace("/var/log/nginx", str(folder))
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http "
        f"{{ access_log off; {paths}\n{site} }}"
    )
    process = subprocess.Popen([program, "-e", folder / "error.log", "-c", folder / "nginx.conf"])
    try:
        wait_for(f"http://127.0.0.1:{port}/svd/_stcore/health")
        yield f"http://127.0.0.1:{port}/svd"
    finally:
        process.terminate()
        process.wait()


def test_two_replicas_behind_nginx_under_a_sub_path(page, require, tmp_path):
    program = require(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
    with ExitStack() as stack:
        replicas = [stack.enter_context(serve(base="/svd", env=PRESET)) for _ in range(2)]
        url, served = stack.enter_context(nginx(program, tmp_path, replicas)), set()
        for _ in range(40):
            page.context.clear_cookies()
            replica = page.request.get(f"{url}/").headers["x-replica"]
            if replica in served:
                continue
            served.add(replica)
            visit(page, f"{url}/pca?example=planted&k=5")
            expect(page.get_by_text("5 components keep")).to_be_visible()
            expect(page.get_by_text("10MB per file")).to_be_visible()
            go_to(page, "Decompose")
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
        for replica in replicas:
            psutil.Process(replica.pid).kill()
        assert page.request.get(link).status == 502
    logs = "".join(path.read_text() for path in tmp_path.glob("*.log"))
    assert " 502 " in logs
    assert "data=" not in logs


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
    with serve([str(tmp_path / "env/bin/svdlab")]) as server:
        for route, hint in (
            ("image", "Chelsea"),
            ("text?example=survey&lang=ja", "グループ 1"),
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
