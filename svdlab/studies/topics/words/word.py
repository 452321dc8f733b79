"""What a word is, and which words carry no subject."""

import unicodedata
from typing import Literal, NamedTuple

PartOfSpeech = Literal["noun", "verb", "adjective"]
PARTS_OF_SPEECH: tuple[PartOfSpeech, ...] = ("noun", "verb", "adjective")

KANJI = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f々〆"
KANA = "\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f"

# Function words only: lists that also drop "system" or "computer" lose real topics.
ENGLISH_STOP_WORDS = frozenset(
    """
    a about above after again against all also although am among an and another any are as at be
    because been before being below between both but by can could did do does doing down during
    each either for from further had has have having he her here hers him his how however i if in
    into is it its itself just may me might more most much must my neither no nor not of off on
    once only onto or other our out over own same shall she should since so some such than that
    the their them then there these they this those though through thus to too under until up upon
    us very was we were what when where whether which while who whom whose why will with within
    without would you your
    """.split()
)
STOP_WORDS = ENGLISH_STOP_WORDS | frozenset(
    """
    あと ある いただく いる うち おく くださる くれる こと ござる すぎる すみません する ため
    つく できる とき ところ とも なし なる はず ほう ほしい もの もらう やる よる 一方 上 下 中 他
    以上 以下 以外 前 場合 対する 後 思う 感じる 方 時 気 言う 関する 際
    """.split()
)


class Word(NamedTuple):
    """Words with one `key` count as one term. A search for one of its `parts` finds it too.

    `part_of_speech` is known for Japanese alone.
    """

    key: str
    spelling: str
    parts: tuple[str, ...] = ()
    part_of_speech: PartOfSpeech | None = None


class Span(NamedTuple):
    """Where a word stands in its text."""

    start: int
    end: int
    word: Word


def folded(text: str) -> str:
    """Without differences of case or width."""
    return unicodedata.normalize("NFKC", text).casefold()


def negated(key: str) -> str:
    return f"¬{key}"
