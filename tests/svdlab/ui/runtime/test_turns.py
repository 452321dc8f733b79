import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from svdlab.ui.runtime.turns import Turns


def test_runs_do_not_overlap():
    turns, inside, crowds = Turns(turn_seconds=600), [], []

    def run(number):
        with turns.turn():
            inside.append(number)
            threading.Thread().start()  # lets the others run
            crowds.append(len(inside))
            inside.remove(number)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run, range(200)))
    assert crowds == [1] * 200


@pytest.mark.parametrize("turn_seconds", [0, 0.001])
def test_a_run_that_outlasts_its_turn_holds_nobody_up(turn_seconds):
    turns, order = Turns(turn_seconds), []
    with turns.turn():
        with turns.turn():
            order.append("second")
        order.append("first")
    assert order == ["second", "first"]
