"""Rounds of twenty visitors, each uploading a different 2000×1000 CSV at once."""

import io
import multiprocessing
import os
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import psutil

from benchmarks.driver import Server, serve
from benchmarks.measure import planted, report
from benchmarks.visitor import Visitor

VISITORS = 20
ROUNDS = 12  # resting memory wanders by 50 MB, so a few rounds can look like a trend


def crowd(server: Server, body: bytes, round_number: int) -> tuple[list[tuple[int, float]], int]:
    """Each visitor's (corner entry, σ₁), and how many were told that they had to wait.

    Everyone's file differs in its first cell, and all stay connected until the last is served.
    """
    corners = [1000 + 50 * round_number + index for index in range(VISITORS)]
    with ExitStack() as stack, ThreadPoolExecutor(VISITORS) as pool:
        visitors = [stack.enter_context(Visitor(server)) for _ in corners]
        for visitor in visitors:
            visitor.run()
        list(
            pool.map(
                lambda who, corner: who.upload("m.csv", b"%d%s" % (corner, body)), visitors, corners
            )
        )
    answers = [
        (corner, who.view["spectral"][0]) for who, corner in zip(visitors, corners, strict=True)
    ]
    return answers, sum(any("busy" in alert for alert in who.alerts) for who in visitors)


def is_right(A: np.ndarray, corner: int, sigma: float) -> bool:
    A[0, 0], v = corner, np.eye(A.shape[1])[0]
    for _ in range(12):  # the corner dominates, so power iteration converges at once
        v = A.T @ (A @ v)
        v /= np.linalg.norm(v)
    return bool(abs(np.linalg.norm(A @ v) / sigma - 1) < 1e-9)


def main() -> None:
    A, out = np.round(planted(2000, 1000) * 100, 6), io.BytesIO()
    np.savetxt(out, A, "%.6f", ",")
    body = out.getvalue()[out.getvalue().index(b",") :]
    # The crowd runs in a process of its own, at low priority, as if on other machines.
    helper = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), os.nice, (10,))
    with serve() as server, Visitor(server) as light, helper:
        process, memory, done = psutil.Process(server.pid), [], threading.Event()

        def watch() -> None:
            while not done.wait(0.05):
                memory.append(process.memory_info().rss / 2**20)

        def latency() -> float:
            time.sleep(0.3)
            return light.run()

        threading.Thread(target=watch, daemon=True).start()
        idle = np.median([latency() for _ in range(25)][5:])
        busy, answers, resting, seconds, waited = [], [], [], [], 0
        for round_number in range(ROUNDS):
            start, job = time.perf_counter(), helper.submit(crowd, server, body, round_number)
            while not job.done():
                busy.append(latency())
            seconds.append(time.perf_counter() - start)
            answers += job.result()[0]
            waited += job.result()[1]
            for _ in range(5):
                latency()
            resting.append(memory[-1])
        done.set()

    right = sum(is_right(A, *answer) for answer in answers)
    result = (
        f"{right} of {len(answers)} right; {waited} saw the queue; {np.median(seconds):.0f} s a "
        f"round"
    )
    report(
        f"{VISITORS} uploads of 2000×1000 at once, {ROUNDS} rounds",
        result,
        "all",
        right == len(answers),
    )
    middle, slow = np.percentile(busy, [50, 95]) / idle
    result = f"{middle:.1f}× the idle {idle * 1e3:.0f} ms (95%: {slow:.1f}×)"
    report("a visitor on `blocks` meanwhile", result, "< 3×", middle < 3)
    report("peak memory", f"{max(memory):.0f} MB", "< 1.5 GB", max(memory) < 1500)
    result = ", ".join(f"{size:.0f}" for size in resting) + " MB"
    report(
        "memory after each round", result, "no steady growth", resting[-1] < 1.15 * max(resting[:2])
    )


if __name__ == "__main__":
    main()
