"""PCA of a tall table from its Gram matrix alone: no centred copy of it, and no scores."""

import numpy as np

from svdcore.arrays import SAFE_SQUARES, Floats
from svdcore.components.principal import PCA
from svdcore.messages import msg
from svdcore.result import SVD
from svdcore.scaling import Scaling
from svdcore.signs import leading_signs
from svdcore.solvers.gram import SMALLEST_RATIO

# Past these, a search for the top k alone is quicker than all eigenvectors.
_LEAST_ASPECT, _MOST_COLUMNS = 10, 1000


@np.errstate(all="ignore")  # what is blank or overflows is found in the sums
def tall_pca(X: Floats, scale: bool, k: int) -> PCA | None:
    """At least k components, whose U has no columns. None unless they keep 10 digits."""
    m, n = X.shape
    if m < _LEAST_ASPECT * n or n > _MOST_COLUMNS:
        return None
    means, gram = np.ones(m) @ X / m, X.T @ X
    uncentred = np.diag(gram).copy()
    gram -= m * np.outer(means, means)
    squares = np.diag(gram)
    is_safe = SAFE_SQUARES[0] < uncentred.min() <= uncentred.max() < SAFE_SQUARES[1]
    if not (is_safe and (squares > SMALLEST_RATIO * uncentred).all()):
        return None
    scales = np.sqrt(squares / (m - 1)) if scale else np.ones(n)
    ascending, vectors = np.linalg.eigh(gram / np.outer(scales, scales))
    # Rounding goes by the size of what was squared, means included.
    noise_floor = SMALLEST_RATIO * (ascending[-1] + m * ((means / scales) ** 2).sum())
    if (sound := np.count_nonzero(ascending > noise_floor)) < k:
        return None
    s, Vt = np.sqrt(np.maximum(ascending[::-1], 0.0)), vectors[:, ::-1].T
    result = SVD(np.empty((m, 0)), s, Vt * leading_signs(Vt)[:, None], msg("Gram matrix"))
    lengths, constant = np.sqrt(squares) / scales, np.zeros(n, np.bool_)
    scaling = Scaling("standardize" if scale else "center", means, scales, constant, lengths)
    return PCA(result.truncate(int(sound)), scaling)
