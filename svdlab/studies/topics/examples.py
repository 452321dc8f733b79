"""Example documents."""

from functools import partial

from svdcore.messages import msg
from svdlab.examples import DATA, Example
from svdlab.readers import read_matrix
from svdlab.readers.documents import Corpus, from_counts, read_documents


def _documents(name: str) -> Corpus:
    return read_documents([(name, (DATA / name).read_bytes())])


def _deerwester() -> Corpus:
    return from_counts(read_matrix(DATA / "deerwester.csv"))


EXAMPLES: dict[str, Example[Corpus]] = {
    "english": Example(
        msg("Four subjects in English"),
        msg(
            "Written for SVD Lab. A search for “astronaut” also finds the space notes that never "
            "use the word."
        ),
        partial(_documents, "english.txt"),
        {"k": "4"},
    ),
    "japanese": Example(
        msg("Four subjects in Japanese"),
        msg(
            "Written for SVD Lab. A search for 台風 also finds the weather notes that never use "
            "the word."
        ),
        partial(_documents, "japanese.txt"),
        {"k": "4"},
    ),
    "survey": Example(
        msg("A hotel survey in Japanese"),
        msg(
            "Made-up answers, each with a branch and a rating. The group that complains of noise "
            "has the lowest ratings, and comes mostly from one branch."
        ),
        partial(_documents, "survey.csv"),
        {"k": "8", "phrases": "露天風呂"},
    ),
    "deerwester": Example(
        msg("Deerwester's 12×9 counts"),
        msg(
            "From Deerwester and others, 1990. At k = 2, c3 and c5 match the query without "
            "sharing a word with it."
        ),
        _deerwester,
        {"q": "human computer interaction", "k": "2", "weighting": "counts"},
    ),
}
