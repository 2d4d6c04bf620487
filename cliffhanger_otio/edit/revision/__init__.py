"""Changing a cut as an editor asks, and leaving the rest of it alone."""
