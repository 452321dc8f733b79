import threading

from svdlab.ui.runtime import process
from tests.pages.driving import load, start


def test_the_thread_that_does_a_job_sets_its_own_blas_limit(monkeypatch):
    limits = []

    class PerThreadBlas:
        def limit(self, **given):
            limits.append((threading.current_thread(), given["limits"]))

    monkeypatch.setattr(process, "_blas_libraries", lambda modules: PerThreadBlas())
    app = load(start(), b"1,2\n3,5\n4,11")
    earlier = {thread for thread, _ in limits}
    limits.clear()
    load(app, b"1,2\n3,5\n4,12")  # each run has a new thread
    assert {count for _, count in limits} == {process.share()}
    assert earlier.isdisjoint(thread for thread, _ in limits)
