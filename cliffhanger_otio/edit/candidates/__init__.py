"""Every piece of an episode that could be a clip, and where its edges may fall."""
