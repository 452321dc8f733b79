"""Tables of documents as people export them: nested, merged, misnamed, or in several files."""

import json

import pytest

from svdcore import InputError
from svdlab.readers.documents import read_documents

TEXTS = [
    "The room was noisy, and far too warm",
    "Fresh bread and good coffee",
    "Nobody came to the desk",
    "A soft bed, a hard pillow",
    "The lift was out of order",
]
BRANCHES = ["North", "North", "North", "South", "South"]


def read(*texts, name="part{}.csv", **overrides):
    files = [(name.format(n), text.encode()) for n, text in enumerate(texts, 1)]
    return read_documents(files, **overrides)


def table(header, labels, texts=TEXTS, row='{},"{}"'):
    return "\n".join([header, *map(row.format, labels, texts)])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("branch,comment", '{},"{}"'),
        ("branch,comment", "{},{}"),
        ("branch;comment", "{};{}"),
        ("comment,branch", "{1},{0}"),
        ("branch\tcomment", "{}\t{}"),
        ('"branch","comment"', '"{}","{}"'),
    ],
)
def test_two_columns_saved_as_text_are_a_table(header, row):
    corpus = read(table(header, BRANCHES, row=row), name="answers.txt")
    assert corpus.columns == {"branch": BRANCHES, "comment": TEXTS}


def test_sentences_with_one_comma_each_stay_lines():
    lines = ["Well, it was noisy", "Yes, the bread was good", "Sadly, nobody came"]
    assert read("\n".join(lines), name="answers.txt").texts == lines


def test_merged_cells_fill_down_with_a_note_unless_blanks_are_kept():
    written = ["North", "", "", "South", ""]
    corpus = read(table("branch,comment", written, [*TEXTS[:3], "", TEXTS[4]]))
    assert corpus.columns["branch"] == ["North", "North", "North", "South"]
    assert any("“branch”" in note and "filled down" in note for note in corpus.remarks.notes)
    assert read(table("branch,comment", written), blanks="keep").columns["branch"] == written


@pytest.mark.parametrize(
    "cells", [["", "a", "", "b", ""], ["yes", "", "", "yes", ""], ["Ann", "Bob", "Cy", "", "Di"]]
)
def test_a_column_that_is_often_blank_is_not_filled(cells):
    assert read(table("name,comment", cells)).columns["name"] == cells


def test_tables_with_the_same_columns_are_one_collection():
    first, second = table("branch,comment", BRANCHES[:4]), f"comment,branch\n{TEXTS[4]},South"
    corpus = read(first, second)
    files = ["part1.csv"] * 4 + ["part2.csv"]
    assert corpus.columns == {"branch": BRANCHES, "comment": TEXTS, "file": files}
    assert (corpus.texts, len(set(corpus.labels))) == (TEXTS, 5)
    assert len(read(first, first, name="part{}.txt").texts) == 8
    with pytest.raises(InputError, match=r"part2\.csv.*comment"):
        read(first, "id,remark\n1,Too cold")


@pytest.mark.parametrize(
    ("entry", "column"),
    [
        (lambda text: {"stars": 3, "text": text}, "reviews.text"),
        (lambda text: text, "reviews"),
        (lambda text: {"parts": [{"body": {"en": text}}]}, "reviews.parts.body.en"),
    ],
)
def test_the_texts_nested_in_a_list_are_the_documents(entry, column):
    shops = [
        {"shop": "North", "reviews": list(map(entry, TEXTS[:3]))},
        {"shop": "East", "reviews": []},
        {"shop": "South", "reviews": list(map(entry, TEXTS[3:]))},
    ]
    corpus = read(json.dumps(shops), name="shops.json")
    assert (corpus.texts, corpus.text_column, corpus.columns["shop"]) == (TEXTS, column, BRANCHES)


def test_shorter_nested_texts_stay_with_their_record():
    posts = [{"body": text, "tags": ["a", "b"], "replies": [{"text": "So true"}]} for text in TEXTS]
    corpus = read(json.dumps(posts), name="posts.json")
    assert corpus.texts == TEXTS
    assert (corpus.columns["tags"][0], corpus.columns["replies.text"][0]) == ("a, b", "So true")


@pytest.mark.parametrize("header", ["text", "text,agent"])
def test_a_blank_answer_near_the_end_is_no_end_of_the_table(header):
    padding = "," * header.count(",")
    lines = [f'"{text}"{padding}' for text in TEXTS * 4]
    lines[1] += "Ann" * len(padding)
    lines.insert(-3, padding)
    corpus = read("\n".join([header, *lines]))
    assert corpus.texts == TEXTS * 4
    assert list(corpus.columns) == header.split(",")
