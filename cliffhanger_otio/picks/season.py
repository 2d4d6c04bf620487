"""A folder of episodes, labelled with what its editors picked."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from ..analysis.analyse import analyse, check_options_apply
from ..analysis.episode import AnalysisOptions, Episode
from ..core.errors import InputError
from ..core.progress import log, task
from ..core.spans import Mask, to_mask
from ..core.timecode import Span
from ..inserts.find import find_inserts
from ..inserts.zones import Insert, body_of, closing
from ..matching.quotes import quoted_lines
from ..media.folders.companions import companions, find_episodes, holds_picks
from ..media.folders.names import is_subtitle, lineage, programme_name, promoted_name
from . import readers
from .omissions import briefly, left_out_if_unusable
from .promos import Form, find_picks, form_of, trace_pictures

_ORIGINS: dict[Form | None, str] = {
    "list": "the picks listed in",
    "pictures": "the pictures of",
    "words": "the words of",
}
"""The most exact first."""


@dataclass(frozen=True, kw_only=True, eq=False)
class LabelledEpisode:
    episode: Episode
    picked: Mask
    """For each frame, whether the promo used it. Only frames of the body are."""
    body: Mask
    """False in recaps, previews and repeated titles, except where an editor picked from them."""
    origin: str
    """Where the picks came from, in words."""


def label_season(folder: Path, options: AnalysisOptions) -> list[LabelledEpisode]:
    """The episodes whose picks are known, in order. The rest are logged."""
    paths = find_episodes(folder, language=options.language)
    if not paths:
        raise InputError(f"{folder}: holds no videos or subtitles. Name a folder of episodes.")
    if options.subtitles:
        raise InputError(f"{options.subtitles}: cannot serve a whole season. Leave it out.")
    check_options_apply(paths, options)
    episodes: dict[Path, Episode] = {}
    with task("Reading episodes", len(paths)) as advance:
        for path in paths:
            with left_out_if_unusable(path):
                episodes[path] = _analyse(path, options)
            advance(1)
    # The episodes on either side of one that was left out are no neighbours.
    unbroken = (list(run) for was_read, run in groupby(paths, episodes.__contains__) if was_read)
    return [
        labelled
        for run in unbroken
        for labelled in label_episodes(
            [episodes[path] for path in run], allow_truncated=options.allow_truncated
        )
    ]


def label_episodes(
    episodes: Sequence[Episode], *, allow_truncated: bool = False
) -> list[LabelledEpisode]:
    labelled, unknown = [], []
    aired_before: tuple[Episode, list[Insert]] | None = None
    with task("Finding the picks", len(episodes)) as advance:
        for episode in episodes:
            near = _neighbours(episode.path, [other.path for other in episodes])
            inserts = find_inserts(episode, [other for other in episodes if other.path in near])
            body = body_of(episode, inserts)
            with left_out_if_unusable(episode.path):
                spans, origin = _from_companions(episode, body, allow_truncated=allow_truncated)
                picked = to_mask(spans, episode.frames)
                _report_overruled(episode, inserts, picked)
                if not spans and aired_before:
                    spans, origin = _from_preview(episode, body, *aired_before)
                    picked = to_mask(spans, episode.frames) & body
                if picked.any():
                    labelled.append(
                        LabelledEpisode(
                            episode=episode, picked=picked, body=body | picked, origin=origin
                        )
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


def body_in_season(episode: Episode, options: AnalysisOptions) -> Mask:
    """The body as `label_season` finds it, from the episodes on either side in the folder."""
    paths = find_episodes(episode.path.parent, language=options.language, quiet=True)
    neighbours = []
    for path in _neighbours(episode.path, paths):
        with suppress(InputError):
            neighbours.append(_analyse(path, replace(options, subtitles=None)))
    return body_of(episode, find_inserts(episode, neighbours))


def picks_files(episode: Path) -> list[Path]:
    """Those beside an episode, the most exact first and the unread kinds last."""
    bundles = [
        path
        for path in episode.parent.glob(f"*{readers.BUNDLE_SUFFIX}")
        if path.is_dir() and (promoted := promoted_name(path)) and promoted[0] in lineage(episode)
    ]

    def exactness(path: Path) -> tuple[int, int]:
        suffixes = [*readers.SUFFIXES, path.suffix.lower()]
        return [*_ORIGINS, None].index(form_of(path)), suffixes.index(path.suffix.lower())

    return sorted([*filter(holds_picks, companions(episode)), *sorted(bundles)], key=exactness)


def _neighbours(episode: Path, season: Sequence[Path]) -> list[Path]:
    """Every version of the episode before and of the one after."""
    if episode not in season:
        return []
    place, own, found = season.index(episode), programme_name(episode), []
    for side in (season[:place][::-1], season[place + 1 :]):
        others = (list(versions) for name, versions in groupby(side, programme_name) if name != own)
        found += next(others, [])
    return found


def _analyse(path: Path, options: AnalysisOptions) -> Episode:
    """In a season with videos, the options for them do not touch its subtitles alone."""
    for_subtitles = replace(options, audio_track=None, allow_truncated=False)
    return analyse(path, for_subtitles if is_subtitle(path) else options)


def _from_companions(
    episode: Episode, body: Mask, *, allow_truncated: bool
) -> tuple[list[Span], str]:
    """The picks of the most exact companion that gives any. The others are logged."""
    files = []
    for path in picks_files(episode.path):
        if form_of(path) is None:
            log.warning("%s: this kind is not read. Export OTIO, XML, an EDL or CSV.", path.name)
        elif form_of(path) == "pictures" and episode.source is None:
            log.warning("%s: not used, as %s has no video.", path.name, episode.path.name)
        else:
            files.append(path)
    for place, path in enumerate(files, 1):
        if found := find_picks(path, episode, body=body, allow_truncated=allow_truncated):
            if losers := briefly(other.name for other in files[place:]):
                log.warning("%s: picks from %s, not from %s.", episode.path.name, path.name, losers)
            return [pick.span for pick in found], f"{_ORIGINS[form_of(path)]} {path.name}"
        log.warning("%s: nothing in it could be traced to %s.", path, episode.path.name)
    return [], ""


def _report_overruled(episode: Episode, inserts: Sequence[Insert], picked: Mask) -> None:
    for insert in inserts:
        if frames := int(picked[insert.span.slice].sum()):
            log.warning(
                "%s: %d picked frames lie in what looks like the %s, from %s to %s. They are kept.",
                episode.path.name,
                frames,
                insert.kind,
                *map(episode.clock.timecode, insert.span),
            )


def _from_preview(
    episode: Episode, body: Mask, previous: Episode, inserts: Sequence[Insert]
) -> tuple[list[Span], str]:
    ending = closing(previous)
    regions = [one.span for one in inserts if one.kind == "preview" and one.span.overlap(ending)]
    where = f"the preview at the end of {previous.path.name}"
    if not regions:
        return [], ""
    source, promo = episode.source, previous.source
    if source and promo and (matches := trace_pictures(source, promo, body, regions)):
        return [match.span for match in matches], f"the pictures of {where}"
    matches = quoted_lines(episode, previous, regions, body)
    return [match.span for match in matches], f"the words of {where}"
