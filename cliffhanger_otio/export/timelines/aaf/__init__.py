"""AAF: `media_composer` links to every file, and `pro_tools` holds the sound itself."""
