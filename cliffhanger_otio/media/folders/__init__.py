"""Which files in a folder belong together, by their names."""
