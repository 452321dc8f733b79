"""The SVD of a matrix, and its approximation of rank k."""
