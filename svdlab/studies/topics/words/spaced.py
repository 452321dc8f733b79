"""Words without a dictionary: English by its stems, other scripts by their spaces."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from svdlab.studies.topics.words.word import (
    ENGLISH_STOP_WORDS,
    KANA,
    KANJI,
    Span,
    Word,
    folded,
    negated,
)

_MARKS = "\u0300-\u036f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e"  # vowel signs, which \w omits
# One of those marks, and invisible: it makes one token of a compound and moves no character.
_GLUE = "\u034f"
LETTER = rf"(?:[^\W_{KANJI}{KANA}]|[{_MARKS}])"
# A piece of one or two letters is no word by itself: Wi-Fi, e-mail, check-in.
_HYPHENATED = rf"(?<!-)(?:(?:non|[a-z][a-z]?)-[a-z]+|[a-z]+-[a-z0-9][a-z0-9]?)(?!-|{LETTER})"
_WORD = rf"{_HYPHENATED}|{LETTER}+"
_AUXILIARY = "do|does|did|ca|can|could|wo|will|would|should|must|has|have|had"
_NOT = (
    rf"(?:(?:{_AUXILIARY}) ?not|(?:{_AUXILIARY}|is|are|was|were|ai|need|might)n['’]?t|"
    r"not|never|neither|nor|hardly|barely|no longer)\b"
)
_LINKING = "be|been|feel|felt|look|seem|smell|sound|taste"
_DEGREE = (
    "a|all|always|an|as|at|being|completely|entirely|especially|even|exactly|overly|particularly|"
    "quite|really|so|super|terribly|that|the|too|totally|very"
)
_OPINION = "(?:think|find|say|consider) (?:it|they|them|this)(?:['’]s|['’]re| is| are| was| were)?"
_DENIED = rf"(?: +(?:{_OPINION}|{_LINKING}|{_DEGREE})\b)*(?: +{LETTER}+(?:-{LETTER}+)*)?"
_TOKEN = re.compile(
    rf"(?=[^\s\u3000-\u9fff])"  # one quick test passes over most Japanese
    rf"(?:{_NOT}{_DENIED}(?: or\b(?! +{_NOT}){_DENIED})?|(?<=[a-z])['’](?:ll|re|ve)\b|{_WORD})",
    re.IGNORECASE,
)
_DENIAL = re.compile(_NOT)
_DENIED_VERB = re.compile(rf"(?:(?:{_AUXILIARY}) ?n[o'’]?t|never) (?!(?:{_OPINION}|{_LINKING}) )")
# Snowball only strips endings. Forms with a second meaning, such as "left", are not listed.
_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    children:child men:man women:woman mice:mouse feet:foot teeth:tooth wives:wife knives:knife
    shelves:shelf ate:eat eaten:eat began:begin begun:begin bought:buy broke:break broken:break
    brought:bring built:build came:come chose:choose chosen:choose drank:drink drove:drive
    felt:feel forgot:forget forgotten:forget gave:give given:give went:go gone:go got:get
    heard:hear kept:keep knew:know known:know lost:lose made:make paid:pay ran:run said:say
    seen:see sent:send shown:show slept:sleep sold:sell spent:spend spoke:speak spoken:speak
    taken:take took:take taught:teach told:tell understood:understand woke:wake woken:wake
    wrote:write written:write
    """.split()
)
_UNSPACED = re.compile(f"[{KANJI}]+|[{KANA}]{{2,}}")


class Compound(NamedTuple):
    """Two words that count as the one term `key`, with a space or a hyphen between them."""

    first: str
    second: str
    key: str


def english_stemmer() -> Callable[[str], str]:
    """For one thread."""
    import Stemmer

    return cache(Stemmer.Stemmer("english", 0).stemWord)


class SpacedCutter:
    """For one thread, as its stemmer is."""

    def __init__(self, compounds: Sequence[Compound] = ()) -> None:
        self._stem, self._spans = english_stemmer(), cache(self._cut)
        self._keys = {f"{first}{_GLUE}{second}": key for first, second, key in compounds}
        self._parts = {key: _content_words(self._stem, a, b) for a, b, key in compounds}
        self._gaps = {
            f"{first} {second}": re.compile(rf"(?i)[ -](?<=\b{first}.)(?={second}\b)")
            for first, second, _ in compounds
        }

    def _glued(self, text: str) -> str:
        spaced = text.lower().replace("-", " ") if self._gaps else ""
        for pair, gap in self._gaps.items():
            if pair in spaced:  # far quicker than the pattern
                text = gap.sub(_GLUE, text)
        return text

    def words(self, text: str) -> Iterator[Word]:
        tokens = _TOKEN.findall(self._glued(text))
        return (span.word for token in tokens for span in self._spans(token))

    def spans(self, text: str) -> Iterator[Span]:
        for found in _TOKEN.finditer(self._glued(text)):
            for start, end, word in self._spans(found[0]):
                yield Span(found.start() + start, found.start() + end, word)

    def _cut(self, token: str) -> list[Span]:
        """One word at most, but for "not clean or quiet", which denies two."""
        first, *other = re.split("(?i) or ", token, maxsplit=1)
        pieces = [(0, len(first), first)]
        pieces += [(len(token) - len(text), len(token), f"not {text}") for text in other]
        return [Span(start, end, word) for start, end, x in pieces if (word := self._read(x))]

    def _read(self, token: str) -> Word | None:
        token = " ".join(folded(token).split())
        if not _DENIAL.match(token):
            return self._plain(token)
        word = self._plain(token.rpartition(" ")[2])
        if word is None or word.spelling in ENGLISH_STOP_WORDS or _DENIAL.match(word.spelling):
            return None
        # "Did not sleep" is still about sleep, but "not clean" must not be found as clean.
        parts = (word.key,) if _DENIED_VERB.match(token) else ()
        return Word(negated(word.key), f"not {word.spelling}", parts)

    def _plain(self, spelling: str) -> Word | None:
        if len(spelling) < 2 or spelling.isdigit() or spelling[0] in "'’":
            return None
        pieces = spelling.replace(_GLUE, "-").split("-")
        key = self._keys.get(spelling) or self._stem(_IRREGULAR.get(spelling, "".join(pieces)))
        parts = _content_words(self._stem, *pieces) if len(pieces) > 1 else self._parts.get(key, ())
        return Word(key, spelling.replace(_GLUE, " "), parts)


def _content_words(stem: Callable[[str], str], *pieces: str) -> tuple[str, ...]:
    """The pieces of a compound by which a search finds it."""
    return () if pieces[0] == "non" else tuple(stem(piece) for piece in pieces if len(piece) > 2)


class PairCutter:
    """Chinese has no spaces, and most of its words are pairs of characters."""

    def words(self, text: str) -> Iterator[Word]:
        return (span.word for span in self.spans(text))

    def spans(self, text: str) -> Iterator[Span]:
        for run in _UNSPACED.finditer(text):
            start, end = run.span()
            whole = [(start, end)] if end - start <= 6 else []
            pairs = [(at, at + 2) for at in range(start, end - 1)] if end - start > 2 else []
            for left, right in whole + pairs:
                spelling = folded(text[left:right])
                yield Span(left, right, Word(spelling, spelling))
