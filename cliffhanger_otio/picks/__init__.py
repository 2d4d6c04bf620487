"""What a season's editors picked."""
