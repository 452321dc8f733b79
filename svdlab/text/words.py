"""Cutting text into terms, in languages with spaces and in Japanese."""

import re
import unicodedata
from collections.abc import Iterator

# Function words only: lists that also drop "system" or "computer" lose real topics.
STOP_WORDS = frozenset(
    """
    a about above after again against all also although am among an and another any are as at be
    because been before being below between both but by can could did do does doing down during
    each either for from further had has have having he her here hers him his how however i if in
    into is it its itself just may me might more most much must my neither no nor not of off on
    once only onto or other our out over own same shall she should since so some such than that
    the their them then there these they this those though through thus to too under until up upon
    us very was we were what when where whether which while who whom whose why will with within
    without would you your
    あと ある あれ いい いく いる うち から くる ここ こと この これ さらに しかし した
    して する そう そこ そして その それ たち ため だけ つい ついて とき ところ とても どう
    どの ない など なる はず ほう ほど また まで もう もっと もの よい よう よく より られ
    れる わけ 私 事 時 中
    """.split()
)

_KANJI, _HIRAGANA, _KATAKANA = "\u3400-\u9fff\uf900-\ufaff々〆", "\u3041-\u3096", "\u30a1-\u30fa"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e"  # vowel signs, which \w omits
_RUN = re.compile(
    rf"([{_KANJI}]+)|([{_KATAKANA}][{_KATAKANA}ー]+)|([{_HIRAGANA}][{_HIRAGANA}ー]*)"
    rf"|((?:[^\W_{_KANJI}\u3041-\u30ff]|[{_MARKS}])+)"
)
_ASCII_WORD = re.compile(r"[a-z0-9]{2,}")
_PARTICLES = "から|まで|より|[でにとへ][はもの]|[はがをにのともでへや]"
_LEADING_PARTICLE = re.compile(_PARTICLES)
_KANA_NOUN = re.compile(rf"(.{{2,8}}?)(?:{_PARTICLES}|です|でした|だ)(?:[あいしすなで].*)?")
_VERB_ENDING = re.compile(
    r".*(ます|ました|ません|です|った|って|ない|[きしれいん][たてる]|する|ある|なる)$"
)


def terms_of(text: str) -> list[str]:
    """Lower-case words. Japanese is cut where the script changes, with no dictionary."""
    if text.isascii():
        return [word for word in _ASCII_WORD.findall(text.lower()) if not word.isdigit()]
    text = unicodedata.normalize("NFKC", text).casefold()
    terms: list[str] = []
    for found in _RUN.finditer(text):
        kanji, katakana, hiragana, word = found.groups()
        if kanji:
            terms.extend(_kanji_terms(kanji))
        elif katakana:
            terms.append(katakana)
        elif hiragana:
            follows_word = text[found.start() - 1 : found.start()].isalnum()
            terms.extend(_hiragana_terms(hiragana, follows_word))
        elif len(word) > 1 and not word.isdigit():
            terms.append(word)
    return terms


def stem(term: str) -> str:
    """A plural and its singular, or サーバー and サーバ, count as one term."""
    if (
        len(term) <= 3
        or not term.endswith(("s", "ー"))
        or term.endswith(("ss", "us", "is", "news"))
    ):
        return term
    if term.endswith("ies") and len(term) > 4:
        return term[:-3] + "y"
    return term[:-2] if term.endswith(("sses", "xes", "ches", "shes")) else term[:-1]


def is_unspaced(term: str) -> bool:
    return term >= "\u3041" and term < "\ua000"


def _kanji_terms(run: str) -> Iterator[str]:
    """A compound and its parts, which are mostly pairs: 機械学習 gives 機械 and 学習 too."""
    if len(run) <= 6:
        yield run
    if len(run) > 2:
        has_prefix = len(run) % 2 == 1 and run[0] in "新再非不未無超全各大小高低副総約第"
        yield from (run[start : start + 2] for start in range(has_prefix, len(run) - 1, 2))


def _hiragana_terms(run: str, follows_word: bool) -> Iterator[str]:
    """Most hiragana is grammar. A noun such as りんご stands between particles."""
    if follows_word:
        if not (particle := _LEADING_PARTICLE.match(run)):
            return  # the ending of the verb or adjective before it
        run = run[particle.end() :]
    noun = found[1] if (found := _KANA_NOUN.fullmatch(run)) else run
    if 2 <= len(noun) <= 8 and not _VERB_ENDING.match(noun):
        yield noun
