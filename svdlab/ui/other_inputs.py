"""The sidebars and import summaries for ratings, documents and pictures."""

import re
from dataclasses import replace
from typing import cast

import streamlit as st

from svdcore import InputError
from svdcore.weighting import Weighting
from svdlab import limits
from svdlab.examples import images, ratings, texts
from svdlab.readers.documents import Corpus, read_documents
from svdlab.readers.images import WORKING_SIDE, Picture, read_image
from svdlab.readers.ratings import ROLES, RatingSet, read_item_names, read_ratings
from svdlab.text.index import TextIndex
from svdlab.text.topics import index_corpus
from svdlab.text.words import STOP_WORDS
from svdlab.ui.compute import Work
from svdlab.ui.elements import literal, records
from svdlab.ui.frame import Page
from svdlab.ui.imports import import_summary
from svdlab.ui.picker import DataKind, pick_data
from svdlab.ui.uploads import extra_file
from svdlab.wording import counted, quoted

_RATINGS = DataKind(
    "ratings",
    ratings.EXAMPLES,
    lambda source: read_ratings(source.files[0].read(), **source.overrides),
    "A user, item, rating list, or a users × items table with blanks",
    limits.RATINGS,
    ("k", "zero", "user", "item", "top"),
    "Aiko, Alien, 5\nAiko, Up, 2\nBen, Alien, 4",
)
_DOCUMENTS = DataKind(
    "documents",
    texts.EXAMPLES,
    lambda source: read_documents([(f.name, f.read()) for f in source.files], **source.overrides),
    "Text files, a table with a text column, or term × document counts",
    limits.DOCUMENTS,
    ("k", "q", "weighting", "min", "stop", "document", "first"),
    "One document per line",
    several=True,
)
_PICTURES = DataKind(
    "a picture",
    images.EXAMPLES,
    lambda source: read_image(source.files[0].read()),
    f"PNG, JPEG or WebP, scaled to at most {WORKING_SIDE} pixels a side",
    limits.PIXELS,
    ("k",),
)
_WEIGHTINGS = {"log-entropy": "Log-entropy", "tf-idf": "TF-IDF", "counts": "Counts"}


def load_ratings(here: Page) -> tuple[RatingSet, Work]:
    loaded, work = pick_data(here, _RATINGS)
    with st.sidebar:
        drop_zeros = here.settings.flag("zero", "0 means unrated", loaded.zero_is_unrated)
        with st.expander("Item names"):
            names = extra_file(here, "names", "A file of item id, name")
    size = f"{counted(len(loaded.users), 'user')} × {counted(len(loaded.items), 'item')}"
    with import_summary(here, size, loaded.notes, loaded.doubts) as controls:
        if controls:
            with st.container(horizontal=True):
                controls.select(
                    "layout", "Layout", {"list": "User, item, rating", "table": "Users × items"}
                )
                controls.text_format()
                controls.missing_code()
                for role in ROLES if controls.is_loaded and loaded.columns else ():
                    controls.select(role, f"{role.capitalize()} column", loaded.columns)
            if controls.is_loaded:
                users, items, values = (column[:8] for column in loaded.data[:3])
                records(
                    {
                        "user": [loaded.users[u] for u in users],
                        "item": [loaded.items[i] for i in items],
                        "rating": values,
                    }
                )
    work = work.given(drop_zeros, seconds=len(loaded.data.values) / 2e4)
    rated = (
        work.given(seconds=0).run("Dropping zeros", loaded.without_zeros) if drop_zeros else loaded
    )
    if names:
        try:
            naming = work.given(names.digest, private=True, seconds=names.size / 5e6)
            items_named = naming.run(
                "Reading names", lambda: read_item_names(names.read(), loaded.items)
            )
            rated = replace(rated, items=items_named)
        except InputError as error:
            here.head.error(literal(f"{quoted(names.name)} was not used. {error}"))
    return rated, work


def load_documents(here: Page) -> tuple[Corpus, TextIndex, Work]:
    corpus, work = pick_data(here, _DOCUMENTS)
    settings, built_in = here.settings, " ".join(sorted(STOP_WORDS))
    with st.sidebar:
        weighting = cast(Weighting, settings.choice("weighting", "Weighting", _WEIGHTINGS))
        least = settings.integer("min", "Documents a term must occur in", 1, len(corpus.texts), 1)
        with st.expander("Stop words"):
            stops = settings.text("stop", "Words to ignore", built_in, lines=True)
    with import_summary(
        here, counted(len(corpus.texts), "document"), corpus.notes, corpus.doubts
    ) as controls:
        if controls:
            layouts = {
                "lines": "One per line",
                "paragraphs": "One per paragraph",
                "column": "A table's column",
                "matrix": "Term counts",
            }
            with st.container(horizontal=True):
                if len(controls.source.files) == 1:
                    controls.select("layout", "Documents", layouts)
                if controls.is_loaded and corpus.columns:
                    controls.select("column", "Text column", corpus.columns)
                controls.text_format()
            if controls.is_loaded:
                records(
                    {
                        "document": corpus.labels[:8],
                        "text": [text[:200] for text in corpus.texts[:8]],
                    }
                )
    size = sum(map(len, corpus.texts)) + 500 * len(corpus.texts)
    work = work.given(weighting, least, stops, private=stops != built_in, seconds=size / 1e6)
    words = re.split(r"[\s,、]+", stops)
    index = work.run("Indexing", lambda: index_corpus(corpus, weighting, words, least))
    return corpus, index, work


def load_picture(here: Page) -> tuple[Picture, Work]:
    picture, work = pick_data(here, _PICTURES)
    source = here.workspace.current
    if source and not source.example:
        here.head.caption(literal(" ".join([f"{quoted(source.name)}.", *picture.notes])))
    return picture, work.given(seconds=picture.pixels.size / 2e6)
