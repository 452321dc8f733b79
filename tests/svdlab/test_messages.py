import copy
import pickle

import pytest

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import listed, msg, plural, render, sentences


def shouting(template, many, count):
    return {", ": "+", " ": "_"}.get(template) or f"<{template}>"


def test_a_message_is_its_english_and_keeps_its_parts():
    rows = plural("{count:,} row of {name}.", "{count:,} rows of {name}.", 1200, name="{x}")
    both = sentences(msg("Kept: {items}.", items=listed([msg("a"), "b", "c"], 2)), "", rows)
    assert both == "Kept: a, b and 1 more. 1,200 rows of {x}."
    for kept in both, pickle.loads(pickle.dumps(both)), copy.deepcopy(both):
        assert render(kept, shouting) == "<Kept: <<a>+b and 1 more>.>_<1,200 row of {x}.>"


def test_an_error_keeps_its_template():
    with pytest.raises(InputError, match=r"^k is 3\.$") as caught:
        raise InputError(msg("k is {k}.", k=3))
    assert render(message_of(caught.value), shouting) == "<k is 3.>"
