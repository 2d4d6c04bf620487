"""The case for each insert: from the episodes on either side, and from the episode alone."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from ..analysis.episode import Episode
from ..core.spans import runs, to_mask
from ..core.timecode import Span, to_frames
from ..core.words import plain_words
from ..matching.match import Match, extent
from ..matching.quotes import quoted_lines, quoted_pictures
from .announcements import Announcement, announced, announcements, coming_up
from .montages import Quoting, flipped, here, there
from .titles import are_too_long, is_titles
from .zones import Insert, Kind, closing, opening, zone

_ANNOUNCED_WITHIN_S = {"recap": 60, "preview": 10}
"""A recap may begin with older episodes than the one that it is compared with."""
_WORD_FOR_WORD = 0.88
_FEWEST_CLIPS = 2
_FEWEST_LINES_MIDWAY = 5
_FEWEST_WORDS_IN_TWO_LINES = 10
_FEWEST_TEASED_CLIPS = 3
_FEWEST_TEASED_SCENES_BY_PICTURE, _FEWEST_TEASED_SCENES_BY_WORDS = 3, 4
_SLIVER_S = 1.0
# Each length is given in seconds, and as the share of a short episode that stands for it.
_ONE_SCENE = 120, 0.1
_BETWEEN_SCENES = 60, 0.05
_EDGE = 360, 0.15


def weigh(previous: Episode | None, episode: Episode, following: Episode | None) -> list[Insert]:
    found = list(_teasers(episode))
    sides: dict[Kind, Episode | None] = {"recap": previous, "preview": following}
    for kind, other in sides.items():
        cues = list(announcements(episode, kind))
        quoted = list(_from_neighbour(episode, other, kind, cues)) if other else []
        montages = [insert.span for insert in quoted if insert.kind == kind]
        unexplained = (cue for cue in cues if not any(map(cue.span.overlap, montages)))
        found += [*quoted, *filter(None, (announced(episode, cue) for cue in unexplained))]
    return _without_slivers(episode, _apart(episode, found))


def _from_neighbour(
    episode: Episode, other: Episode, kind: Kind, cues: Sequence[Announcement]
) -> Iterator[Insert]:
    """The titles that an episode has in common with a neighbour, and its montages of that one."""
    quoting = Quoting(episode, other)
    ours = _quotations(quoting, kind)
    theirs = _quotations(Quoting(other, episode), _opposite(kind))
    repeated = [run for run in ours if is_titles(quoting, run)]
    repeated += [flipped(run) for run in theirs if is_titles(Quoting(other, episode), run)]
    titles = [run.promo_span for run in repeated]
    if are_too_long(episode, titles):
        return
    yield from (Insert(span, "titles") for span in titles)

    shared = [run for run in [*ours, *map(flipped, theirs)] if run not in repeated]
    clips = [clip for clip in ours if clip in shared and _is_quoted(quoting, clip, kind, shared)]
    within = to_frames(_ANNOUNCED_WITHIN_S[kind], episode.rate)
    for part in _between(titles, clips):
        for group in quoting.montages(part):
            span = here(group)
            starts = [c.span.start for c in cues if span.start - within <= c.span.start < span.end]
            if starts or _needs_no_announcement(quoting, group, kind):
                yield Insert(Span(min([span.start, *starts]), span.end), kind)


def _opposite(kind: Kind) -> Kind:
    return "preview" if kind == "recap" else "recap"


def _quotations(quoting: Quoting, kind: Kind) -> list[Match]:
    """What an episode has from its neighbour, in the zone where this kind of insert lies."""
    arguments = quoting.source, quoting.episode, [zone(quoting.episode, kind)]
    if quoting.by_picture:
        close = closing(quoting.episode) if kind == "recap" else None
        return quoting.joined(quoted_pictures(*arguments, close=close))
    return quoting.joined(_word_for_word(quoted_lines(*arguments)))


def _word_for_word(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if match.similarity >= _WORD_FOR_WORD]


def _is_quoted(quoting: Quoting, clip: Match, kind: Kind, shared: Sequence[Match]) -> bool:
    """False for story that the neighbour's own recap or preview quotes."""
    if not clip.promo_span.overlap(zone(quoting.episode, kind)):
        return False
    could_be_theirs = clip.span.overlap(zone(quoting.source, _opposite(kind)))
    return not could_be_theirs or quoting.is_the_copy(clip, shared)


def _between(titles: Sequence[Span], clips: Sequence[Match]) -> Iterator[list[Match]]:
    """Clips divided wherever titles come between them."""
    parts = groupby(clips, lambda clip: sum(span.start < clip.promo_span.start for span in titles))
    return (list(part) for _, part in parts)


