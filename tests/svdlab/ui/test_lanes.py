import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from svdlab.ui.lanes import Lane


def test_runs_do_not_overlap():
    lane, inside, crowds = Lane(turn_seconds=600), [], []

    def run(number):
        with lane.turn():
            inside.append(number)
            threading.Thread().start()  # lets the others run
            crowds.append(len(inside))
            inside.remove(number)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run, range(200)))
    assert crowds == [1] * 200


@pytest.mark.parametrize("turn_seconds", [0, 0.001])
def test_a_run_that_outlasts_its_turn_holds_nobody_up(turn_seconds):
    lane, order = Lane(turn_seconds), []
    with lane.turn():
        with lane.turn():
            order.append("second")
        order.append("first")
    assert order == ["second", "first"]
