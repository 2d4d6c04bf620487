"""Pictures and sound, decoded from the episodes."""
