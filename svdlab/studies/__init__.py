"""The registry of studies, which gives the menu, the commands and the Python functions.

A study is the `STUDY` of `svdlab.studies.<key>.study`. It is imported only when it is asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from svdcore.messages import msg

if TYPE_CHECKING:
    from svdlab.studies.study import Study


class Listing(NamedTuple):
    """A page of the menu. With a `purpose` it is also a command and a Python function."""

    title: str
    script: str
    icon: str
    purpose: str = ""
    on_dask: bool = False


STUDIES = {
    "decompose": Listing(
        msg("Decompose"), "app.py", "grid_on", "Find the SVD of a matrix.", on_dask=True
    ),
    "derivation": Listing(msg("Derivation"), "pages/1_derivation.py", "function"),
    "solve": Listing(
        msg("Solve"),
        "pages/6_solve.py",
        "equal",
        "Solve Ax = b by least squares, with the pseudoinverse.",
    ),
    "pca": Listing(
        msg("PCA"),
        "pages/2_pca.py",
        "scatter_plot",
        "Find the principal components of a table.",
        on_dask=True,
    ),
    "recommend": Listing(
        msg("Recommender"),
        "pages/3_recommender.py",
        "star",
        "Suggest items to every user, from ratings or a log of purchases.",
    ),
    "topics": Listing(
        msg("Text"), "pages/4_text.py", "article", "Find the topics and groups in documents."
    ),
    "image": Listing(msg("Image"), "pages/5_image.py", "image"),
}
COMMANDS = {key: listing for key, listing in STUDIES.items() if listing.purpose}


def load_study(key: str) -> "Study[Any, Any, Any]":
    study: Study[Any, Any, Any] = import_module(f"{__name__}.{key}.study").STUDY
    return study
