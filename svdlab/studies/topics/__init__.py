"""Latent semantic analysis of documents."""
