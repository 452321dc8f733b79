"""Maths as people type it: one grammar for an entry, and the ways to lay entries out."""

from svdlab.readers.typed.entries import maths_in_cell, read_entry
from svdlab.readers.typed.matrices import read_typed, typed_rows

__all__ = ["maths_in_cell", "read_entry", "read_typed", "typed_rows"]
