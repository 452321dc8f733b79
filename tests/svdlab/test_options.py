from dataclasses import dataclass

import pytest

from svdlab.options import NUMBER, SWITCH, TEXTS, WHOLE, Options, choice, option


@dataclass(frozen=True)
class Base(Options):
    way: str = option("up", choice("up", "down"))
    names: tuple = option((), TEXTS)


@dataclass(frozen=True)
class More(Base):
    on: bool = option(False, SWITCH)
    size: float = option(1.0, NUMBER)
    k: int | None = option(None, WHOLE, view=True)


def test_options_are_spelled_as_in_a_link_and_read_back():
    options = More("down", ("東京", 'a,"b'), True, k=0)
    settings = {"way": "down", "names": '["東京","a,\\"b"]', "on": "1", "k": "0"}
    assert options.settings() == settings
    assert More.parse(settings | {"another page's": "x"}) == (options, [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("way", "left"),
        ("on", "yes"),
        ("size", "nan"),
        ("k", "1.5"),
        *(("names", text) for text in ("[1]", '"ab"', "[" * 9999, '["\\ud800"]')),
    ],
)
def test_what_does_not_fit_is_named_and_left_at_its_default(name, text):
    assert More.parse({name: text}) == (More(), [name])


def test_the_key_holds_all_that_a_result_depends_on():
    assert More(k=1).key() == More(k=2).key() != More(on=True).key()
    assert More(on=True).key(Base) == Base().key() != More(way="down").key(Base)
