"""The files that a cut plays, under keys that tell nothing of where they are."""

from pathlib import Path

from ..api.revise import Session
from ..core.cache import digest
from ..edit.cut import Music
from ..media.source import Source

Medium = Source | Music | Path
"""A path is an end board's still."""


def media_key(medium: Medium) -> str:
    return digest((medium.path, medium.samples) if isinstance(medium, Music) else medium)[:16]


def media_of(session: Session) -> dict[str, Medium]:
    """All that may be served."""
    cut, episodes = session.cut, (origin.source for origin in session.recipe.origins)
    stills = (card.still for card in cut.cards if card.still)
    media: list[Medium] = [*episodes, *cut.sources, *cut.music, *stills]
    return {media_key(medium): medium for medium in media}
