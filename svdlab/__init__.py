"""SVD Lab from Python: `decompose`, `pca`, `solve`, `recommend` and `topics`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from svdlab.studies import COMMANDS as _STUDIES

if TYPE_CHECKING:
    from svdlab.api.signatures import decompose as decompose
    from svdlab.api.signatures import pca as pca
    from svdlab.api.signatures import recommend as recommend
    from svdlab.api.signatures import solve as solve
    from svdlab.api.signatures import topics as topics
    from svdlab.api.warning import DoubtWarning as DoubtWarning
    from svdlab.exact.symbolic import exact_svd as exact_svd
    from svdlab.matrix import Matrix as Matrix
    from svdlab.readers import read_matrix as read_matrix
    from svdlab.studies.topics.index import TextIndex as TextIndex
    from svdlab.studies.topics.index import index_documents as index_documents

# Each name is imported on first use, so that a command loads only its own study.
_HOMES = {
    "DoubtWarning": "api.warning",
    "Matrix": "matrix",
    "TextIndex": "studies.topics.index",
    "exact_svd": "exact.symbolic",
    "index_documents": "studies.topics.index",
    "read_matrix": "readers",
}

__all__ = [*_STUDIES, *_HOMES]


def __getattr__(name: str) -> Any:
    if name in _STUDIES:
        found = import_module("svdlab.api.functions").function_for(name)
    elif name in _HOMES:
        found = getattr(import_module(f"svdlab.{_HOMES[name]}"), name)
    elif name == "estimators":  # not in __all__, since it needs scikit-learn
        found = import_module("svdlab.estimators")
    else:
        raise AttributeError(f"module 'svdlab' has no attribute {name!r}")
    return globals().setdefault(name, found)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
