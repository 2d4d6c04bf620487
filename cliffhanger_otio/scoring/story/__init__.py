"""The story model: what it reads of each line, and its networks."""
