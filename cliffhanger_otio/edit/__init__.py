"""From frame scores to ranked segments to a cut."""
