"""A class of a hundred, ten of whom upload a 2000×1000 CSV, on one process and behind nginx."""

import argparse
import io
import multiprocessing
import os
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import numpy as np
import psutil

from benchmarks.driver import Server, chromium, serve
from benchmarks.measure import planted, report
from benchmarks.proxy import behind_nginx, fetched_by_visit, find_nginx, small_host
from benchmarks.visitor import Visitor
from svdcore.arrays import Floats
from svdlab import sharing
from svdlab.matrix import unlabelled

ARRIVALS_PER_SECOND = 10
PAUSES = {"hurried": (4, 12), "reading": (10, 30)}  # seconds between a visitor's steps
LESSON = np.random.default_rng(0).integers(1, 10, (12, 8)).astype(np.float64)
LINK = urlencode({"data": sharing.to_link(sharing.Saved(unlabelled(LESSON), "lesson"))})


@cache
def homework(shape: tuple[int, int]) -> tuple[Floats, bytes]:
    """A matrix, and its CSV from the first comma on: everyone has their own first cell."""
    A, out = np.round(planted(*shape) * 100, 6), io.BytesIO()
    np.savetxt(out, A, "%.6f", ",")
    return A, out.getvalue()[out.getvalue().index(b",") :]


def numbers(csv: bytes) -> Floats:
    return np.array([line.split(b",")[1:] for line in csv.splitlines()[1:]], dtype=np.float64)


def follows_the_lesson(visitor: Visitor, k: int) -> bool:
    U, s, Vt = np.linalg.svd(LESSON, full_matrices=False)
    return bool(np.allclose(numbers(visitor.download("Ak.csv")), U[:, :k] * s[:k] @ Vt[:k]))


def factors_own_matrix(visitor: Visitor, corner: int, shape: tuple[int, int]) -> bool:
    A, body = homework(shape)
    visitor.upload("m.csv", b"%d%s" % (corner, body))
    sigma, A, v = numbers(visitor.download("S.csv"))[0, 0], A.copy(), np.eye(shape[1])[0]
    A[0, 0] = corner
    for _ in range(12):  # the corner dominates, so power iteration converges at once
        v = A.T @ (A @ v)
        v /= np.linalg.norm(v)
    return bool(abs(np.linalg.norm(A @ v) / sigma - 1) < 1e-9)


@dataclass(frozen=True)
class Lesson:
    """`static` are the paths of the files that a browser fetches on its first visit."""

    url: str
    static: list[str]
    visitors: int
    shape: tuple[int, int]
    pause: tuple[int, int]

    def hold(self, number: int) -> int:
        """How many got their own right answer. All stay connected until the last is served."""
        with ExitStack() as connections, ThreadPoolExecutor(self.visitors) as pool:
            seats = range(self.visitors)
            return sum(pool.map(lambda seat: self._attend(number, seat, connections), seats))

    def fetch_static_files(self) -> None:
        with closing(HTTPConnection(urlsplit(self.url).netloc, timeout=120)) as connection:
            for path in self.static:
                connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
                answer = connection.getresponse()
                assert answer.read() and answer.status == 200, path

    def _attend(self, number: int, seat: int, connections: ExitStack) -> bool:
        rng, k = np.random.default_rng([number, seat]), 1 + seat % 8
        time.sleep(seat / ARRIVALS_PER_SECOND)
        self.fetch_static_files()
        visitor = connections.enter_context(Visitor(self.url, LINK))
        visitor.run()
        time.sleep(rng.uniform(*self.pause))
        visitor.set_rank(k)
        for route in ("derivation", "pca", "text")[seat % 3], "":
            time.sleep(rng.uniform(*self.pause))
            visitor.go_to(route)
        time.sleep(rng.uniform(*self.pause))
        is_right = follows_the_lesson(visitor, k)
        if seat % 10 == 0:
            corner = 1000 + self.visitors * number + seat
            is_right &= factors_own_matrix(visitor, corner, self.shape)
        return is_right


