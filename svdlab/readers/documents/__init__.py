"""Documents from lines, whole files, a table's text column, or a term × document matrix."""

from svdlab.readers.documents.corpus import Corpus as Corpus
from svdlab.readers.documents.counts import from_counts as from_counts
from svdlab.readers.documents.layouts import read_documents as read_documents