def _needs_no_announcement(quoting: Quoting, group: Sequence[Match], kind: Kind) -> bool:
    """Whether a montage is plainly an insert. A flashback or a replay stays within one scene."""
    if len(group) < _FEWEST_CLIPS or there(group).frames < _frames(quoting.source, *_ONE_SCENE):
        return False
    if quoting.by_picture:
        return True
    return _is_beyond_chance(quoting.episode, group) and not _is_ritual(quoting, group, kind)


def _is_ritual(quoting: Quoting, group: Sequence[Match], kind: Kind) -> bool:
    """Whether lines that open or close this episode do the same in the other, as a host's do."""
    frames, margin = quoting.source.frames, _frames(quoting.source, *_EDGE)
    edge = Span(0, margin) if kind == "recap" else Span(frames - margin, frames)
    return all(clip.span.overlap(edge) for clip in group)


def _is_beyond_chance(episode: Episode, group: Sequence[Match]) -> bool:
    """Everyday lines recur by chance, but seldom as an episode's very first or last."""
    span = here(group)
    before = sum(cue.end <= span.start for cue in episode.cue_spans)
    after = sum(cue.start >= span.end for cue in episode.cue_spans)
    lines = len({clip.promo_span for clip in group})
    if lines < min(_FEWEST_CLIPS + min(before, after), _FEWEST_LINES_MIDWAY):
        return False
    cues = episode.cues[before : len(episode.cues) - after]
    words = sum(len(plain_words(cue.text)) for cue in cues)
    return lines > _FEWEST_CLIPS or words >= _FEWEST_WORDS_IN_TWO_LINES


def _teasers(episode: Episode) -> Iterator[Insert]:
    """Montages of what the same episode shows later."""
    promised = coming_up(episode)
    quoting = Quoting(episode, episode)
    for group in quoting.montages(quoting.joined(_shown_later(episode, promised))):
        span = here(group)
        is_ahead = there(group).start >= span.end
        if len({clip.span for clip in group}) < _FEWEST_TEASED_CLIPS or not is_ahead:
            continue
        promises = [region for region in promised if region.overlap(span)]
        if promises or _is_no_callback(quoting, group):
            soon = to_frames(_ANNOUNCED_WITHIN_S["preview"], episode.rate)
            cues = [Span(p.start, span.end) for p in promises if span.start - p.start <= soon]
            yield Insert(extent([span, *cues]), "preview")


def _shown_later(episode: Episode, promised: Sequence[Span]) -> list[Match]:
    regions = [opening(episode), *promised]
    if episode.source:
        return quoted_pictures(episode, episode, regions)
    matches = []
    for region in runs(to_mask(regions, episode.frames)):
        later = to_mask([Span(region.end, episode.frames)], episode.frames)
        matches += _word_for_word(quoted_lines(episode, episode, [region], later))
    return matches


def _is_no_callback(quoting: Quoting, group: Sequence[Match]) -> bool:
    """A story echoes or returns to its opening in a scene or two. A teaser samples many."""
    gap = _frames(quoting.source, *_BETWEEN_SCENES)
    sources = sorted(clip.span for clip in group)
    scenes = 1 + sum(second.start - first.end > gap for first, second in pairwise(sources))
    if quoting.by_picture:
        return scenes >= _FEWEST_TEASED_SCENES_BY_PICTURE
    return scenes >= _FEWEST_TEASED_SCENES_BY_WORDS and _is_beyond_chance(quoting.episode, group)


def _frames(episode: Episode, seconds: float, share: float) -> int:
    return min(to_frames(seconds, episode.rate), round(share * episode.frames))


def _apart(episode: Episode, inserts: Sequence[Insert]) -> list[Insert]:
    """In order, with no overlap. Titles take precedence, and then recaps."""
    kinds: tuple[Kind, ...] = ("titles", "recap", "preview")
    taken = to_mask([], episode.frames)
    apart = []
    for kind in kinds:
        mask = to_mask((insert.span for insert in inserts if insert.kind == kind), episode.frames)
        apart += [Insert(span, kind) for span in runs(mask & ~taken)]
        taken |= mask
    return sorted(apart)


def _without_slivers(episode: Episode, inserts: Sequence[Insert]) -> list[Insert]:
    """Each insert stretched over a sliver between it and the next, or an end of the episode."""
    sliver = to_frames(_SLIVER_S, episode.rate)
    tidy = []
    for index, (span, kind) in enumerate(inserts):
        following = inserts[index + 1].span.start if index + 1 < len(inserts) else episode.frames
        start = 0 if index == 0 and span.start <= sliver else span.start
        end = following if following - span.end <= sliver else span.end
        tidy.append(Insert(Span(start, end), kind))
    return tidy
