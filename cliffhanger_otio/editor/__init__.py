"""The page for revising a cut, and its local server.

`server` listens, `guard` admits, and `routes` answers: from `desk`, which holds the cut and saves
each of the `changes`; in the shapes of `views`; and with pictures and sound from `pieces`.
"""

from .server import Editor, open_editor

__all__ = ["Editor", "open_editor"]
