"""A table in fewer dimensions, with its labels."""
