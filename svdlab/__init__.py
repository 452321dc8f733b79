"""SVD Lab: everything between a file and a screen."""

from svdlab.exact.symbolic import exact_svd
from svdlab.matrix import Matrix
from svdlab.readers import read_matrix
from svdlab.text.index import TextIndex, index_documents

__all__ = ["Matrix", "TextIndex", "exact_svd", "index_documents", "read_matrix"]
