"""Which stored option is which field of ours. A device and a reader are never stored."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...analysis.episode import AnalysisOptions
from ...core.cut_file.schema import StoredFile, StoredOptions
from ...core.files import absolute
from ...edit.options import CutOptions, LinkOptions, RankOptions
from ...edit.revision.recipe import Recipe

_GROUPS: dict[str, tuple[Any, tuple[str, ...]]] = {
    "cut": (CutOptions, ("order", "keep", "drop", "covers")),
    "ranking": (
        RankOptions,
        (
            *("model", "genres", "top", "threshold", "min_length", "max_length", "skip", "include"),
            *("spoiler_guard", "allow_strong_language", "mood", "about", "avoid", "use_reading"),
        ),
    ),
    "link": (LinkOptions, ("remap",)),
    "options": (
        AnalysisOptions,
        ("language", "subtitle_offset", "audio_track", "transcribe", "allow_truncated"),
    ),
}
_FIELDS = {
    "min_length": "min_length_s",
    "max_length": "max_length_s",
    "spoiler_guard": "spoiler_percent",
    "subtitle_offset": "subtitle_offset_s",
}
"""Where the two names differ."""
_FILES = ("model", "genres")


def store_options(recipe: Recipe, describe: Callable[[Path], StoredFile]) -> StoredOptions:
    stored: dict[str, Any] = {}
    for group, (_, names) in _GROUPS.items():
        for name in names:
            value = getattr(getattr(recipe, group), _FIELDS.get(name, name))
            if name in _FILES and value:
                stored[name] = describe(absolute(value))
            elif value not in (None, ()):
                stored[name] = tuple(map(str, value)) if isinstance(value, tuple) else value
    return StoredOptions(duration=recipe.slot_s, **stored)


def restore_options(stored: StoredOptions, find: Callable[[StoredFile], Path]) -> dict[str, Any]:
    """As arguments of a `Recipe`."""
    groups = {}
    for group, (kind, names) in _GROUPS.items():
        values = {_FIELDS.get(name, name): getattr(stored, name) for name in names}
        values = {k: find(v) if isinstance(v, StoredFile) else v for k, v in values.items()}
        groups[group] = kind(**{name: v for name, v in values.items() if v is not None})
    return {"slot_s": stored.duration, **groups}
