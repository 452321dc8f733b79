"""Example documents."""

from functools import partial

from svdlab.examples import DATA, Example
from svdlab.readers import read_matrix
from svdlab.readers.documents import Corpus, from_counts, read_documents


def _lines(name: str) -> Corpus:
    return read_documents([(name, (DATA / name).read_bytes())])


def _deerwester() -> Corpus:
    return from_counts(read_matrix(DATA / "deerwester.csv"))


EXAMPLES: dict[str, Example[Corpus]] = {
    "english": Example(
        "Four subjects in English",
        "Written for SVD Lab. A search for “astronaut” also finds the space notes that never use "
        "the word.",
        partial(_lines, "english.txt"),
        {"q": "astronaut", "k": "4"},
    ),
    "japanese": Example(
        "Four subjects in Japanese",
        "Written for SVD Lab. A search for 台風 also finds the weather notes that never use "
        "the word.",
        partial(_lines, "japanese.txt"),
        {"q": "台風", "k": "4"},
    ),
    "deerwester": Example(
        "Deerwester's 12×9 counts",
        "From Deerwester and others, 1990. At k = 2, c3 and c5 match the query without sharing a "
        "word with it.",
        _deerwester,
        {"q": "human computer interaction", "k": "2", "weighting": "counts"},
    ),
}
