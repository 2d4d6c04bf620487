"""Drafting a whole folder of episodes."""
