"""Formats that declare their shape, which is checked before anything is allocated."""
