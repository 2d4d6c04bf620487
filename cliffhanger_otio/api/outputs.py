"""Writing a cut to any outputs, the `.cut` that keeps its recipe among them."""

from collections.abc import Sequence
from pathlib import Path

from .. import export
from ..core.cut_file import is_cut_file
from ..core.errors import OutputError
from ..core.files import atomic
from ..edit.cut import Cut
from ..edit.revision.recipe import Recipe
from ..media.folders.companions import passes_for_subtitles


def write_outputs(cut: Cut, targets: Sequence[Path], recipe: Recipe) -> None:
    """A `.cut` comes first, so that a render that fails loses no decision."""
    for target in filter(is_cut_file, targets):
        from ..export import saved_cut

        with atomic(target) as scratch:
            saved_cut.write(cut, scratch, recipe)
    for target in targets:
        if not is_cut_file(target):
            export.write(cut, target)


def check_caption_name(target: Path, episodes: Sequence[Path]) -> None:
    for episode in episodes:
        if passes_for_subtitles(target, episode):
            raise OutputError(
                f"{target}: would be taken for the subtitles of {episode.name}. "
                f"Choose another name, such as {episode.stem}-captions{target.suffix}."
            )
