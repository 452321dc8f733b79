"""The SVD as a course teaches it."""
