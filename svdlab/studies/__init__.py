"""One study for each page: its options, its result and its files."""
