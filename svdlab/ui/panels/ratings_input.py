"""The Recommender's sidebar and import summary, and its ways to choose among users and items."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from svdcore.messages import msg, sentences
from svdlab.locale import language, tr, translated
from svdlab.readers.logs.lists import roles_note
from svdlab.readers.logs.log import Log
from svdlab.readers.logs.read import LAYOUTS
from svdlab.readers.remarks import SheetError
from svdlab.roles.logs import NONE, ROLES
from svdlab.studies.recommend.catalogue import ItemCatalogue, find_user
from svdlab.studies.recommend.study import RecommendOptions, RecommendResult, chosen_roles, size
from svdlab.ui.page import Page
from svdlab.ui.runtime.uploads import attachment
from svdlab.ui.widgets.carry_over import carry_over, earlier_inputs, lost_settings, offer_ways
from svdlab.ui.widgets.elements import aside, literal, records
from svdlab.ui.widgets.imports import Controls, import_summary
from svdlab.wording import quoted

Here = Page[Log, RecommendOptions, RecommendResult]
# Longer lists make a menu slow, and are searched on the server.
_MOST_LISTED, _MOST_FOUND = 5000, 200
_PREVIEWED = 8


def log_controls(here: Here) -> RecommendResult:
    """Draws the sidebar and the import summary around the run."""
    loaded = here.data.content
    if loaded.is_rated and not loaded.data.values.all():
        with st.sidebar:
            here.settings.flag("zero", msg("0 means unrated"), loaded.zero_is_unrated)
    result = here.run()
    log = result.log
    _offer_earlier_choices(here, log)
    with st.sidebar:
        _names(here, result)
        panel = st.expander(tr("Items never to suggest"), key="withheld", on_change="rerun")
        if panel.open:
            with panel:
                choose_items(here, "skip", msg("Never suggest"), result.catalogue, result.withheld)
    with import_summary(here, size(log), log.notes, log.doubts) as controls:
        if controls:
            _import_controls(here, controls, log)
            if controls.is_loaded:
                _preview(log, result.catalogue)
    chosen = [roles_note(log.roles) if log.roles else None, result.names and result.names.note]
    if any(chosen) and not controls:
        here.head.caption(literal(sentences(size(log), *chosen)))
    return result


def _offer_earlier_choices(here: Here, log: Log) -> None:
    """The item names need no offer: they stay for as long as they fit."""
    if not (earlier := earlier_inputs(here)):
        return
    saved = RecommendOptions.parse(earlier.settings)[0].roles
    chosen = dict(pair.partition("=")[::2] for pair in saved) | dict(earlier.source.overrides)
    roles = {role: column for role, column in chosen.items() if role in ROLES}
    fits = bool(log.columns) and set(roles.values()) <= {NONE, *log.columns}
    if not fits or roles.items() <= chosen_roles(log).items():
        roles = {}
    settings = lost_settings(here, earlier, ("skip", "merge", "zero", "naming", "top"))
    if settings or roles:
        keep = partial(carry_over, here.workspace, settings, roles)
        offer_ways(here, {msg("Keep my columns and exclusions"): keep})


def _names(here: Here, result: RecommendResult) -> None:
    with st.expander(tr("Item names")):
        attachment(here, "names", msg("A table of item ids and names"))
        if names := result.names:
            columns = {column: column for column in names.columns}
            here.settings.choice("naming", msg("Names from column"), columns, default=names.column)


def _import_controls(here: Here, controls: Controls, log: Log) -> None:
    problem = here.workspace.refused and here.workspace.refused.problem
    sheets = problem.sheets if isinstance(problem, SheetError) else log.sheets * controls.is_loaded
    columns = {column: column for column in log.columns}
    with st.container(horizontal=True):
        if len(sheets) > 1:
            controls.select("sheet", msg("Sheet"), sheets)
        for role, label in ROLES.items() if controls.is_loaded and columns else ():
            is_needed = role in ("user", "item")
            controls.select(role, label, columns if is_needed else {NONE: msg("none")} | columns)
        controls.select("layout", msg("Layout"), LAYOUTS)
        controls.text_format()
        controls.missing_code()


def _preview(log: Log, catalogue: ItemCatalogue) -> None:
    users, items, values = (column[:_PREVIEWED] for column in log.data[:3])
    records(
        {
            msg("user"): [log.users[user] for user in users],
            msg("item"): [log.items[item] for item in items],
            msg("name"): [catalogue.names[item] for item in items],
            msg("rating") if log.is_rated else msg("quantity"): values,
        }
    )


def choose_user(here: Here, users: list[str]) -> int | None:
    """None for an id that nobody has: another user's list must never stand in."""
    label, typed = msg("Suggestions for"), here.options.user
    user = 0 if typed is None else find_user(users, typed)
    if len(users) > _MOST_LISTED:
        here.settings.text("user", label, users[0])
    else:
        key = here.settings.bind("user", None if user is None else users[user])
        st.selectbox(translated(label), users, user, key=key, placeholder=tr("Choose"))
    return user


def choose_item(here: Here, catalogue: ItemCatalogue) -> int:
    """Held by its id, so that the choice outlasts a change of names."""
    chosen = catalogue.find([here.options.item or ""])
    if here.options.item and not chosen:
        here.settings.reject("item")
    item = (chosen or catalogue.by_popularity)[0]
    offered = _offered(here, "item", catalogue, [item])
    key = _item_key(here, "item", catalogue.ids[item], str)
    place = list(offered).index(catalogue.ids[item])
    st.selectbox(tr("Items that go with"), list(offered), place, offered.__getitem__, key)
    return item


def choose_items(
    here: Here, name: str, label: str, catalogue: ItemCatalogue, chosen: Sequence[int]
) -> None:
    """For the option `name`, which holds ids."""
    offered, ids = _offered(here, name, catalogue, chosen), [catalogue.ids[i] for i in chosen]
    key, hint = _item_key(here, name, ids, tuple), tr("Type a name")
    st.multiselect(
        translated(label), list(offered), ids, offered.__getitem__, key, placeholder=hint
    )


def _item_key(here: Here, name: str, shown: object, convert: Callable[[Any], object]) -> str:
    """The browser remembers a choice by its label, so other labels need another widget."""
    names, options, settings = here.data.attachments.get("names"), here.options, here.settings
    labelling = names and names.digest, options.naming, options.merge, language()
    key = f"{name}.{here.workspace.inputs.id}.{labelling}"
    return here.visit.bind(key, shown, lambda value: settings.set(name, convert(value)))


def _offered(
    here: Here, name: str, catalogue: ItemCatalogue, chosen: Sequence[int]
) -> dict[str, str]:
    """Labels by id: of every item or, in a large catalogue, of those that a search finds."""
    items = catalogue.by_popularity
    if len(items) > _MOST_LISTED:
        query = st.text_input(
            tr("Search all items"), key=f"search.{name}.{here.workspace.inputs.id}"
        )
        items = catalogue.search(query)[:_MOST_FOUND]
        if not items:
            aside(msg("No item matches {query}.", query=quoted(query)))
        items = [*items, *chosen]
    return {catalogue.ids[item]: translated(catalogue.labels[item]) for item in items}
