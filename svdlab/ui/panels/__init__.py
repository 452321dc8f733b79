"""The parts that belong to one page."""
