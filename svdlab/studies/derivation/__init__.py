"""The SVD worked by hand."""
