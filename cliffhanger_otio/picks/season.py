"""A folder of episodes, labelled with what its editors picked."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from ..analysis.analyse import analyse, check_options_apply
from ..analysis.episode import AnalysisOptions, Episode
from ..core.errors import InputError
from ..core.omissions import briefly, left_out_if_unusable
from ..core.progress import log, task
from ..core.spans import Mask, to_mask
from ..core.timecode import Span
from ..inserts.find import find_inserts
from ..inserts.neighbours import FARTHEST, are_versions, outward
from ..inserts.zones import Insert, body_of, closing
from ..matching.quotes import quoted_lines, trace_pictures
from ..media.folders.companions import companions, find_episodes, holds_picks
from ..media.folders.names import lineage, programme_name, promoted_name
from . import readers
from .promos import Form, find_picks, form_of

_ORIGINS: dict[Form | None, str] = {
    "list": "the picks listed in",
    "pictures": "the pictures of",
    "words": "the words of",
}
"""The most exact first."""
_PREVIEW = "the preview at the end of"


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
                episodes[path] = analyse(path, options)
            advance(1)
    # The episodes on either side of one that was left out are no neighbours.
    unbroken = (list(run) for was_read, run in groupby(paths, episodes.__contains__) if was_read)
    labelled = []
    for run in unbroken:
        read = [episodes[path] for path in run]
        labelled += label_episodes(read, allow_truncated=options.allow_truncated)
    return _one_version_of_each(labelled)


def _one_version_of_each(labelled: Sequence[LabelledEpisode]) -> list[LabelledEpisode]:
    """Two would count twice, and one could be held out to test what the other had taught."""
    kept: list[LabelledEpisode] = []
    place_of: dict[str, int] = {}
    for one in labelled:
        marks = programme_name(one.episode.path), one.episode.key
        place = next((place_of[mark] for mark in marks if mark in place_of), len(kept))
        if kept and place == len(kept) and are_versions(kept[-1].episode, one.episode):
            place -= 1
        place_of |= dict.fromkeys(marks, place)
        if place == len(kept):
            kept.append(one)
        else:
            kept[place], other = sorted([kept[place], one], key=_inexactness)
            names = other.episode.path.name, kept[place].episode.path.name
            log.warning("%s is left out, as another version of %s.", *names)
    return kept


def _inexactness(one: LabelledEpisode) -> tuple[bool, bool]:
    return _PREVIEW in one.origin, one.episode.source is None


def label_episodes(
    episodes: Sequence[Episode], *, allow_truncated: bool = False
) -> list[LabelledEpisode]:
    labelled, unknown = [], []
    by_path = {episode.path: episode for episode in episodes}
    paths = list(by_path)
    aired_before: tuple[Episode, list[Insert]] | None = None
    with task("Finding the picks", len(episodes)) as advance:
        for place, episode in enumerate(episodes):
            sides = (outward(episode, side, by_path.get) for side in _sides(paths, place))
            inserts = find_inserts(episode, [other for side in sides for other in side if other])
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
    read = partial(analyse, options=replace(options, subtitles=None))
    neighbours: list[Episode] = []
    for side in _sides(paths, paths.index(episode.path)) if episode.path in paths else ():
        with suppress(InputError):
            neighbours.extend(filter(None, outward(episode, side, read)))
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


def _sides(paths: Sequence[Path], place: int) -> tuple[Sequence[Path], Sequence[Path]]:
    return paths[max(0, place - FARTHEST) : place][::-1], paths[place + 1 : place + 1 + FARTHEST]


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
    where = f"{_PREVIEW} {previous.path.name}"
    if not regions:
        return [], ""
    source, promo = episode.source, previous.source
    if source and promo and (matches := trace_pictures(source, promo, body, regions)):
        return [match.span for match in matches], f"the pictures of {where}"
    matches = quoted_lines(episode, previous, regions, body)
    return [match.span for match in matches], f"the words of {where}"
