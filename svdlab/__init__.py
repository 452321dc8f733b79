"""SVD Lab: everything between a file and a screen."""

from svdlab.matrix import Matrix
from svdlab.readers import read_matrix
from svdlab.text.index import TextIndex, index_documents

__all__ = ["Matrix", "TextIndex", "index_documents", "read_matrix"]
