"""Latent semantic analysis: words, counts and search."""
