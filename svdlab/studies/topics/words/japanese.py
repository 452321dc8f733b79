"""Japanese words, built from Sudachi's morphemes.

The small dictionary cuts finer than a reader does: 駐車|場, 不|親切, おいしく|なかっ|た. So each
morpheme gets a one-letter tag, and a pattern over a text's tags finds the whole words.
"""

import re
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from svdlab.studies.topics.words.word import KANA, KANJI, PartOfSpeech, Span, Word, folded, negated

NOUN, NA_ADJECTIVE, ADJECTIVE, VERB = "n", "N", "a", "v"
SHORT_NOUN = "k"  # one kanji, which ends the noun before it: 委員|会, 清潔|感
TIME_NOUN = "m"  # 毎日 and 時 stand alone
FINAL_ADJECTIVE = "A"  # おいしい as against おいしく: おいしいじゃない is no denial
WELL = "w"  # the adverb よく, which is 良い in よくありません
HELPER = "h"  # a verb that carries a denial: 満足できない, 清潔とは言えない
AUXILIARY = "u"  # a verb that is mere grammar after て: 食べてみる
PREFIX, NOUN_SUFFIX, ADJECTIVE_SUFFIX = "p", "s", "S"
POLITE_PREFIX, POLITE_SUFFIX = "q", "r"
NUMERAL, COUNTER = "0", "c"
NOT, COPULA, CLAUSE, TE, PAST, ALSO, OTHER = "x", "d", "t", "T", "P", "o", "-"
LINK = "l"  # what may stand between a word and its denial

_HELPERS = "為る 出来る 有る 居る 成る 御座る 呉れる 貰う 頂く 言う いえる 思う 感ずる 感じる"
_FEELINGS = "今一 がっかり うんざり ゆっくり のんびり ゆったり すっきり わくわく"
_BY_FORM = {
    "名詞": {"訳": CLAUSE, "なし": NOT, "無し": NOT},
    "接頭辞": {"御": POLITE_PREFIX, "第": OTHER, "約": OTHER},
    "接尾辞": dict.fromkeys("さん 様 ちゃん 君 達 等 氏".split(), POLITE_SUFFIX) | {"過ぎ": OTHER},
    "形容詞": {"無い": NOT},
    "形状詞": {"そう": LINK},
    "副詞": {"良く": WELL}
    | dict.fromkeys(_FEELINGS.split(), NA_ADJECTIVE)
    | dict.fromkeys("全く 全然 余り".split(), LINK),
    "助詞": {"も": ALSO, "て": TE, "で": COPULA, "と": CLAUSE}
    | dict.fromkeys("は が の なんか".split(), LINK),
    "助動詞": {"ない": NOT, "ず": NOT, "だ": COPULA, "た": PAST}
    | dict.fromkeys("ます たい れる られる てる".split(), LINK),
    "動詞": dict.fromkeys(_HELPERS.split(), HELPER),
}
# The first of these that a morpheme's part of speech starts with. No word is dropped for being
# 非自立可能, since 良い and 見る are too.
_BY_PART_OF_SPEECH = {
    "名詞,数詞": NUMERAL,
    "名詞,助動詞語幹": OTHER,
    "名詞,普通名詞,助数詞可能": COUNTER,
    "名詞,普通名詞,副詞可能": TIME_NOUN,
    "名詞,普通名詞,形状詞可能": NA_ADJECTIVE,
    "名詞,普通名詞,サ変形状詞可能": NA_ADJECTIVE,
    "名詞": NOUN,
    "形状詞,助動詞語幹": OTHER,
    "形状詞": NA_ADJECTIVE,
    "形容詞": ADJECTIVE,
    "動詞,非自立可能": AUXILIARY,
    "動詞": VERB,
    "接頭辞": PREFIX,
    "接尾辞,名詞的,副詞可能": OTHER,
    "接尾辞,名詞的": NOUN_SUFFIX,
    "接尾辞,形容詞的": ADJECTIVE_SUFFIX,
    "接尾辞,形状詞的": ADJECTIVE_SUFFIX,
}
_DENIAL = "(?:d?Pt)? [tdlo]* (?:h[hTlo]*)? x"
_WORD = re.compile(
    f"""
    0+[cks]* | T[hu]                                     # 3人 and てみる are skipped
    | [pq]* (?: (?: [nNkc][ks]* | [aAvuh] ) S+ (?:{_DENIAL})*     # 使いにくい
              | [Na][ks]+ [lo]+ (?:hl)? x                         # 清潔感がない
              | (?: [nNkc][ksr]+ | [nkcm]r* | as+ ) (?: x | h[hTlo]*x )?  # 駐車場, 利用できない
              | [Na] (?:{_DENIAL})*
              | A (?: (?=t){_DENIAL} )?
              | [vuh] (?: s+ | [hTlo]*x )? )
    | w [lo]* (?:hl)? x
    """,
    re.VERBOSE,
)
# In 広くも安くもない, the one ない denies both.
_SHARED_DENIAL = re.compile("o(?:(?<=ao)|(?<=Ndo))(?=(?:[pq]?[Na]d?o){1,5}(?:hl)?x)")
_STEM = re.compile("[pq]*.[ksrS]*")
_PART_OF_SPEECH: dict[str, PartOfSpeech] = {
    **dict.fromkeys((NOUN, SHORT_NOUN, TIME_NOUN, COUNTER, NOUN_SUFFIX), "noun"),
    **dict.fromkeys((VERB, HELPER, AUXILIARY), "verb"),
    **dict.fromkeys(
        (NA_ADJECTIVE, ADJECTIVE, FINAL_ADJECTIVE, WELL, ADJECTIVE_SUFFIX), "adjective"
    ),
}
_AFFIXES = (PREFIX, NOUN_SUFFIX, ADJECTIVE_SUFFIX)
_DENYING_PREFIXES = ("不", "非", "無", "未")

