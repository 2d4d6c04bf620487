"""Streams, their fusion, and the model file."""
