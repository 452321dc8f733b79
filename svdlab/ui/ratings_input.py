"""The Recommender's sidebar and import summary."""

from typing import Any

import streamlit as st

from svdlab.readers.ratings import ROLES, RatingSet
from svdlab.ui.elements import records
from svdlab.ui.imports import import_summary
from svdlab.ui.page import Page
from svdlab.ui.uploads import attachment


def ratings_controls(here: Page[RatingSet, Any, Any]) -> None:
    loaded = here.data.content
    with st.sidebar:
        here.settings.flag("zero", "0 means unrated", loaded.zero_is_unrated)
        with st.expander("Item names"):
            attachment(here, "names", "A file of item id, name")
    size = f"Read as {len(loaded.users)} users × {len(loaded.items)} items."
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
