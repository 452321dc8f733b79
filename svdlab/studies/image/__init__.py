"""A picture at rank k."""
