"""What a table looks like it needs. Each adviser takes a `Case` and yields `Advice`."""
