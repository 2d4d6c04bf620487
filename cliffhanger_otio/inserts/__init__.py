"""Recaps, previews and repeated titles: the parts of an episode that are not its story."""
