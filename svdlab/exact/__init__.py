"""Small rational problems solved without rounding, step by step.

All arithmetic is on fractions and square roots of bounded length, and nothing searches for a
simpler form, so the time is bounded whatever the input.
"""
