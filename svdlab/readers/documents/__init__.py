"""Documents from lines, whole files, a table's text column, or a term × document matrix."""

from svdlab.readers.documents.corpus import Corpus
from svdlab.readers.documents.counts import from_counts
from svdlab.readers.documents.layouts import read_documents

__all__ = ["Corpus", "from_counts", "read_documents"]
