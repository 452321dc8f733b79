"""Cutting a collection's texts and queries into words, all by the same rules."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from svdlab.readers.documents.corpus import without_entities
from svdlab.studies.topics.words.japanese import SCRIPT, JapaneseCutter
from svdlab.studies.topics.words.markup import without_markup
from svdlab.studies.topics.words.spaced import LETTER, Compound, PairCutter, SpacedCutter
from svdlab.studies.topics.words.word import (
    ENGLISH_STOP_WORDS,
    KANA,
    PARTS_OF_SPEECH,
    STOP_WORDS,
    PartOfSpeech,
    Span,
    Word,
    folded,
    negated,
)

_KANA = re.compile(f"[{KANA}]")
_WIDE = re.compile("[！-～]+")


@dataclass(frozen=True)
class WordRules:
    """Which words count, and the phrases that count as one."""

    stop_words: frozenset[str] = STOP_WORDS
    phrases: tuple[str, ...] = ()
    parts_of_speech: tuple[PartOfSpeech, ...] = PARTS_OF_SPEECH
    compounds: tuple[Compound, ...] = ()


def is_japanese(texts: Sequence[str]) -> bool:
    """Chinese has kanji too, but no kana. A short text may lack them, so all are judged at once."""
    unspaced = [text for text in texts if not text.isascii() and SCRIPT.search(text)]
    return 10 * sum(bool(_KANA.search(text)) for text in unspaced) > len(unspaced)


class Cutter:
    """For one thread. Only a Japanese collection loads the dictionary."""

    def __init__(self, rules: WordRules, japanese: bool) -> None:
        unspaced = JapaneseCutter() if japanese else PairCutter()
        self._cutters = SpacedCutter(rules.compounds), unspaced
        self._parts_of_speech = {None, *rules.parts_of_speech}
        self._stop_words = set(map(folded, rules.stop_words))
        # "Can" must not take "cans" with it, but a user's "hotel" should take "hotels".
        inflected = {
            stop: self._single_words(stop) for stop in self._stop_words - ENGLISH_STOP_WORDS
        }
        self._stop_keys = {words[0].key for words in inflected.values() if len(words) == 1}
        stop_phrases = [stop for stop, words in inflected.items() if len(words) > 1]
        self._stop_keys.update(stop_phrases)
        phrases = {" ".join(phrase.split()) for phrase in (*rules.phrases, *stop_phrases)} - {""}
        self._phrases = [
            (_narrowed(phrase).lower().split()[0], _phrase_pattern(phrase), self.whole(phrase))
            for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
        ]

    def words(self, text: str) -> list[Word]:
        """All of them, in no order: `keeps` tells which count."""
        phrases, rest = self._take_phrases(without_entities(text))
        return [span.word for span in phrases] + self._single_words(rest)

    def spans(self, text: str) -> Iterator[Span]:
        phrases, rest = self._take_phrases(text)
        return chain(phrases, *(cutter.spans(rest) for cutter in self._cutters))

    def whole(self, phrase: str) -> Word:
        """A phrase, or a term of a ready count matrix, as one word."""
        spans = [span for cutter in self._cutters for span in cutter.spans(phrase)]
        if len(spans) == 1 and spans[0].end - spans[0].start == len(phrase):
            return Word(spans[0].word.key, phrase, spans[0].word.parts)
        return Word(folded(phrase), phrase, tuple(span.word.key for span in spans))

    def keeps(self, word: Word) -> bool:
        # しない goes with する, which is among its parts; 良くない stays though 良い be stopped.
        keys = {word.key, *(part for part in word.parts if negated(part) == word.key)}
        return (
            word.part_of_speech in self._parts_of_speech
            and word.spelling not in self._stop_words
            and self._stop_keys.isdisjoint(keys)
        )

    def _single_words(self, text: str) -> list[Word]:
        return list(chain.from_iterable(cutter.words(text) for cutter in self._cutters))

    def _take_phrases(self, text: str) -> tuple[list[Span], str]:
        """The phrases, longest first, and the text with as many commas in their place."""
        spans: list[Span] = []
        text = without_markup(_narrowed(text))
        lower = text.lower() if self._phrases else ""
        for start, pattern, word in self._phrases:
            if start in lower:  # far quicker than the pattern
                spans += (Span(*at.span(), word) for at in pattern.finditer(text))
                text = pattern.sub(lambda at: "," * len(at[0]), text)
        return spans, text


def _phrase_pattern(phrase: str) -> re.Pattern[str]:
    """In any case. A spaced phrase matches whole words, and their plural too."""
    phrase = _narrowed(phrase)
    body = r"[\s-]+".join(map(re.escape, phrase.split()))
    before = f"(?<!{LETTER})" if re.match(LETTER, phrase) else ""
    after = f"(?:e?s)?(?!{LETTER})" if re.match(LETTER, phrase[-1]) else ""
    return re.compile(before + body + after, re.IGNORECASE)


def _narrowed(text: str) -> str:
    """Ｗｉ－Ｆｉ as Wi-Fi. Unlike full normalisation, this keeps every character in its place."""
    return _WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