SCRIPT = re.compile(f"[{KANJI}{KANA}]")
# Sudachi refuses over 49,149 bytes, or 65,535 once normalised, when a character can take 33.
_PASSAGE = re.compile(r".{1,1900}(?:\Z|(?<=[。！？\s]))|.{1,1900}", re.DOTALL)
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_loading = threading.Lock()


@dataclass(frozen=True, eq=False, slots=True)
class Morpheme:
    """すばらしかっ has the `plain` form すばらしい and the `key` 素晴らしい."""

    tag: str
    key: str
    written: str
    plain: str


_NOR = Morpheme(NOT, "無い", "もない", "もない")


@cache
def _dictionary() -> Any:
    from sudachipy import Dictionary

    return Dictionary(dict="small")


def new_tokenizer() -> Any:
    """All threads share the dictionary, but a tokenizer serves only one."""
    with _loading:
        return _dictionary().tokenizer(fields={"pos", "normalized_form", "dictionary_form"})


class JapaneseCutter:
    """For one thread. Words in other scripts are left to another cutter."""

    def __init__(self) -> None:
        self._tokenizer = new_tokenizer()
        self._known: dict[int, Morpheme] = {}
        self._morpheme, self._word = cache(Morpheme), cache(_word)

    def words(self, text: str) -> Iterator[Word]:
        for _, analysis in self._passages(text):
            yield from (word for _, word in self._words(analysis) if word)

    def spans(self, text: str) -> Iterator[Span]:
        for offset, analysis in self._passages(text):
            for found, word in self._words(analysis):
                if word:
                    start, end = analysis[found.start()].begin(), _end(analysis, found.end())
                    yield Span(offset + start, offset + end, word)

    def _passages(self, text: str) -> Iterator[tuple[int, Any]]:
        if SCRIPT.search(text):
            for passage in _PASSAGE.finditer(_LONE_SURROGATE.sub(" ", text)):
                yield passage.start(), self._tokenizer.tokenize(passage[0])

    def _words(self, analysis: Iterable[Any]) -> list[tuple[re.Match[str], Word | None]]:
        known, word = self._known.get, self._word
        morphemes = tuple([known(entry.word_id()) or self._learn(entry) for entry in analysis])
        tags = "".join([morpheme.tag for morpheme in morphemes])
        for also in _SHARED_DENIAL.finditer(tags):
            before, after = also.span()
            morphemes = (*morphemes[:before], _NOR, *morphemes[after:])
            tags = tags[:before] + NOT + tags[after:]
        return [(at, word(morphemes[at.start() : at.end()])) for at in _WORD.finditer(tags)]

    def _learn(self, entry: Any) -> Morpheme:
        """Asking Sudachi about a morpheme costs as much as finding it, so ask once."""
        key, written = entry.normalized_form(), folded(entry.surface())
        # ぬ is the dictionary's form of the ん in ません.
        plain = written if key == "ず" else folded(entry.dictionary_form())
        tag = _tag(entry.part_of_speech(), key, written)
        morpheme = self._morpheme(tag, "良い" if tag == WELL else folded(key), written, plain)
        if not entry.is_oov():  # unknown words share their ids
            self._known[entry.word_id()] = morpheme
        return morpheme


