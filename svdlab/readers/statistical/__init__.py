"""SPSS and Stata files, with their labels and declared missing values."""
