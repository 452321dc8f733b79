"""The browser's address, which mirrors the view for as long as a link could reopen it."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from svdlab.studies.study import Study
from svdlab.ui.runtime.internals import is_partial_run
from svdlab.ui.runtime.visit import Visit
from svdlab.ui.runtime.workspace import Inputs, Workspace

# nginx and Apache refuse a request line over 8 kB, which must also hold the path.
_MOST_QUERY_BYTES = 7500


def fits_an_address(parameters: Mapping[str, str]) -> bool:
    """A Japanese character takes nine bytes in an address."""
    return len(urlencode(parameters)) <= _MOST_QUERY_BYTES


def mirror_in_address(study: Study[Any, Any, Any], visit: Visit, workspace: Workspace) -> None:
    workspace.address = _link_parameters(study, workspace.inputs) if workspace.current else {}
    address = workspace.address | ({"lang": visit.language} if visit.language else {})
    # The first run shows what the address asked for. Writing it then, before `history.js` has
    # loaded, would add an entry that Back has to pass.
    is_first_run = visit.runs == 1 and not is_partial_run()
    if not is_first_run and address != st.query_params.to_dict():
        st.query_params.from_dict(address)


def _link_parameters(study: Study[Any, Any, Any], inputs: Inputs) -> dict[str, str]:
    """None if the data is not in a link. Settings are taken from the shortest, while they fit."""
    source, declared = inputs.source, study.options.declared()
    if source.example:
        parameters, defaults = (
            {"example": source.example},
            study.kind.examples[source.example].defaults,
        )
    elif source.link:
        parameters, defaults = {"data": source.link}, {}
    else:
        return {}
    for name, text in sorted(inputs.settings.items(), key=lambda item: len(item[1])):
        is_public = name in declared and not declared[name].private
        if is_public and text != defaults.get(name) and fits_an_address(parameters | {name: text}):
            parameters[name] = text
    return parameters
