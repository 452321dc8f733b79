import numpy as np
import pytest

from svdlab.files import File
from svdlab.ui.runtime.deliveries import Delivery

CONTENT = np.random.default_rng(0).bytes(12_000_000)
MEGABIT = 125_000


@pytest.mark.parametrize(
    ("speed_at", "most_pieces", "longest"),
    [
        (lambda received: MEGABIT, 100, 1.1),
        (lambda received: 1000 * MEGABIT, 10, 0.1),
        (lambda received: 1000 * MEGABIT if received < 5e6 else MEGABIT, 50, 17),
    ],
    ids=["slow", "quick", "suddenly slow"],
)
def test_pieces_suit_the_line_and_add_up_to_the_file(speed_at, most_pieces, longest):
    seconds, arrived = [], b""
    delivery = Delivery(1, "a", bytes, 0, File("a", CONTENT), clock=lambda: sum(seconds))
    while not delivery.confirm(len(arrived)):
        place, piece = delivery.next_piece()
        assert (place, piece) == delivery.next_piece()  # a rerun repeats it
        seconds.append(len(piece) / speed_at(place["start"]))
        arrived += piece
    assert arrived == CONTENT
    assert len(seconds) <= most_pieces
    assert max(seconds) < longest
