"""A folder of episodes, labelled with what its editors picked."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..analysis.analyse import analyse
from ..analysis.cache import file_identity
from ..analysis.episode import SUBTITLE_CLOCK, AnalysisOptions, Episode
from ..errors import InputError
from ..media.companions import companions, find_episodes, holds_picks, is_subtitle, is_video
from ..media.probe import probe
from ..media.spans import Mask, runs, to_mask
from ..media.subtitles import read_subtitles
from ..media.timecode import Span
from ..progress import log, task
from . import picks
from .dialogue import trace_dialogue
from .inserts import Insert, body_of, closing
from .match import Match, Reel
from .quotes import cached_matches, quoted_lines
from .structure import find_inserts
from .trace import trace


@dataclass(frozen=True, kw_only=True, eq=False)
class LabelledEpisode:
    episode: Episode
    picked: Mask
    """For each frame, whether the promo used it. Only frames of the body are."""
    body: Mask
    """False in recaps, previews and repeated titles."""
    origin: str
    """Where the picks came from, in words."""


def label_season(folder: Path, options: AnalysisOptions) -> list[LabelledEpisode]:
    """The episodes whose picks are known, in order. The rest are logged."""
    paths = find_episodes(folder, language=options.language)
    if not paths:
        raise InputError(f"{folder}: holds no videos or subtitles. Name a folder of episodes.")
    episodes = []
    with task("Reading episodes", len(paths)) as advance:
        for path in paths:
            episodes.append(analyse(path, options))
            advance(1)
    return label_episodes(episodes)


def label_episodes(episodes: Sequence[Episode]) -> list[LabelledEpisode]:
    labelled, unknown = [], []
    aired_before: tuple[Episode, list[Insert]] | None = None
    with task("Finding the picks", len(episodes)) as advance:
        for index, episode in enumerate(episodes):
            inserts = find_inserts(episode, episodes[max(0, index - 1) : index + 2])
            body = body_of(episode, inserts)
            spans, origin = _from_companions(episode, body)
            if not spans and aired_before:
                spans, origin = _from_preview(episode, body, *aired_before)
            picked = to_mask(spans, episode.frames) & body
            if picked.any():
                labelled.append(
                    LabelledEpisode(episode=episode, picked=picked, body=body, origin=origin)
                )
            else:
                unknown.append(episode.path.name)
            aired_before = episode, inserts
            advance(1)
    if unknown:
        log.warning(
            "Left out, for want of a promo, a list of picks or a preview in the episode before: %s",
            ", ".join(unknown),
        )
    return labelled


def _from_companions(episode: Episode, body: Mask) -> tuple[list[Span], str]:
    """The picks of the most exact companion that gives any."""
    files = list(filter(holds_picks, companions(episode.path)))
    for path in files:
        if path.suffix.lower() in picks.SUFFIXES and (spans := picks.read_picks(path, episode)):
            return spans, f"the picks listed in {path.name}"
    for path in filter(is_video, files if episode.source else ()):
        if matches := _by_picture(episode, body, path):
            return [match.span for match in matches], f"the pictures of {path.name}"
    for path in filter(is_subtitle, files):
        cues = read_subtitles(path)
        if matches := trace_dialogue(episode, cues, SUBTITLE_CLOCK.rate, allowed=body):
            return [match.span for match in matches], f"the words of {path.name}"
    for path in files:
        log.warning("%s: nothing in it could be traced to %s.", path, episode.path.name)
    return [], ""


def _from_preview(
    episode: Episode, body: Mask, previous: Episode, inserts: Sequence[Insert]
) -> tuple[list[Span], str]:
    ending = closing(previous)
    regions = [span for span, kind in inserts if kind == "preview" and span.overlap(ending)]
    where = f"the preview at the end of {previous.path.name}"
    if not regions:
        return [], ""
    by_picture = episode.source and previous.source
    if by_picture and (matches := _by_picture(episode, body, previous, regions)):
        return [match.span for match in matches], f"the pictures of {where}"
    matches = quoted_lines(episode, previous, regions, body)
    return [match.span for match in matches], f"the words of {where}"


def _by_picture(
    episode: Episode, body: Mask, promo: Episode | Path, regions: Sequence[Span] | None = None
) -> list[Match]:
    def compute() -> list[Match]:
        source = probe(promo) if isinstance(promo, Path) else promo.source
        assert episode.source and source
        return trace(Reel.of(episode.source), Reel.of(source), allowed=body, regions=regions)

    promo_key = file_identity(promo) if isinstance(promo, Path) else promo.key
    return cached_matches((episode.key, runs(body), promo_key, regions), compute)
