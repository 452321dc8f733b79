"""The maths of SVD Lab: arrays in, frozen results out, numpy alone."""

from svdcore.advice import RankAdvice, suggest_rank
from svdcore.components.correspondence import correspondence
from svdcore.components.principal import PCA, pca
from svdcore.decompose import svd
from svdcore.errors import InputError
from svdcore.recommenders.interactions import fit_interactions
from svdcore.recommenders.ratings import RatingsModel, fit_ratings
from svdcore.result import SVD

__all__ = [
    "PCA",
    "SVD",
    "InputError",
    "RankAdvice",
    "RatingsModel",
    "correspondence",
    "fit_interactions",
    "fit_ratings",
    "pca",
    "suggest_rank",
    "svd",
]
