"""What an episode holds: shots, picture, sound, dialogue and genre, and their cache."""
