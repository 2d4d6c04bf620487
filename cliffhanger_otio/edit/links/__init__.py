"""The files that a timeline points to."""
