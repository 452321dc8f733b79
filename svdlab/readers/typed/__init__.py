"""Maths as people type it: one grammar for an entry, and the ways to lay entries out."""

from svdlab.readers.typed.entries import maths_in_cell as maths_in_cell
from svdlab.readers.typed.entries import read_entry as read_entry
from svdlab.readers.typed.matrices import read_typed as read_typed
from svdlab.readers.typed.matrices import typed_rows as typed_rows
