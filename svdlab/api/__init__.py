"""The studies as Python functions: labelled data in, labelled results out."""
