"""Suggestions from ratings or purchases."""
