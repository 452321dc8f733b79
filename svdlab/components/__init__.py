"""A table in fewer dimensions, by PCA or correspondence analysis, with its labels."""
