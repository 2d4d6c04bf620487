"""Where the dialogue is in a file's sound, and how it sounds."""
