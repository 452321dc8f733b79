"""The Recommender's sidebar and import summary, and its ways to choose among users and items."""

from collections.abc import Sequence

import streamlit as st

from svdcore.messages import msg, sentences
from svdlab.locale import tr, translated
from svdlab.readers.logs.lists import roles_note
from svdlab.readers.logs.log import Log
from svdlab.readers.logs.read import LAYOUTS
from svdlab.readers.logs.roles import NONE, ROLES
from svdlab.readers.remarks import SheetError
from svdlab.studies.recommend import RecommendOptions, RecommendResult, size
from svdlab.suggestions.catalogue import Catalogue, find_user
from svdlab.ui.elements import aside, literal, records
from svdlab.ui.imports import Controls, import_summary
from svdlab.ui.page import Page
from svdlab.ui.uploads import attachment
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


def _preview(log: Log, catalogue: Catalogue) -> None:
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


def choose_item(here: Here, catalogue: Catalogue) -> int:
    """Held by its id, so that the choice outlasts a change of names."""
    chosen = catalogue.find([here.options.item or ""])
    if here.options.item and not chosen:
        here.settings.reject("item")
    item = (chosen or catalogue.by_popularity)[0]
    offered = _offered(here, "item", catalogue, [item])
    here.settings.choice(
        "item",
        msg("Items that go with"),
        offered,
        default=catalogue.ids[item],
        alias={here.options.item or "": catalogue.ids[item]},
    )
    return item


def choose_items(
    here: Here, name: str, label: str, catalogue: Catalogue, chosen: Sequence[int]
) -> None:
    """For the option `name`, which holds ids."""
    offered, ids = _offered(here, name, catalogue, chosen), [catalogue.ids[i] for i in chosen]
    shown = {item: translated(text) for item, text in offered.items()}
    key = here.settings.bind(name, ids, tuple)
    hint = tr("Type a name")
    st.multiselect(translated(label), list(shown), ids, shown.__getitem__, key, placeholder=hint)


def _offered(here: Here, name: str, catalogue: Catalogue, chosen: Sequence[int]) -> dict[str, str]:
    """Labels by id: of every item or, in a large catalogue, of those that a search finds."""
    items = catalogue.by_popularity
    if len(items) > _MOST_LISTED:
        query = st.text_input(tr("Search all items"), key=f"search.{name}.{here.workspace.desk.id}")
        items = catalogue.search(query)[:_MOST_FOUND]
        if not items:
            aside(msg("No item matches {query}.", query=quoted(query)))
        items = [*items, *chosen]
    return {catalogue.ids[item]: catalogue.labels[item] for item in items}
