"""What one episode shows or says that another does too. Tracing by picture is cached."""

from collections.abc import Callable, Sequence

import numpy as np

from ..analysis.episode import Episode
from ..analysis.picture.fingerprints import load_fingerprints
from ..core.cache import Arrays, cached, digest, file_identity
from ..core.spans import Mask, runs, to_mask
from ..core.timecode import Span, to_frames
from ..media.source import Source
from .by_picture.trace import trace
from .by_words import trace_dialogue
from .match import Match
from .repeats import repeats

_VERSION = 3
"""Of the cached results of tracing."""
_LONGEST_QUOTED_SHOT_S = 20
"""No montage holds a longer one, and a still one would be followed to the end of the video."""


def _cached_matches(key: Sequence[object], compute: Callable[[], list[Match]]) -> list[Match]:
    def as_arrays() -> Arrays:
        rows = [(*match.span, *match.promo_span, match.similarity) for match in compute()]
        return {"rows": np.array(rows, dtype=np.float64)}

    rows = cached("matches", digest(_VERSION, *key), as_arrays)["rows"].tolist()
    return [
        Match(span=Span(int(a), int(b)), promo_span=Span(int(c), int(d)), similarity=similarity)
        for a, b, c, d, similarity in rows
    ]


def trace_pictures(
    episode: Source, promo: Source, allowed: Mask | None, regions: Sequence[Span] | None = None
) -> list[Match]:
    """Cached under the two pictures, so that no change of sound or subtitles repeats it."""
    videos = _pictures_key(episode), _pictures_key(promo)
    return _cached_matches(
        (videos, None if allowed is None else runs(allowed), regions),
        lambda: trace(
            load_fingerprints(episode), load_fingerprints(promo), allowed=allowed, regions=regions
        ),
    )


def quoted_pictures(
    source: Episode, quoting: Episode, regions: Sequence[Span], *, close: Span | None = None
) -> list[Match]:
    """A quick search of `source` for some regions of `quoting`, which may be the same episode.

    Given its `close`, this adds other places where the two seem to share some seconds unchanged.
    """

    theirs, ours = source.source, quoting.source
    assert theirs and ours
    regions = runs(to_mask(regions, quoting.frames) & ~_long_shots(quoting))

    def compute() -> list[Match]:
        episode = load_fingerprints(theirs)
        promo = episode if quoting is source else load_fingerprints(ours)
        wanted = [*regions, *(repeats(episode, promo, close) if close else ())]
        if not wanted:
            return []
        return trace(episode, promo, regions=runs(to_mask(wanted, promo.frames)), thorough=False)

    key = _pictures_key(theirs), _pictures_key(ours), quoting is source, regions, close
    return _cached_matches(key, compute)


def _pictures_key(source: Source) -> str:
    """What tracing by picture depends on, which its sound and its subtitles are not."""
    return digest(file_identity(source.path), source.rate, source.frames, source.display_size)


def quoted_lines(
    source: Episode, quoting: Episode, regions: Sequence[Span], allowed: Mask | None = None
) -> list[Match]:
    """The cues in some regions of `quoting` that `source` has too."""
    cues = [
        cue
        for cue, span in zip(quoting.cues, quoting.cue_spans, strict=True)
        if any(2 * span.overlap(region) > span.frames for region in regions)
    ]
    return trace_dialogue(source, cues, quoting.rate, allowed=allowed)


def _long_shots(episode: Episode) -> Mask:
    longest = to_frames(_LONGEST_QUOTED_SHOT_S, episode.rate)
    shots = episode.footage.shot_spans if episode.footage else []
    return to_mask((shot for shot in shots if shot.frames > longest), episode.frames)
