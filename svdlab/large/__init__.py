"""Matrices larger than memory: read in blocks, factored on Dask, written in blocks."""