@contextmanager
def hosting(replicas: int, env: Mapping[str, str]) -> Iterator[tuple[str, list[Server]]]:
    """The address and the processes. With no replicas, one process serves everything."""
    if not replicas:
        with serve(env=env) as server:
            yield server.url, [server]
        return
    cores = str(max((os.cpu_count() or 1) // replicas, 1))
    with behind_nginx(replicas, {**env, "SVDLAB_CORES": cores}) as site:
        yield site.url, site.replicas


@contextmanager
def watching_memory(servers: list[Server]) -> Iterator[list[float]]:
    """Samples of the processes' resident sizes together, in MB."""
    processes = [psutil.Process(server.pid) for server in servers]
    samples, done = list[float](), threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            samples.append(sum(one.memory_info().rss for one in processes) / 2**20)

    with ThreadPoolExecutor(1) as watcher:
        watcher.submit(watch)
        try:
            yield samples
        finally:
            done.set()


def warm_up(url: str) -> None:
    """Loads every module that the class needs, the Japanese dictionary and the catalogue."""
    for query, routes in (LINK, ("derivation", "pca", "text")), ("lang=ja", ("text",)):
        with Visitor(url, query) as visitor:
            for route in routes:
                visitor.go_to(route)


def static_files(url: str) -> list[str]:
    with chromium() as browser:
        fetched = fetched_by_visit(browser.new_page(), f"{url}/pca")
    return [urlsplit(address).path for address in fetched if "/static/" in address]


def measure(host: str, lesson: Lesson, servers: list[Server], rounds: int) -> None:
    # The class runs in a process of its own, at low priority, as if on other machines.
    helper = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), os.nice, (10,))
    with helper, Visitor(lesson.url) as light, watching_memory(servers) as memory:

        def latency() -> float:
            time.sleep(0.2)
            return light.run()

        helper.submit(_prepare, lesson.shape).result()
        idle = np.median([latency() for _ in range(15)][3:])
        busy, resting, right = [], [], 0
        for number in range(rounds):
            job = helper.submit(lesson.hold, number)
            while not job.done():
                busy.append(latency())
            right += job.result()
            time.sleep(4 if rounds > 1 else 0)  # the server tidies up after they have left
            resting.append(memory[-1])

    total, (least, most) = lesson.visitors * rounds, lesson.pause
    work = (
        f"{host}: {lesson.visitors} visitors, a tenth uploading {lesson.shape[0]}×{lesson.shape[1]}"
    )
    result = f"{right} of {total} right; {max(memory):.0f} MB at most"
    report(work, result, "all, < 1.5 GB", right == total and max(memory) < 1500)
    middle, slow = np.percentile(busy, [50, 95]) / idle
    result = f"95%: {slow:.1f}× the idle {idle * 1e3:.0f} ms (median {middle:.1f}×)"
    report(f"{host}: a light visitor, while they pause {least}–{most} s", result, "< 3×", slow < 3)
    if rounds > 1:
        result = ", ".join(f"{size:.0f}" for size in resting) + " MB"
        is_level = resting[-1] < 1.15 * max(resting[:3])
        report(f"{host}: memory after each round", result, "no steady growth", is_level)


def _prepare(shape: tuple[int, int]) -> None:
    homework(shape)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicas", type=int, nargs="+", default=[0, 2], help="0: no nginx")
    parser.add_argument("--visitors", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--pace", choices=PAUSES, default="hurried")
    parser.add_argument("--small-host", action="store_true", help="its limits; 1000×500 uploads")
    given = parser.parse_args()
    env, shape = (small_host(), (1000, 500)) if given.small_host else ({}, (2000, 1000))
    for replicas in given.replicas:
        host = f"nginx and {replicas} replicas" if replicas else "one process"
        if replicas and not find_nginx():
            report(host, "skipped: nginx is not installed")
            continue
        with hosting(replicas, env) as (url, servers):
            for server in servers:
                warm_up(server.url + urlsplit(url).path)
            lesson = Lesson(url, static_files(url), given.visitors, shape, PAUSES[given.pace])
            measure(host, lesson, servers, given.rounds)


if __name__ == "__main__":
    main()