def _end(analysis: Any, after: int) -> int:
    """Where a word ends for a reader: すばらしかっ is not whole without its た."""
    while after < len(analysis) and analysis[after].normalized_form() in ("た", "ます"):
        after += 1
    return int(analysis[after - 1].end())


def _tag(part_of_speech: tuple[str, ...], key: str, written: str) -> str:
    kind, form = part_of_speech[0], part_of_speech[5]
    if kind == "助動詞" and form.startswith("仮定形"):  # 待たなければならない denies nothing
        return OTHER
    if key == "難い" and not written.startswith("にく"):  # きれいとは言い難い
        return NOT
    tag = _BY_FORM.get(kind, {}).get(key) or _general_tag(part_of_speech)
    if tag == ADJECTIVE and form.startswith(("終止形", "連体形")):
        return FINAL_ADJECTIVE
    if tag != NUMERAL and not SCRIPT.search(written):
        return OTHER
    return SHORT_NOUN if tag in (NOUN, COUNTER) and len(written) == 1 and written == key else tag


@cache
def _general_tag(part_of_speech: tuple[str, ...]) -> str:
    name = ",".join(part_of_speech)
    return next((tag for start, tag in _BY_PART_OF_SPEECH.items() if name.startswith(start)), OTHER)


def _word(morphemes: tuple[Morpheme, ...]) -> Word | None:
    """A stem with its affixes, and whatever denies it."""
    tags = "".join(morpheme.tag for morpheme in morphemes)
    if tags[0] in (NUMERAL, TE) or not (found := _STEM.match(tags)):
        return None
    stem = morphemes[: found.end()]
    core = [morpheme for morpheme in stem if morpheme.tag not in (POLITE_PREFIX, POLITE_SUFFIX)]
    key, part_of_speech = "".join(m.key for m in core), _PART_OF_SPEECH[core[-1].tag]
    is_compound = len(core) > 1 and core[0].key not in _DENYING_PREFIXES
    parts = tuple(m.key for m in core if is_compound and m.tag not in _AFFIXES)
    if tags.count(NOT) % 2 == 0:
        return Word(key, _spelling(stem), parts, part_of_speech)
    # 眠れない is still about sleep, but おいしくない must not be found as おいしい.
    parts = () if part_of_speech == "adjective" else (key, *parts)
    return Word(negated(key), _spelling(morphemes), parts, part_of_speech)


def _spelling(morphemes: tuple[Morpheme, ...]) -> str:
    *start, last = morphemes
    is_verbal_noun = morphemes[0].tag == POLITE_PREFIX and last.tag in (VERB, AUXILIARY)  # お願い
    return "".join(m.written for m in start) + (last.written if is_verbal_noun else last.plain)
