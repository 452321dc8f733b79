"""Words that follow each other: compounds written in several ways, and frequent phrases.

Both are common by nature, so a sample of a large collection is enough to find them.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from svdlab.readers.tables.grid import spread
from svdlab.studies.topics.words.cutter import Cutter
from svdlab.studies.topics.words.markup import without_markup
from svdlab.studies.topics.words.spaced import Compound, english_stemmer
from svdlab.studies.topics.words.word import ENGLISH_STOP_WORDS, Span

_SAMPLED_CHARACTERS = 200_000
_TWO_WORDS = re.compile(r"\b([a-z]++)(?=([ -])([a-z]++)\b)")
_WORD = re.compile(r"\b[a-z]++\b")
_PARTICLES = frozenset("up ups in ins out outs off down".split())
# "In" follows any word, and "case in" is not casein.
_TAKE_IN = ("log", "sign", "check", "plug", "opt")
# One "creditcard" among a hundred of "credit card" is a slip, and no spelling.
_USUAL_SPELLING = 0.05
# Each costs a pass over the text.
_MOST_COMPOUNDS = 150
_FEWEST_USES, _OFFERED = 3, 20
# Of the uses of the rarer word, a phrase takes at least this share.
_BOUND = 0.3


def _sample(texts: Sequence[str], characters: int) -> list[str]:
    usual_length = min(sum(map(len, texts)) // len(texts) + 1, 2000)
    return [text[:2000] for text in spread(texts, characters // usual_length)]


def find_compounds(texts: Sequence[str]) -> tuple[Compound, ...]:
    """Pairs such as "top up" that the collection also writes as "topup" or "top-up"."""
    text = without_markup("\n".join(_sample(texts, 2 * _SAMPLED_CHARACTERS))).lower()
    stem = english_stemmer()
    closed = Counter(map(stem, _WORD.findall(text)))
    apart: Counter[str] = Counter()
    spellings: dict[Compound, int] = Counter()
    for (first, mark, second), uses in Counter(_TWO_WORDS.findall(text)).items():
        if not _may_join(first, second):
            continue
        # A verb is inflected in the middle: "topped up".
        key = stem((stem(first) if second in _PARTICLES else first) + second)
        is_one_word = mark == "-" and (second in _PARTICLES or len(first) <= 2)
        (closed if is_one_word else apart)[key] += uses
        spellings[Compound(first, second, key)] += uses
    joined = {key for key, uses in apart.items() if closed[key] >= _USUAL_SPELLING * uses}
    found = (compound for compound in spellings if compound.key in joined)
    return tuple(sorted(found, key=spellings.__getitem__, reverse=True)[:_MOST_COMPOUNDS])


def _may_join(first: str, second: str) -> bool:
    """Not "may be", "a part" or "use less", whose closed forms mean something else."""
    if first in ENGLISH_STOP_WORDS or len(first) < 2:
        return False
    if second == "in":
        return first.startswith(_TAKE_IN)
    is_ending = second in ENGLISH_STOP_WORDS or second in ("less", "able", "age")
    return second in _PARTICLES or (len(second) > 1 and not is_ending)


def frequent_phrases(texts: Sequence[str], cutter: Cutter) -> list[str]:
    """Pairs of words that mostly come together, from the commonest."""
    words: Counter[str] = Counter()
    spellings: dict[tuple[str, str], Counter[str]] = {}
    for text in dict.fromkeys(_sample(texts, _SAMPLED_CHARACTERS // 2)):
        spans = sorted(cutter.spans(text), key=lambda span: span.start)
        spans = [span for span in spans if cutter.keeps(span.word)]
        words.update(span.word.key for span in spans)
        for first, second in pairwise(spans):
            if _are_joined(text, first, second):
                phrase = text[first.start : second.end].lower()
                spellings.setdefault((first.word.key, second.word.key), Counter())[phrase] += 1
    bound = [
        uses
        for pair, uses in spellings.items()
        if uses.total() >= max(_FEWEST_USES, _BOUND * min(words[key] for key in pair))
    ]
    bound.sort(key=Counter.total, reverse=True)
    return [uses.most_common(1)[0][0] for uses in bound[:_OFFERED]]


def _are_joined(text: str, first: Span, second: Span) -> bool:
    are_nouns = {first.word.part_of_speech, second.word.part_of_speech} <= {"noun", None}
    is_denial = "¬" in first.word.key + second.word.key
    is_next = first.end <= second.start and text[first.end : second.start] in ("", " ")
    return are_nouns and is_next and not is_denial
