"""Bytes in; a matrix, ratings, documents or pixels out."""

from svdlab.readers.matrices import read_matrix

__all__ = ["read_matrix"]
