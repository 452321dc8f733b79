"""Several tables of documents as one collection, with each row's file as a column."""

from collections.abc import Mapping

from svdcore.messages import plural
from svdlab.matrix import distinct, is_numbered, numbered
from svdlab.readers.documents.corpus import Corpus
from svdlab.readers.remarks import Remarks
from svdlab.wording import quoted


def stack(parts: Mapping[str, Corpus]) -> Corpus:
    """A column that only some parts have is blank in the others. The first part names the text."""
    corpora = list(parts.values())
    first, texts = corpora[0], [text for corpus in corpora for text in corpus.texts]
    is_taken = all("file" in corpus.columns for corpus in corpora)
    file_column = "source file" if is_taken else "file"
    tables = [_columns(corpus, first.text_column) for corpus in corpora]
    for table, (name, corpus) in zip(tables, parts.items(), strict=True):
        # A part that is itself a stack keeps the names of its files.
        table.setdefault(file_column, [name] * len(corpus.texts))
    columns = {
        name: [
            cell
            for corpus, table in zip(corpora, tables, strict=True)
            for cell in table.get(name) or [""] * len(corpus.texts)
        ]
        for name in dict.fromkeys(name for table in tables for name in table)
    }
    labels = [label for corpus in corpora for label in corpus.labels]
    if all(is_numbered(corpus.labels) for corpus in corpora):
        labels = numbered(len(texts))
    note = plural(
        "{count:,} file is one collection, with the file's name in column {name}.",
        "{count:,} files are one collection, with each file's name in column {name}.",
        len(parts),
        name=quoted(file_column),
    )
    remarks = Remarks(
        list(dict.fromkeys([note, *(note for x in corpora for note in x.remarks.notes)])),
        list(dict.fromkeys(doubt for corpus in corpora for doubt in corpus.remarks.doubts)),
    )
    return Corpus(distinct(labels), texts, remarks, columns, first.text_column, first.decimal)


def _columns(corpus: Corpus, text_column: str | None) -> dict[str, list[str]]:
    """With the text under the name `text_column`."""
    columns = dict(corpus.columns)
    texts = columns.get(corpus.text_column or "", corpus.texts)
    if corpus.text_column != text_column:
        columns.pop(corpus.text_column or "", None)
    if text_column:
        columns[text_column] = texts
    return columns
