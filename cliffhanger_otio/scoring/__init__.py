"""Streams, fusion, training, metrics and the model file."""
