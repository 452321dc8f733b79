"""The maths of SVD Lab: arrays in, frozen results out, numpy alone."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from svdcore.errors import InputError as InputError

if TYPE_CHECKING:
    from svdcore.components.correspondence import correspondence as correspondence
    from svdcore.components.principal import PCA as PCA
    from svdcore.components.principal import pca as pca
    from svdcore.decompose import svd as svd
    from svdcore.rank.suggestion import RankAdvice as RankAdvice
    from svdcore.rank.suggestion import suggest_rank as suggest_rank
    from svdcore.recommenders.interactions import fit_interactions as fit_interactions
    from svdcore.recommenders.ratings import RatingsModel as RatingsModel
    from svdcore.recommenders.ratings import fit_ratings as fit_ratings
    from svdcore.result import SVD as SVD

# Each name is imported on first use, so that `svdlab --help` needs no numpy.
_HOMES = {
    "PCA": "components.principal",
    "SVD": "result",
    "RankAdvice": "rank.suggestion",
    "RatingsModel": "recommenders.ratings",
    "correspondence": "components.correspondence",
    "fit_interactions": "recommenders.interactions",
    "fit_ratings": "recommenders.ratings",
    "pca": "components.principal",
    "suggest_rank": "rank.suggestion",
    "svd": "decompose",
}

__all__ = ["InputError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'svdcore' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(f"svdcore.{_HOMES[name]}"), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
