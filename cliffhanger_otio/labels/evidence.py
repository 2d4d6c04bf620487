"""The case for each insert: from the episodes on either side, and from the episode alone."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..analysis.episode import Episode
from ..media.spans import runs, to_mask
from ..media.timecode import Span, to_frames
from .announcements import announced, announcements, coming_up
from .dialogue import words_of
from .inserts import Insert, Kind, closing, opening
from .match import Match, extent
from .montages import Quoting, flipped
from .quotes import quoted_lines, quoted_pictures

_ANNOUNCED_WITHIN_S = {"recap": 60, "preview": 10}
"""A recap may begin with older episodes than the one that it is compared with."""
_TITLES_SHARE, _TITLES_S = 0.35, 180
_SLIVER_S = 1.0
_FEWEST_CLIPS = 2
_FEWEST_CLIPS_ALONE = 3
_FEWEST_LINES_MIDWAY = 5
_FEWEST_WORDS = 10
_RITUAL_SHARE = 0.15
_WORD_FOR_WORD = 0.88


def weigh(previous: Episode | None, episode: Episode, following: Episode | None) -> list[Insert]:
    titles: list[Span] = []
    found = list(_teasers(episode))
    cues = list(announcements(episode))
    sides: dict[Kind, Episode | None] = {"recap": previous, "preview": following}
    for kind, other in sides.items():
        starts = [cue.span.start for cue, _ in cues if cue.kind == kind]
        montages: list[Span] = []
        if other is not None:
            repeated, montages = _shared(episode, other, kind, starts)
            titles += repeated
        found += [Insert(span, kind) for span in montages]
        for cue, is_sure in cues:
            if cue.kind == kind and not any(span.overlap(cue.span) for span in montages):
                found += filter(None, [announced(episode, cue, is_sure=is_sure)])
    return _tidied(episode, [*(Insert(span, "titles") for span in titles), *found])


def _shared(
    episode: Episode, other: Episode, kind: Kind, announced_at: Sequence[int]
) -> tuple[list[Span], list[Span]]:
    """The titles that an episode has in common with a neighbour, and its montages of that one."""
    by_picture = bool(episode.source and other.source)
    earlier, later = (other, episode) if kind == "recap" else (episode, other)
    if by_picture:
        recapped = quoted_pictures(earlier, later, [opening(later)], and_repeats=True)
        previewed = quoted_pictures(later, earlier, [closing(earlier)])
    else:
        recapped = _word_for_word(quoted_lines(earlier, later, [opening(later)]))
        previewed = _word_for_word(quoted_lines(later, earlier, [closing(earlier)]))
    ours, theirs = (recapped, previewed) if kind == "recap" else (previewed, recapped)
    quoting = Quoting(episode, other, by_picture)
    ours = quoting.joined(ours)
    quoted = Quoting(other, episode, by_picture)
    theirs = quoted.joined(theirs)
    titles = [*filter(quoting.is_titles, ours), *map(flipped, filter(quoted.is_titles, theirs))]
    theirs = list(map(flipped, theirs))
    shared = [run for run in ours + theirs if run not in titles]
    longest = min(_TITLES_SHARE * episode.frames, to_frames(_TITLES_S, episode.rate))
    if any(run.promo_span.frames > longest for run in titles):
        return [], []  # No titles run so long. This is another version of the same episode.
    zone, far_zone = (opening, closing) if kind == "recap" else (closing, opening)
    clips = [
        clip
        for clip in ours
        if clip in shared
        and clip.promo_span.overlap(zone(episode))
        and (not clip.span.overlap(far_zone(other)) or quoting.is_the_copy(clip, shared))
    ]
    within = to_frames(_ANNOUNCED_WITHIN_S[kind], episode.rate)
    montages = []
    repeated = [run.promo_span for run in titles]
    parts = groupby(
        clips, lambda clip: sum(span.start < clip.promo_span.start for span in repeated)
    )
    for group in (group for _, part in parts for group in quoting.montages(list(part))):
        span = extent(clip.promo_span for clip in group)
        starts = [start for start in announced_at if span.start - within <= start < span.end]
        if starts:
            montages.append(Span(min(span.start, *starts), span.end))
        elif by_picture and len(group) >= _FEWEST_CLIPS:
            montages.append(span)
        elif not by_picture and _is_sure_by_words(episode, group):
            montages += [] if _is_ritual(group, other, kind) else [span]
    return repeated, montages


def _is_ritual(group: Sequence[Match], other: Episode, kind: Kind) -> bool:
    """Whether lines that open or close this episode do the same in the other, as a host's do."""
    margin = round(_RITUAL_SHARE * other.frames)
    edge = Span(0, margin) if kind == "recap" else Span(other.frames - margin, other.frames)
    return all(clip.span.overlap(edge) for clip in group)


def _word_for_word(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if match.similarity >= _WORD_FOR_WORD]


def _is_sure_by_words(episode: Episode, group: Sequence[Match]) -> bool:
    """Everyday lines recur by chance, but seldom as an episode's very first or last."""
    span = extent(clip.promo_span for clip in group)
    before = sum(cue.end <= span.start for cue in episode.cue_spans)
    after = sum(cue.start >= span.end for cue in episode.cue_spans)
    lines = len({clip.promo_span for clip in group})
    cues = episode.cues[before : len(episode.cues) - after]
    words = sum(len(words_of(cue.text)) for cue in cues)
    needed = min(_FEWEST_CLIPS + min(before, after), _FEWEST_LINES_MIDWAY)
    return lines >= needed and (lines > _FEWEST_CLIPS or words >= _FEWEST_WORDS)


def _teasers(episode: Episode) -> Iterator[Insert]:
    """Montages of what the same episode shows later."""
    regions = [opening(episode), *coming_up(episode)]
    quoting = Quoting(episode, episode, by_picture=episode.source is not None)
    if quoting.by_picture:
        matches = quoted_pictures(episode, episode, regions)
    else:
        matches = []
        for region in runs(to_mask(regions, episode.frames)):
            later = to_mask([Span(region.end, episode.frames)], episode.frames)
            matches += _word_for_word(quoted_lines(episode, episode, [region], later))
    for group in quoting.montages(quoting.joined(matches)):
        span = extent(clip.promo_span for clip in group)
        is_ahead = all(clip.span.start >= span.end for clip in group)
        is_sure = quoting.by_picture or _is_sure_by_words(episode, group)
        if len({clip.span for clip in group}) >= _FEWEST_CLIPS_ALONE and is_ahead and is_sure:
            yield Insert(span, "preview")


def _tidied(episode: Episode, inserts: Sequence[Insert]) -> list[Insert]:
    """Inserts in order, with no overlap, and no sliver between two or at the episode's ends."""
    kinds: tuple[Kind, ...] = ("titles", "recap", "preview")
    taken = to_mask([], episode.frames)
    apart = []
    for kind in kinds:
        mask = to_mask((insert.span for insert in inserts if insert.kind == kind), episode.frames)
        apart += [Insert(span, kind) for span in runs(mask & ~taken)]
        taken |= mask
    apart.sort()
    sliver = to_frames(_SLIVER_S, episode.rate)
    tidy = []
    for index, (span, kind) in enumerate(apart):
        following = apart[index + 1].span.start if index + 1 < len(apart) else episode.frames
        start = 0 if index == 0 and span.start <= sliver else span.start
        tidy.append(
            Insert(Span(start, following if following - span.end <= sliver else span.end), kind)
        )
    return tidy
