"""The `.cut` file: the one format that loses nothing, and so the one that is read back."""

from pathlib import Path

from ...core.cut_file.text import cut_file_bytes
from ...edit.cut import Cut
from ...edit.revision.recipe import Origin, Recipe
from .storing import store


def write(cut: Cut, path: Path, recipe: Recipe | None = None) -> None:
    """With no recipe, its sources stand for its episodes, with the usual options."""
    if recipe is None:
        boards = [card.clip.source for card in cut.cards if card.clip]
        episodes = (source for source in cut.sources if source not in boards)
        recipe = Recipe(origins=tuple(Origin(path=s.path, source=s) for s in episodes))
    path.write_bytes(cut_file_bytes(store(cut, recipe, path.parent)))
