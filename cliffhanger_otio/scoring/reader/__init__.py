"""A language model's reading of an episode: the brief, the reply, and the server between them."""
