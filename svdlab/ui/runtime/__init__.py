"""Sessions, the cache, the queue and downloads: every contact with Streamlit's internals."""
