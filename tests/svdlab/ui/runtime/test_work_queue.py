import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from svdlab.ui.runtime.process import slots_and_threads
from svdlab.ui.runtime.work_queue import WorkQueue


def test_jobs_wait_their_turn_and_are_told_their_place():
    queue, order, places = WorkQueue(1), [], {}
    waiting = threading.Semaphore(0)

    def job(name):
        def note(ahead):
            if name not in places:
                places[name] = ahead
                waiting.release()

        with queue.slot(note):
            order.append(name)

    with ThreadPoolExecutor(3) as pool, queue.slot():
        for name in "abc":
            pool.submit(job, name)
            waiting.acquire()
        assert order == []
    assert (order, places) == (list("abc"), {"a": 1, "b": 2, "c": 3})


def test_unwanted_work_never_starts_and_frees_its_place():
    queue, places = WorkQueue(1), []

    def leave(ahead):
        raise InterruptedError

    with queue.slot(), pytest.raises(InterruptedError), queue.slot(leave):
        pytest.fail("the job started")
    with queue.slot(places.append):
        assert places == [0]


@pytest.mark.parametrize("wanted", ["", "1", "3", "99"])
def test_slots_times_threads_fit_the_cores(monkeypatch, wanted):
    monkeypatch.setenv("SVDLAB_SLOTS", wanted)
    for cores in range(1, 33):
        slots, threads = slots_and_threads(cores)
        assert 1 <= slots * threads <= cores
