"""The hosting recipe, on loopback: replicas of the app behind `deploy/nginx.conf`."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.driver import ROOT, Server, free_port, serve, visit, wait_for

BASE = "/svd"


@dataclass(frozen=True)
class Site:
    url: str
    replicas: list[Server]
    logs: Path


def find_nginx() -> str | None:
    return shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


def small_host() -> dict[str, str]:
    lines = (ROOT / "deploy/small-host.env").read_text(encoding="utf-8").splitlines()
    return dict(line.split("=") for line in lines if not line.startswith("#"))


def _configuration(folder: Path, port: int, replicas: list[Server]) -> str:
    """The shipped file with other ports and folders, and a header that names the replica."""
    site = (ROOT / "deploy/nginx.conf").read_text(encoding="utf-8")
    servers = "".join(f"server 127.0.0.1:{replica.port};" for replica in replicas)
    site = re.sub(r"(\s*server 127\.0\.0\.1:\d+;)+", servers, site)
    for shipped, here in (
        ("127.0.0.1:8500;", f"127.0.0.1:{free_port()};"),
        ("listen 8080;", f"listen 127.0.0.1:{port};"),
        ("/var/log/nginx", str(folder)),
        ("/var/cache", str(folder)),
        ("add_header Set-Cookie", "add_header X-Replica $upstream_addr; add_header Set-Cookie"),
    ):
        site = site.replace(shipped, here)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    return (  # around it, Debian's defaults
        f"daemon off; worker_processes auto; pid {folder}/pid; "
        "events { worker_connections 768; } "
        f"http {{ access_log off; sendfile on; {paths}\n{site} }}"
    )


@contextmanager
def behind_nginx(count: int, env: Mapping[str, str] | None = None) -> Iterator[Site]:
    with ExitStack() as stack:
        folder, port = Path(stack.enter_context(tempfile.TemporaryDirectory())), free_port()
        folder.chmod(0o755)  # under root, nginx's workers run as another user
        replicas = [stack.enter_context(serve(base=BASE, env=env)) for _ in range(count)]
        (path := folder / "nginx.conf").write_text(_configuration(folder, port, replicas))
        command = [find_nginx() or "nginx", "-e", str(folder / "error.log"), "-c", str(path)]
        stack.callback(stack.enter_context(subprocess.Popen(command)).terminate)
        url = f"http://127.0.0.1:{port}{BASE}"
        wait_for(f"{url}/_stcore/health")
        yield Site(url, replicas, folder)


def fetched_by_visit(page: Page, url: str) -> dict[str, int]:
    """The bytes that cross the network for each address, until a page's charts are drawn."""
    page.add_init_script("performance.setResourceTimingBufferSize(2000)")
    visit(page, url)
    page.wait_for_selector(".js-plotly-plot .main-svg", state="attached")
    page.wait_for_load_state("networkidle")
    entries = page.evaluate("performance.getEntries().map(x => [x.name, x.transferSize])")
    return {address: size for address, size in entries if size}
