"""Promos, timelines and pick lists, traced back to the episode."""
