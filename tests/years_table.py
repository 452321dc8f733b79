"""A small table of years, with scikit-learn's PCA of it, for the tests of PCA's figures."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from svdlab import read_matrix
from svdlab.studies.pca.study import PcaOptions, run, view
from svdlab.studies.study import Data

RNG = np.random.default_rng(5)
X = (
    RNG.standard_normal((30, 6))
    @ np.diag([40, 9, 5, 3, 2, 1])
    @ np.linalg.qr(RNG.random((6, 6)))[0]
)
YEARS = ["1990", "1995", "2000", "2001", "2002", "2010"]
FRAME = pd.DataFrame(X, [f"r{row}" for row in range(30)], YEARS).assign(
    kind=list("xyz") * 10, site=list("pq") * 15
)
MODEL = PCA().fit(X)
SCORES = MODEL.transform(X)


def found_in(frame=FRAME, **chosen):
    options = PcaOptions(**chosen)
    found = run(Data("test", read_matrix(frame.to_csv().encode())), options)
    return found, view(found, options)


def points(trace):
    return np.column_stack([trace.x, trace.y])
