"""The videos that a subtitle file belongs to."""

from pathlib import Path

from ...core.errors import InputError
from .companions import find_episodes, subtitle_offers
from .names import episode_name, folded, is_video


def videos_of(subtitles: Path, folder: Path | None = None) -> list[Path]:
    """Those beside it, or its namesakes in another folder. One of just its name beats versions."""
    try:
        videos = list(filter(is_video, find_episodes(folder or subtitles.parent, quiet=True)))
    except InputError:  # A file can be readable in a folder that is not.
        return []
    name = folded(episode_name(subtitles))
    if exact := [video for video in videos if folded(video.stem) == name]:
        return exact
    return [video for video in videos if subtitles in (o.place for o in subtitle_offers(video))]
