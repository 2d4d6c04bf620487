"""What is heard in a piece of music: its level, its beats and its phrases."""
