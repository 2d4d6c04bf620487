"""Choosing among ranked segments, fitting them to a slot, and laying them out."""
