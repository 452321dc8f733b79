"""Rounds of a class of a hundred on one server, ten of whom upload a 2000×1000 CSV each."""

import argparse
import io
import multiprocessing
import os
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks.driver import ROOT, Server, serve
from benchmarks.measure import planted, report
from benchmarks.visitor import Visitor
from svdcore.arrays import Floats
from svdlab import sharing
from svdlab.matrix import unlabelled

VISITORS, ARRIVAL_SECONDS = 100, 10
# Seconds between a visitor's steps. Every fifth round is at a reader's pace, and the rest hurry.
READING, HURRIED = (10, 30), (4, 12)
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


def lesson(server: Server, round_number: int, shape: tuple[int, int], pace: tuple[int, int]) -> int:
    """How many got their own right answer. All stay connected until the last is served."""
    homework(shape)

    def attend(seat: int) -> bool:
        rng, k = np.random.default_rng([round_number, seat]), 1 + seat % 8
        time.sleep(seat * ARRIVAL_SECONDS / VISITORS)
        visitor = stack.enter_context(Visitor(server, LINK))
        visitor.run()
        time.sleep(rng.uniform(*pace))
        visitor.set_rank(k)
        for route in ("derivation", "pca", "text")[seat % 3], "":
            time.sleep(rng.uniform(*pace))
            visitor.go_to(route)
        time.sleep(rng.uniform(*pace))
        is_right = follows_the_lesson(visitor, k)
        if seat % 10 == 0:
            is_right &= factors_own_matrix(visitor, 1000 + VISITORS * round_number + seat, shape)
        return is_right

    with ExitStack() as stack, ThreadPoolExecutor(VISITORS) as pool:
        return sum(pool.map(attend, range(VISITORS)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument(
        "--small-host", action="store_true", help="its limits, and 1000×500 uploads"
    )
    given = parser.parse_args()
    preset = (ROOT / "deploy/small-host.env").read_text(encoding="utf-8").splitlines()[1:]
    env = dict(line.split("=") for line in preset if given.small_host)
    shape = (1000, 500) if given.small_host else (2000, 1000)
    # The class runs in a process of its own, at low priority, as if on other machines.
    helper = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), os.nice, (10,))
    with serve(env=env) as server, Visitor(server) as light, helper:
        process, memory, done = psutil.Process(server.pid), [], threading.Event()

        def watch() -> None:
            while not done.wait(0.05):
                memory.append(process.memory_info().rss / 2**20)

        def latency() -> float:
            time.sleep(0.3)
            return light.run()

        threading.Thread(target=watch, daemon=True).start()
        with Visitor(server, "example=japanese&lang=ja") as japanese:
            japanese.go_to("text")  # loads the dictionary and the catalogue
        idle, resting, right = [latency() for _ in range(25)][5:], [], 0
        busy: dict[tuple[int, int], list[float]] = {}
        for round_number in range(given.rounds):
            pace = READING if round_number % 5 == 1 else HURRIED
            job = helper.submit(lesson, server, round_number, shape, pace)
            while not job.done():
                busy.setdefault(pace, []).append(latency())
            right += job.result()
            idle += [latency() for _ in range(14)][8:]
            resting.append(memory[-1])
        done.set()

    total = VISITORS * given.rounds
    work = f"{VISITORS} visitors, ten uploading {shape[0]}×{shape[1]}, {given.rounds} rounds"
    report(work, f"{right} of {total} right", "all", right == total)
    usual = np.median(idle)
    for (least, most), latencies in sorted(busy.items(), reverse=True):
        middle, slow = np.percentile(latencies, [50, 95]) / usual
        result = f"95%: {slow:.1f}× the idle {usual * 1e3:.0f} ms (median {middle:.1f}×)"
        report(f"a light visitor, while they pause {least}–{most} s", result, "< 3×", slow < 3)
    report("peak memory", f"{max(memory):.0f} MB", "< 1.5 GB", max(memory) < 1500)
    result = ", ".join(f"{size:.0f}" for size in resting) + " MB"
    report(
        "memory after each round", result, "no steady growth", resting[-1] < 1.15 * max(resting[:3])
    )


if __name__ == "__main__":
    main()
