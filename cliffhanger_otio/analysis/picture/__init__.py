"""Shots, key frames, fingerprints, and what a picture shows."""
